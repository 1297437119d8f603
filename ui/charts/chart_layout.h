#pragma once

#include <QColor>
#include <QFont>
#include <QLineF>
#include <QRectF>
#include <QString>
#include <vector>

#include "core/chart/chart_spec.h"
#include "ui/theme.h"

// Qt Charts elides labels, drops some, and puts ticks only on powers of the base. So it draws the series, and
// everything around them is placed here, in pixels.
namespace pitwall {

struct ChartLabel {
  QString text;  ///< One line.
  QFont font;
  QColor colour;
  QRectF box;
};

struct LegendKey {
  QPointF centre;
  std::size_t series = 0;
  QRectF entry;  ///< With its name; empty for a key outside the legend.
};

struct ChartFrame {
  /// The chart is taller where its contents need that, so that no text is ever cut.
  QSizeF size;
  bool mayBeShorter = true;  ///< Where it has only a few rows.
  bool onScreen = false;     ///< The legend keeps hidden series, so that they can be shown again.
};

struct ChartLayout {
  QSizeF size;
  QRectF plot;
  std::vector<ChartLabel> labels;
  std::vector<QLineF> grid;
  std::vector<QLineF> uprights;  ///< The reference lines of a chart of rows.
  std::vector<LegendKey> legend;
  std::vector<double> rowCentres;  ///< For a chart of rows.
  double barThickness = 0;
  QSizeF cell;           ///< Of a matrix.
  bool isAmple = false;  ///< Nothing bounds its height.

  /// Where a point's value is drawn.
  QPointF positionOf(const ChartSpec& spec, const ChartPoint& point) const;
  /// In a chart of rows, where a value lies, or the nearer edge of the plot.
  double xOfValue(const ChartSpec& spec, double value) const;
};

ChartLayout layOutChart(const ChartSpec& spec, const ChartFrame& frame, const ChartColours& colours);

/// The three plots. Each fills `area` with the plot and its labels, and returns the bottom, which may lie lower.
double layOutRows(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);
double layOutLines(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);

double layOutMatrix(const ChartSpec& spec, const QRectF& area, const ChartColours& colours, ChartLayout& layout);

/// Labels a horizontal axis from `top` down, leaving out labels that would touch.
void labelHorizontalAxis(const Axis& axis, double top, const ChartColours& colours, ChartLayout& layout);

}  // namespace pitwall
