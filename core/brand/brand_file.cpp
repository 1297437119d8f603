#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "core/brand/brand_assets.h"
#include "core/brand/brand_limits.h"
#include "core/brand/colour.h"
#include "core/formats/byte_source.h"
#include "core/model/diagnostic.h"
#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

bool startsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

bool namesFontFile(const std::string& font) {
  return std::ranges::any_of(std::array{".ttf", ".otf", ".ttc", ".woff", ".woff2"},
                             [name = lowercase(font)](const char* ending) { return name.ends_with(ending); });
}

/// Converts UTF-16, and drops a byte-order mark.
std::string decodedBrandText(std::string_view bytes) {
  if (bytes.size() > limits::brandFileBytes)
    throw Error(fmt::format("It has more than {}.", countOf(limits::brandFileBytes, "byte")),
                "Check that it is a brand file.");
  return readAll(decodedText(textSource(bytes)), 2 * limits::brandFileBytes);
}

class BrandReader {
 public:
  explicit BrandReader(const AssetReader& readAsset) : readAsset_(readAsset) {}

  void read(const toml::key& key, const toml::node& node) {
    line = key.source().begin.line;
    const std::string name = lowercase(key.str());
    if (name == "palette") return readPalette(node);
    if (name == "font") return readFont(textOf(node, name));
    if (name == "logo") return readLogo(textOf(node, name));
    if (name != "submitter" && name != "source")
      throw Error("A brand has no setting \"" + printable(key.str()) + "\".",
                  chooseFrom(name, {"submitter", "palette", "font", "logo", "source"}));
    (name == "source" ? brand.sourceLine : brand.submitter) = textOf(node, name);
  }

  Brand brand;
  std::size_t line = 0;

 private:
  static std::string textOf(const toml::node& node, const std::string& name) {
    const auto text = node.value_exact<std::string>();
    if (!text) throw Error("The " + name + " is not a text.", "Write one value, in quotes.");
    if (std::cmp_greater(std::ranges::count_if(*text, startsCharacter), limits::brandTextCharacters))
      throw Error(fmt::format("The {} has more than {} characters.", name, limits::brandTextCharacters), "Shorten it.");
    return std::string(trimmed(printable(*text)));
  }

  void readColour(const toml::node& node) {
    line = node.source().begin.line;
    const std::string text = textOf(node, "colour");
    const std::optional<Rgb> colour = parseColour(text);
    if (!colour) throw Error("\"" + text + "\" is not a colour.", "Write it in hexadecimal, as in \"#1f63b5\".");
    if (brand.palette.size() == limits::brandColours)
      throw Error(fmt::format("The palette has more than {} colours.", limits::brandColours), "Remove the last ones.");
    brand.palette.push_back(*colour);
  }

  void readPalette(const toml::node& node) {
    if (!node.is_array()) return readColour(node);
    for (const toml::node& colour : *node.as_array()) readColour(colour);
  }

  void readFont(const std::string& font) {
    if (namesFontFile(font)) return setFontFile(brand, font, readAsset_(font, limits::fontBytes));
    if (!font.empty() && !isPlainFontName(font))
      throw Error("\"" + font + "\" is not the name of a font.",
                  "Name one family, such as \"Open Sans\", or a .ttf or .otf file.");
    brand.fontFamily = font;
  }

  void readLogo(const std::string& name) {
    if (!name.empty()) brand.logo = logoAsset(name, readAsset_(name, limits::logoBytes));
  }

  const AssetReader& readAsset_;
};

std::string tomlString(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string tomlPalette(const std::vector<std::string>& colours) {
  std::vector<std::string> quoted;
  std::ranges::transform(colours, std::back_inserter(quoted), tomlString);
  return "[" + join(quoted, ", ") + "]";
}

/// Returns a value as brandToml() would write it.
std::string normalizedValue(const toml::node& node) {
  if (!node.is_array()) return tomlString(node.value_or(std::string()));
  std::vector<std::string> colours;
  for (const toml::node& colour : *node.as_array()) colours.push_back(lowercase(colour.value_or(std::string())));
  return tomlPalette(colours);
}

/// toml++ counts columns in characters.
std::size_t offsetOf(const toml::source_position& position, const std::string& text) {
  std::size_t offset = 0;
  for (std::size_t line = 1; line < position.line; ++line) offset = text.find('\n', offset) + 1;
  for (std::size_t column = 1; column < position.column && offset < text.size(); ++column) {
    ++offset;
    while (offset < text.size() && !startsCharacter(text[offset])) ++offset;
  }
  return offset;
}

void setBrandValue(std::string& text, const std::string& name, const std::string& value) {
  for (const toml::table table = toml::parse(text); const auto& [key, node] : table) {
    if (lowercase(key.str()) != name) continue;
    const std::size_t begin = offsetOf(node.source().begin, text);
    if (normalizedValue(node) != value) text.replace(begin, offsetOf(node.source().end, text) - begin, value);
    return;
  }
  if (value == "\"\"" || value == "[]") return;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += name + " = " + value + "\n";
}

}  // namespace

Brand parseBrand(std::string_view toml, const std::string& fileName, const AssetReader& readAsset) {
  BrandReader reader(readAsset);
  const auto place = [&] { return printable(fileName) + (reader.line == 0 ? "" : fmt::format(":{}", reader.line)); };
  try {
    for (const toml::table table = toml::parse(decodedBrandText(toml)); const auto& [key, node] : table)
      reader.read(key, node);
    return std::move(reader.brand);
  } catch (const toml::parse_error& error) {
    reader.line = error.source().begin.line;
    throw Error(place() + ": " + printable(error.description()) + ".",
                "Correct the TOML syntax. Texts and colours need straight quotes, as in \"#1f63b5\".");
  } catch (const Error& error) {
    throw Error(place() + ": " + error.cause(), error.nextStep());
  }
}

std::string brandToml(const Brand& brand, std::string_view earlier) {
  std::vector<std::string> colours;
  std::ranges::transform(brand.palette, std::back_inserter(colours), hexOf);
  std::string text = decodedBrandText(earlier);
  setBrandValue(text, "submitter", tomlString(brand.submitter));
  setBrandValue(text, "palette", tomlPalette(colours));
  setBrandValue(text, "font", tomlString(brand.fontFile ? brand.fontFile->name : brand.fontFamily));
  setBrandValue(text, "logo", tomlString(brand.logo ? brand.logo->name : ""));
  setBrandValue(text, "source", tomlString(brand.sourceLine));
  return text;
}

}  // namespace pitwall
