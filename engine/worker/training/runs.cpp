#include "engine/worker/training/runs.h"

#include <cmath>

#include "core/model/readings.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "core/run/log_keys.h"
#include "core/run/run_log.h"
#include "engine/worker/training/rank_times_log.h"
#include "engine/worker/training/session.h"
#include "engine/worker/workloads/evaluation.h"

namespace pitwall {
namespace {

/// A time-to-train run with more steps than this logs only every n-th step.
constexpr std::int64_t maxLoggedSteps = 20'000;
constexpr double dataWaitWarningFraction = 0.05;

class StepLog {
 public:
  StepLog(const MllogWriter& log, std::string_view key, std::int64_t every = 1) : log_(log), key_(key), every_(every) {}

  void operator()(const StepMetrics& step) {
    steps_.push_back(step);
    seconds_.push_back(step.seconds);
    total_.samples += step.samples;
    total_.seconds += step.seconds;
    total_.dataWaitSeconds += step.dataWaitSeconds;
    if (!step.communicationSeconds) total_.communicationSeconds.reset();
    if (total_.communicationSeconds) *total_.communicationSeconds += *step.communicationSeconds;
    if (std::ssize(seconds_) % every_ != 0) return;
    nlohmann::json record = splitOf(step, 1);
    record.update(
        {{"step", seconds_.size()}, {"loss", step.loss}, {"seconds", step.seconds}, {"samples", step.samples}});
    log_.event(key_, record);
  }

  std::int64_t samples() const { return std::llround(total_.samples); }

  void summarize(TrainingSession& session) {
    if (seconds_.empty()) return;
    std::ranges::sort(seconds_);
    log_.event(logkeys::stepSeconds, {{"median", quantile(0.5)},
                                      {"p10", quantile(0.1)},
                                      {"p90", quantile(0.9)},
                                      {"mean", total_.seconds / static_cast<double>(seconds_.size())}});
    if (const auto bytes = session.bytesReadPerStep())
      log_.event(logkeys::readings, {{reading::readBytes, *bytes / quantile(0.5)}});
    if (total_.communicationSeconds) log_.event(logkeys::timeSplit, splitOf(total_, total_.seconds));
    logTimesOfAllRanks(steps_, session.placement(), session.world(), log_);
    if (const double fraction = total_.dataWaitSeconds / total_.seconds;
        fraction > dataWaitWarningFraction && !session.workload().info().generatesOwnData)
      session.notify("starved",
                     "The data pipeline starves the device: " + std::to_string(std::lround(100 * fraction)) +
                         "% of the steps' time went on waiting for it. Try more loader threads or faster storage.");
  }

 private:
  static nlohmann::json splitOf(const StepMetrics& step, double unit) {
    if (!step.communicationSeconds) return {{"data", step.dataWaitSeconds / unit}};
    return {{"data", step.dataWaitSeconds / unit},
            {"compute", (step.seconds - step.dataWaitSeconds - *step.communicationSeconds) / unit},
            {"communication", *step.communicationSeconds / unit}};
  }

  double quantile(double fraction) const {
    const double index = fraction * static_cast<double>(seconds_.size() - 1);
    return std::lerp(seconds_[static_cast<std::size_t>(index)], seconds_[static_cast<std::size_t>(std::ceil(index))],
                     index - std::floor(index));
  }

  const MllogWriter& log_;
  std::string_view key_;
  std::int64_t every_;
  std::vector<StepMetrics> steps_;
  std::vector<double> seconds_;
  StepMetrics total_;
};

void measureThroughput(TrainingSession& session, const MllogWriter& log) {
  session.prepare();
  session.train(session.schedule().warmupSteps, StepLog(log, logkeys::warmupStep));
  log.stop("init_stop");
  session.barrier();
  log.start("run_start");
  StepLog steps(log, logkeys::step);
  session.train(session.schedule().timedSteps, std::ref(steps));
  session.requireIdenticalWeights();
  steps.summarize(session);
  session.finish();
  log.stop("run_stop", {{"status", "success"}});
}

/// Follows MLPerf's timing rules. The clock starts after the warm-up on synthetic data and before any rank reads the
/// real data, and stops when an evaluation meets the target.
void measureTimeToTrain(TrainingSession& session, const MllogWriter& log) {
  log.stop("init_stop");
  session.barrier();
  log.start("run_start");
  session.barrier();
  session.prepare();
  const TrainingSchedule& schedule = session.schedule();
  StepLog steps(log, logkeys::step, 1 + schedule.maxSteps / maxLoggedSteps);
  const auto position = [&]() -> nlohmann::json {
    return {
        {"epoch_num", session.epochs()}, {"step_num", session.progress().steps}, {"samples_count", steps.samples()}};
  };
  const Workload::Info& info = session.workload().info();
  const auto isAsGood = [&info](double one, double other) {
    return info.lowerIsBetter() ? one <= other : one >= other;
  };
  Quality best;
  bool hasReached = false;
  do {
    const std::int64_t done = session.progress().steps;
    log.start("block_start", position());
    session.train(
        std::min(schedule.stepsBetweenEvaluations - done % schedule.stepsBetweenEvaluations, schedule.maxSteps - done),
        std::ref(steps));
    log.stop("block_stop", position());
    log.start("eval_start", position());
    const Quality quality = session.evaluate();
    nlohmann::json byName;
    for (std::size_t metric = 0; metric < quality.size(); ++metric) byName[info.metrics[metric]] = quality[metric];
    log.event("eval_accuracy", info.isAccuracy() ? byName.front() : byName, position());
    log.stop("eval_stop", position());
    hasReached = std::ranges::equal(quality, schedule.target, isAsGood);
    if (best.empty() || isAsGood(quality.front(), best.front())) best = quality;
  } while (!hasReached && session.progress().steps < schedule.maxSteps);
  const std::int64_t stoppedMs = unixTimeMs();

  // The rest is not timed. It is logged before run_stop, because readers take run_stop as the end of the run.
  session.requireIdenticalWeights();
  steps.summarize(session);
  if (!hasReached)
    session.notify("target", "It did not reach " + describeQuality(info, schedule.target) + " within " +
                                 countOf(schedule.maxSteps, "step") + "; its best was " + describeQuality(info, best) +
                                 ".");
  session.finish();
  log.stopAt(stoppedMs, "run_stop", {{"status", hasReached ? "success" : "aborted"}});
}

}  // namespace

void runTraining(const RunSpec& spec, const RankPlacement& placement, const MllogWriter& log) {
  logRequest(log, spec);
  TrainingSession session(spec, placement, log);
  if (spec.timesToTrain()) {
    measureTimeToTrain(session, log);
  } else {
    measureThroughput(session, log);
  }
}

}  // namespace pitwall
