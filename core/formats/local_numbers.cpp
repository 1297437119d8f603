#include "core/formats/local_numbers.h"

#include <algorithm>
#include <string>

#include "core/model/text.h"

namespace pitwall {
std::optional<double> parseLocalNumber(std::string_view text, DecimalMark mark) {
  std::string plain(text);
  const char decimal = mark == DecimalMark::Comma ? ',' : '.';
  for (const std::string_view gap : {"\u00A0", "\u202F", "\u2009", "\u2019", "'", decimal == ',' ? "." : ","}) {
    for (std::size_t at = 0; (at = plain.find(gap, at)) != std::string::npos;) plain.replace(at, gap.size(), " ");
  }
  const std::size_t end = std::min(plain.find(decimal), plain.size());
  if (const std::size_t first = plain.find(' '); first != std::string::npos) {
    if (first == 0 || first > 3 || first > end || plain[0] == '0' || (end - first) % 4 != 0) return std::nullopt;
    for (std::size_t at = first; at < plain.size(); ++at) {
      if ((plain[at] == ' ') != (at < end && (at - first) % 4 == 0)) return std::nullopt;
    }
  }
  std::erase(plain, ' ');
  std::ranges::replace(plain, decimal, '.');
  return parseNumber(plain);
}

}  // namespace pitwall
