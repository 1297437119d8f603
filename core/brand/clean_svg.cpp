#include "core/brand/clean_svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/brand/brand_limits.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::array<std::string_view, 22> svgDrawingElements{
    "circle", "clipPath", "defs",     "ellipse",        "g",     "line", "linearGradient", "mask",
    "path",   "polygon",  "polyline", "radialGradient", "rect",  "stop", "style",          "svg",
    "switch", "symbol",   "text",     "textPath",       "tspan", "use"};
constexpr std::array<std::string_view, 3> svgRemarkElements{"desc", "metadata", "title"};
constexpr std::string_view xmlNameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:";

Error malformedSvg() { return {"It is not a well-formed SVG image.", "Export it again, as plain SVG or as PNG."}; }

Error forbiddenInSvg(const std::string& what) {
  return {"It " + what + ", which a logo may not.", "Export it with only shapes and text, or as PNG."};
}

/// Resolves XML's own entities and character references. Entities that a document declares are refused.
std::string withEntitiesResolved(std::string_view text) {
  static const std::map<std::string_view, char> named{
      {"amp", '&'}, {"apos", '\''}, {"gt", '>'}, {"lt", '<'}, {"quot", '"'}};
  std::string resolved;
  for (std::size_t start = text.find('&'); start != std::string_view::npos; start = text.find('&')) {
    const std::size_t end = text.find(';', start);
    if (end == std::string_view::npos) throw malformedSvg();
    resolved += text.substr(0, start);
    const std::string_view name = text.substr(start + 1, end - start - 1);
    text.remove_prefix(end + 1);
    if (named.contains(name)) {
      resolved += named.at(name);
      continue;
    }
    if (!name.starts_with('#')) throw forbiddenInSvg("uses an entity of its own");
    const bool isHex = name.starts_with("#x");
    const std::string_view digits = name.substr(isHex ? 2 : 1);
    std::uint16_t code = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), code, isHex ? 16 : 10).ec != std::errc())
      throw malformedSvg();
    const auto addByte = [&resolved](unsigned byte) { resolved += static_cast<char>(byte); };
    if (code >= 0x800) addByte(0xE0U | code >> 12U);
    if (code >= 0x80) addByte(code >= 0x800 ? 0x80U | (code >> 6U & 0x3FU) : 0xC0U | code >> 6U);
    addByte(code >= 0x80 ? 0x80U | (code & 0x3FU) : code);
  }
  return resolved += text;
}

/// Checks a style sheet or an attribute's value. CSS escapes could hide any of these words.
void requireSelfContained(const std::string& value) {
  std::string css = lowercase(value);
  std::erase_if(css, [](char c) { return c == ' ' || c == '"' || c == '\''; });
  bool refersOutside = std::ranges::any_of(std::array{"\\", "@import", "@font-face", "image(", "image-set(", "src("},
                                           [&css](const char* word) { return contains(css, word); });
  for (std::size_t at = css.find("url("); at != std::string::npos; at = css.find("url(", at + 1))
    refersOutside = refersOutside || css[at + 4] != '#';
  if (refersOutside) throw forbiddenInSvg("refers to another file or a URL");
}

class SvgCleaner {
 public:
  explicit SvgCleaner(std::string_view svg) : rest_(svg) {}

  std::string clean() {
    while (contains(rest_, "<")) {
      const std::string_view text = takeThrough("<");
      if (keepsText()) text_ += withEntitiesResolved(text);
      readMarkup();
    }
    if (!open_.empty() || written_.empty()) throw malformedSvg();
    // Copies of copies multiply, so that a small file could take hours to draw.
    if (std::ranges::any_of(copied_, [this](const std::string& id) { return holdingCopies_.contains(id); }))
      throw forbiddenInSvg("has a <use> of another <use>");
    return written_ + "\n";
  }

 private:
  struct Element {
    std::string_view name;
    bool isKept = false;
    std::string id{};
  };

