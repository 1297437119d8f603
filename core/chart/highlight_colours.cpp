#include "core/chart/highlight_colours.h"

#include <algorithm>
#include <array>

#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::array highlightGreys{mutedColour, neutralColour, strongGreyColour};
constexpr std::size_t distinctMarkers = 4;

bool hasHighlight(const ChartSeries& series) { return std::ranges::any_of(series.points, &ChartPoint::isHighlighted); }

bool isWhollyHighlighted(const ChartSeries& series) {
  return !series.points.empty() && std::ranges::all_of(series.points, &ChartPoint::isHighlighted);
}

bool isPartlyHighlighted(const ChartSeries& series) { return hasHighlight(series) && !isWhollyHighlighted(series); }

template <typename Predicate>
bool holdsForEveryPoint(const ChartSpec& spec, const Predicate& holds) {
  return std::ranges::all_of(spec.series, [&holds](const ChartSeries& series) {
    return std::ranges::all_of(series.points, [&](const ChartPoint& point) { return holds(series, point); });
  });
}

bool rowsNameSeries(const ChartSpec& spec) {
  const auto isNamed = [&spec](const ChartSeries& series, const ChartPoint& point) {
    return spec.rows[point.row].label == series.name;
  };
  return spec.layout == ChartSpec::Layout::Rows && holdsForEveryPoint(spec, isNamed);
}

bool drawsMarkers(const ChartSpec& spec) {
  return spec.layout == ChartSpec::Layout::Lines ||
         (spec.layout == ChartSpec::Layout::Rows && spec.marks == Marks::Dots);
}

/// True if one colour, the greys and the markers are enough to tell the series of a legend apart.
bool greysSuffice(const ChartSpec& spec) {
  if (!holdsForEveryPoint(spec, [](const ChartSeries&, const ChartPoint& point) { return !point.from; })) return false;
  const std::size_t markers = drawsMarkers(spec) ? distinctMarkers : 1;
  const auto whole = static_cast<std::size_t>(std::ranges::count_if(spec.series, isWhollyHighlighted));
  // A highlighted point of a grey series is known by the line that it lies on, or else only by its marker.
  const bool hasLoosePoints = std::ranges::any_of(spec.series, [](const ChartSeries& series) {
    return series.style == SeriesStyle::Dots && isPartlyHighlighted(series);
  });
  if (hasLoosePoints) return spec.series.size() <= markers;
  return whole <= markers && spec.series.size() - whole <= markers * highlightGreys.size();
}

void paleOthers(ChartSpec& spec) {
  // The first series that has a highlighted point trades its colour for the brand's, unless either is fixed.
  const ChartSeries& first = *std::ranges::find_if(spec.series, hasHighlight);
  const int traded = first.colourOwner.empty() ? highlightColour : first.colour;
  for (ChartSeries& series : spec.series) {
    if (!series.colourOwner.empty() && (series.colour == traded || series.colour == highlightColour))
      series.colour = series.colour == traded ? highlightColour : traded;
    for (ChartPoint& point : series.points) point.tint = point.isHighlighted ? Tint::None : Tint::Pale;
  }
  spec.methodNote = joinNonEmpty({"Full colour: " + spec.highlighted + ". Pale: the others.", spec.methodNote}, " ");
}

void greyOthers(ChartSpec& spec, bool areToldApart) {
  const bool renumbersMarkers = areToldApart && drawsMarkers(spec) && spec.series.size() > distinctMarkers;
  std::size_t coloured = 0;
  std::size_t grey = 0;
  for (ChartSeries& series : spec.series) {
    const bool isColoured = isWhollyHighlighted(series);
    const std::size_t number = isColoured ? coloured++ : grey++;
    series.colour = isColoured ? highlightColour : highlightGreys.at(areToldApart ? number % highlightGreys.size() : 0);
    series.colourOwner.clear();
    if (renumbersMarkers) series.marker = number;
    for (ChartPoint& point : series.points) point.tint = point.isHighlighted ? Tint::Highlight : Tint::None;
  }
}

}  // namespace

void colourHighlight(ChartSpec& spec, const std::string& label) {
  const bool hasLegend = spec.showLegend && spec.series.size() > 1;
  if (holdsForEveryPoint(spec, [](const ChartSeries&, const ChartPoint& point) { return point.isHighlighted; })) {
    // There is nothing to set them apart from, so a legend keeps its colours.
    if (!hasLegend) greyOthers(spec, false);
    return;
  }
  spec.highlighted = label;
  if (hasLegend && !greysSuffice(spec)) {
    if (!rowsNameSeries(spec)) return paleOthers(spec);
    spec.legendNamesRows = false;
    // The window shows a hidden series again through the legend.
    spec.showLegend = std::ranges::any_of(spec.series, &ChartSeries::hidden);
  }
  greyOthers(spec, hasLegend && spec.showLegend);
  if (!spec.showLegend) {
    spec.colourKeys = {{label, highlightColour}, {"Others", mutedColour}};
  } else if (std::ranges::any_of(spec.series, isPartlyHighlighted)) {
    spec.colourKeys = {{label, highlightColour}};
  } else {
    spec.methodNote = joinNonEmpty({"In colour: " + label + ".", spec.methodNote}, " ");
  }
}

}  // namespace pitwall
