#pragma once

#include <string>

#include "core/formats/training_log.h"
#include "core/model/result.h"

namespace pitwall {

/// An attempt, and the log that it is in.
struct LoggedAttempt {
  std::string file;
  Attempt attempt;
};

/// Judges an attempt at an MLPerf benchmark, whose result has its round and benchmark set already.
/// Explains in `diagnostics` why a run does not count, unless its log says so itself.
Run buildTrainingRun(const LoggedAttempt& logged, const Result& result, Diagnostics& diagnostics);

/// With its place and its times, and as failed or unfinished.
Run timedRun(const LoggedAttempt& logged);

}  // namespace pitwall
