#include "core/analysis/level_shifts.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/ratio_interval.h"
#include "core/analysis/statistics.h"

namespace pitwall {
namespace {

/// The chance that one search finds a shift in runs that only scatter.
constexpr double falseShiftChance = 0.002;
/// Up to this many runs say too little about their scatter for a statistical test alone.
constexpr std::size_t fewRuns = 6;
constexpr double farApartFactor = 1.25;
constexpr double farApartSpreads = 5;
constexpr double leastOutlierFactor = 1.1;
constexpr double outlierDeviations = 6;

double logRatioOf(const Result* result, const Result* other) { return std::log(*result->value / *other->value); }

/// A standard deviation from the steps between neighbours, which neither a shift nor an outlier inflates.
double scatterOfSteps(const ResultPtrs& runs) {
  constexpr double deviationsPerMedianStep = 1.048;  // For a normal distribution.
  std::vector<double> steps;
  for (std::size_t index = 1; index < runs.size(); ++index)
    steps.push_back(std::abs(logRatioOf(runs[index], runs[index - 1])));
  return deviationsPerMedianStep * median(steps).value_or(0);
}

ResultPtrs withoutLoneOutliers(const ResultPtrs& runs, ResultSource& source) {
  const double leastStep = std::max(std::log(leastOutlierFactor), outlierDeviations * scatterOfSteps(runs));
  const auto standsOut = [&](const Result* before, const Result* run, const Result* after) {
    if (runs.size() <= fewRuns) return areFarApart({run}, {before, after}, source);
    const double up = logRatioOf(run, before);
    const double down = logRatioOf(run, after);
    return up * down > 0 && std::min(std::abs(up), std::abs(down)) > leastStep;
  };
  ResultPtrs kept;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const bool isInner = index > 0 && index + 1 < runs.size();
    if (!isInner || !standsOut(kept.back(), runs[index], runs[index + 1])) kept.push_back(runs[index]);
  }
  return kept;
}

/// Consecutive runs, and how much of the variation of all runs a level of their own would explain.
struct RunStretch {
  std::ptrdiff_t begin = 0;
  std::ptrdiff_t end = 0;
  double explainedSquares = -1;
};

/// Binary segmentation of the scores' logarithms. If no single cut is significant, it tries a stretch in the middle, as
/// circular binary segmentation does, since a slowdown that was later mended hides from a single cut.
class ShiftSearch {
 public:
  ShiftSearch(const ResultPtrs& runs, double thresholdPercent, ResultSource& source)
      : runs_(runs), count_(std::ssize(runs)), thresholdPercent_(thresholdPercent), source_(source) {
    const double level = levelOf(runs);
    for (const Result* run : runs) {
      const double deviation = std::log(*run->value / level);
      sums_.push_back(sums_.back() + deviation);
      squares_ += deviation * deviation;
    }
  }

  /// Returns the index of a run that starts a new level, or 0 if there is none.
  std::ptrdiff_t findCut() const {
    RunStretch best;
    for (std::ptrdiff_t begin = 1; begin < count_; ++begin) keepIfBetter(begin, count_, best);
    if (count_ > 1 && isShifted(best, count_ - 1)) return best.begin;
    best = {};
    std::ptrdiff_t tried = 0;
    for (std::ptrdiff_t begin = 1; begin < count_; ++begin) {
      for (std::ptrdiff_t end = begin + 2; end < count_; ++end, ++tried) keepIfBetter(begin, end, best);
    }
    return tried > 0 && isShifted(best, tried) ? best.begin : 0;
  }

 private:
  void keepIfBetter(std::ptrdiff_t begin, std::ptrdiff_t end, RunStretch& best) const {
    const double sum = sums_[end] - sums_[begin];
    const std::ptrdiff_t inside = end - begin;
    const double explained = sum * sum * static_cast<double>(count_) / static_cast<double>(inside * (count_ - inside));
    if (explained > best.explainedSquares) best = {begin, end, explained};
  }

  /// A two-sample t-test, with Bonferroni's correction for the number of stretches that were tried.
  bool isShifted(const RunStretch& stretch, std::ptrdiff_t tried) const {
    const ResultPtrs inside(runs_.begin() + stretch.begin, runs_.begin() + stretch.end);
    ResultPtrs outside = runs_;
    outside.erase(outside.begin() + stretch.begin, outside.begin() + stretch.end);
    if (std::abs(percentChange(levelOf(inside), levelOf(outside), runs_.front()->metric)) < thresholdPercent_)
      return false;
    if (runs_.size() <= fewRuns && areFarApart(inside, outside, source_)) return true;
    const auto freedom = static_cast<int>(count_ - 2);
    if (freedom < 2) return false;
    const double critical = studentQuantile(1 - falseShiftChance / static_cast<double>(2 * tried), freedom);
    const double variance = std::max(squares_ - stretch.explainedSquares, 1e-18) / freedom;
    return stretch.explainedSquares > critical * critical * variance;
  }

  const ResultPtrs& runs_;
  std::ptrdiff_t count_;
  double thresholdPercent_;
  ResultSource& source_;
  std::vector<double> sums_{0};  ///< Of the deviations of the runs before each index.
  double squares_ = 0;
};

}  // namespace

double levelOf(const ResultPtrs& runs) {
  // Relative to the first score, so that equal scores give exactly that score.
  double sum = 0;
  for (const Result* run : runs) sum += logRatioOf(run, runs.front());
  return *runs.front()->value * std::exp(sum / static_cast<double>(runs.size()));
}

double percentChange(double value, double reference, const Metric& metric) {
  return 100 * (metric.lowerIsBetter ? reference - value : value - reference) / reference;
}

bool areFarApart(const ResultPtrs& some, const ResultPtrs& others, ResultSource& source) {
  const auto [low, high] = std::ranges::minmax(some, {}, &Result::value);
  const auto [otherLow, otherHigh] = std::ranges::minmax(others, {}, &Result::value);
  const double gap = std::max(logRatioOf(low, otherHigh), logRatioOf(otherLow, high));
  const double spread = std::max(logRatioOf(high, low), logRatioOf(otherHigh, otherLow));
  if (gap < std::log(farApartFactor) || gap < farApartSpreads * spread) return false;
  return std::ranges::none_of(some, [&](const Result* one) {
    return std::ranges::any_of(
        others, [&](const Result* other) { return runsOverlap(source.withRuns(*one), source.withRuns(*other)); });
  });
}

std::vector<ResultPtrs> findLevels(const ResultPtrs& runs, double thresholdPercent, ResultSource& source) {
  std::vector<ResultPtrs> levels{withoutLoneOutliers(runs, source)};
  for (std::ptrdiff_t index = 0; index < std::ssize(levels);) {
    ResultPtrs& level = levels[index];
    const std::ptrdiff_t cut = ShiftSearch(level, thresholdPercent, source).findCut();
    if (cut == 0) {
      ++index;
      continue;
    }
    ResultPtrs later(level.begin() + cut, level.end());
    level.resize(cut);
    levels.insert(levels.begin() + index + 1, std::move(later));
  }
  // A cut is chosen while other shifts still blur the picture, so the levels on its sides may turn out to be alike.
  for (std::ptrdiff_t index = std::ssize(levels) - 1; index > 0; --index) {
    ResultPtrs& before = levels[index - 1];
    if (std::abs(percentChange(levelOf(levels[index]), levelOf(before), before.front()->metric)) >= thresholdPercent)
      continue;
    before.insert(before.end(), levels[index].begin(), levels[index].end());
    levels.erase(levels.begin() + index);
  }
  return levels;
}

}  // namespace pitwall
