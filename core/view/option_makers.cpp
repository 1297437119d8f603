#include "core/view/option_makers.h"

#include <fmt/format.h>

#include "core/model/diagnostic.h"
#include "core/model/spelling.h"

namespace pitwall {

void refuseValue(const std::string& value, const std::string& expected, const OptionTexts& names) {
  throw Error("\"" + printable(value) + "\" cannot be used here.",
              withSuggestion(value, names, "Give " + expected + "."));
}

std::int64_t countWithin(const std::string& text, std::int64_t least, std::int64_t most) {
  const Count count = asCount(parseNumber(text));
  if (!count || *count < least || *count > most)
    refuseValue(text, fmt::format("a whole number from {} to {}", least, most));
  return *count;
}

}  // namespace pitwall
