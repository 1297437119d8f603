#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/result.h"
#include "core/run/launch.h"
#include "db/database.h"

// The queries and writes with which bundles are made and merged. A `source` is a bundle's, as bundle_source.h makes
// it. Whoever calls a function that writes holds a write transaction.
namespace pitwall {

/// The user's edits of a result and of its system, under the names "note", "result_id", "tag:TAG" and "system:FIELD".
/// What is not there has no entry, and a tag's value is "1".
using EditValues = TextMap;

EditValues editValuesOf(const Annotation& annotation, const Corrections& corrections);
inline constexpr std::string_view tagEditPrefix = "tag:";
inline constexpr std::string_view systemEditPrefix = "system:";

Annotation loadOwnAnnotation(Database& database, ResultId id);
Corrections loadCorrectionsOf(Database& database, ResultId id);
/// The result's system as it was imported, with its whole description and no corrections.
System loadUncorrectedSystem(Database& database, ResultId id);
std::vector<std::string> loadFormerRefs(Database& database, const std::string& ref);
/// The results that have an annotation, or whose system has a correction.
std::set<ResultId> loadEditedResults(Database& database);
/// The id of the first result that was added by loading the suite's catalogue.
std::optional<ResultId> firstIdOfCatalog(Database& database, Suite suite);

/// Lists the bundle among the imports. Returns false if a newer one of its name has been imported.
bool recordBundle(Database& database, const std::string& source, std::int64_t createdMs);
bool hasBundle(Database& database, const std::string& source);
/// The sources of all other bundles that have been imported.
std::vector<std::string> otherBundles(Database& database, const std::string& source);

struct ResultPlace {
  ResultId id = 0;
  std::string key;
  std::string systemKey;
  std::string importPath;  ///< Empty for a published result without logs.
  bool isCatalogued = false;
};
std::optional<ResultPlace> placeOfResult(Database& database, std::optional<ResultId> id);
std::optional<ResultId> idOfKey(Database& database, const std::string& key);

/// Makes the next new result get this id, if no result has had it or a higher one.
void preferNextResultId(Database& database, ResultId id);

/// Writes a result whose path starts with the source. One without a path belongs to the source itself.
ResultId writeBundledResult(Database& database, const std::string& source, const FullResult& full,
                            std::optional<ResultId> overwritten);
/// Lets an earlier ref find a result, unless it leads to another already.
void addFormerRef(Database& database, const std::string& former, ResultId id);

/// Replaces some of a result's edits. An empty value withdraws one.
void storeEditValues(Database& database, ResultId id, const EditValues& changes);
/// What the bundle last set a result's edits to, including those of its system.
EditValues loadReceivedEdits(Database& database, const std::string& source, ResultId id);
void recordReceivedEdits(Database& database, const std::string& source, ResultId id, const EditValues& changes);

/// The digests of what the bundle last wrote or supplied, by name, for the names that start with `prefix`.
TextMap loadReceivedItems(Database& database, const std::string& source, const std::string& prefix);
/// An empty digest forgets the item.
void recordReceivedItem(Database& database, const std::string& source, const std::string& name,
                        const std::string& digest);

/// Returns an id that no run has or will get. That is `wanted` if it is free.
LaunchId reserveLaunchId(Database& database, LaunchId wanted);
/// Stores a run that has ended, with an id from reserveLaunchId.
void addRecordedLaunch(Database& database, const Launch& launch);

void recordBundleArchive(Database& database, const std::string& source, const std::string& path);
/// Forgets the copies of bundles in which no result has a log any more, and returns their paths.
std::vector<std::string> releaseUnusedArchives(Database& database);

/// Lists a result of the bundle `source`, with the record of its run, under the bundle `heir`.
void moveResultToBundle(Database& database, ResultId id, const std::string& source, const std::string& heir);

/// Withdraws the edits that the bundle set and the user has not changed, and deletes its records of runs. Its results
/// are left to removeImport.
void forgetBundle(Database& database, const std::string& source);

}  // namespace pitwall
