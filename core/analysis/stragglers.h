#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/system.h"

// Finds the ranks that hold up a training run. In synchronous training every rank's step takes the same time, and those
// that are ready early wait in a collective. So a rank is judged by its compute and its wait for data alone.
namespace pitwall {

/// A step's time in seconds.
struct StepSplit {
  double compute = 0;
  double communication = 0;  ///< It includes the wait for slower ranks.
  double data = 0;

  /// The time that does not depend on other ranks.
  double own() const { return compute + data; }
  double total() const { return own() + communication; }
};

/// One rank's part in a run.
struct RankSteps {
  std::size_t rank = 0;
  std::string node;
  Count gpu;  ///< Its number on the node. Empty on a CPU.
  std::string pciBusId;
  std::int64_t steps = 0;
  std::vector<StepSplit> blocks;  ///< The mean step of each block; see rank_times_record.h.

  /// The mean over all steps.
  StepSplit meanStep() const;
  /// The median of own() over the blocks.
  double medianOwnSeconds() const;
};

enum class StragglerCause { Compute, Data };

struct Straggler {
  std::size_t rank = 0;
  StragglerCause cause = StragglerCause::Compute;
  double seconds = 0;         ///< What the cause takes of its step, as the median over the blocks.
  double typicalSeconds = 0;  ///< The same on the typical rank.
};

struct StragglerVerdict {
  bool isJudged = false;              ///< False with one rank, or with too few steps.
  std::vector<Straggler> stragglers;  ///< The slowest first.
};

inline constexpr std::int64_t minStepsForStragglers = 8;

/// Returns the ranks' numbers by their own time, the slowest first.
std::vector<std::size_t> slowestRanksFirst(const std::vector<RankSteps>& ranks);
/// The median rank of such an order. Of two in the middle it is the faster, so that one of two nodes can be named.
inline std::size_t typicalRankOf(const std::vector<std::size_t>& slowestFirst) {
  return slowestFirst.at(slowestFirst.size() / 2);
}

/// The ranks must be in the order of their numbers, and have the same steps.
StragglerVerdict findStragglers(const std::vector<RankSteps>& ranks);

}  // namespace pitwall
