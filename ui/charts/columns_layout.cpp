#include <algorithm>
#include <utility>

#include "ui/charts/chart_layout.h"
#include "ui/charts/row_flow.h"
#include "ui/charts/text_block.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

constexpr double columnGap = 6;
constexpr double groupGap = 24;
constexpr double widestSlot = 104;
constexpr double figureHeadroom = 24;

/// The columns of one section that stand side by side.
struct ColumnGroup {
  RowBlock rows;
  double axisWidth = 0;  ///< The room on its left for the labels of an axis. Zero if it shares its neighbour's.
  double width = 0;
};

using ColumnBand = std::vector<ColumnGroup>;

/// Draws the rows of a chart as upright columns, grouped by section. Groups that do not fit side by side go on in a
/// further band below. A column is never narrower than its figure, so no figure hangs over a neighbour.
class ColumnsLayout {
 public:
  ColumnsLayout(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout)
      : spec_(spec),
        area_(area),
        colours_(colours),
        layout_(layout),
        points_(spec.rows.size()),
        tops_(spec.rows.size()) {
    for (std::size_t series = 0; series < spec.series.size(); ++series) {
      const std::vector<ChartPoint>& points = spec.series[series].points;
      for (std::size_t place = 0; place < points.size(); ++place) {
        // Only one part of a stacked column has a figure, which stands above all of them.
        const ChartPoint& point = points[place];
        if (!points_[point.row] || !point.valueText.empty()) points_[point.row] = {series, place};
        tops_[point.row] = std::max(tops_[point.row], point.value);
      }
    }
  }

  double layOut() {
    slot_ = narrowestSlot();
    // The columns are as wide as they can be without needing a further band.
    const std::size_t fewestBands = bandsOf(slot_).size();
    while (slot_ < widestSlot && bandsOf(slot_ + 2).size() == fewestBands) slot_ += 2;
    const std::vector<ColumnBand> bands = bandsOf(slot_);
    layout_.barThickness = slot_ - columnGap;
    layout_.rowCentres.resize(spec_.rows.size());
    layout_.rowAreas.resize(spec_.rows.size());

    hasDetailsInside_ = detailsFitInside(plotHeightOf(bands));
    const double plotHeight = plotHeightOf(bands);
    double top = area_.top();
    for (const ColumnBand& band : bands) top = placeBand(band, top + figureHeadroom, plotHeight, bands.size() == 1);
    layout_.plot = layout_.panels.front().plot;
    const TextBlock references = referenceText();
    references.placeAt({area_.left(), top}, layout_.labels);
    return top + references.height();
  }

 private:
  const ChartPoint& pointOf(std::size_t row) const {
    return spec_.series[points_[row]->series].points[points_[row]->point];
  }
  int colourOf(std::size_t row) const { return spec_.series[points_[row]->series].colourOf(pointOf(row)); }
  QFont figureFont() const {
    return chartFont(spec_.rows.size() <= 14 && !layout_.arrangement.isDense ? 15 : 12, true);
  }
  QFont detailFont() const { return chartFont(layout_.arrangement.isDense ? 10 : 11); }

  std::string nameOf(std::size_t row) const {
    const ChartRow& own = spec_.rows[row];
    if (spec_.legendNamesRows) return "";
    if (own.shortLabel.empty()) return own.label + '\n' + own.sublabel;
    // Each part gets a line of its own, and a count stays with its model.
    return qtText(own.shortLabel).replace(", ", "\n").replace(" × ", "\u00A0×\u00A0").toStdString();
  }

  double narrowestSlot() const {
    constexpr double widestWord = 84;
    double slot = 24;
    for (std::size_t row = 0; row < spec_.rows.size(); ++row) {
      if (spec_.rows[row].isHeading) continue;
      const double words =
          std::max(widestWordOf(pointOf(row).detailText, detailFont()), widestWordOf(nameOf(row), detailFont()));
      const double figure = TextBlock(pointOf(row).valueText, figureFont(), {}).width();
      slot = std::max(
          {slot, figure + columnGap, std::min(words + 4, widestWord) + columnGap, nameOf(row).empty() ? 0 : 62.0});
    }
    return slot;
  }

  /// A heading gets the room for its longest word, and a long one enough to stay within a few lines.
  double headingWidthOf(const RowBlock& block) const {
    if (!block.heading) return 0;
    const ChartRow& heading = spec_.rows[*block.heading];
    const double length = TextBlock(heading.label + " " + heading.sublabel, chartFont(13), {}).width();
    return std::min(std::max(widestWordOf(heading.label, chartFont(13)), length / 4), area_.width() / 2 - 70);
  }

