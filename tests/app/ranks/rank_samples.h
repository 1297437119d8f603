#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "core/analysis/stragglers.h"
#include "core/run/rank_times_record.h"

namespace pitwall::test {

/// Simulates synchronous training, in which every rank waits for the slowest in each step. A healthy rank computes for
/// 100 ms, and waits 1 ms for its data.
struct SimulatedRanks {
  std::size_t ranks = 2;
  std::size_t ranksPerNode = 1;
  bool hasGpus = false;
  std::int64_t steps = 10;
  double scatter = 0;  ///< The standard deviation of the logarithm of a step's compute.
  double allReduceSeconds = 0.005;
  unsigned seed = 1;
  std::function<void(std::size_t rank, std::int64_t step, StepSplit&)> fault{};

  std::vector<RankSteps> measure() const {
    std::vector<RankSteps> all;
    all.reserve(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      all.push_back({.rank = rank,
                     .node = "n" + std::to_string(1 + rank / ranksPerNode),
                     .gpu = hasGpus ? Count(rank % ranksPerNode) : std::nullopt,
                     .steps = steps,
                     .blocks = std::vector<StepSplit>(stepBlockCount(steps))});
    }
    std::mt19937 random(seed);
    for (std::int64_t block = 0; block < stepBlockCount(steps); ++block) {
      const std::int64_t first = firstStepOfBlock(block, steps);
      const std::int64_t end = firstStepOfBlock(block + 1, steps);
      const double weight = 1.0 / static_cast<double>(end - first);
      for (std::int64_t step = first; step < end; ++step) {
        const std::vector<StepSplit> splits = takeStep(step, random);
        const double ready = std::ranges::max(splits, {}, &StepSplit::own).own();
        for (RankSteps& rank : all) {
          const StepSplit& split = splits[rank.rank];
          rank.blocks[block].compute += weight * split.compute;
          rank.blocks[block].data += weight * split.data;
          rank.blocks[block].communication += weight * (ready - split.own() + allReduceSeconds);
        }
      }
    }
    return all;
  }

 private:
  std::vector<StepSplit> takeStep(std::int64_t step, std::mt19937& random) const {
    // The standard library's distributions differ between implementations, so this is Box and Muller's transform.
    const auto uniform = [&random] { return (static_cast<double>(random()) + 0.5) / 0x1p32; };
    std::vector<StepSplit> splits(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      const double radius = std::sqrt(-2 * std::log(uniform()));
      const double normal = radius * std::cos(2 * std::numbers::pi * uniform());
      splits[rank] = {.compute = 0.1 * std::exp(scatter * normal), .data = 0.001};
      if (fault) fault(rank, step, splits[rank]);
    }
    return splits;
  }
};

/// A fault that makes the ranks from `first` to `last` compute for `factor` times as long.
inline auto slowCompute(std::size_t first, std::size_t last, double factor) {
  return [=](std::size_t rank, std::int64_t /*step*/, StepSplit& split) {
    if (rank >= first && rank <= last) split.compute *= factor;
  };
}

}  // namespace pitwall::test
