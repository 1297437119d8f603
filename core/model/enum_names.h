#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitwall {

/// Specialize with `static constexpr std::array<std::string_view, N> names`, in the enumerators' order.
/// The names are stored in databases and printed for scripts, so none may ever change.
template <typename Enum>
struct EnumNames;

template <typename Enum>
std::string nameOf(Enum value) {
  return std::string(EnumNames<Enum>::names.at(static_cast<std::size_t>(value)));
}

template <typename Enum>
std::optional<Enum> enumNamed(std::string_view name) {
  const auto& names = EnumNames<Enum>::names;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

template <typename Enum>
std::vector<std::string> allNames() {
  return {EnumNames<Enum>::names.begin(), EnumNames<Enum>::names.end()};
}

}  // namespace pitwall
