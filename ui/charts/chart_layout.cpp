#include "ui/charts/chart_layout.h"

#include <algorithm>
#include <cmath>

#include "ui/charts/brand_art.h"
#include "ui/charts/figure_strip.h"
#include "ui/charts/text_block.h"

namespace pitwall {
namespace {

constexpr double pageMargin = 24;
constexpr double narrowestPageColumn = 340;

/// Places the legend, and returns its bottom.
double layOutLegend(const ChartSpec& spec, const QRectF& area, bool withSeries, const ChartColours& colours,
                    ChartLayout& layout) {
  QPointF at = area.topLeft();
  double bottom = at.y();
  const auto addEntry = [&](const std::string& text, const QFont& font, double keyWidth) {
    const TextBlock name(text, font, colours.text, area.width() - keyWidth - 6);
    const double width = keyWidth + 6 + name.width();
    if (at.x() > area.left() && at.x() + width > area.right()) at = {area.left(), bottom + 3};
    const LegendKey key{.centre = at + QPointF(keyWidth / 2, name.lineHeight() / 2),
                        .entry = {at, QSizeF(width, name.height())}};
    name.placeAt(at + QPointF(keyWidth + 6, 0), layout.labels);
    bottom = std::max(bottom, at.y() + name.height());
    at.rx() += width + 16;
    return key;
  };
  for (std::size_t index = 0; withSeries && index < spec.series.size(); ++index) {
    const ChartSeries& series = spec.series[index];
    if (series.hidden && !layout.onScreen) continue;
    QFont font = chartFont(12);
    font.setStrikeOut(series.hidden);
    layout.legend.emplace_back(addEntry(series.name, font, series.style == SeriesStyle::Dots ? 10 : 24)).series = index;
  }
  for (const ColourKey& key : spec.colourKeys)
    layout.swatches.push_back({.centre = addEntry(key.name, chartFont(12), 10).centre, .colour = key.colour});
  return bottom;
}

/// The layouts give a figure the colour of its series, and a highlight may have given its point another.
void tintFigures(const ChartSpec& spec, const ChartColours& colours, ChartLayout& layout) {
  const bool isHighlightedGrid = spec.layout == ChartSpec::Layout::Grid && !spec.highlighted.empty();
  for (ChartLabel& label : layout.labels) {
    if (!label.figureOf) continue;
    const ChartSeries& series = spec.series[label.figureOf->series];
    if (isHighlightedGrid || label.colour == colours.textOf(series.colour))
      label.colour = colours.textOf(series.colourOf(series.points[label.figureOf->point]));
  }
}

/// Leaves gaps in horizontal and vertical lines where they would run through text. Painting the background over them
/// would not work in a transparent image.
std::vector<QLineF> splitAroundBoxes(const std::vector<QRectF>& boxes, const std::vector<QLineF>& lines) {
  std::vector<QLineF> pieces;
  for (const QLineF& line : lines) {
    const bool vertical = line.dx() == 0;
    const auto along = [vertical](QPointF point) { return vertical ? point.y() : point.x(); };
    const auto at = [&](double position) {
      return vertical ? QPointF(line.x1(), position) : QPointF(position, line.y1());
    };
    std::vector<std::pair<double, double>> gaps{{along(line.p2()), along(line.p2())}};
    for (const QRectF& box : boxes) {
      const bool overlaps = along(box.bottomRight()) > along(line.p1()) && along(box.topLeft()) < along(line.p2());
      if (overlaps && box.contains(at(along(box.center()))))
        gaps.emplace_back(std::min(along(box.topLeft()), along(line.p2())), along(box.bottomRight()));
    }
    std::ranges::sort(gaps);
    for (double from = along(line.p1()); const auto& [begin, end] : gaps) {
      if (begin > from) pieces.emplace_back(at(from), at(begin));
      from = std::max(from, end);
    }
  }
  return pieces;
}

double layOutPlot(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  switch (spec.layout) {
    case ChartSpec::Layout::Rows: return (spec.hasColumns() ? layOutColumns : layOutRows)(spec, area, colours, layout);
    case ChartSpec::Layout::Grid: return layOutGrid(spec, area, colours, layout);
    case ChartSpec::Layout::Lines: return layOutLines(spec, area, colours, layout);
    case ChartSpec::Layout::Matrix: break;
  }
  return layOutMatrix(spec, area, colours, layout);
}

ChartLayout layOutArranged(const ChartSpec& spec, const ChartFrame& frame, const RowArrangement& arrangement,
                           const ChartColours& colours) {
  ChartLayout layout{
      .arrangement = arrangement, .hasFreeHeight = frame.mayBeShorter && !frame.onScreen, .onScreen = frame.onScreen};
  const double width = frame.size.width() - 2 * pageMargin;
  double top = 14;
  const auto addParagraph = [&](const TextBlock& block, double spaceAfter) {
    block.placeAt({pageMargin, top}, layout.labels);
    if (block.height() > 0) top += block.height() + spaceAfter;
  };
  addParagraph({spec.title, chartFont(frame.onScreen ? 17 : 20, true), colours.title, width}, 5);
  addParagraph({spec.subtitle, chartFont(13), colours.text, width}, 6);
  addParagraph({spec.caution, chartFont(12), colours.notice, width}, 4);
  // On screen the legend is also the way to hide a series.
  const bool listsSeries = spec.showLegend && (frame.onScreen || !stripReplacesLegend(spec, width));
  if (listsSeries || !spec.colourKeys.empty())
    top = layOutLegend(spec, {pageMargin, top + 4, width, 0}, listsSeries, colours, layout);

  layout.logo = logoOf(spec.brand, colours.background);
  const QSizeF logo = layout.logo.isNull() ? QSizeF(0, 0) : layout.logo.deviceIndependentSize();
  const TextBlock notes(spec.notes(!arrangement.isDense), chartFont(11), colours.text,
                        logo.isEmpty() ? width : width - logo.width() - 20);
  const double footer = 14 + std::max(notes.height(), logo.height()) + 12;
  top += arrangement.isDense ? 4 : 12;
  const QRectF area(pageMargin, top, width, frame.size.height() - footer - top);
  const double bottom = layOutPlot(spec, area, colours, layout);
  const bool fills = bottom <= area.bottom() + 0.01 && (!frame.mayBeShorter || bottom > area.bottom() - 1);
  layout.size = fills ? frame.size : QSizeF(frame.size.width(), std::ceil(bottom + footer));
  notes.placeAt({pageMargin, layout.size.height() - notes.height() - 12}, layout.labels);
  layout.logoBox = {QPointF(pageMargin + width - logo.width(), layout.size.height() - logo.height() - 12), logo};
  return layout;
}

/// Returns the arrangements to try, from the roomiest to the tightest. Only a fixed size calls for more than one.
std::vector<RowArrangement> arrangementsFor(const ChartSpec& spec, const ChartFrame& frame) {
  const bool hasRows = spec.layout == ChartSpec::Layout::Rows && !spec.hasColumns();
  const int most =
      hasRows ? std::max(1, static_cast<int>((frame.size.width() - 2 * pageMargin) / narrowestPageColumn)) : 1;
  const auto isShortened = [](const ChartRow& row) {
    constexpr std::size_t longestLabel = 32;
    return row.isHeading || (!row.shortLabel.empty() && row.shortLabel.size() <= longestLabel);
  };
  const auto hasShortDetails = [](const ChartSeries& series) {
    constexpr std::size_t longestDetail = 28;
    return std::ranges::all_of(series.points,
                               [](const ChartPoint& point) { return point.detailText.size() <= longestDetail; });
  };
  // Small multiples stand side by side if most of their text is short enough for that.
  const bool isSideBySide = hasRows && !spec.sectionAxes.empty() && std::ranges::all_of(spec.series, hasShortDetails) &&
                            4 * std::ranges::count_if(spec.rows, isShortened) >= 3 * std::ssize(spec.rows);
  const int natural = isSideBySide ? std::min({most, 3, static_cast<int>(spec.sectionAxes.size())}) : 1;
  std::vector<RowArrangement> arrangements{{.columns = natural, .hasShortLabels = isSideBySide}};
  if (frame.mayBeShorter || spec.layout == ChartSpec::Layout::Lines || spec.layout == ChartSpec::Layout::Matrix)
    return arrangements;
  constexpr double leastRowHeight = 22;
  for (int columns = natural; hasRows && columns <= most; ++columns) {
    const bool mayFit = static_cast<double>(spec.rows.size()) * leastRowHeight < frame.size.height() * columns;
    if (mayFit) arrangements.push_back({.columns = columns, .hasShortLabels = true});
  }
  arrangements.push_back({.columns = most, .hasShortLabels = true, .isDense = true});
  return arrangements;
}

}  // namespace

const RowPanel& ChartLayout::panelOf(std::size_t row) const {
  return *std::ranges::upper_bound(panels, row, {}, &RowPanel::endRow);
}

QPointF ChartLayout::positionInRow(const ChartSpec& spec, std::size_t row, double value) const {
  const Axis& axis = spec.axisOfRow(row);
  const QRectF& own = panelOf(row).plot;
  const double along = axis.fractionOf(std::clamp(value, axis.min, axis.max));
  if (spec.hasColumns()) return {rowCentres.at(row), own.bottom() - along * own.height()};
  return {own.left() + along * own.width(), rowCentres.at(row)};
}

QPointF ChartLayout::positionOf(const ChartSpec& spec, const ChartPoint& point) const {
  if (spec.layout == ChartSpec::Layout::Rows) return positionInRow(spec, point.row, point.value);
  if (spec.layout != ChartSpec::Layout::Lines) return cells.at({point.row, static_cast<std::size_t>(point.x)}).center();
  return {plot.left() + spec.xAxis.fractionOf(point.x) * plot.width(),
          plot.bottom() - spec.valueAxis.fractionOf(point.value) * plot.height()};
}

std::vector<Tick> ticksThatFit(const Axis& axis, double length, const std::function<double(const Tick&)>& room) {
  const auto touch = [&](const Tick& a, const Tick& b) {
    return std::abs(axis.fractionOf(a.value) - axis.fractionOf(b.value)) * length < (room(a) + room(b)) / 2;
  };
  std::vector<Tick> kept;
  if (axis.ticksAreData && !axis.ticks.empty()) {
    // The last tick goes first, so that the ends of the range are always labelled.
    kept.push_back(axis.ticks.back());
    for (const Tick& tick : axis.ticks) {
      if (std::ranges::none_of(kept, [&](const Tick& other) { return touch(tick, other); })) kept.push_back(tick);
    }
    return kept;
  }
  if (std::ranges::adjacent_find(axis.ticks, touch) == axis.ticks.end()) return axis.ticks;
  // A log axis keeps its roundest numbers, as long as at least two remain.
  for (const std::vector<double>& multiples : {std::vector<double>{1, 2, 5}, {1, 3}, {1}}) {
    kept = axis.ticks;
    std::erase_if(kept, [&multiples](const Tick& tick) {
      const double mantissa = tick.value / std::pow(10, std::floor(std::log10(tick.value) + 1e-9));
      return std::ranges::none_of(multiples,
                                  [mantissa](double multiple) { return std::abs(mantissa - multiple) < 1e-6; });
    });
    if (axis.scale == Scale::Log && kept.size() > 1 && std::ranges::adjacent_find(kept, touch) == kept.end())
      return kept;
  }
  // Otherwise the ticks are thinned out evenly.
  for (std::size_t stride = 2;; ++stride) {
    kept.clear();
    for (std::size_t index = 0; index < axis.ticks.size(); index += stride) kept.push_back(axis.ticks[index]);
    if (std::ranges::adjacent_find(kept, touch) == kept.end()) return kept;
  }
}

std::vector<Tick> labelHorizontalAxis(const Axis& axis, const QRectF& plot, double top, int fontSize,
                                      const ChartColours& colours, ChartLayout& layout) {
  const auto textOf = [&](const Tick& tick) {
    return TextBlock(tick.label + axis.suffix, chartFont(fontSize), colours.text);
  };
  std::vector<Tick> ticks =
      ticksThatFit(axis, plot.width(), [&](const Tick& tick) { return textOf(tick).width() + 10; });
  for (const Tick& tick : ticks) {
    const TextBlock text = textOf(tick);
    text.placeAt({plot.left() + axis.fractionOf(tick.value) * plot.width() - text.width() / 2, top}, layout.labels,
                 Qt::AlignHCenter);
  }
  return ticks;
}

double verticalAxisWidth(const Axis& axis) {
  double width = 0;
  for (const Tick& tick : axis.ticks)
    width = std::max(width, TextBlock(tick.label + axis.suffix, chartFont(13), {}).width());
  return width;
}

void labelVerticalAxis(const Axis& axis, const QRectF& plot, const ChartColours& colours, ChartLayout& layout) {
  for (const Tick& tick : ticksThatFit(axis, plot.height(), [](const Tick&) { return 22.0; })) {
    const TextBlock label(tick.label + axis.suffix, chartFont(13), colours.text);
    const double y = plot.bottom() - axis.fractionOf(tick.value) * plot.height();
    layout.grid.emplace_back(plot.left(), y, plot.right(), y);
    label.placeAt({plot.left() - 10 - label.width(), y - label.height() / 2}, layout.labels);
  }
}

ChartLayout layOutChart(const ChartSpec& spec, const ChartFrame& frame, const ChartColours& theme) {
  const ChartColours colours = theme.branded(spec.brand);
  const ChartFontScope font(fontFamilyOf(spec.brand));
  ChartLayout layout;
  for (const RowArrangement& arrangement : arrangementsFor(spec, frame)) {
    layout = layOutArranged(spec, frame, arrangement, colours);
    if (layout.size.height() <= frame.size.height()) break;
  }
  tintFigures(spec, colours, layout);
  QRectF plots = layout.plot;
  for (const RowPanel& panel : layout.panels) plots |= panel.plot;
  std::vector<QRectF> boxes;
  for (const ChartLabel& label : layout.labels) {
    if (label.box.intersects(plots)) boxes.push_back(label.box.adjusted(-2, -1, 2, 1));
  }
  layout.grid = splitAroundBoxes(boxes, layout.grid);
  layout.rowReferences = splitAroundBoxes(boxes, layout.rowReferences);
  return layout;
}

}  // namespace pitwall
