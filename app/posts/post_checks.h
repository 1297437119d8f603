#pragma once

#include <vector>

#include "app/posts/drawn_post.h"

namespace pitwall {

/// One line of the list that an author reads before publishing a post.
struct PostCheck {
  /// In the order of the list. A post with an error cannot be exported, and a rule is one of MLCommons'.
  enum class Kind { Error, Changed, Rule, Caution, Passed };

  Kind kind = Kind::Passed;
  std::size_t line = 0;  ///< 0 if it is about the whole post.
  std::string text;
  PublishingCheck::Action action = PublishingCheck::Action::None;
  std::vector<ResultId> results{};

  bool operator==(const PostCheck&) const = default;
};

template <>
struct EnumNames<PostCheck::Kind> {
  static constexpr std::array<std::string_view, 5> names{"error", "changed", "rule", "caution", "passed"};
};

/// Returns how an item differs from the record, or an empty text if it does not, or is not in it.
std::string changeOf(const DrawnItem& item, const FigureRecord& accepted);

/// Lists the post's faults, what has changed since `accepted`, the broken rules, the missing result IDs, the
/// unverified figures, and the differences that are within the runs' scatter.
std::vector<PostCheck> checkPost(const DrawnPost& post, const FigureRecord& accepted, Database& database);

/// The same against the record beside the post. It fills in `accepted`, and lists a damaged record as a change.
std::vector<PostCheck> checkPostAgainstItsRecord(const DrawnPost& post, Database& database, FigureRecord& accepted);

}  // namespace pitwall
