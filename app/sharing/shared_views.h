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

/// Points a post's figures, and its record of them, at the views' new names. `files` has the contents of the post and
/// of what lies beside it. A post with a fault is left as it is, since it cannot be exported anyway.
void renameViewsInPost(TextMap& files, const std::string& post, const TextMap& newNames);

}  // namespace pitwall
