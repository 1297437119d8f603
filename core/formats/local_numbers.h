#pragma once

#include <optional>
#include <string_view>

#include "core/model/enum_names.h"

// Numbers as spreadsheets save them, in any country.

namespace pitwall {
enum class DecimalMark { Automatic, Point, Comma };
template <>
struct EnumNames<DecimalMark> {
  static constexpr std::array<std::string_view, 3> names{"automatic", "point", "comma"};
};

/// With thousands parted by the other mark, a space or an apostrophe, and then only in threes.
std::optional<double> parseLocalNumber(std::string_view text, DecimalMark mark);

}  // namespace pitwall
