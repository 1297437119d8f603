#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitwall {

/// The name that `typed` most likely stands for: one that is a few slips of the finger away, or else one that begins
/// the same. Letter case and punctuation do not count. Nothing if none is near, or if `typed` is a number.
std::optional<std::string> nearestName(std::string_view typed, const std::vector<std::string>& names);

/// An error's next step, led by `Did you mean "NAME"?` if one of the names is near.
std::string withSuggestion(std::string_view typed, const std::vector<std::string>& names,
                           const std::string& nextStep = "");

/// The next step for a name that must be one of these: a suggestion, and the list.
std::string chooseFrom(std::string_view typed, const std::vector<std::string>& names);

}  // namespace pitwall
