#pragma once

#include <optional>
#include <string>

#include "app/services/importer.h"

namespace pitwall {

/// As importPaths, and it also reads the paths that are bundles. Each bundle is merged whole or not at all, and one
/// that is refused gives a diagnostic.
ImportReport importPathsAndBundles(Database& database, ImportRequest request);

/// As removeImport, for a path as the user typed it. A bundle goes by its name in the list of imports, or by its file.
/// Its records of runs and its logs go with it, and so do its edits and views, unless the user has changed them. Its
/// posts and its brand stay, and so does what another bundle has supplied too.
std::optional<std::size_t> removeImportOrBundle(Database& database, const std::string& path);

}  // namespace pitwall
