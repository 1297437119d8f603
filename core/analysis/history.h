#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/analysis/ratio_interval.h"
#include "core/model/result_source.h"

// Whether a machine has become slower at a piece of work. docs/history.md describes the method.
namespace pitwall {

/// A smaller change is not reported, however little the runs scatter.
inline constexpr double defaultThresholdPercent = 5;
/// Older runs of a series are ignored.
inline constexpr std::size_t maxRunsInHistory = 500;
/// With fewer runs, their scatter counts as unknown.
inline constexpr std::size_t leastRunsForScatter = 3;

enum class Trend { Slower, Unknown, Faster, Same };
template <>
struct EnumNames<Trend> {
  static constexpr std::array<std::string_view, 4> names{"slower", "unknown", "faster", "same"};
};

/// A series of reruns, and how the latest stands against the others.
struct History {
  ResultPtrs runs;                 ///< Oldest first, and never empty.
  std::vector<ResultPtrs> levels;  ///< The runs between one shift and the next, without lone outliers.
  ResultPtrs usual;                ///< The earlier runs that the latest is held against. Empty if it is the first.
  /// If a shift has moved the usual level, the level before that.
  std::optional<double> formerLevel;
  std::optional<Range> usualRange;  ///< Where a further usual run is expected. Missing if there are too few.
  Trend verdict = Trend::Unknown;

  const Result& latest() const { return *runs.back(); }
  std::optional<double> usualLevel() const;
  /// Of the latest run against the usual level. Negative is slower.
  std::optional<double> changePercent() const;
};

/// True for a result of the user's own that says when and where it was measured, and is not invalid.
bool canHaveHistory(const Result& result);

/// True for the half of a comparison of NVLink that ran without it.
bool isOfNvLinkOff(const Result& result);

/// Groups results into series of the same work on the same machines, each oldest first. It drops those that cannot have
/// a history, and those whose score is missing or is no measure of speed.
std::vector<ResultPtrs> findSeriesOfReruns(const ResultPtrs& results);

/// Judges the last run of a series.
History judgeSeries(ResultPtrs runs, double thresholdPercent, ResultSource& source);

/// Finds and judges all series. Slowdowns come first, the worst at the top, and then the others with the latest first.
std::vector<History> findHistories(const ResultPtrs& results, double thresholdPercent, ResultSource& source);

}  // namespace pitwall
