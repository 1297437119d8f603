#pragma once

#include <functional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "core/formats/figure_table.h"
#include "core/model/diagnostic.h"
#include "db/database.h"

namespace pitwall {

struct ImportProgress {
  std::size_t done = 0;   ///< The number of folders and archives that have been read.
  std::size_t total = 0;  ///< 0 while they are still being looked for.
  std::uint64_t bytesRead = 0;
};

struct ImportRequest {
  std::vector<std::string> paths;  ///< Files, folders and archives.
  std::string round;               ///< Overrides what the paths say; remembered for later imports of them.
  std::string listedAs;            ///< The import's name in lists, if not the path itself.
  /// If given, each file is a table whatever its name. The options are remembered for later imports.
  std::optional<TableOptions> table;
  std::stop_token stop;
  std::function<void(const ImportProgress&)> onProgress;  ///< Called on the importing thread, some ten times a second.
};

struct ImportReport {
  std::size_t added = 0;
  std::size_t attached = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;
  bool cancelled = false;
  std::set<std::string> importPaths;  ///< The imports under which its results are listed.
  Diagnostics diagnostics;
  std::vector<std::string> bundles;  ///< For each bundle that was imported, sentences on what else it brought.

  std::size_t results() const { return added + attached + updated + unchanged; }
  /// Returns a line such as "Imported 12 results (10 new, 2 unchanged); 1 warning."
  std::string summary() const;
};

/// Reads on all cores and stores whole results as it goes, so that a cancelled import keeps what it finished.
/// Bad input becomes diagnostics; only a fault of the database throws.
ImportReport importPaths(Database& database, const ImportRequest& request);

}  // namespace pitwall
