#pragma once

#include <string>

#include "core/analysis/filter.h"
#include "db/database.h"

namespace pitwall {

class Catalog;

/// Returns PITWALL_DB, or else pitwall/pitwall.db under the XDG data folder.
std::string defaultDatabasePath();

/// Whether the path is the database under the XDG data folder, which commands find without --db or PITWALL_DB.
bool isUsualDatabase(const std::string& path);

enum class CatalogState {
  NotLoaded,
  Outdated,  ///< It was loaded by another release, or with other contents.
  Current,
};

/// Whether the database holds a suite's published results. It reads none of them, so it is cheap.
CatalogState catalogState(Database& database, Suite suite);

struct CatalogLoad {
  std::size_t total = 0;
  std::size_t added = 0;
  std::size_t withdrawn = 0;  ///< They were loaded before, and are no longer in the catalogue.
};

/// Loads a suite's published results in one transaction. Loading them again adds nothing, removes those that were
/// withdrawn, and keeps the user's edits and attached logs. It may take seconds, so keep it off the window's thread.
CatalogLoad loadCatalog(Database& database, Suite suite = Suite::Training);
CatalogLoad loadCatalog(Database& database, const Catalog& catalog);

/// Returns the suite's published results that are missing from the catalogue and that might match the filter. `shown`
/// are the results that do match it.
std::vector<AbsentResult> absentResults(const Filter& filter, const ResultPtrs& shown, Suite suite = Suite::Training);

/// Returns a path as the database stores it: absolute and without "..", so that each location has only one name.
/// The name under which a bundle is listed stays as it is.
std::string storedPath(const std::string& path);

}  // namespace pitwall