  bool skip(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  std::string_view takeThrough(std::string_view mark) {
    const std::size_t end = rest_.find(mark);
    if (end == std::string_view::npos) throw malformedSvg();
    return std::exchange(rest_, rest_.substr(end + mark.size())).substr(0, end);
  }

  std::string_view takeAllOf(std::string_view characters) {
    const std::size_t end = std::min(rest_.find_first_not_of(characters), rest_.size());
    return std::exchange(rest_, rest_.substr(end)).substr(0, end);
  }

  /// Also consumes the white space after the name.
  std::string_view takeName() {
    const std::string_view name = takeAllOf(xmlNameCharacters);
    if (name.empty()) throw malformedSvg();
    skipSpace();
    return name;
  }

  void skipSpace() { takeAllOf(" \t\r\n"); }

  bool keepsText() const {
    if (open_.empty() || !open_.back().isKept) return false;
    const std::string_view name = open_.back().name;
    return name == "style" || name == "tspan" || name.starts_with("text");
  }

  void readMarkup() {
    if (skip("!--")) {
      takeThrough("-->");
    } else if (skip("![CDATA[")) {
      const std::string_view text = takeThrough("]]>");
      if (keepsText()) text_ += text;
    } else if (skip("?")) {
      takeThrough("?>");
    } else if (skip("!")) {
      // A document type's own declarations follow a bracket, and are skipped one by one.
      takeThrough(rest_.substr(0, rest_.find('>')).find('[') == std::string_view::npos ? ">" : "[");
    } else if (skip("/")) {
      if (open_.empty() || takeName() != open_.back().name || !skip(">")) throw malformedSvg();
      closeElement();
    } else {
      openElement();
    }
  }

  void writeText() {
    const std::string text = printable(std::exchange(text_, ""));
    if (!open_.empty() && open_.back().name == "style") requireSelfContained(text);
    written_ += escapeHtml(text);
  }

  void openElement() {
    writeText();
    const std::string_view name = takeName();
    const bool isRoot = open_.empty();
    if (isRoot && (name != "svg" || !written_.empty())) throw malformedSvg();
    if (!isRoot && open_.back().name == "style") throw malformedSvg();
    const bool isKept =
        isRoot || (open_.back().isKept && !contains(name, ":") && std::ranges::count(svgRemarkElements, name) == 0);
    if (isKept && std::ranges::count(svgDrawingElements, name) == 0)
      throw forbiddenInSvg(fmt::format("has the element <{}>", name.substr(0, 40)));
    open_.push_back({.name = name, .isKept = isKept});
    if (++elements_ > limits::logoElements || open_.size() > limits::logoDepth)
      throw forbiddenInSvg(
          fmt::format("has more than {} elements or {} levels", limits::logoElements, limits::logoDepth));
    if (isKept) written_ += fmt::format("<{}", name);
    if (isRoot) written_ += R"( xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")";
    while (!rest_.starts_with('>') && !rest_.starts_with("/>")) readAttribute();
    if (isKept) written_ += '>';
    if (isKept && name == "use") countCopy();
    if (takeThrough(">") == "/") closeElement();
  }

  void readAttribute() {
    const std::string_view name = takeName();
    if (!skip("=")) throw malformedSvg();
    skipSpace();
    const std::string_view quote = rest_.starts_with('"') ? "\"" : "'";
    if (!skip(quote)) throw malformedSvg();
    const std::string_view raw = takeThrough(quote);
    skipSpace();
    const bool isLink = name == "href" || name == "xlink:href";
    const bool isForeign = name == "xmlns" || name.starts_with("data-") || (contains(name, ":") && !isLink);
    if (!open_.back().isKept || isForeign) return;
    if (lowercase(name).starts_with("on")) throw forbiddenInSvg("has a script");
    const std::string value = printable(withEntitiesResolved(raw));
    requireSelfContained(isLink ? "url(" + value + ")" : value);
    if (isLink && !value.starts_with('#')) throw malformedSvg();
    if (isLink && open_.back().name == "use") copied_.emplace(trimmed(value.substr(1)));
    if (name == "id") open_.back().id = trimmed(value);
    written_ += fmt::format(" {}=\"{}\"", name, escapeHtml(value));
  }

  void countCopy() {
    if (++copies_ > limits::logoCopies)
      throw forbiddenInSvg(fmt::format("has more than {} <use> elements", limits::logoCopies));
    for (const Element& element : open_) holdingCopies_.insert(element.id);
  }

  void closeElement() {
    writeText();
    if (open_.back().isKept) written_ += fmt::format("</{}>", open_.back().name);
    open_.pop_back();
  }

  std::string_view rest_;
  std::string written_;
  std::string text_;  ///< What has been read since the last tag, so that a comment cannot split a word.
  std::vector<Element> open_;
  std::size_t elements_ = 0;
  std::size_t copies_ = 0;
  std::set<std::string> copied_;         ///< The ids that <use> elements name.
  std::set<std::string> holdingCopies_;  ///< The ids of the elements that are or hold a <use>.
};

}  // namespace

std::string cleanSvg(std::string_view svg) { return SvgCleaner(svg).clean(); }

}  // namespace pitwall
