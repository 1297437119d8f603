#include "app/posts/post_templates.h"

#include <exception>
#include <set>

#include "app/posts/draft.h"

namespace pitwall {

std::string titleOf(PostTemplate kind) {
  constexpr std::array titles{"A round's results for one submitter", "A scaling study", "NVLink against PCIe",
                              "One generation against the next"};
  return titles.at(static_cast<std::size_t>(kind));
}

std::string draftPost(PostTemplate kind, const View& view, const PostSources& sources) {
  const auto oneState = sources.database.reading();
  constexpr std::array writers{draftRound, draftScaling, draftInterconnect, draftGenerations};
  const Draft empty(view, sources);
  std::set<Suite> suites;
  for (const Result* result : empty.results) suites.insert(result->suite);
  // A post is on one suite: the first whose results suit the template.
  std::exception_ptr firstRefusal;
  for (const Suite suite : suites) {
    try {
      Draft draft = empty;
      if (suites.size() > 1) draft.narrow(Field::Suite, nameOf(suite));
      writers.at(static_cast<std::size_t>(kind))(draft);
      return draft.text();
    } catch (const Error&) {
      if (!firstRefusal) firstRefusal = std::current_exception();
    }
  }
  std::rethrow_exception(firstRefusal);
}

}  // namespace pitwall
