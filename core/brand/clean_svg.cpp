#include "core/brand/clean_svg.h"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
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

Error malformedSvg() { return {"It is not a well-formed SVG image.", "Export it again, as plain SVG or as PNG."}; }

Error forbiddenInSvg(const std::string& what) {
  return {"It " + what + ", which a logo may not.", "Export it with only shapes and text, or as PNG."};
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
  std::string clean(std::string_view svg) {
    // Expat reads no external entity unless it is told how to, and limits how far the others may expand.
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          guarded(self, [&](SvgCleaner& cleaner) { cleaner.openElement(name, attributes); });
        },
        [](void* self, const char*) { guarded(self, [](SvgCleaner& cleaner) { cleaner.closeElement(); }); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](SvgCleaner& cleaner) { cleaner.addText({text, static_cast<std::size_t>(size)}); });
    });
    const XML_Status status = XML_Parse(parser_.get(), svg.data(), static_cast<int>(svg.size()), XML_TRUE);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) throw malformedSvg();
    // Copies of copies multiply, so that a small file could take hours to draw.
    if (std::ranges::any_of(copied_, [this](const std::string& id) { return holdingCopies_.contains(id); }))
      throw forbiddenInSvg("has a <use> of another <use>");
    return written_ + "\n";
  }

 private:
  struct Element {
    std::string name;
    bool isKept = false;
    std::string id{};
  };

  /// An exception must not pass through the parser, which is written in C.
  template <typename Step>
  static void guarded(void* self, const Step& step) {
    SvgCleaner& cleaner = *static_cast<SvgCleaner*>(self);
    try {
      if (!cleaner.failure_) step(cleaner);
    } catch (...) {
      cleaner.failure_ = std::current_exception();
      XML_StopParser(cleaner.parser_.get(), XML_FALSE);
    }
  }

  void addText(std::string_view text) {
    const std::string& name = open_.back().name;
    if (open_.back().isKept && (name == "style" || name == "tspan" || name.starts_with("text"))) text_ += text;
  }

  void writeText() {
    const std::string text = printable(std::exchange(text_, ""));
    if (!open_.empty() && open_.back().name == "style") requireSelfContained(text);
    written_ += escapeHtml(text);
  }

  void openElement(std::string_view name, const char** attributes) {
    writeText();
    const bool isRoot = open_.empty();
    if (isRoot && name != "svg") throw malformedSvg();
    if (!isRoot && open_.back().name == "style") throw malformedSvg();
    const bool isKept =
        isRoot || (open_.back().isKept && !contains(name, ":") && std::ranges::count(svgRemarkElements, name) == 0);
    if (isKept && std::ranges::count(svgDrawingElements, name) == 0)
      throw forbiddenInSvg(fmt::format("has the element <{}>", name.substr(0, 40)));
    open_.push_back({.name = std::string(name), .isKept = isKept});
    if (++elements_ > limits::logoElements || open_.size() > limits::logoDepth)
      throw forbiddenInSvg(
          fmt::format("has more than {} elements or {} levels", limits::logoElements, limits::logoDepth));
    if (isKept) written_ += fmt::format("<{}", name);
    if (isRoot) written_ += R"( xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink")";
    for (; *attributes != nullptr; attributes += 2) writeAttribute(attributes[0], attributes[1]);
    if (isKept) written_ += '>';
    if (isKept && name == "use") countCopy();
  }

  void writeAttribute(std::string_view name, std::string_view text) {
    const bool isLink = name == "href" || name == "xlink:href";
    const bool isForeign = name == "xmlns" || name.starts_with("data-") || (contains(name, ":") && !isLink);
    if (!open_.back().isKept || isForeign) return;
    if (lowercase(name).starts_with("on")) throw forbiddenInSvg("has a script");
    const std::string value = printable(text);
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

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate("UTF-8"), XML_ParserFree};
  std::exception_ptr failure_;
  std::string written_;
  std::string text_;  ///< What has been read since the last tag, so that a comment cannot split a word.
  std::vector<Element> open_;
  std::size_t elements_ = 0;
  std::size_t copies_ = 0;
  std::set<std::string> copied_;         ///< The ids that <use> elements name.
  std::set<std::string> holdingCopies_;  ///< The ids of the elements that are or hold a <use>.
};

}  // namespace

std::string cleanSvg(std::string_view svg) { return SvgCleaner().clean(svg); }

}  // namespace pitwall
