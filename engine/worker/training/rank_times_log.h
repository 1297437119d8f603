#pragma once

#include <span>

#include "core/run/mllog_writer.h"
#include "engine/worker/parallel/process_group.h"
#include "engine/worker/training/trainer.h"

namespace pitwall {

/// Gathers how each rank's timed steps were split, and logs one record for each rank. All ranks must call it, after the
/// last timed step, since it blocks. It logs nothing without a process group, or if the steps could not be split.
void logTimesOfAllRanks(std::span<const StepMetrics> steps, const RankPlacement& placement, ProcessGroup& world,
                        const MllogWriter& log);

}  // namespace pitwall
