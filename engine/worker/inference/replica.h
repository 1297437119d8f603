#pragma once

#include <span>

#include "engine/worker/workloads/workload.h"

namespace pitwall {
/// One copy of the spec's model, made ready for inference. It belongs to the thread that made it. Failures throw Error.
class Replica {
 public:
  Replica(const RunSpec& spec, int gpu);

  Workload& workload() { return *workload_; }
  Settings& settings() { return settings_; }
  const ComputeDevice& device() const { return device_; }

  /// Over so many of the loader's batches.
  Quality evaluate(Loader& loader, std::int64_t batches);
  /// Takes these rows from host memory, and returns once their answers are back there.
  void answer(const Batch& samples, std::span<const std::size_t> rows);

 private:
  Settings settings_;
  ComputeDevice device_;
  Collectives alone_;
  std::unique_ptr<Workload> workload_;
};

}  // namespace pitwall
