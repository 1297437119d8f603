#include "core/chart/result_requirement.h"

#include <algorithm>

#include "core/analysis/gains.h"
#include "core/analysis/history.h"

namespace pitwall {
namespace {

bool hasTimeToTrain(const Result& result) { return result.measures(Measurement::TimeToTrain); }

bool hasInferenceScore(const Result& result) { return traitsOf(result.suite).servesQueries; }

bool hasLatency(const Result& result) {
  // A published latency may come from a table, which gives no throughput beside it.
  if (result.isCatalogued() && result.metric == Metric::latency()) return true;
  return readingOf(result.readings, reading::latency) > 0 && measuresSpeed(result) &&
         (result.metric.unit.ends_with("/s") || readingOf(result.readings, reading::throughput) > 0);
}

}  // namespace

bool ResultRequirement::isMetByAny(const ResultPtrs& results) const {
  return std::ranges::any_of(results, [this](const Result* result) { return isMetBy(*result); });
}

ResultRequirement historyRequirement() {
  return {.isMetBy = canHaveHistory,
          .needed = "a score of your own with a date and a machine",
          .leftOutReason = "with no score of your own, no date or no machine"};
}

ResultRequirement timeToTrainRequirement() {
  return {.isMetBy = hasTimeToTrain, .needed = "a time to train", .leftOutReason = "with no time to train"};
}

ResultRequirement inferenceRequirement() {
  return {.isMetBy = hasInferenceScore,
          .needed = "a time to train or an inference score",
          .leftOutReason = "with no inference score"};
}

ResultRequirement speedRequirement() {
  return {.isMetBy = measuresSpeed,
          .needed = "a rate or a time",
          .leftOutReason = "with a figure that is neither a rate nor a time"};
}

ResultRequirement latencyRequirement() {
  return {.isMetBy = hasLatency,
          .needed = "both a latency and a throughput",
          .leftOutReason = "with no latency and throughput"};
}

}  // namespace pitwall
