#include "app/posts/post_contents.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/posts/drawn_post.h"
#include "app/services/brand_files.h"
#include "core/chart/result_note.h"
#include "core/model/text.h"

namespace pitwall {

PostContents contentsOfPost(const std::filesystem::path& post, Explorer& explorer, Database& database,
                            const std::string& databasePath) {
  const DrawnPost drawn = drawPost(readPost(post).text, post, {explorer, database, brandOfPost(post, databasePath)});
  drawn.requireComplete();
  PostContents contents{.files = {{post.filename(), drawn.text}}};
  for (const DrawnItem& item : drawn.items) {
    if (!item.localOption.empty()) {
      throw Error(fmt::format("{}:{}: {} means something else in another database.", printable(post.string()),
                              item.source.line, item.localOption),
                  "Name the results by their refs, which `pitwall results` lists.");
    }
    if (!item.command.savedView.empty()) contents.views.insert(item.command.savedView);
    for (const ResultPtrs& results :
         {item.chosen, item.figure ? item.figure->cited : ResultPtrs(), item.value ? item.value->cited : ResultPtrs()})
      std::ranges::copy(idsOf(results), std::inserter(contents.results, contents.results.end()));
    if (!item.image) continue;
    const std::string name = std::filesystem::path(item.image->nameInFolder).lexically_normal();
    if (std::ranges::count(contents.files, name, &OutputFile::path) == 0)
      contents.files.push_back({name, item.image->bytes});
  }
  // The receiver is told if any figure comes out otherwise than it does here and now.
  contents.files.push_back({recordPathOf(post.filename()), recordJson(drawn.record())});
  // Without a brand, an empty one keeps the receiver's own from applying.
  std::ranges::move(filesOfBrand(drawn.brand ? *drawn.brand : Brand()), std::back_inserter(contents.files));
  return contents;
}

}  // namespace pitwall
