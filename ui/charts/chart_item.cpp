#include "ui/charts/chart_item.h"

#include <QAreaSeries>
#include <QLineSeries>
#include <QScatterSeries>
#include <QStyleOptionGraphicsItem>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>

#include "ui/charts/bar_series.h"
#include "ui/charts/chart_painter.h"

namespace pitwall {
namespace {

// The layers, from the back to the front. Qt Charts puts its lines, areas and dots at a z of 5.
constexpr double backgroundZ = 1;
constexpr double barsZ = 2;
constexpr double runsZ = 3;
constexpr double panelsZ = 5;
constexpr double textZ = 20;

constexpr double scoreDotSize = 13;

/// A layer that covers the chart and is painted by a function.
class PaintedLayer : public QGraphicsItem {
 public:
  using Paint = std::function<void(QPainter&, const QRectF& exposed)>;

  PaintedLayer(QGraphicsItem* parent, QSizeF size, double z, Paint paint)
      : QGraphicsItem(parent), size_(size), paint_(std::move(paint)) {
    setZValue(z);
    setFlag(ItemUsesExtendedStyleOption);
  }
  QRectF boundingRect() const override { return {{}, size_}; }
  void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) override {
    paint_(*painter, option->exposedRect);
  }

 private:
  QSizeF size_;
  Paint paint_;
};

/// The positions of a series' dots, by their colour.
using DotsByColour = std::map<int, QList<QPointF>>;

QScatterSeries* newDots(const QList<QPointF>& points, const ChartSeries& series, int colour,
                        const ChartColours& colours) {
  constexpr std::array shapes{QScatterSeries::MarkerShapeCircle, QScatterSeries::MarkerShapeRectangle,
                              QScatterSeries::MarkerShapeRotatedRectangle, QScatterSeries::MarkerShapeTriangle};
  static_assert(shapes.size() == markerShapes);
  const bool hollow = series.style == SeriesStyle::DashedLine;
  const std::size_t shape = series.marker % shapes.size();
  auto* dots = new QScatterSeries;
  dots->setMarkerShape(shapes.at(shape));
  // Each shape gets about the same area.
  dots->setMarkerSize(scoreDotSize + std::array{0, -1, 2, 2}.at(shape) - (hollow ? 4 : 0));
  if (hollow) {
    dots->setBrush(colours.background);
    dots->setPen(QPen(colours.of(colour), 1.5));
  } else {
    dots->setBrush(colours.of(colour));
    dots->setPen(QPen(colours.isTransparent ? QColor(Qt::transparent) : colours.background, 1.5));
  }
  dots->append(points);
  return dots;
}

/// Returns the parts of a polyline that lie within the axes. Each segment is clipped as in the Liang-Barsky algorithm.
std::vector<QList<QPointF>> clipToAxes(const QList<QPointF>& points, const ChartSpec& spec) {
  const auto fractions = [&spec](QPointF point) {
    return QPointF(spec.xAxis.fractionOf(point.x()), spec.valueAxis.fractionOf(point.y()));
  };
  std::vector<QList<QPointF>> stretches;
  bool isJoined = false;
  for (qsizetype index = points.size() > 1 ? 1 : 0; index < points.size(); ++index) {
    const QLineF segment(fractions(points[std::max<qsizetype>(index - 1, 0)]), fractions(points[index]));
    Range inside{0, 1};
    for (const auto& [start, step] : {std::pair(segment.x1(), segment.dx()), {segment.y1(), segment.dy()}}) {
      if (step == 0 && std::abs(start - 0.5) > 0.5 + 1e-9) inside.max = -1;
      if (step != 0)
        inside = {std::max(inside.min, std::min(-start / step, (1 - start) / step)),
                  std::min(inside.max, std::max(-start / step, (1 - start) / step))};
    }
    const auto pointAt = [&](double along) {
      return QPointF(spec.xAxis.valueAt(segment.pointAt(along).x()),
                     spec.valueAxis.valueAt(segment.pointAt(along).y()));
    };
    if (inside.min <= inside.max && !isJoined) stretches.push_back({pointAt(inside.min)});
    if (inside.min <= inside.max && index > 0) stretches.back().append(pointAt(inside.max));
    isJoined = inside.min <= inside.max && inside.max == 1;
  }
  return stretches;
}

}  // namespace

ChartItem::ChartItem(ChartSpec spec, const ChartFrame& frame, const ChartColours& colours)
    : spec_(std::move(spec)), colours_(colours.branded(spec_.brand)), layout_(layOutChart(spec_, frame, colours)) {
  const bool rows = spec_.layout == ChartSpec::Layout::Rows;
  if (rows && !spec_.hasColumns() && !layout_.panels.empty()) {
    setUpRowPlot(*this, layout_.panels.front());
  } else {
    setUpPlot(layout_.size, layout_.plot, spec_.xAxis, spec_.valueAxis);
  }
  if (spec_.layout == ChartSpec::Layout::Lines) {
    for (const ReferenceBand& band : spec_.bands) addBand(band);
    for (const ReferenceLine& line : spec_.references) {
      QList<QPointF> points;
      for (const auto& [x, value] : line.points) points.append({x, value});
      addLine(points, referencePen(line.isTarget ? colours_.title : colours_.of(spec_.colourOf(line.series))));
    }
    for (const bool areHighlighted : {false, true}) {
      for (const ChartSeries& series : spec_.series) {
        if (std::ranges::any_of(series.points, &ChartPoint::isHighlighted) == areHighlighted) addLines(series);
      }
    }
    addDots();
  } else if (rows && spec_.marks != Marks::Dots) {
    addBarSeries(*this, barsZ, spec_, layout_, colours_);
  } else if (rows) {
    addRowDots();
  }
  const auto addLayer = [this](double z, void (ChartPainter::*paintLayer)() const) {
    new PaintedLayer(this, layout_.size, z, [this, paintLayer](QPainter& painter, const QRectF& exposed) {
      (ChartPainter{painter, exposed, spec_, layout_, colours_}.*paintLayer)();
    });
  };
  addLayer(backgroundZ, &ChartPainter::paintBackground);
  if (rows) addLayer(runsZ, &ChartPainter::paintRuns);
  if (spec_.layout == ChartSpec::Layout::Lines) addLayer(runsZ, &ChartPainter::paintRings);
  addLayer(textZ, &ChartPainter::paintText);
  finish();
}

