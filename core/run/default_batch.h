#pragma once

#include "core/run/run_spec.h"

namespace pitwall {

/// What each rank takes unless the spec gives a batch.
struct DefaultBatch {
  std::int64_t onCpu = 0;  ///< Runs within about a minute, and 16 GB.
  std::int64_t onGpu = 0;

  std::int64_t on(bool isGpu) const { return isGpu ? onGpu : onCpu; }
};

/// Zeros for a workload that is none of the models.
DefaultBatch defaultBatchOf(const RunSpec& spec);

}  // namespace pitwall