  std::vector<ColumnBand> bandsOf(double slot) const {
    std::vector<ColumnBand> bands(1);
    double used = 0;
    for (const RowBlock& section : sectionsOf(spec_.rows)) {
      const double axisWidth = verticalAxisWidth(spec_.axisOfRow(section.firstRow)) + 10;
      const auto most = static_cast<std::size_t>(std::max((area_.width() - axisWidth - groupGap) / slot, 1.0));
      const std::size_t count = section.endRow - section.firstRow;
      const std::size_t parts = (count + most - 1) / most;
      for (std::size_t part = 0; part < parts; ++part) {
        const RowBlock rows{section.heading, section.firstRow + count * part / parts,
                            section.firstRow + count * (part + 1) / parts};
        const double width =
            std::max(static_cast<double>(rows.endRow - rows.firstRow) * slot, headingWidthOf(rows)) + groupGap;
        const double ownAxisWidth = spec_.sectionAxes.empty() ? 0 : axisWidth;
        if (used > 0 && used + ownAxisWidth + width > area_.width()) {
          bands.emplace_back();
          used = 0;
        }
        bands.back().push_back({.rows = rows, .axisWidth = used > 0 ? ownAxisWidth : axisWidth, .width = width});
        used += bands.back().back().axisWidth + width;
      }
    }
    return bands;
  }

  TextBlock detailOf(std::size_t row) const {
    QColor colour = colours_.text;
    if (hasDetailsInside_) colour = colours_.textOn(colourOf(row));
    // A word joiner keeps a unit such as GB/s on one line.
    return {qtText(pointOf(row).detailText).replace("/", "/\u2060").toStdString(), detailFont(), colour,
            layout_.barThickness - 2};
  }

  bool detailsFitInside(double plotHeight) const {
    for (std::size_t row = 0; row < spec_.rows.size(); ++row) {
      if (spec_.rows[row].isHeading || pointOf(row).detailText.empty()) continue;
      const Axis& axis = spec_.axisOfRow(row);
      const double height = plotHeight * axis.fractionOf(std::clamp(pointOf(row).value, axis.min, axis.max));
      if (detailOf(row).height() + 10 > height || pointOf(row).from) return false;
    }
    return true;
  }

  /// The texts under a column, from the top down.
  std::vector<TextBlock> textsUnder(std::size_t row) const {
    std::vector<TextBlock> texts;
    if (!hasDetailsInside_) texts.push_back(detailOf(row));
    texts.emplace_back(nameOf(row), detailFont(), colours_.title, layout_.barThickness);
    return texts;
  }

  std::vector<TextBlock> headingOf(const ColumnGroup& group) const {
    if (!group.rows.heading) return {};
    const ChartRow& heading = spec_.rows[*group.rows.heading];
    const double width = group.width - 10;
    return {{heading.label, chartFont(13, !spec_.legendNamesRows), colours_.title, width},
            {heading.sublabel, chartFont(11), colours_.text, width}};
  }

  static double heightOf(const std::vector<TextBlock>& texts) {
    double height = 0;
    for (const TextBlock& text : texts) height += text.height();
    return height;
  }

  /// Returns the heights of a band's column labels and of its headings.
  std::pair<double, double> heightsUnder(const ColumnBand& band) const {
    double labels = 0;
    double headings = 0;
    for (const ColumnGroup& group : band) {
      for (std::size_t row = group.rows.firstRow; row < group.rows.endRow; ++row)
        labels = std::max(labels, heightOf(textsUnder(row)));
      headings = std::max(headings, heightOf(headingOf(group)));
    }
    return {labels + (labels > 0 ? 11 : 8), headings + 6};
  }

  TextBlock referenceText() const {
    std::string text;
    for (const ReferenceLine& line : spec_.references)
      text += line.label.empty() ? "" : "Dashed line: " + line.label + '\n';
    return {text, chartFont(12), colours_.text, area_.width()};
  }

