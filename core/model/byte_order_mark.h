#pragma once

#include <string_view>

namespace pitwall {

/// Without the mark that Windows' editors put before UTF-8.
constexpr std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace pitwall
