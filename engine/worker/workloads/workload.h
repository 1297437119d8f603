#pragma once

#include <torch/nn/module.h>

#include "engine/worker/data/dataset.h"
#include "engine/worker/device.h"
#include "engine/worker/settings.h"

namespace pitwall {

/// How a workload is trained unless its settings say otherwise.
struct TrainingPlan {
  double learningRate = 0;
  double weightDecay = 0;
  double decayPower = 1;
  double longestGradient = 0;  ///< The norm to which gradients are clipped; 0 for none.
  double rampRows = 0;
  double rowsBetweenEvaluations = 0;
  double mostRows = 0;
  double target = 0;
};

/// What the training loop needs of a model and its data. Making one throws Error, and touches no data.
class Workload {
 public:
  struct Facts {
    std::string benchmark;
    std::string sampleUnit;
    std::string optimizer;
    std::int64_t batchOnCpu = 0;  ///< Each of these runs within about a minute, and 16 GB.
    std::int64_t batchOnGpu = 0;
    std::string dataset = "synthetic";
    std::vector<std::string> variant;  ///< Whatever makes the work differ from the preset's.
  };

  virtual ~Workload() = default;

  const Facts& facts() const { return facts_; }
  /// Its first parameter is the last to get a gradient.
  virtual torch::nn::Module& model() = 0;
  virtual void setTraining(bool on) { model().train(on); }
  virtual std::unique_ptr<Dataset> open(Split split) = 0;
  virtual TrainingPlan plan(const std::string& optimizer, double globalBatch, double rows) const = 0;

  // None of these may wait for the device, or give a shape that depends on the batch's values.
  virtual NamedTensors forward(const Batch& batch) = 0;
  /// For each of the batch's counts, the sum of that part of the loss.
  virtual at::Tensor lossSums(const NamedTensors& outputs, const Batch& batch) const = 0;
  /// How many predictions are right, and how many there are.
  virtual at::Tensor hits(const NamedTensors& outputs, const Batch& batch) const = 0;

  /// What a client of the model would get back: by default each output's likeliest class.
  virtual NamedTensors predict(const Batch& batch);

  using Script = std::function<at::Tensor(const std::vector<at::Tensor>&)>;
  /// As forward(), with a user's model in the place of its own. Throws Error if the workload takes none.
  virtual NamedTensors forwardWith(const Script& script, const Batch& batch);

 protected:
  Facts facts_;
};

std::unique_ptr<Workload> newResNetWorkload(Settings& settings);
std::unique_ptr<Workload> newBertWorkload(Settings& settings);
/// Runs the TorchScript file that the settings name on the data of `host`.
std::unique_ptr<Workload> newScriptedWorkload(Settings& settings, std::unique_ptr<Workload> host,
                                              const ComputeDevice& device);

/// The spec's, on the device, with weights that follow from the seed.
std::unique_ptr<Workload> newWorkload(Settings& settings, c10::Device device, std::uint64_t seed);

// For logits whose last dimension is the class, and labels that may be noLabel.
at::Tensor crossEntropySum(const at::Tensor& logits, const at::Tensor& labels, double smoothing = 0);
at::Tensor topOneHits(const at::Tensor& logits, const at::Tensor& labels);

/// A data folder's name, for a result.
std::string datasetNameOf(const std::filesystem::path& folder);

}  // namespace pitwall
