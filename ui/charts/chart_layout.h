#pragma once

#include <QColor>
#include <QFont>
#include <QImage>
#include <QLineF>
#include <QRectF>
#include <QString>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/chart/chart_spec.h"
#include "ui/theme.h"

// Qt Charts elides labels, drops some, and puts ticks only on powers of the base. So it draws the series, and
// everything around them is placed here, in pixels.
namespace pitwall {

/// A point, by its place in a ChartSpec.
struct PointIndex {
  std::size_t series = 0;
  std::size_t point = 0;

  auto operator<=>(const PointIndex&) const = default;
};

struct ChartLabel {
  QString text;  ///< One line.
  QFont font;
  QColor colour;
  QRectF box;
  std::optional<PointIndex> figureOf{};  ///< Set if the text is a point's figure, or the number that stands for it.
  bool isInStrip = false;                ///< True if that figure stands under the axis, and not at its mark.
};

struct LegendKey {
  QPointF centre;
  std::size_t series = 0;
  QRectF entry;  ///< The area of the key and its name. Empty for a key outside the legend.
};

/// The mark of one of ChartSpec::colourKeys.
struct ColourSwatch {
  QPointF centre;
  int colour = 0;
};

struct ChartFrame {
  /// The size to aim for. The chart grows taller if its contents need more room, so that no text is cut off.
  QSizeF size;
  bool mayBeShorter = true;  ///< True if a chart with few rows may shrink.
  bool onScreen = false;     ///< If true, the legend lists hidden series too, so that a click can show them.
};

/// How tightly a chart of rows or a grid is set.
struct RowArrangement {
  int columns = 1;  ///< The rows flow through this many columns of the page.
  bool hasShortLabels = false;
  bool isDense = false;  ///< If true, the text is smaller, and the dots of single runs are left out.
};

/// Consecutive rows that share a plot. A chart of rows has one for each small multiple and each column of the page.
struct RowPanel {
  QRectF plot;
  std::size_t firstRow = 0;
  std::size_t endRow = 0;
};

struct ChartLayout {
  QSizeF size;
  QRectF plot;  ///< In a chart of rows, that of the first panel.
  std::vector<ChartLabel> labels;
  std::vector<QLineF> grid;
  std::vector<QLineF> rules;          ///< Darker lines, such as the one that columns stand on.
  std::vector<QLineF> rowReferences;  ///< The reference lines of a chart of rows.
  std::vector<LegendKey> legend;
  std::vector<ColourSwatch> swatches;
  QImage logo;  ///< Null if there is none.
  QRectF logoBox;
  RowArrangement arrangement;
  std::vector<RowPanel> panels;
  std::vector<double> rowCentres;  ///< The y of each row, or its x if the rows are drawn as columns.
  std::vector<QRectF> rowAreas;    ///< What belongs to each row, with its labels.
  double barThickness = 0;
  double runOffset = 0;  ///< How far below its row's centre the dots of single runs lie. Zero if they are left out.
  std::map<std::pair<std::size_t, std::size_t>, QRectF> cells;  ///< By row and column, in a matrix or a grid.
  bool hasFreeHeight = false;  ///< True if neither a window nor a preset limits the height.
  bool onScreen = false;

  /// Returns where a point's value is drawn.
  QPointF positionOf(const ChartSpec& spec, const ChartPoint& point) const;
  /// Returns where a value lies in a row. A value beyond the axis gets the nearer edge of the plot.
  QPointF positionInRow(const ChartSpec& spec, std::size_t row, double value) const;
  const RowPanel& panelOf(std::size_t row) const;
};

/// Uses the palette and the font of the spec's brand, if it has one.
ChartLayout layOutChart(const ChartSpec& spec, const ChartFrame& frame, const ChartColours& theme);

/// Each of these functions draws one kind of plot. It fills `area` with the plot and its labels, and
/// returns the bottom of what it placed, which may lie below the area.
double layOutRows(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);
double layOutColumns(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);
double layOutGrid(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);
double layOutLines(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);
double layOutMatrix(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);

/// Returns the ticks whose labels fit along an axis of this length, if each needs `room` around its position.
std::vector<Tick> ticksThatFit(const Axis& axis, double length, const std::function<double(const Tick&)>& room);

/// Labels the horizontal axis of a plot from `top` down, and returns the ticks that had room for a label.
std::vector<Tick> labelHorizontalAxis(const Axis& axis, const QRectF& plot, double top, int fontSize,
                                      const ChartColours& colours, ChartLayout& layout);
/// Returns the width of the widest label of a vertical axis.
double verticalAxisWidth(const Axis& axis);
/// Labels the vertical axis of a plot, and adds its grid lines.
void labelVerticalAxis(const Axis& axis, const QRectF& plot, const ChartColours& colours, ChartLayout& layout);

}  // namespace pitwall
