#include "core/chart/axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/figures.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t maxTicks = 9;

Tick tickAt(double value) {
  if (value >= 1e6 && value < 1e15) {
    const int thousands = static_cast<int>(std::log10(value) / 3 + 1e-9);
    return {value, fmt::format("{:.7g}{}", value / std::pow(1000, thousands),
                               std::string_view("MBT").at(std::min(thousands, 4) - 2))};
  }
  const bool whole = value >= 1000 && value < 1e6 && std::abs(value - std::round(value)) < 1e-6;
  return {value, whole ? countOf(static_cast<std::size_t>(std::llround(value)), "") : decimalText(value, 8)};
}

std::vector<Tick> decadeTicks(const Axis& axis, const std::vector<double>& multiples, int stride) {
  std::vector<Tick> ticks;
  const auto last = static_cast<int>(std::ceil(std::log10(axis.max)));
  for (auto decade = static_cast<int>(std::floor(std::log10(axis.min))); decade <= last; decade += stride) {
    for (const double multiple : multiples) {
      if (const double value = multiple * std::pow(10, decade); axis.shows(value)) ticks.push_back(tickAt(value));
    }
  }
  return ticks;
}

/// Returns the round step (2, 5 or 10 times a power of ten) that divides a span into at most eight parts.
double roundStepFor(double span) {
  const double unit = std::pow(10, std::floor(std::log10(span / 8)));
  if (span <= 16 * unit) return 2 * unit;
  if (span <= 40 * unit) return 5 * unit;
  return 10 * unit;
}

std::vector<Tick> evenTicks(const Axis& axis) {
  const double step = roundStepFor(axis.max - axis.min);
  std::vector<Tick> ticks;
  for (auto index = std::llround(std::ceil(axis.min / step)); axis.shows(static_cast<double>(index) * step); ++index) {
    ticks.push_back(tickAt(static_cast<double>(index) * step));
  }
  return ticks;
}

std::vector<Tick> roundTicks(const Axis& axis) {
  // Over a short range a log axis is nearly linear, and evenly stepped ticks read best.
  if (axis.scale == Scale::Linear || axis.max / axis.min < 4) return evenTicks(axis);
  for (const std::vector<double>& multiples : {std::vector<double>{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}}) {
    if (auto ticks = decadeTicks(axis, multiples, 1); ticks.size() <= maxTicks) return ticks;
  }
  for (int stride = 1;; ++stride) {
    if (auto ticks = decadeTicks(axis, {1}, stride); ticks.size() <= maxTicks) return ticks;
  }
}

std::vector<Tick> ticksFor(const Axis& axis) {
  std::vector<Tick> ticks = roundTicks(axis);
  if (!axis.isByteRate) return ticks;
  for (Tick& tick : ticks) tick.label = formatByteRate(tick.value);
  return ticks;
}

Axis axisBetween(double min, double max, Scale scale) {
  Axis axis{.min = min, .max = max, .scale = scale};
  axis.ticks = ticksFor(axis);
  return axis;
}

}  // namespace

Axis logAxis(double low, double high) {
  const double margin = std::max(std::pow(high / low, 0.05), 1.04);
  return axisBetween(low / margin, high * margin, Scale::Log);
}

Axis logAxisForBars(double low, double high) {
  return axisBetween(std::pow(10, std::floor(std::log10(std::min(low / 1.5, high / 10)))), logAxis(low, high).max,
                     Scale::Log);
}

Axis linearAxis(double low, double high) {
  const double span = std::max(high, 0.0) - std::min(low, 0.0);
  const double margin = span > 0 ? span * 0.04 : 1;
  return axisBetween(low < 0 ? low - margin : 0, std::max(high, 0.0) + margin, Scale::Linear);
}

void setRange(Axis& axis, Range range) {
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  const bool hasTicks = range.max - range.min > size * 1e-6 && size > 1e-100 && size < 1e100;
  if (!hasTicks || (axis.scale == Scale::Log && range.min < 1e-100)) return;
  axis.min = range.min;
  axis.max = range.max;
  std::erase_if(axis.ticks, [&axis](const Tick& tick) { return !axis.shows(tick.value); });
  if (!axis.ticksAreData || (axis.ticks.empty() && !axis.isOfDates)) axis.ticks = ticksFor(axis);
}

}  // namespace pitwall
