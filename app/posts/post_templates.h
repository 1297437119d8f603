#pragma once

#include <array>
#include <string>

#include "app/posts/drawn_post.h"

namespace pitwall {

enum class PostTemplate { Round, Scaling, Interconnect, Generations };
template <>
struct EnumNames<PostTemplate> {
  static constexpr std::array<std::string_view, 4> names{"round", "scaling", "interconnect", "generations"};
};

/// "A round's results for one submitter".
std::string titleOf(PostTemplate kind);

/// Drafts a whole post on the results that a view chooses. The view names results by refs, and only its filter, picks
/// and `compare` and `over` count. Every score, ratio and verdict in the draft is a live value, and its sentences stay
/// true whichever way those turn out. Throws Error if the results do not suit the template.
std::string draftPost(PostTemplate kind, const View& view, const PostSources& sources);

}  // namespace pitwall