void ChartItem::addBand(const ReferenceBand& band) {
  const auto cutTo = [](const Axis& axis, Range range) {
    return Range{std::max(range.min, axis.min), std::min(range.max, axis.max)};
  };
  const Range across = cutTo(spec_.xAxis, band.x);
  const Range values = cutTo(spec_.valueAxis, band.value);
  if (across.min >= across.max || values.min >= values.max) return;
  auto* area = new QAreaSeries;
  const auto newEdge = [&](double value) {
    auto* edge = new QLineSeries(area);
    edge->append(across.min, value);
    edge->append(across.max, value);
    return edge;
  };
  area->setUpperSeries(newEdge(values.max));
  area->setLowerSeries(newEdge(values.min));
  area->setPen(Qt::NoPen);
  area->setBrush(bandColour(colours_.of(spec_.colourOf(band.series))));
  attach(area);
}

void ChartItem::addDots() {
  // Highlighted dots lie on top.
  for (const bool areHighlighted : {false, true}) {
    // Backwards, so that a sample-adjusted point never covers the measured one.
    for (const ChartSeries& series : spec_.series | std::views::reverse) {
      if (series.style == SeriesStyle::Curves) continue;
      DotsByColour dots;
      for (const ChartPoint& point : series.points) {
        if (point.isHighlighted == areHighlighted && spec_.shows(point))
          dots[series.colourOf(point)].append({point.x, point.value});
      }
      for (const auto& [colour, scores] : dots) attach(newDots(scores, series, colour, colours_));
    }
  }
}

void ChartItem::setUpRowPlot(BareChart& chart, const RowPanel& panel) const {
  // Rows differ in height, so their axis counts pixels. It is negated, because Qt's axes point up.
  const Axis rowAxis{.min = -panel.plot.bottom(), .max = -panel.plot.top(), .scale = Scale::Linear};
  chart.setUpPlot(layout_.size, panel.plot, spec_.axisOfRow(panel.firstRow), rowAxis);
}

void ChartItem::addRowDots() {
  for (const RowPanel& panel : layout_.panels) {
    // A Qt chart has one plot, so each further panel is a chart of its own.
    BareChart* chart = &panel == &layout_.panels.front() ? this : new BareChart(this);
    if (chart != this) {
      chart->setZValue(panelsZ);
      setUpRowPlot(*chart, panel);
    }
    for (const ChartSeries& series : spec_.series) {
      DotsByColour dots;
      for (const ChartPoint& point : series.points) {
        if (point.row >= panel.firstRow && point.row < panel.endRow && spec_.shows(point))
          dots[series.colourOf(point)].append({point.value, -layout_.rowCentres[point.row]});
      }
      for (const auto& [colour, scores] : dots) chart->attach(newDots(scores, series, colour, colours_));
    }
    if (chart != this) chart->finish();
  }
}

void ChartItem::addLines(const ChartSeries& series) {
  if (series.style == SeriesStyle::Dots) return;
  const bool isPale = std::ranges::count(series.points, Tint::Pale, &ChartPoint::tint) > 0;
  QList<QPointF> points;
  for (const ChartPoint& point : series.points) {
    points.append({point.x, point.value});
    const bool endsRun = &point == &series.points.back() || (&point + 1)->run != point.run;
    if (!endsRun) continue;
    addLine(std::exchange(points, {}), linePen(series, point.faint || isPale, colours_));
  }
}

void ChartItem::addLine(const QList<QPointF>& points, const QPen& pen) {
  for (const QList<QPointF>& stretch : clipToAxes(points, spec_)) {
    auto* line = new QLineSeries;
    line->setPen(pen);
    line->setPointsVisible(points.size() == 1);
    line->setMarkerSize(2.5);
    line->append(stretch);
    attach(line);
  }
}

const ChartPoint* ChartItem::pointAt(QPointF position) const {
  const ChartPoint* nearest = nullptr;
  double least = scoreDotSize + 2;
  for (const ChartSeries& series : spec_.series) {
    for (const ChartPoint& point : series.points) {
      if (spec_.layout != ChartSpec::Layout::Lines) {
        if (areaOf(point).contains(position)) return &point;
        continue;
      }
      const double distance = QLineF(layout_.positionOf(spec_, point), position).length();
      if (distance >= least || !spec_.shows(point)) continue;
      least = distance;
      nearest = &point;
    }
  }
  return nearest;
}

QRectF ChartItem::areaOf(const ChartPoint& point) const {
  if (spec_.layout == ChartSpec::Layout::Rows) return layout_.rowAreas[point.row];
  return layout_.cells.at({point.row, static_cast<std::size_t>(point.x)});
}

std::optional<std::size_t> ChartItem::legendEntryAt(QPointF position) const {
  const auto found =
      std::ranges::find_if(layout_.legend, [&](const LegendKey& key) { return key.entry.contains(position); });
  return found == layout_.legend.end() ? std::nullopt : std::optional(found->series);
}

}  // namespace pitwall
