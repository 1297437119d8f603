#include "core/chart/axis_fitting.h"

#include <algorithm>
#include <cmath>

#include "core/chart/axes.h"

namespace pitwall {
namespace {

constexpr double widestSpanOfLinearBars = 20;
/// A panel's log axis spans at least this factor, so that a difference of a few percent does not fill it.
constexpr double narrowestSpanOfPanel = 1.5;

/// What one value axis must show.
struct AxisValues {
  std::vector<double> scores;
  std::vector<double> all;  ///< With the single runs and the reference lines.
};

Axis axisAround(double low, double high, Scale scale, bool forBars) {
  if (scale == Scale::Linear) return linearAxis(low, high);
  return forBars ? logAxisForBars(low, high) : logAxis(low, high);
}

Axis fittedAxis(const Axis& wanted, const std::vector<double>& values, bool forBars) {
  const auto [low, high] = std::ranges::minmax(values);
  Axis axis = axisAround(low, high, wanted.scale, forBars);
  axis.title = wanted.title;
  axis.suffix = wanted.suffix;
  axis.isByteRate = wanted.isByteRate;
  if (axis.isByteRate) setRange(axis, {axis.min, axis.max});
  axis.ticksAreData = wanted.ticksAreData;
  if (wanted.ticksAreData) {
    axis.ticks = wanted.ticks;
    std::erase_if(axis.ticks, [&axis](const Tick& tick) { return !axis.shows(tick.value); });
  }
  return axis;
}

Axis panelAxis(const Axis& wanted, std::vector<double> values, bool forBars) {
  if (wanted.scale == Scale::Log) {
    const auto [low, high] = std::ranges::minmax(values);
    const double widening = std::sqrt(std::max(narrowestSpanOfPanel * low / high, 1.0));
    values = {low / widening, high * widening};
  }
  return fittedAxis(wanted, values, forBars);
}

std::vector<AxisValues> valuesByAxis(const ChartSpec& spec) {
  const bool hasRows = spec.layout == ChartSpec::Layout::Rows;
  const bool hasRuns = spec.hasRuns();
  std::vector<AxisValues> axes(1);
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      const std::size_t axis = hasRows ? spec.rows[point.row].axis : 0;
      axes.resize(std::max(axes.size(), axis + 1));
      axes[axis].scores.push_back(point.value);
      axes[axis].all.push_back(point.value);
      if (hasRuns) axes[axis].all.insert(axes[axis].all.end(), point.runs.begin(), point.runs.end());
    }
  }
  for (AxisValues& values : axes) {
    if (values.all.empty()) values = {{1}, {1}};
    for (const ReferenceLine& line : spec.references) {
      for (const auto& [x, value] : line.points) values.all.push_back(value);
    }
    for (const ReferenceBand& band : spec.bands) values.all.insert(values.all.end(), {band.value.min, band.value.max});
  }
  return axes;
}

bool suitsLinearBars(const AxisValues& values) {
  const auto [low, high] = std::ranges::minmax(values.scores);
  return high <= widestSpanOfLinearBars * low;
}

void fitHorizontalAxis(ChartSpec& spec) {
  std::vector<double> xs;
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) xs.push_back(point.x);
  }
  if (xs.empty()) xs = {1};
  for (const ReferenceLine& line : spec.references) {
    if (line.points.size() > 1 && line.points.front().first == line.points.back().first)
      xs.push_back(line.points.front().first);
  }
  spec.xAxis = fittedAxis(spec.xAxis, xs, false);
}

}  // namespace

void fitAxes(ChartSpec& spec, bool keepsScale) {
  if (spec.layout == ChartSpec::Layout::Grid) return;
  const bool hasRows = spec.layout == ChartSpec::Layout::Rows;
  const bool hasBars = hasRows && spec.marks != Marks::Dots;
  const std::vector<AxisValues> axes = valuesByAxis(spec);
  if (hasBars && !keepsScale && std::ranges::all_of(axes, suitsLinearBars)) spec.valueAxis.scale = Scale::Linear;

  std::vector<double> values;
  for (const AxisValues& own : axes) {
    values.insert(values.end(), own.all.begin(), own.all.end());
    if (axes.size() > 1) spec.sectionAxes.push_back(panelAxis(spec.valueAxis, own.all, hasBars));
  }
  spec.valueAxis = fittedAxis(spec.valueAxis, values, hasBars);
  // A loss that falls from 0.95 to 0.92 would be a flat line on an axis from zero.
  if (const auto [low, high] = std::ranges::minmax(values);
      spec.series.front().style == SeriesStyle::Curves && spec.valueAxis.scale == Scale::Linear && low > high / 4)
    setRange(spec.valueAxis, {low - (high - low) / 20, high + (high - low) / 20});
  if (!hasRows && !spec.xAxis.isOfDates) fitHorizontalAxis(spec);
}

}  // namespace pitwall
