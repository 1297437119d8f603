#pragma once

#include "engine/worker/collectives.h"
#include "engine/worker/data/loader.h"
#include "engine/worker/workloads/workload.h"

namespace pitwall {
/// The workload's quality over these batches of all ranks.
double qualityOf(Workload& workload, const ComputeDevice& device, Collectives& collectives, Loader& loader,
                 std::int64_t batches);

}  // namespace pitwall
