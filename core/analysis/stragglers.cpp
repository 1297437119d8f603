#include "core/analysis/stragglers.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/analysis/statistics.h"
#include "core/run/rank_times_record.h"

namespace pitwall {
namespace {

/// Healthy GPUs of one model differ by a few percent, so a lag must be this share of the typical rank's own time.
constexpr double minLagOfOwnTime = 0.10;
/// Where communication takes most of a step, a lag must also be this share of the whole step to matter.
constexpr double minLagOfStep = 0.05;
/// The share of the blocks in which a straggler must be behind.
constexpr double minShareOfBlocksBehind = 0.8;
/// The chance, if the scatter were known and normal, that it alone puts any rank of a run over the limit.
constexpr double falseStragglerChance = 0.002;

template <typename Part>
double medianOverBlocks(const RankSteps& rank, Part part) {
  std::vector<double> seconds;
  seconds.reserve(rank.blocks.size());
  for (const StepSplit& block : rank.blocks) seconds.push_back(std::invoke(part, block));
  return median(std::move(seconds)).value_or(0);
}

/// How much longer a rank took than the typical one in each block. Whatever slows all ranks at once cancels out.
std::vector<double> lagsBehind(const RankSteps& rank, const RankSteps& typical) {
  std::vector<double> lags(rank.blocks.size());
  std::ranges::transform(rank.blocks, typical.blocks, lags.begin(), std::minus(), &StepSplit::own, &StepSplit::own);
  return lags;
}

/// Estimates the standard error of the values' median from their median absolute deviation, which ignores one stall.
double standardErrorOfMedian(std::vector<double> values) {
  constexpr double sigmaPerDeviation = 1.4826;
  constexpr double errorOfMedianOverMean = 1.2533;
  const double middle = *median(values);
  for (double& value : values) value = std::abs(value - middle);
  return errorOfMedianOverMean * sigmaPerDeviation * *median(values) / std::sqrt(static_cast<double>(values.size()));
}

Straggler stragglerOf(const RankSteps& rank, const RankSteps& typical) {
  const auto blaming = [&](StragglerCause cause, double StepSplit::* part) {
    return Straggler{rank.rank, cause, medianOverBlocks(rank, part), medianOverBlocks(typical, part)};
  };
  return std::ranges::max(blaming(StragglerCause::Compute, &StepSplit::compute),
                          blaming(StragglerCause::Data, &StepSplit::data), {},
                          [](const Straggler& one) { return one.seconds - one.typicalSeconds; });
}

}  // namespace

StepSplit RankSteps::meanStep() const {
  StepSplit step;
  for (std::int64_t index = 0; const StepSplit& block : blocks) {
    const std::int64_t size = firstStepOfBlock(index + 1, steps) - firstStepOfBlock(index, steps);
    const double weight = static_cast<double>(size) / static_cast<double>(steps);
    step.compute += weight * block.compute;
    step.communication += weight * block.communication;
    step.data += weight * block.data;
    ++index;
  }
  return step;
}

double RankSteps::medianOwnSeconds() const { return medianOverBlocks(*this, &StepSplit::own); }

std::vector<std::size_t> slowestRanksFirst(const std::vector<RankSteps>& ranks) {
  std::vector<double> seconds(ranks.size());
  std::ranges::transform(ranks, seconds.begin(), &RankSteps::medianOwnSeconds);
  std::vector<std::size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&seconds](std::size_t rank) { return std::pair(-seconds[rank], rank); });
  return order;
}

StragglerVerdict findStragglers(const std::vector<RankSteps>& ranks) {
  if (ranks.size() < 2 || ranks.front().steps < minStepsForStragglers) return {};
  const std::vector<std::size_t> order = slowestRanksFirst(ranks);
  const RankSteps& typical = ranks[typicalRankOf(order)];

  std::vector<double> errors;
  for (const RankSteps& rank : ranks) {
    if (&rank != &typical) errors.push_back(standardErrorOfMedian(lagsBehind(rank, typical)));
  }
  // The more ranks there are, the further the slowest of them lies out by chance.
  const double deviations = std::sqrt(2 * std::log(static_cast<double>(ranks.size()) / falseStragglerChance));
  const double relevantLag = std::max(minLagOfOwnTime * typical.medianOwnSeconds(),
                                      minLagOfStep * medianOverBlocks(typical, &StepSplit::total));
  const double limit = std::max(relevantLag, deviations * *median(std::move(errors)));

  StragglerVerdict verdict{.isJudged = true};
  for (const std::size_t rank : order) {
    const std::vector<double> lags = lagsBehind(ranks[rank], typical);
    const auto behind = std::ranges::count_if(lags, [relevantLag](double lag) { return lag > relevantLag / 2; });
    const bool isSteady = static_cast<double>(behind) >= minShareOfBlocksBehind * static_cast<double>(lags.size());
    if (isSteady && *median(lags) > limit) verdict.stragglers.push_back(stragglerOf(ranks[rank], typical));
  }
  return verdict;
}

}  // namespace pitwall
