#include "engine/worker/workloads/evaluation.h"

namespace pitwall {
double qualityOf(Workload& workload, const ComputeDevice& device, Collectives& collectives, Loader& loader,
                 std::int64_t batches) {
  const at::NoGradGuard noGradients;
  at::Tensor hits = at::zeros({2}, at::TensorOptions(device.device()).dtype(at::kLong));
  for (std::int64_t number = 0; number < batches; ++number) {
    const Batch batch = loader.next();
    const ComputeDevice::Autocast autocast(device);
    hits += workload.hits(workload.forward(batch), batch);
  }
  hits[1] += std::ssize(loader.skipped());  // Or unreadable samples could raise the accuracy.
  hits = collectives.sum(hits).cpu();
  return hits[0].item<double>() / hits[1].item<double>();
}

}  // namespace pitwall
