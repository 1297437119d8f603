#include <algorithm>
#include <utility>

#include "ui/charts/chart_layout.h"
#include "ui/charts/row_flow.h"
#include "ui/charts/text_block.h"

namespace pitwall {
namespace {

constexpr double cellPadding = 6;

/// Sets a table of figures. Columns that do not fit side by side go on in a further table below, which lists only the
/// rows that have a figure in them.
class GridLayout {
 public:
  GridLayout(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout)
      : spec_(spec), area_(area), colours_(colours), layout_(layout), fontSize_(layout.arrangement.isDense ? 12 : 13) {
    for (std::size_t series = 0; series < spec.series.size(); ++series) {
      const std::vector<ChartPoint>& points = spec.series[series].points;
      for (std::size_t place = 0; place < points.size(); ++place)
        points_[{points[place].row, static_cast<std::size_t>(points[place].x)}] = {series, place};
    }
  }

  double layOut() {
    for (std::size_t row = 0; row < spec_.rows.size(); ++row) {
      if (spec_.rows[row].isHeading) continue;
      nameWidth_ = std::max(nameWidth_, nameOf(row).width() + 18);
      detailsWidth_ = std::max(detailsWidth_, detailsOf(row).width() + 10);
    }
    const double room = area_.width() - nameWidth_ - detailsWidth_;
    const std::size_t count = spec_.columns.size();
    const auto most = static_cast<std::size_t>(std::max(room / narrowestCell(), 1.0));
    const std::size_t bands = (count + most - 1) / most;
    const std::size_t perBand = (count + bands - 1) / bands;
    cellWidth_ = std::min(room / static_cast<double>(perBand), 190.0);
    if (!layout_.hasFreeHeight && bands == 1)
      extraHeight_ = std::clamp((area_.height() - 70) / static_cast<double>(spec_.rows.size()) - 28, 0.0, 12.0);
    double top = area_.top();
    for (std::size_t first = 0; first < count; first += perBand)
      top = placeBand(first, std::min(first + perBand, count), top + (first > 0 ? 24 : 4));
    layout_.plot = {area_.topLeft(), QPointF(area_.right(), top)};
    return top;
  }

 private:
  const ChartPoint& pointAt(PointIndex index) const { return spec_.series[index.series].points[index.point]; }
  TextBlock nameOf(std::size_t row) const {
    return {spec_.rows[row].label, chartFont(fontSize_), colours_.title, area_.width() * 0.3};
  }
  TextBlock detailsOf(std::size_t row) const {
    return {spec_.rows[row].sublabel, chartFont(fontSize_), colours_.text, area_.width() * 0.2};
  }
  double rightOf(std::size_t place) const {
    return area_.left() + nameWidth_ + detailsWidth_ + static_cast<double>(place + 1) * cellWidth_ - cellPadding;
  }

  TextBlock figureOf(PointIndex index) const {
    const ChartPoint& point = pointAt(index);
    return {point.valueText, chartFont(fontSize_, point.isEmphasized),
            point.isEmphasized ? colours_.textOf(spec_.series[index.series].colour) : colours_.title};
  }

  double narrowestCell() const {
    double width = 40;
    for (const ChartRow& column : spec_.columns)
      width = std::max(width, std::min(std::max(widestWordOf(column.label, chartFont(12, true)),
                                                widestWordOf(column.sublabel, chartFont(11))),
                                       100.0) -
                                  4);
    for (const auto& [cell, index] : points_)
      width = std::max({width, figureOf(index).width(), widestWordOf(pointAt(index).detailText, chartFont(10))});
    return width + 2 * cellPadding + 4;
  }

  /// Returns the bottom of the texts.
  double placeFlushRight(const std::vector<TextBlock>& texts, double right, double top) {
    for (const TextBlock& text : texts) {
      text.placeAt({right - text.width(), top}, layout_.labels, Qt::AlignRight);
      top += text.height();
    }
    return top;
  }

  /// Returns the bottom of the row.
  double placeRow(std::size_t row, std::size_t first, std::size_t end, double top) {
    const double padding = (layout_.arrangement.isDense ? 2 : 5) + extraHeight_ / 2;
    const TextBlock name = nameOf(row);
    const TextBlock details = detailsOf(row);
    name.placeAt({area_.left(), top + padding}, layout_.labels);
    details.placeAt({area_.left() + nameWidth_, top + padding}, layout_.labels);
    double bottom = top + padding + std::max(name.height(), details.height());
    for (std::size_t column = first; column < end; ++column) {
      const double right = rightOf(column - first);
      const auto found = points_.find({row, column});
      if (found == points_.end()) {
        bottom =
            std::max(bottom, placeFlushRight({{"–", chartFont(fontSize_), colours_.neutral}}, right, top + padding));
        continue;
      }
      const TextBlock figure = figureOf(found->second);
      figure.placeFigureAt({right - figure.width(), top + padding}, found->second, layout_.labels);
      const TextBlock caveat(pointAt(found->second).detailText, chartFont(10), colours_.text,
                             cellWidth_ - 2 * cellPadding - 3);
      const double own = placeFlushRight({caveat}, right, top + padding + figure.height());
      const double width = std::min(std::max({figure.width(), caveat.width(), 48.0}) + 2 * cellPadding, cellWidth_ - 2);
      const double margin = std::min(padding - 1, 3.0);
      layout_.cells[found->first] = {QPointF(right + cellPadding - width, top + padding - margin),
                                     QPointF(right + cellPadding, own + margin)};
      bottom = std::max(bottom, own);
    }
    return bottom + padding;
  }

  /// Returns the bottom of the table of these columns.
  double placeBand(std::size_t first, std::size_t end, double top) {
    double bottom = top;
    for (std::size_t column = first; column < end; ++column) {
      const double width = cellWidth_ - 10;
      bottom =
          std::max(bottom, placeFlushRight({{spec_.columns[column].label, chartFont(12, true), colours_.title, width},
                                            {spec_.columns[column].sublabel, chartFont(11), colours_.text, width}},
                                           rightOf(column - first), top));
    }
    for (const RowBlock& section : sectionsOf(spec_.rows)) {
      bool isFirstRow = true;
      for (std::size_t row = section.firstRow; row < section.endRow; ++row) {
        if (points_.lower_bound({row, first}) == points_.lower_bound({row, end})) continue;
        if (std::exchange(isFirstRow, false))
          bottom = placeSectionHeading(section, bottom, rightOf(end - first - 1) + cellPadding);
        bottom = placeRow(row, first, end, bottom);
      }
    }
    return bottom;
  }

  double placeSectionHeading(const RowBlock& section, double top, double right) {
    const double gap = layout_.arrangement.isDense ? 3 : 6;
    layout_.rules.emplace_back(area_.left(), top + gap, right, top + gap);
    const TextBlock heading(section.heading ? spec_.rows[*section.heading].label : "", chartFont(12, true),
                            colours_.text, area_.width());
    heading.placeAt({area_.left(), top + 2 * gap + 1}, layout_.labels);
    return top + 2 * gap + 2 + heading.height();
  }

  const ChartSpec& spec_;
  QRectF area_;
  const ChartColours& colours_;
  ChartLayout& layout_;
  int fontSize_;
  std::map<std::pair<std::size_t, std::size_t>, PointIndex> points_;  ///< By row and column.
  double nameWidth_ = 0;
  double detailsWidth_ = 0;
  double cellWidth_ = 0;
  double extraHeight_ = 0;
};

}  // namespace

double layOutGrid(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  return GridLayout(spec, area, colours, layout).layOut();
}

}  // namespace pitwall
