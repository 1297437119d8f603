#include <algorithm>

#include "ui/charts/chart_layout.h"
#include "ui/charts/figure_strip.h"
#include "ui/charts/point_labels.h"
#include "ui/charts/text_block.h"

namespace pitwall {
namespace {

constexpr double minPlotHeight = 170;
/// Added to the plot's height when nothing limits the chart's.
constexpr double freeExtraHeight = 90;
constexpr double lowestPlotOverStrip = 100;
constexpr double plotHeadroom = 22;

/// Returns the plot's minimum height, which grows with the number of lines to keep them and their labels apart.
double plotHeightFor(const ChartSpec& spec, bool hasFreeHeight, double heightPerLine) {
  const auto lines = std::ranges::count_if(
      spec.series, [](const ChartSeries& series) { return series.style == SeriesStyle::Line && !series.hidden; });
  const auto extraLines = static_cast<double>(std::max<std::ptrdiff_t>(lines - 1, 0));
  return std::min(minPlotHeight + (hasFreeHeight ? freeExtraHeight : 0) + heightPerLine * extraLines, 700.0);
}

double roomRightOfPlot(const ChartSpec& spec) {
  double room = 70;
  for (const ReferenceLine& line : spec.references)
    room = std::max(room, TextBlock(line.label, chartFont(12, line.isTarget), {}, line.isTarget ? 84 : 120).width());
  return room;
}

QRectF labelBoundsOf(const QRectF& plot, const QRectF& area) {
  return {QPointF(plot.left() - 4, area.top() - 8), QPointF(area.right() + 12, plot.bottom() + 10)};
}

double layOutWithStrip(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  constexpr double gap = 14;
  const StripLayout strip(spec, area, colours);
  const double left = std::max(area.left() + verticalAxisWidth(spec.valueAxis) + 10, strip.leastPlotLeft());
  const double width = std::max(area.right() - std::max(roomRightOfPlot(spec), strip.overhang()) - left, 80.0);
  ChartLayout trial;
  const double below = gap + strip.place(left, width, 0, trial);
  const double room = area.height() - 10 - below;
  // The figures are in the strip, so on a small screen a low plot is better than scrolling to them.
  const bool fitsScreen = layout.onScreen && room >= lowestPlotOverStrip;
  const double least = fitsScreen ? room : plotHeightFor(spec, layout.hasFreeHeight, layout.hasFreeHeight ? 14 : 6);
  layout.plot = {left, area.top() + 10, width, std::max(least, room)};
  labelVerticalAxis(spec.valueAxis, layout.plot, colours, layout);
  labelLineEnds(spec, labelBoundsOf(layout.plot, area), colours, layout);
  return strip.place(left, width, layout.plot.bottom() + gap, layout);
}

/// Returns the bottom of the axis' title.
double layOutPlainAxes(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  double tickHeight = 0;
  for (const Tick& tick : spec.xAxis.ticks)
    tickHeight = std::max(tickHeight, TextBlock(tick.label, chartFont(13), {}).height());
  const double left = area.left() + verticalAxisWidth(spec.valueAxis) + 10;
  const double width = area.right() - roomRightOfPlot(spec) - left;
  const TextBlock title(spec.xAxis.title, chartFont(13), colours.text, width);
  const double below = 12 + tickHeight + 4 + title.height();
  const double least = plotHeightFor(spec, layout.hasFreeHeight, layout.hasFreeHeight || layout.onScreen ? 45 : 20);
  layout.plot = {left, area.top() + plotHeadroom, width, std::max(least, area.height() - plotHeadroom - below)};
  labelVerticalAxis(spec.valueAxis, layout.plot, colours, layout);
  labelHorizontalAxis(spec.xAxis, layout.plot, layout.plot.bottom() + 12, 13, colours, layout);
  title.placeAt({layout.plot.center().x() - title.width() / 2, layout.plot.bottom() + below - title.height()},
                layout.labels, Qt::AlignHCenter);
  return layout.plot.bottom() + below;
}

/// Lists the labels under the plot, in as many columns as their lengths allow. Returns the bottom of the list.
double listOverflow(const std::vector<OverflowLabel>& listed, const ChartSpec& spec, const QRectF& area,
                    const ChartColours& colours, ChartLayout& layout) {
  constexpr double keyRoom = 30;
  if (listed.empty()) return area.top();
  double widest = 0;
  for (const OverflowLabel& label : listed) widest = std::max(widest, TextBlock(label.text, chartFont(11), {}).width());
  const auto columns = static_cast<std::size_t>(std::max(area.width() / (widest + keyRoom + 12), 1.0));
  const std::size_t perColumn = listed.size() < 6 ? listed.size() : (listed.size() + columns - 1) / columns;
  const double width = listed.size() < 6 ? area.width() : area.width() / static_cast<double>(columns);
  double bottom = area.top();
  QPointF at(area.left() - width, 0);
  for (std::size_t index = 0; index < listed.size(); ++index) {
    if (index % perColumn == 0) at = {at.x() + width, area.top() + 6};
    const auto& [series, text] = listed[index];
    const TextBlock line(text, chartFont(11), colours.textOf(spec.series[series].colour), width - keyRoom);
    layout.legend.push_back({.centre = at + QPointF(12, line.lineHeight() / 2), .series = series});
    line.placeAt(at + QPointF(keyRoom, 0), layout.labels);
    at.ry() += 3 + line.height();
    bottom = std::max(bottom, at.y() - 3);
  }
  return bottom;
}

double layOutLinesOnce(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  if (spec.strip && !spec.strip->isFallback) return layOutWithStrip(spec, area, colours, layout);
  const ChartLayout before = layout;
  const double bottom = layOutPlainAxes(spec, area, colours, layout);
  const QRectF bounds = labelBoundsOf(layout.plot, area);
  const std::size_t axisLabels = layout.labels.size();
  std::vector<OverflowLabel> listed = labelPoints(spec, bounds, colours, layout);
  if (!listed.empty() && spec.strip) {
    layout = before;
    return layOutWithStrip(spec, area, colours, layout);
  }
  if (!listed.empty() && spec.series.front().style == SeriesStyle::Dots) {
    layout.labels.resize(axisLabels);
    listed = numberPoints(spec, bounds, colours, layout);
  }
  return listOverflow(listed, spec, {area.left(), bottom, area.width(), 0}, colours, layout);
}

}  // namespace

double layOutLines(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  const ChartLayout before = layout;
  const double bottom = layOutLinesOnce(spec, area, colours, layout);
  if (bottom <= area.bottom() + 0.01) return bottom;
  // The labels under the plot made the chart too tall. Try a shorter plot, and keep it if the chart then fits.
  ChartLayout tighter = before;
  const double tighterBottom = layOutLinesOnce(spec, area.adjusted(0, 0, 0, area.bottom() - bottom), colours, tighter);
  if (tighterBottom > area.bottom() + 0.01) return bottom;
  layout = std::move(tighter);
  return tighterBottom;
}

}  // namespace pitwall
