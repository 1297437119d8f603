#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/analysis/ratio_interval.h"
#include "core/analysis/rounds.h"
#include "core/analysis/scaling.h"

namespace pitwall {

struct ChartDescriptor;

/// A kind of chart is identified by the address of its descriptor, such as `&scalingChart`. See chart_registry.h.
using ChartKind = const ChartDescriptor*;

/// The chart that a new view shows.
ChartKind defaultChart();

/// The chart's name in commands and saved views.
std::string nameOf(ChartKind kind);

enum class Marks { Dots, Bars, Columns };
template <>
struct EnumNames<Marks> {
  static constexpr std::array<std::string_view, 3> names{"dots", "bars", "columns"};
};

enum class Scale { Log, Linear };
template <>
struct EnumNames<Scale> {
  static constexpr std::array<std::string_view, 2> names{"log", "linear"};
};

enum class ScalingMeasure { Time, SpeedUp, Efficiency, Loss };
template <>
struct EnumNames<ScalingMeasure> {
  static constexpr std::array<std::string_view, 4> names{"time", "speed-up", "efficiency", "loss"};
};

/// What a convergence chart shows: accuracy against time or samples, or the time split into training and evaluation.
enum class Progress { Time, Samples, Split };
template <>
struct EnumNames<Progress> {
  static constexpr std::array<std::string_view, 3> names{"time", "samples", "split"};
};

/// What a score is divided by. For a time, which is a cost, the derived figure is the total that the work takes.
enum class Per { Accelerator, Joule, Dollar };
template <>
struct EnumNames<Per> {
  static constexpr std::array<std::string_view, 3> names{"accelerator", "joule", "dollar"};
};

/// Dollars an hour for one accelerator, by its model.
using Prices = std::map<std::string, double>;

struct Zoom {
  std::optional<Range> x;      ///< The range of the horizontal axis, in a chart of lines.
  std::optional<Range> value;  ///< The range of the value axis, whether it is horizontal or vertical.

  bool operator==(const Zoom&) const = default;
};

/// The options of a chart. For an option that is unset, the kind of chart chooses a default.
struct ChartRequest {
  ChartKind kind = defaultChart();
  std::optional<Marks> marks;  ///< Applies to charts of rows.
  std::optional<Scale> scale;
  std::optional<std::size_t> limit;  ///< The maximum number of results, series or pairs to draw.
  std::optional<Dimension> groupBy;
  std::optional<Dimension> colourBy;

  std::set<std::string> hidden;  ///< The names of the series to hide.
  Zoom zoom;

  ScalingMeasure measure = ScalingMeasure::Time;
  SizeUnit sizeUnit = SizeUnit::Accelerators;
  std::optional<Track> track;
  Progress progress = Progress::Time;

  std::string title;
  std::string subtitle;
  std::map<std::string, std::string> renames;  ///< Maps labels of rows, series and axes to new ones.
  std::optional<Dimension> compare;            ///< The field whose values are compared, as gains.
  std::optional<double> demand;                ///< The GB/s that one node reads from storage.
  std::string over;                            ///< The value of `compare` that is the baseline.
  std::optional<double> target;                ///< The score that a system must reach, in the score's unit.
  Prices prices;
  std::optional<Per> per;
  std::set<std::string> highlight;  ///< Each is "FIELD=VALUE" or "ours". See highlight.h.
  std::optional<double> threshold;  ///< The smallest change that a history reports, in percent.

  bool operator==(const ChartRequest&) const = default;
};

}  // namespace pitwall
