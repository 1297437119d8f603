#pragma once

#include <optional>
#include <vector>

#include "core/model/result.h"
#include "core/model/result_source.h"
#include "db/database.h"

namespace pitwall {

/// Every result with its runs, and with the user's annotations and corrections applied, by ascending id.
std::vector<Result> loadResults(Database& database);

/// The same in a fraction of the time and memory: without runs, and with only those fields of the systems'
/// descriptions that filters and analyses read. sourceOf supplies the rest.
/// With a folder, only those that were imported from it or from below it.
std::vector<Result> listResults(Database& database, const std::string& folder = "");

/// The database must outlive it.
ResultSource sourceOf(Database& database);

/// Changes whenever loadResults would give something else.
std::int64_t resultsRevision(Database& database);

/// Empty if there is no such result.
ResultDetail loadDetail(Database& database, ResultId id);

}  // namespace pitwall
