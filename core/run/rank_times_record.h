#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

// The record in which the engine logs one rank's step times. Users keep these logs, so its meaning must not change.
namespace pitwall {
namespace logkeys {

/// One record for each rank: {"rank", "ranks", "node", "steps"}, and on a GPU {"gpu", "pci_bus_id"}. The arrays
/// "compute", "communication" and "data" give the mean seconds of a step in each block of the timed steps.
inline constexpr std::string_view rankTimes = "pitwall_rank_times";

}  // namespace logkeys

/// The timed steps are cut into this many consecutive blocks, so that a record's size does not grow with the run.
constexpr std::int64_t stepBlockCount(std::int64_t steps) { return std::min<std::int64_t>(steps, 10); }

/// The index of a block's first step. For the block after the last, it is the number of steps.
constexpr std::int64_t firstStepOfBlock(std::int64_t block, std::int64_t steps) {
  return block * steps / stepBlockCount(steps);
}

}  // namespace pitwall
