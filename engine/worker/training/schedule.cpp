#include "engine/worker/training/schedule.h"

#include <cmath>

namespace pitwall {

double TrainingSchedule::rateAfter(std::int64_t steps) const {
  if (steps < rampSteps) return peakRate * static_cast<double>(steps + 1) / static_cast<double>(rampSteps);
  if (steps >= maxSteps) return 0;
  return peakRate *
         std::pow(static_cast<double>(maxSteps - steps) / static_cast<double>(maxSteps - rampSteps), decayPower);
}

TrainingSchedule scheduleOf(const TrainingPlan& plan, Settings& settings, double globalBatch, bool isGpu) {
  const RunSpec& spec = settings.spec();
  const auto stepsOver = [globalBatch](double rows) {
    return static_cast<std::int64_t>(std::ceil(rows / globalBatch));
  };
  TrainingSchedule schedule{
      .rampSteps = settings.whole("ramp_steps", spec.timesToTrain() ? stepsOver(plan.rampRows) : 0),
      .maxSteps = settings.whole("max_steps", spec.timesToTrain() ? stepsOver(plan.mostRows) : 1'000'000'000),
      .peakRate = settings.number("learning_rate", plan.learningRate),
      .decayPower = plan.decayPower};
  if (spec.timesToTrain()) {
    schedule.stepsBetweenEvaluations = settings.whole("eval_every", stepsOver(plan.rowsBetweenEvaluations));
    schedule.target = {settings.number("target", plan.target.front())};
    if (plan.target.size() > 1) schedule.target.push_back(settings.number("mask_target", plan.target.back()));
  } else {
    schedule.warmupSteps = spec.warmupSteps.value_or(isGpu ? 10 : 2);
    schedule.timedSteps = spec.steps.value_or(isGpu ? 100 : 10);
  }
  return schedule;
}

}  // namespace pitwall
