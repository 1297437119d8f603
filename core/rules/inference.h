#pragma once

#include <string>
#include <string_view>

#include "core/model/system.h"

namespace pitwall {
/// From resources/rules/inference.json.
struct InferenceRules {
  std::string serverCountsCompletedFrom;  ///< Before that round, Server is scored by its scheduled samples.
  std::string multiStreamIsLatencyFrom;   ///< Before that round, by its number of streams.
  TextMap aliases;
  TextMap titles;  ///< Of the benchmarks that MLPerf Training lacks.
};

const InferenceRules& inferenceRules();

struct InferenceModel {
  std::string benchmark;
  std::string accuracyTarget;  ///< "99%" or "99.9%" of the reference's, where the name gives one.
};

/// From a folder's name such as "bert-99.9".
InferenceModel inferenceModelNamed(std::string_view name);

/// "SingleStream" for "singlestream" or "Single Stream"; empty for what is no scenario.
std::string canonicalScenario(std::string_view name);

}  // namespace pitwall
