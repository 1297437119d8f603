#include "app/posts/post_templates.h"

#include "app/posts/draft.h"

namespace pitwall {

std::string titleOf(PostTemplate kind) {
  constexpr std::array titles{"A round's results for one submitter", "A scaling study", "NVLink against PCIe",
                              "One generation against the next"};
  return titles.at(static_cast<std::size_t>(kind));
}

std::string draftPost(PostTemplate kind, const View& view, const PostSources& sources) {
  const auto oneState = sources.database.reading();
  Draft draft(view, sources);
  constexpr std::array writers{draftRound, draftScaling, draftInterconnect, draftGenerations};
  writers.at(static_cast<std::size_t>(kind))(draft);
  return draft.text();
}

}  // namespace pitwall
