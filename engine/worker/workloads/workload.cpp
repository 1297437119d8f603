#include "engine/worker/workloads/workload.h"

#include <torch/utils.h>

#include "core/model/text.h"

namespace pitwall {

NamedTensors Workload::predict(const Batch& batch) {
  NamedTensors answers = forward(batch);
  for (auto& [name, logits] : answers) logits = logits.argmax(-1);
  return answers;
}

NamedTensors Workload::forwardWith(const Script& /*script*/, const Batch& /*batch*/) {
  throw Error("This workload takes no TorchScript model.", "Choose resnet50 or bert.");
}

std::unique_ptr<Workload> newWorkload(Settings& settings, c10::Device device, std::uint64_t seed) {
  torch::manual_seed(seed);
  auto workload = settings.spec().workload == "bert" ? newBertWorkload(settings) : newResNetWorkload(settings);
  workload->model().to(device);
  for (at::Tensor& parameter : workload->model().parameters()) {
    if (parameter.dim() == 4) parameter.set_data(parameter.detach().clone(at::MemoryFormat::ChannelsLast));
  }
  workload->setTraining(true);
  return workload;
}

at::Tensor crossEntropySum(const at::Tensor& logits, const at::Tensor& labels, double smoothing) {
  return at::cross_entropy_loss(logits.flatten(0, -2).to(at::kFloat), labels.flatten(), {}, at::Reduction::Sum, noLabel,
                                smoothing);
}

at::Tensor topOneHits(const at::Tensor& logits, const at::Tensor& labels) {
  if (logits.dim() == 0 || logits.sizes().slice(0, logits.dim() - 1) != labels.sizes())
    throw Error(c10::str("The model's output has the shape ", logits.sizes(), ", and the labels ", labels.sizes(), "."),
                "Have it give each label's logits, or run it on synthetic data.");
  return at::stack({(logits.argmax(-1) == labels).sum(), (labels != noLabel).sum()});
}

std::string datasetNameOf(const std::filesystem::path& folder) {
  return "folder " + printable(folder.filename().string());
}

}  // namespace pitwall
