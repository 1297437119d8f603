#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/result.h"
#include "db/database.h"

namespace pitwall {

using AnnotationEdit = std::function<void(Annotation&)>;

/// As the user entered it, without the result ID that the catalogue lists.
Annotation storedAnnotation(Database& database, const std::string& resultKey);

/// Reads each result's stored annotation, lets `edit` change it and stores it, all in one transaction. The results may
/// come from an old snapshot, as only their ids and keys are used.
void editAnnotations(Database& database, const std::vector<Result>& results, const AnnotationEdit& edit);

/// Replaces the annotations of results, given by their keys. Whatever they keep of the stored ones must have been read
/// in a write transaction around this call.
void storeAnnotations(Database& database, const std::map<std::string, Annotation>& byResultKey);

/// Sets the given corrections on each system, and withdraws those whose text is empty.
/// Throws Error, and stores nothing, if one is not valid.
void storeCorrections(Database& database, const std::set<std::string>& systemKeys, const Corrections& corrections);

/// The key that the system of a result has now, which an import or a move may have changed since the result was loaded.
std::string currentSystemKey(Database& database, const Result& result);

}  // namespace pitwall
