#include "ui/charts/chart_painter.h"

#include <QFontMetricsF>
#include <QPaintEngine>

namespace pitwall {
namespace {

QColor translucent(QColor colour, float alpha) {
  colour.setAlphaF(alpha);
  return colour;
}

double lineWidthOf(SeriesStyle style) {
  if (style == SeriesStyle::Curves) return 1.4;
  return style == SeriesStyle::DashedLine ? 2 : 2.5;
}

/// Shades the cells of a matrix, and the emphasized figures of a grid.
void paintCell(const ChartPainter& chart, const ChartPoint& point, QColor colour) {
  const QRectF box = chart.layout.cells.at({point.row, static_cast<std::size_t>(point.x)});
  if (chart.spec.layout == ChartSpec::Layout::Matrix) return chart.painter.fillRect(box, translucent(colour, 0.38F));
  chart.painter.setPen(Qt::NoPen);
  chart.painter.setBrush(translucent(colour, 0.13F));
  if (point.isEmphasized || (point.isHighlighted && !chart.spec.highlighted.empty()))
    chart.painter.drawRoundedRect(box, 4, 4);
}

void paintKey(QPainter& painter, QPointF centre, const ChartSeries& series, bool isBar, const ChartColours& colours) {
  const QColor colour = translucent(colours.of(series.colour), series.hidden ? 0.25F : 1);
  if (series.style != SeriesStyle::Dots) {
    painter.setPen(linePen(series, series.hidden, colours));
    painter.drawLine(centre - QPointF(12, 0), centre + QPointF(12, 0));
  }
  if (series.style == SeriesStyle::Curves) return;
  const bool hollow = series.style == SeriesStyle::DashedLine;
  painter.setPen(hollow ? QPen(colour, 1.5) : QPen(Qt::NoPen));
  painter.setBrush(hollow ? colours.background : colour);
  const double radius = hollow ? 4 : 5;
  const QRectF box(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
  switch (isBar ? 1 : series.marker % markerShapes) {
    case 0: painter.drawEllipse(box); break;
    case 1: painter.drawRect(box); break;
    case 2: painter.drawPolygon(QPolygonF({{-6, 0}, {0, -6}, {6, 0}, {0, 6}}).translated(centre)); break;
    default: painter.drawPolygon(QPolygonF({{-6, 5}, {0, -6}, {6, 5}}).translated(centre));
  }
}

void paintLogo(QPainter& painter, const ChartLayout& layout) {
  // The painter's own scaling would skip most of the logo's pixels.
  const QSize pixels = painter.deviceTransform().mapRect(layout.logoBox).size().toSize().expandedTo({1, 1});
  const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(layout.logoBox, isRaster
                                        ? layout.logo.scaled(pixels, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                        : layout.logo);
}

}  // namespace

QPen referencePen(QColor colour) {
  QPen dashes(translucent(colour, 0.7F), 1.3, Qt::SolidLine, Qt::FlatCap);
  dashes.setDashPattern({3.5, 3});
  return dashes;
}

QPen linePen(const ChartSeries& series, bool faint, const ChartColours& colours) {
  const bool isCurve = series.style == SeriesStyle::Curves;
  QPen pen(translucent(colours.of(series.colour), faint ? 0.3F : 1), lineWidthOf(series.style), Qt::SolidLine,
           Qt::RoundCap, Qt::RoundJoin);
  if (series.style == SeriesStyle::DashedLine) pen.setDashPattern({0.1, 2.5});
  // Curves have no markers, so dash patterns tell them apart for readers who cannot rely on colour.
  const std::array<QList<qreal>, markerShapes> dashes{{{}, {5, 2.5}, {0.5, 2.5}, {6, 2.5, 0.5, 2.5}}};
  if (isCurve) pen.setDashPattern(dashes.at(series.marker % markerShapes));
  return pen;
}

QColor bandColour(QColor colour) { return translucent(colour, 0.15F); }

void ChartPainter::paintBackground() const {
  if (!colours.isTransparent) painter.fillRect(QRectF({}, layout.size), colours.background);
  const auto paintLines = [this](const std::vector<QLineF>& lines, const QPen& pen) {
    painter.setPen(pen);
    for (const QLineF& line : lines) {
      if (line.y2() >= exposed.top() - 1 && line.y1() <= exposed.bottom() + 1) painter.drawLine(line);
    }
  };
  paintLines(layout.grid, QPen(colours.grid, 1));
  paintLines(layout.rules, QPen(colours.text, 1));
  paintLines(layout.rowReferences, referencePen(colours.neutral));
  if (layout.cells.empty()) return;
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) paintCell(*this, point, colours.of(series.colourOf(point)));
  }
}

void ChartPainter::paintRuns() const {
  constexpr double radius = 2.3;
  if (layout.runOffset == 0) return;
  painter.setPen(Qt::NoPen);
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      if (!layout.rowAreas[point.row].adjusted(0, 0, 0, layout.runOffset).intersects(exposed)) continue;
      painter.setBrush(translucent(colours.of(series.colourOf(point)), 0.4F));
      for (const double run : point.runs) {
        if (spec.axisOfRow(point.row).shows(run))
          painter.drawEllipse(layout.positionInRow(spec, point.row, run) + QPointF(0, layout.runOffset), radius,
                              radius);
      }
    }
  }
}

void ChartPainter::paintRings() const {
  painter.setBrush(Qt::NoBrush);
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      if (!point.isEmphasized || !spec.shows(point)) continue;
      painter.setPen(QPen(colours.of(series.colourOf(point)), 1.5));
      painter.drawEllipse(layout.positionOf(spec, point), 11, 11);
    }
  }
}

void ChartPainter::paintText() const {
  for (const ChartLabel& label : layout.labels) {
    if (!label.box.adjusted(-2, -2, 2, 2).intersects(exposed)) continue;
    painter.setFont(label.font);
    painter.setPen(label.colour);
    painter.drawText(QPointF(label.box.left(), label.box.center().y() + QFontMetricsF(label.font).capHeight() / 2),
                     label.text);
  }
  const bool bars = spec.layout != ChartSpec::Layout::Lines && spec.marks != Marks::Dots;
  for (const LegendKey& key : layout.legend) paintKey(painter, key.centre, spec.series[key.series], bars, colours);
  for (const ColourSwatch& swatch : layout.swatches)
    paintKey(painter, swatch.centre, {.colour = swatch.colour}, bars || !layout.cells.empty(), colours);
  if (!layout.logo.isNull() && layout.logoBox.intersects(exposed)) paintLogo(painter, layout);
}

}  // namespace pitwall
