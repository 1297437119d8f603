#pragma once

#include "core/run/mllog_writer.h"
#include "engine/worker/data/checkpoints.h"
#include "engine/worker/kernels/selector.h"
#include "engine/worker/training/schedule.h"
#include "engine/worker/training/trainer.h"

namespace pitwall {

/// One rank's training, from reading the settings to saving the weights. Throughput runs and time-to-train runs both
/// use it. Failures throw Error.
class TrainingSession {
 public:
  /// Joins the other ranks, builds the model, and warms up. It reads no data, unless it has to search for a batch size.
  TrainingSession(const RunSpec& spec, const RankPlacement& placement, const MllogWriter& log);

  /// Opens the training data, works out the schedule, resumes from a checkpoint if asked to, and logs the settings.
  void prepare();
  /// Runs `steps` steps, and calls `onStep` for each. Throws if the loss is not finite.
  void train(std::int64_t steps, const std::function<void(const StepMetrics&)>& onStep);
  Quality evaluate();
  void barrier();
  /// Throws if a weight is not finite, or if the ranks' weights differ.
  void requireIdenticalWeights();
  /// Writes the last checkpoint and the weights, and reports any skipped samples.
  void finish();

  const TrainingSchedule& schedule() const { return schedule_; }
  const Progress& progress() const { return progress_; }
  double epochs() const { return static_cast<double>(progress_.rows) / static_cast<double>(training_->rows()); }
  /// The bytes that all ranks together read from storage in a step. All ranks must call it. Empty for synthetic data.
  std::optional<double> bytesReadPerStep();
  void notify(const std::string& topic, const std::string& text) const;

  Workload& workload() { return *workload_; }
  const RankPlacement& placement() const { return placement_; }
  ProcessGroup& world() { return mesh_.world(); }

  // For the diagnostics.
  Trainer& trainer() { return *trainer_; }
  Loader& loader() { return *loader_; }
  const Optimizer& optimizer() const { return *optimizer_; }
  const ComputeDevice& device() const { return device_; }

 private:
  std::int64_t searchForBatchSize();
  void resolveBatchSize(std::int64_t found);
  void requireMemoryForMicroBatch();
  void warmUpUntimed();
  OptimizerSettings resolveSchedule();
  WorkDefinition defineWork();
  void logSettings();
  std::int64_t microBatchSize() const { return batch_ / microBatches_; }
  std::int64_t globalBatchSize() const { return batch_ * mesh_.size(MeshAxis::Data); }
  void requireFiniteWeights() const;
  void averageBuffers();
  void saveCheckpoint();
  void warnIfCheckpointFailed();

  Settings settings_;
  RankPlacement placement_;
  const MllogWriter& log_;
  kernels::RuledOutKernels ruledOutKernels_;
  ComputeDevice device_;
  DeviceMesh mesh_;
  std::unique_ptr<ParallelStrategy> strategy_;
  std::uint64_t seed_;
  std::int64_t microBatches_;
  std::int64_t batch_ = 0;  ///< This rank's batch size, over all micro-batches.
  int loaderThreads_ = 1;
  std::unique_ptr<Workload> workload_;
  std::optional<kernels::KernelSelector> kernels_;
  std::unique_ptr<Dataset> training_;
  std::unique_ptr<Dataset> evaluation_;
  TrainingSchedule schedule_;
  Progress progress_;
  std::optional<Optimizer> optimizer_;
  std::optional<Trainer> trainer_;
  std::optional<Loader> loader_;
  std::optional<CheckpointWriter> checkpoints_;
  std::int64_t stepsBetweenCheckpoints_ = 0;
  std::int64_t lastCheckpoint_ = -1;  ///< The step at which the last checkpoint was saved.
  std::int64_t lastAveraged_ = -1;
  bool hasWarnedOfCheckpoint_ = false;
  std::map<std::int64_t, std::string> skippedInEvaluation_;
};

}  // namespace pitwall
