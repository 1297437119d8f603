#include "ui/charts/bar_series.h"

#include <QBarSeries>
#include <QBarSet>
#include <QHorizontalBarSeries>
#include <QHorizontalStackedBarSeries>
#include <QStackedBarSeries>
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>

#include "ui/charts/bare_chart.h"

namespace pitwall {
namespace {

/// A bar, or one part of a stacked bar. Its ends are fractions of the value axis, from 0 to 1, rather than values:
/// Qt stacks bars from zero, which a log axis or a zoomed axis does not contain.
struct BarSegment {
  double start = 0;
  double end = 0;
  int colour = neutralColour;
};

struct Bar {
  double centre = 0;                 ///< In pixels, along the axis of categories.
  std::vector<BarSegment> segments;  ///< In the order of their starts.
};

/// Returns a bar for each row of the panel that has something within the axis, in the order of the rows.
std::vector<Bar> barsOf(const ChartSpec& spec, const ChartLayout& layout, const RowPanel& panel) {
  const Axis& axis = spec.axisOfRow(panel.firstRow);
  const auto fractionOf = [&axis](double value) { return axis.fractionOf(std::clamp(value, axis.min, axis.max)); };
  std::vector<Bar> bars(panel.endRow - panel.firstRow);
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      if (point.row < panel.firstRow || point.row >= panel.endRow) continue;
      const BarSegment segment{.start = fractionOf(point.from.value_or(0)),
                               .end = fractionOf(point.value),
                               .colour = series.colourOf(point)};
      Bar& bar = bars[point.row - panel.firstRow];
      bar.centre = layout.rowCentres[point.row];
      if (segment.end > segment.start) bar.segments.push_back(segment);
    }
  }
  std::erase_if(bars, [](const Bar& bar) { return bar.segments.empty(); });
  for (Bar& bar : bars) std::ranges::sort(bar.segments, {}, &BarSegment::start);
  return bars;
}

/// Returns the longest prefix in which the bars are evenly spaced.
std::span<const Bar> evenlySpacedPrefix(std::span<const Bar> bars) {
  constexpr double tolerance = 1e-6;
  const auto gapBefore = [bars](std::size_t index) { return bars[index].centre - bars[index - 1].centre; };
  std::size_t count = std::min<std::size_t>(bars.size(), 2);
  while (count < bars.size() && std::abs(gapBefore(count) - gapBefore(1)) < tolerance) ++count;
  return bars.first(count);
}

/// A QBarSet has one colour, and one place in the stack of every category. A set without a colour is an invisible
/// spacer, which takes the place of a hidden series or of the negative part of the axis.
struct BarSetKey {
  std::size_t place = 0;
  std::optional<int> colour;

  auto operator<=>(const BarSetKey&) const = default;
};

/// Returns the sets in stacking order. A set has a length of zero in the categories to which it does not belong.
QList<QBarSet*> newBarSets(std::span<const Bar> bars, bool areUpright, const ChartColours& colours) {
  std::map<BarSetKey, QList<qreal>> lengths;
  for (qsizetype category = 0; category < std::ssize(bars); ++category) {
    std::size_t place = 0;
    double stackEnd = 0;
    const auto extendTo = [&](double end, std::optional<int> colour) {
      QList<qreal>& set = lengths[{.place = place++, .colour = colour}];
      set.resize(std::ssize(bars));
      // Qt counts the categories of horizontal bars from the bottom up.
      set[areUpright ? category : set.size() - 1 - category] = end - stackEnd;
      stackEnd = end;
    };
    for (const BarSegment& segment : bars[category].segments) {
      if (segment.start > stackEnd) extendTo(segment.start, std::nullopt);
      extendTo(segment.end, segment.colour);
    }
  }
  QList<QBarSet*> sets;
  for (const auto& [key, values] : lengths) {
    auto* set = new QBarSet(QString());
    set->append(values);
    set->setPen(Qt::NoPen);
    set->setBrush(key.colour ? QBrush(colours.of(*key.colour)) : QBrush(Qt::NoBrush));
    sets.append(set);
  }
  return sets;
}

/// A plain bar series would put its sets side by side, so bars of several colours are stacked even if each has one
/// part.
template <typename Plain, typename Stacked>
QAbstractBarSeries* newBarSeries(const QList<QBarSet*>& sets) {
  QAbstractBarSeries* series = sets.size() == 1 ? static_cast<QAbstractBarSeries*>(new Plain) : new Stacked;
  series->append(sets);
  return series;
}

BareChart* newChartOfBars(std::span<const Bar> bars, bool areUpright, const QRectF& panel, QGraphicsItem& parent,
                          const ChartLayout& layout, const ChartColours& colours) {
  const auto count = static_cast<double>(bars.size());
  const double spacing = bars.size() > 1 ? bars[1].centre - bars[0].centre : layout.barThickness;
  const double start = bars.front().centre - spacing / 2;
  const QList<QBarSet*> sets = newBarSets(bars, areUpright, colours);
  QAbstractBarSeries* series = areUpright ? newBarSeries<QBarSeries, QStackedBarSeries>(sets)
                                          : newBarSeries<QHorizontalBarSeries, QHorizontalStackedBarSeries>(sets);
  series->setBarWidth(layout.barThickness / spacing);

  const Axis lengths{.min = 0, .max = 1, .scale = Scale::Linear};
  const Axis categories{.min = -0.5, .max = count - 0.5, .scale = Scale::Linear};
  auto* chart = new BareChart(&parent);
  if (areUpright) {
    chart->setUpPlot(layout.size, {start, panel.top(), count * spacing, panel.height()}, categories, lengths);
  } else {
    chart->setUpPlot(layout.size, {panel.left(), start, panel.width(), count * spacing}, lengths, categories);
  }
  chart->attach(series);
  chart->finish();
  return chart;
}

}  // namespace

void addBarSeries(QGraphicsItem& parent, double z, const ChartSpec& spec, const ChartLayout& layout,
                  const ChartColours& colours) {
  for (const RowPanel& panel : layout.panels) {
    const std::vector<Bar> bars = barsOf(spec, layout, panel);
    for (std::span<const Bar> rest = bars; !rest.empty();) {
      const std::span<const Bar> group = evenlySpacedPrefix(rest);
      newChartOfBars(group, spec.hasColumns(), panel.plot, parent, layout, colours)->setZValue(z);
      rest = rest.subspan(group.size());
    }
  }
}

}  // namespace pitwall
