#pragma once

#include <optional>
#include <set>

#include "app/services/explorer.h"

// A view may name results by what means something in only one database: an import's path, a sweep's number or an id.
// In a bundle it names them by their refs.
namespace pitwall {

/// Takes a view with ids. Returns nothing if it depends on this database and chooses no result.
std::optional<View> portableView(const View& view, Explorer& explorer, Database& database);

/// The results that it takes to draw a view.
std::set<ResultId> resultsOfView(const View& view, Explorer& explorer, Database& database);

}  // namespace pitwall
