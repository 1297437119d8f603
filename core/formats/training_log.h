#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/formats/byte_source.h"
#include "core/model/diagnostic.h"
#include "core/model/readings.h"
#include "core/model/run.h"

namespace pitwall {

/// The engine's record of its kernels gives two settings for each: "pitwall_kernels.NAME" is the form that was used,
/// and the same key with this suffix holds the kernel's whole record, as JSON.
inline constexpr std::string_view kernelCheckSuffix = ".check";

/// How far apart the ranks of one run may log the same event.
inline constexpr double rankSkewMs = 60'000;

/// What a log says about one attempt to train, before any rule is applied.
struct Attempt {
  std::size_t line = 0;  ///< The line of run_start.
  std::optional<double> startMs;
  std::optional<double> stopMs;
  std::string status;  ///< As run_stop gives it; empty if it gives none.
  std::optional<double> evaluationMs;
  TextMap settings;
  std::shared_ptr<const TextMap> system;  ///< From the :::SYSJSON line before it; null if there is none.
  std::vector<Evaluation> curve;
  std::vector<TrainingStep> steps;  ///< Only Pitwall's engine logs steps, readings and a sweep.
  Readings readings;
  std::vector<Readings> sweep;
  std::vector<std::string> rankTimes;  ///< The JSON of each record of a rank's step times.

  /// Returns a logged setting, or an empty string.
  std::string setting(const std::string& key) const;
};

struct TrainingLog {
  std::string file;
  std::size_t markers = 0;        ///< The number of MLLOG markers; 0 if this is not an MLPerf log.
  std::string impliedRound;       ///< "0.5" and "0.6" have a syntax of their own; later rounds do not.
  std::vector<Attempt> attempts;  ///< A log that never reached run_start has one, with no start.
  Diagnostics diagnostics;
};

/// Reads a training log in any of MLPerf's syntaxes. Restarts become separate attempts; the records that
/// several ranks log of one run do not. Throws Error if the source does, or if the log exceeds a limit.
TrainingLog readTrainingLog(const ByteSource& source, const std::string& file);

}  // namespace pitwall
