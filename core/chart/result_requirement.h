#pragma once

#include <string>

#include "core/model/result.h"

namespace pitwall {

/// What a result must have for a chart to draw it, with the words that tell the user when it does not.
struct ResultRequirement {
  bool (*isMetBy)(const Result& result) = nullptr;
  std::string needed;         ///< Completes "None of these 34 results has ...": "a throughput".
  std::string leftOutReason;  ///< Completes "Left out: 3 results ...": "with no throughput".

  bool isMetByAny(const ResultPtrs& results) const;
};

// The requirements that several charts share.

ResultRequirement timeToTrainRequirement();
/// For a chart that takes inference results where there is no time to train.
ResultRequirement inferenceRequirement();
/// Any rate or time, from which a speed-up can be computed.
ResultRequirement speedRequirement();
/// A latency and the throughput at that latency, or a published score that is a latency.
ResultRequirement latencyRequirement();
/// What places a result in a series of reruns.
ResultRequirement historyRequirement();

}  // namespace pitwall
