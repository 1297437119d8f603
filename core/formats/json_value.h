#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/readings.h"

namespace pitwall {

/// A JSON value that may be missing. It borrows from the parser that produced it.
using JsonValue = std::optional<simdjson::dom::element>;

/// A member of an object; missing if the value is no object.
JsonValue memberOf(const JsonValue& object, std::string_view name);

/// An item of an array; missing if the value is no array or is too short.
JsonValue itemOf(const JsonValue& array, std::size_t index);

/// None if the value is no array.
std::vector<JsonValue> itemsOf(const JsonValue& array);
/// The members of an object that are numbers.
Readings numbersOf(const JsonValue& object);

/// A number, or a string that spells one: logs and system files use both.
std::optional<double> numberOf(const JsonValue& value);

/// A string's contents, empty for null, and compact JSON for anything else.
std::string textOf(const JsonValue& value);

/// Parses strict JSON where it can and repaired JSON where it must.
class LenientJsonParser {
 public:
  struct Parsed {
    JsonValue value;  ///< Valid until the next call.
    bool repaired = false;
    std::size_t brokeAt = std::string_view::npos;
  };

  LenientJsonParser();

  /// `padded` promises SIMDJSON_PADDING readable bytes after the text, which saves a copy.
  Parsed parse(std::string_view text, bool padded = false);

 private:
  simdjson::dom::parser parser_;
};

}  // namespace pitwall
