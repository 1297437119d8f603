#pragma once

#include <string>
#include <vector>

#include "app/posts/drawn_post.h"

// What the window offers for a new live value, so that its author need type no command.
namespace pitwall {

struct ValueChoice {
  std::string label;
  View view;  ///< Of a subject, its filter counts. Of a baseline, its ref, or the field and value to compare by.
};

struct ValueChoices {
  std::vector<ValueChoice> subjects;  ///< All of the view's results together, and then the first few hundred alone.
  std::vector<ValueChoice> baselines;
  std::size_t subject = 0;  ///< The indexes of those that the view suggests.
  std::size_t baseline = 0;
};

/// The view names results by their ids.
ValueChoices valueChoicesFor(const View& view, const PostSources& sources);

struct OfferedValue {
  ValueKind kind = ValueKind::Score;
  std::string markdown;  ///< Empty if the choice does not settle this kind of value.
  std::string text;      ///< The value, or why there is none.
};

/// Computes every kind of value.
std::vector<OfferedValue> offeredValues(const View& subject, const View& baseline, const PostSources& sources);

}  // namespace pitwall
