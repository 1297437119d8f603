#include "ui/charts/point_labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "ui/charts/label_placer.h"
#include "ui/charts/text_block.h"

namespace pitwall {
namespace {

std::vector<QPointF> shownPointsOf(const ReferenceLine& line, const ChartSpec& spec, const ChartLayout& layout) {
  std::vector<QPointF> positions;
  for (const auto& [x, value] : line.points) {
    const ChartPoint point{.x = std::clamp(x, spec.xAxis.min, spec.xAxis.max), .value = value};
    const bool isHorizontal = value == line.points.front().second && value == line.points.back().second;
    if (spec.shows(point) && (isHorizontal || point.x == x)) positions.push_back(layout.positionOf(spec, point));
  }
  return positions;
}

/// Returns a placer that knows the points and lines, and places the labels of the reference lines.
LabelPlacer placerFor(const ChartSpec& spec, const QRectF& bounds, const ChartColours& colours, ChartLayout& layout) {
  std::vector<QPointF> points;
  std::vector<QLineF> lines;
  for (const ChartSeries& series : spec.series) {
    const bool isCurve = series.style == SeriesStyle::Curves;
    for (const ChartPoint& point : series.points) {
      // A curve has no marks, so only its labelled points count.
      if (isCurve && point.valueText.empty()) continue;
      points.push_back(layout.positionOf(spec, point));
      if (!isCurve && series.style != SeriesStyle::Dots && &point != &series.points.front())
        lines.emplace_back(points[points.size() - 2], points.back());
    }
  }
  std::vector<QLineF> guides;
  for (const ReferenceLine& line : spec.references) {
    const std::vector<QPointF> along = shownPointsOf(line, spec, layout);
    for (std::size_t index = 1; index < along.size(); ++index) guides.emplace_back(along[index - 1], along[index]);
  }
  LabelPlacer placer(bounds, std::move(points), std::move(lines), std::move(guides));
  for (const ReferenceLine& line : spec.references) {
    const std::vector<QPointF> along = shownPointsOf(line, spec, layout);
    if (line.label.empty() || along.empty()) continue;
    const TextBlock name(line.label, chartFont(12, line.isTarget), line.isTarget ? colours.title : colours.text,
                         bounds.right() - along.back().x() - 10);
    const QRectF box(along.back() + QPointF(10, -name.height() / 2 - 2), QSizeF(name.width(), name.height()));
    name.placeAt(placer.reserve(box).topLeft(), layout.labels);
  }
  return placer;
}

std::string detailsInBrackets(const ChartPoint& point) {
  return point.detailText.empty() ? "" : "(" + join(splitNonEmpty(point.detailText, '\n'), ", ") + ")";
}

struct PlacedPoint {
  PointIndex index;
  QPointF position;
};

/// Groups the points that touch one another, directly or through others. Each group runs from left to right.
std::vector<std::vector<PlacedPoint>> clustersOf(const ChartSpec& spec, const ChartLayout& layout) {
  constexpr double touching = 18;
  std::vector<PlacedPoint> rest;
  for (std::size_t series = 0; series < spec.series.size(); ++series) {
    const std::vector<ChartPoint>& points = spec.series[series].points;
    for (std::size_t place = 0; place < points.size(); ++place) {
      if (spec.shows(points[place]) && !points[place].valueText.empty())
        rest.push_back({{series, place}, layout.positionOf(spec, points[place])});
    }
  }
  const auto xOf = [](const PlacedPoint& point) { return point.position.x(); };
  std::ranges::stable_sort(rest, {}, xOf);
  std::vector<std::vector<PlacedPoint>> clusters;
  while (!rest.empty()) {
    std::vector<PlacedPoint>& cluster = clusters.emplace_back(1, rest.front());
    rest.erase(rest.begin());
    for (std::size_t member = 0; member < cluster.size(); ++member) {
      const auto near =
          std::ranges::stable_partition(rest, [from = cluster[member].position](const PlacedPoint& other) {
            return QLineF(from, other.position).length() >= touching;
          });
      cluster.insert(cluster.end(), near.begin(), near.end());
      rest.erase(near.begin(), near.end());
    }
    std::ranges::stable_sort(cluster, {}, xOf);
  }
  return clusters;
}

}  // namespace

std::vector<OverflowLabel> labelPoints(const ChartSpec& spec, const QRectF& bounds, const ChartColours& colours,
                                       ChartLayout& layout) {
  LabelPlacer placer = placerFor(spec, bounds, colours, layout);
  std::vector<OverflowLabel> listed;
  for (std::size_t index = 0; index < spec.series.size(); ++index) {
    const ChartSeries& series = spec.series[index];
    std::vector<std::string> unplaced;
    // The last point of a series matters most, so its label is placed first.
    for (std::size_t place = series.points.size(); place-- > 0;) {
      const ChartPoint& point = series.points[place];
      if (point.valueText.empty() || !spec.shows(point)) continue;
      const TextBlock value(
          point.valueText,
          chartFont(series.style == SeriesStyle::Line ? 13 : 12, series.style != SeriesStyle::DashedLine),
          colours.textOf(series.colour));
      const TextBlock detail(point.detailText, chartFont(11), colours.text, 200);
      // A value is never placed without its detail text, which may say "unverified".
      const QSizeF size(std::max(value.width(), detail.width()), value.height() + detail.height());
      if (const auto at = placer.place(layout.positionOf(spec, point), size, {value.width(), value.lineHeight()})) {
        value.placeFigureAt(at->figure.topLeft(), {index, place}, layout.labels);
        const bool endsAtPoint = at->label.right() < layout.positionOf(spec, point).x();
        detail.placeAt(
            {endsAtPoint ? at->label.right() - detail.width() : at->label.left(), at->label.top() + value.height()},
            layout.labels, endsAtPoint ? Qt::AlignRight : Qt::AlignLeft);
      } else {
        const std::string x = asCount(point.x) ? exactText(point.x) : formatFigure(point.x);
        unplaced.insert(
            unplaced.begin(),
            joinNonEmpty({point.valueText, spec.labelsNeedX ? "at " + x : "", detailsInBrackets(point)}, " "));
      }
    }
    if (!unplaced.empty()) listed.push_back({index, "Also: " + joinNonEmpty(unplaced, "; ")});
  }
  return listed;
}

std::vector<OverflowLabel> numberPoints(const ChartSpec& spec, const QRectF& bounds, const ChartColours& colours,
                                        ChartLayout& layout) {
  LabelPlacer placer = placerFor(spec, bounds, colours, layout);
  std::vector<OverflowLabel> listed;
  for (const std::vector<PlacedPoint>& cluster : clustersOf(spec, layout)) {
    const std::size_t first = listed.size() + 1;
    std::vector<QPointF> positions;
    for (const auto& [index, position] : cluster) {
      const ChartPoint& point = spec.series[index.series].points[index.point];
      positions.push_back(position);
      listed.push_back(
          {index.series,
           joinNonEmpty({std::to_string(listed.size() + 1) + ":", point.valueText, detailsInBrackets(point)}, " ")});
    }
    const bool isAlone = cluster.size() == 1;
    const TextBlock number(isAlone ? std::to_string(first) : fmt::format("{}–{}", first, listed.size()),
                           chartFont(12, true),
                           isAlone ? colours.textOf(spec.series[cluster.front().index.series].colour) : colours.title);
    if (const auto place = placer.placeBeside(positions, {number.width(), number.height()}))
      number.placeFigureAt(place->first, cluster[place->second].index, layout.labels);
  }
  return listed;
}

void labelLineEnds(const ChartSpec& spec, const QRectF& bounds, const ChartColours& colours, ChartLayout& layout) {
  constexpr double widestName = 110;
  LabelPlacer placer = placerFor(spec, bounds, colours, layout);
  for (const ChartSeries& series : spec.series) {
    const TextBlock name(series.briefName(), chartFont(13, true), colours.textOf(series.colour));
    if (!spec.showLegend || series.points.empty() || !spec.shows(series.points.back()) || name.width() > widestName)
      continue;
    if (const auto at = placer.placeAfter(layout.positionOf(spec, series.points.back()), {name.width(), name.height()}))
      name.placeAt(*at, layout.labels);
  }
}

}  // namespace pitwall
