#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/ingest/reimport_plan.h"
#include "db/catalog_store.h"
#include "db/database.h"

namespace pitwall {

std::map<std::string, SourceRecord> loadSources(Database& database);

/// Empty for a source that was never imported.
TextMap loadTableOptions(Database& database, const std::string& sourceKey);

/// The rounds that users have given, by the fingerprints of the results, so that they follow logs that move.
TextMap loadGivenRounds(Database& database);

/// Stores the updates as planReimport decides, in one transaction, so that a crash leaves whole results only.
ImportTally storeSources(Database& database, std::vector<SourceUpdate> updates, const PathExists& exists);

struct ImportSummary {
  std::string path;
  std::size_t results = 0;
};

/// A bundle is listed even if it brought no result of its own, since its edits and views can be removed.
std::vector<ImportSummary> listImports(Database& database);

/// Forgets what was imported from a path and from below it. Files, edits and the catalogue's figures stay.
/// Returns the number of results affected, or nothing if no import lies there.
std::optional<std::size_t> removeImport(Database& database, const std::string& path);

}  // namespace pitwall
