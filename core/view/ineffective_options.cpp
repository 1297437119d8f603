#include "core/view/ineffective_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/chart/chart_registry.h"
#include "core/model/spelling.h"
#include "core/model/text.h"
#include "core/view/view_edits.h"

namespace pitwall {
namespace {

/// One view of each kind of chart and table, with no options.
std::vector<View> viewsOfEveryKind() {
  std::vector<View> views;
  for (const ChartKind kind : allCharts()) views.push_back({.chart = {.kind = kind}});
  for (const std::string& name : allNames<TableKind>()) views.push_back({.table = enumNamed<TableKind>(name)});
  return views;
}

std::optional<ChartControl> controlForOption(const std::string& option, const View& view) {
  const std::vector<ChartControl> controls = controlsOf(view);
  const auto found = std::ranges::find(controls, option, &ChartControl::option);
  return found == controls.end() ? std::nullopt : std::optional(*found);
}

/// True if the view's kind has a use for the option, at least with some of its other options.
bool kindTakesOption(const std::string& option, const View& view) {
  if (option == "baseline") return view.table ? takesBaseline(*view.table) : view.chart.kind->takesBaseline;
  if (option == "range" || option == "x-range") return !view.table && view.chart.kind->canZoom;
  if (option == "columns") return view.table == TableKind::Results;
  if (option == "sort") return view.table && takesSortOrder(*view.table);
  if (option == "set") return view.table == TableKind::Testbed;
  // The options that are no kind's control, such as filters and the title, apply to all.
  const auto hasControl = [&option](const View& other) { return controlForOption(option, other).has_value(); };
  return hasControl(view) || std::ranges::none_of(viewsOfEveryKind(), hasControl);
}

std::string noEffectText(const std::string& option, const View& view, const std::string& ending) {
  return fmt::format("--{} has no effect on the {} {}{}", option, view.kindName(), view.table ? "table" : "chart",
                     ending);
}

/// Names the kinds that do take an option, unless most do.
std::string otherKindsText(const std::string& option) {
  constexpr std::size_t maxKindsNamed = 5;
  std::vector<std::string> kinds;
  for (const View& other : viewsOfEveryKind()) {
    if (kindTakesOption(option, other))
      kinds.push_back(fmt::format("`{} {}`", other.table ? "table" : "chart", other.kindName()));
  }
  return kinds.size() > maxKindsNamed ? "" : " It applies to " + listInWords(kinds) + ".";
}

/// Returns an empty text if the option may have an effect.
std::string whyOptionIsIgnored(const std::string& option, const View& view, const OptionStates& states) {
  if (!kindTakesOption(option, view)) return noEffectText(option, view, "." + otherKindsText(option));
  if (!optionApplies(option, view)) return noEffectText(option, view, " with these options.");
  const auto state = states.find(option);
  return state == states.end() || state->second.applies ? "" : noEffectText(option, view, " of these results.");
}

bool showsRatios(const ChartSpec& chart) {
  const auto isRatio = [](const auto& column) { return column.first == "ratio" && !column.second.empty(); };
  const auto hasRatio = [&isRatio](const ChartPoint& point) {
    return point.data && std::ranges::any_of(point.data->columns, isRatio);
  };
  return std::ranges::any_of(
      chart.series, [&hasRatio](const ChartSeries& series) { return std::ranges::any_of(series.points, hasRatio); });
}

/// For an option that the kind of chart takes, says why this chart has not followed it.
std::string whyNotFollowed(const std::string& option, const View& view, const ChartSpec& chart) {
  const ChartRequest& request = view.chart;
  if (option == "baseline" && !showsRatios(chart))
    return noEffectText(option, view, ", which states no ratio to that result. Pin one of the same benchmark.");
  if (option == "marks" && request.marks && request.marks != chart.marks)
    return noEffectText(option, view, ", which cannot be drawn as " + nameOf(*request.marks) + ".");
  if (option == "x-range" && chart.layout != ChartSpec::Layout::Lines)
    return noEffectText(option, view, ", which has only one axis. Use --range.");
  return "";
}

void addUnmatchedWording(const ChartRequest& request, const ChartSpec& chart, std::vector<std::string>& warnings) {
  const auto warn = [&warnings](const std::string& problem, const std::string& typed,
                                const std::vector<std::string>& names) {
    warnings.push_back(joinNonEmpty({problem, withSuggestion(typed, names)}, " "));
  };
  std::vector<std::string> legend(chart.series.size());
  std::ranges::transform(chart.series, legend.begin(), &ChartSeries::name);
  for (const std::string& name : request.hidden) {
    if (std::ranges::none_of(chart.series,
                             [&](const ChartSeries& series) { return series.hidden && series.name == name; }))
      warn("the chart's legend has no \"" + name + "\" to hide.", name, legend);
  }
  const std::vector<std::string> labels = labelsOf(chart);
  for (const auto& [from, to] : request.renames) {
    if (!to.empty() && std::ranges::count(labels, printable(to)) == 0)
      warn("the chart has no label \"" + from + "\" to rename.", from, labels);
  }
}

}  // namespace

bool optionApplies(const std::string& option, const View& view) {
  const std::optional<ChartControl> control = controlForOption(option, view);
  return control ? control->appliesTo(view.chart) : kindTakesOption(option, view);
}

std::vector<std::string> ineffectiveOptions(const View& view, const std::set<std::string>& given,
                                            const ChartSpec& chart) {
  std::vector<std::string> warnings;
  for (const std::string& option : given) {
    const std::string ignored = whyOptionIsIgnored(option, view, chart.options);
    warnings.push_back(ignored.empty() ? whyNotFollowed(option, view, chart) : ignored);
  }
  std::erase(warnings, "");
  addUnmatchedWording(view.chart, chart, warnings);
  const auto misses = [](const Axis& axis, std::optional<Range> range) {
    return range && Range{axis.min, axis.max} != range;
  };
  const Zoom& zoom = view.chart.zoom;
  const bool missesX = chart.layout == ChartSpec::Layout::Lines && misses(chart.xAxis, zoom.x);
  if (view.chart.kind->canZoom && (misses(chart.valueAxis, zoom.value) || missesX))
    warnings.emplace_back("a range was ignored because its axis cannot show it. A log axis must start above zero.");
  return warnings;
}

std::vector<std::string> ineffectiveOptions(const View& view, const std::set<std::string>& given,
                                            const TableSpec& table) {
  std::vector<std::string> warnings;
  warnings.reserve(given.size());
  for (const std::string& option : given) warnings.push_back(whyOptionIsIgnored(option, view, table.options));
  std::erase(warnings, "");
  if (table.editing) warnings.insert(warnings.end(), table.editing->problems.begin(), table.editing->problems.end());
  return warnings;
}

}  // namespace pitwall
