#include <fmt/format.h>

#include <algorithm>

#include "core/view/option_makers.h"

namespace pitwall {
namespace {

ViewOption cellEditOption() {
  const auto get = [](const View& view) {
    OptionTexts edits;
    for (const auto& [key, text] : view.cellEdits) edits.push_back(fmt::format("{}=>{}", key, text));
    return edits;
  };
  const auto set = [](View& view, const std::string& text) {
    const std::size_t arrow = text.find("=>");
    const std::string key = text.substr(0, arrow);
    if (arrow == std::string::npos || trimmed(key.substr(0, key.find('@'))).empty())
      refuseValue(text, "a row, perhaps a column, and the new text, as in 'Cooling=>Air' or 'Cooling@2=>Air'");
    view.cellEdits[key] = text.substr(arrow + 2);
  };
  return {.name = "set",
          .use = ViewOption::Use::Table,
          .help =
              "For testbed: a row's or one cell's text, as in 'ROW=>TEXT' or 'ROW@COLUMN=>TEXT'. No text removes "
              "the row, and a new name adds one",
          .repeats = true,
          .get = get,
          .set = set};
}

ImageSize sizeFrom(const std::string& text) {
  if (const auto* preset = std::ranges::find(sizePresets, text, &SizePreset::name); preset != sizePresets.end())
    return preset->size;
  const OptionTexts sides = split(text, 'x');
  if (sides.empty() || sides.size() > 2 || !parseNumber(sides[0]))
    refuseValue(text, "blog, social, slide, a width, or WIDTHxHEIGHT", {"blog", "social", "slide"});
  const auto side = [](const std::string& number) {
    return static_cast<int>(countWithin(number, ImageSize::least, ImageSize::most));
  };
  return {side(sides[0]), sides.size() == 2 ? side(sides[1]) : 0};
}

OptionTexts sizeText(ImageSize size) {
  if (size == ImageSize()) return {};
  if (const auto* preset = std::ranges::find(sizePresets, size, &SizePreset::size); preset != sizePresets.end())
    return {std::string(preset->name)};
  return {size.height == 0 ? std::to_string(size.width) : fmt::format("{}x{}", size.width, size.height)};
}

void addWordingOptions(std::vector<ViewOption>& options) {
  options.push_back(textOption("title", ViewOption::Use::Both, "Replaces the generated title",
                               [](auto& view) -> auto& { return view.chart.title; }));
  options.push_back(textOption("subtitle", ViewOption::Use::Chart, "Replaces the generated subtitle",
                               [](auto& view) -> auto& { return view.chart.subtitle; }));
  options.push_back({"rename",
                     ViewOption::Use::Chart,
                     "Replaces a row's, series' or axis' label, as in 'OLD=>NEW'",
                     {},
                     true,
                     [](const View& view) {
                       OptionTexts renames;
                       for (const auto& [from, to] : view.chart.renames)
                         renames.push_back(fmt::format("{}=>{}", from, to));
                       return renames;
                     },
                     [](View& view, const std::string& text) {
                       const std::size_t arrow = text.find("=>");
                       if (arrow == std::string::npos) refuseValue(text, "the old label and the new, as in 'OLD=>NEW'");
                       view.chart.renames[text.substr(0, arrow)] = text.substr(arrow + 2);
                     }});
  options.push_back({"hide",
                     ViewOption::Use::Chart,
                     "A series to hide, by its name in the legend",
                     {},
                     true,
                     [](const View& view) { return OptionTexts(view.chart.hidden.begin(), view.chart.hidden.end()); },
                     [](View& view, const std::string& text) { view.chart.hidden.insert(text); }});
}

}  // namespace

void addPresentationOptions(std::vector<ViewOption>& options) {
  addWordingOptions(options);
  options.push_back(cellEditOption());
  options.push_back({"size",
                     ViewOption::Use::Chart,
                     "blog (the default), social, slide, a width, or WIDTHxHEIGHT, in pixels at 1x",
                     {},
                     false,
                     [](const View& view) { return sizeText(view.style.size); },
                     [](View& view, const std::string& text) { view.style.size = sizeFrom(text); }});
  options.push_back(
      choiceOption<ImageTheme>("theme", "The image's colours", [](auto& view) -> auto& { return view.style.theme; }));
  options.push_back(
      {"pixel-ratio",
       ViewOption::Use::Chart,
       "A PNG's pixels for each one of --size; by default 2",
       {},
       false,
       [](const View& view) {
         return view.style.pixelRatio == ImageStyle().pixelRatio ? OptionTexts()
                                                                 : OptionTexts{std::to_string(view.style.pixelRatio)};
       },
       [](View& view, const std::string& text) { view.style.pixelRatio = static_cast<int>(countWithin(text, 1, 4)); }});
}

}  // namespace pitwall