  double plotHeightOf(const std::vector<ColumnBand>& bands) const {
    double room = area_.height() - referenceText().height();
    for (const ColumnBand& band : bands) {
      const auto [labels, headings] = heightsUnder(band);
      room -= figureHeadroom + labels + headings;
    }
    double least = bands.size() > 1 ? 110 : 140;
    if (layout_.hasFreeHeight) least = bands.size() > 1 ? 150 : 230;
    const double share = room / static_cast<double>(bands.size());
    return layout_.hasFreeHeight ? std::clamp(share, least, 250.0) : std::max(share, least);
  }

  void placeCentred(const std::vector<TextBlock>& texts, QPointF top) {
    for (const TextBlock& text : texts) {
      text.placeAt(top - QPointF(text.width() / 2, 0), layout_.labels, Qt::AlignHCenter);
      top.ry() += text.height();
    }
  }

  void placeColumn(std::size_t row, double centre, const QRectF& plot, double labelsHeight) {
    layout_.rowCentres[row] = centre;
    layout_.rowAreas[row] = {centre - slot_ / 2, plot.top() - figureHeadroom, slot_,
                             figureHeadroom + plot.height() + labelsHeight};
    const TextBlock figure(pointOf(row).valueText, figureFont(),
                           pointOf(row).from ? colours_.title : colours_.textOf(colourOf(row)));
    const QPointF end = layout_.positionInRow(spec_, row, tops_[row]);
    figure.placeFigureAt(end - QPointF(figure.width() / 2, figure.height() + 2), *points_[row], layout_.labels);
    if (hasDetailsInside_) placeCentred({detailOf(row)}, {centre, plot.bottom() - 6 - detailOf(row).height()});
    placeCentred(textsUnder(row), {centre, plot.bottom() + 6});
  }

  void placePanelAxis(const RowPanel& panel) {
    const Axis& axis = spec_.axisOfRow(panel.firstRow);
    labelVerticalAxis(axis, panel.plot, colours_, layout_);
    layout_.rules.emplace_back(panel.plot.bottomLeft(), panel.plot.bottomRight());
    for (const ReferenceLine& line : spec_.references) {
      const double value = line.points.front().second;
      const double y = panel.plot.bottom() - axis.fractionOf(value) * panel.plot.height();
      if (axis.shows(value)) layout_.rowReferences.emplace_back(panel.plot.left(), y, panel.plot.right(), y);
    }
  }

  /// Returns the bottom of the band.
  double placeBand(ColumnBand band, double top, double plotHeight, bool fillsWidth) {
    const auto [labelsHeight, headingsHeight] = heightsUnder(band);
    double spare = area_.width();
    for (const ColumnGroup& group : band) spare -= group.axisWidth + group.width;
    spare = std::clamp(spare / static_cast<double>(band.size()), 0.0, fillsWidth ? area_.width() : 40);
    const std::size_t firstPanel = layout_.panels.size();
    for (double left = area_.left(); ColumnGroup& group : band) {
      left += group.axisWidth;
      group.width += spare;
      const QRectF plot(left, top, group.width - (spec_.sectionAxes.empty() ? 0 : 8), plotHeight);
      if (group.axisWidth > 0) layout_.panels.push_back({.plot = plot, .firstRow = group.rows.firstRow});
      layout_.panels.back().plot |= plot;
      layout_.panels.back().endRow = group.rows.endRow;
      double centre = plot.center().x() - slot_ * static_cast<double>(group.rows.endRow - group.rows.firstRow - 1) / 2;
      for (std::size_t row = group.rows.firstRow; row < group.rows.endRow; ++row)
        placeColumn(row, std::exchange(centre, centre + slot_), plot, labelsHeight);
      placeCentred(headingOf(group), {plot.center().x(), plot.bottom() + labelsHeight});
      left += group.width;
    }
    for (std::size_t panel = firstPanel; panel < layout_.panels.size(); ++panel) placePanelAxis(layout_.panels[panel]);
    return top + plotHeight + labelsHeight + headingsHeight;
  }

  const ChartSpec& spec_;
  QRectF area_;
  const ChartColours& colours_;
  ChartLayout& layout_;
  std::vector<std::optional<PointIndex>> points_;  ///< The labelled point of each row. A heading has none.
  std::vector<double> tops_;                       ///< The value at which each column ends.
  double slot_ = 0;                                ///< The width of a column and the gap beside it.
  bool hasDetailsInside_ = true;
};

}  // namespace

double layOutColumns(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout) {
  if (spec.rows.empty()) return layOutRows(spec, area, colours, layout);
  return ColumnsLayout(spec, area, colours, layout).layOut();
}

}  // namespace pitwall
