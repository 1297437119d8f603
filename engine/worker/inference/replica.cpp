#include "engine/worker/inference/replica.h"

#include <mutex>

#include "engine/worker/models/conv_norm.h"
#include "engine/worker/training/checkpoints.h"
#include "engine/worker/workloads/evaluation.h"

namespace pitwall {
Replica::Replica(const RunSpec& spec, int gpu)
    : settings_(spec), device_(spec.precision, gpu, false), alone_({}, device_.device()) {
  device_.takeOwnStream();
  {
    static std::mutex oneGenerator;  // All replicas must draw the same weights.
    const std::scoped_lock lock(oneGenerator);
    workload_ = newWorkload(settings_, alone_, settings_.whole("seed", 1));
  }
  if (settings_.has("model")) {
    workload_ = newScriptedWorkload(settings_, std::move(workload_), device_);
    return;
  }
  torch::nn::Module& model = workload_->model();
  if (settings_.has("weights")) loadWeights(workload_->weights(), settings_.path("weights"));
  workload_->setTraining(false);
  for (const auto& module : model.modules(false)) {
    if (auto* layer = module->as<ConvNorm>()) layer->fold(device_.computeType());
  }
  // Once, where autocast would do it for every batch. Norms keep their gains in fp32, and an LSTM its one buffer.
  for (const auto& module : model.modules(false)) {
    for (at::Tensor& parameter : module->parameters(false)) {
      if (parameter.dim() > 1 && module->as<torch::nn::LSTM>() == nullptr)
        parameter.set_data(parameter.detach().to(device_.computeType()));
    }
  }
}

Quality Replica::evaluate(Loader& loader, std::int64_t batches) {
  return qualityOf(*workload_, device_, alone_, loader, batches);
}

void Replica::answer(const Batch& samples, std::span<const std::size_t> rows) {
  const at::NoGradGuard noGradients;
  Batch batch;
  for (const auto& [name, all] : samples) {
    std::vector<std::int64_t> shape = all.sizes().vec();
    shape.front() = std::ssize(rows);
    const at::Tensor gathered = at::empty(shape, all.options().pinned_memory(device_.isGpu()));
    // By hand, as a tensor's copy would start a team of threads in each replica.
    const std::size_t rowBytes = all.nbytes() / all.size(0);
    for (char* target = static_cast<char*>(gathered.data_ptr()); const std::size_t row : rows)
      target = std::copy_n(static_cast<const char*>(all.data_ptr()) + row * rowBytes, rowBytes, target);
    batch[name] = gathered.to(device_.device(), gathered.scalar_type(), true);
  }
  const ComputeDevice::Autocast autocast(device_);
  for (const auto& [name, answers] : workload_->predict(batch)) answers.cpu();
}

}  // namespace pitwall
