#include "core/ingest/run_builder.h"

#include <fmt/format.h>

#include <cmath>

#include "core/analysis/convergence.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

std::string whyItDoesNotCount(const Attempt& attempt, const Run& run) {
  if (!attempt.startMs) return "The log has no run_start";
  if (!attempt.stopMs) return "The run that starts here has no run_stop";
  if (!run.durationMs) return "The run that starts here stops before it starts";
  return attempt.status.empty() ? "The run that starts here has a run_stop with no status" : "";
}

}  // namespace

Run buildTrainingRun(const LoggedAttempt& logged, const Result& result, Diagnostics& diagnostics) {
  const Attempt& attempt = logged.attempt;
  const BenchmarkRules& rules = rulesOf(result.benchmark);
  Run run = timedRun(logged);
  const ConvergenceContext context{result.round, asCount(parseNumber(attempt.setting("global_batch_size"))),
                                   parseNumber(attempt.setting("train_samples")), run.durationMs.value_or(0) / 1000};
  const Convergence convergence = convergenceOf(attempt.curve, rules, context);
  run.reachedTarget = convergence.reachedTarget;

  const bool judgedByEvaluation = attempt.status.empty() && result.round == "0.5" && run.durationMs;
  const bool succeeded =
      judgedByEvaluation ? endsOnTarget(attempt.curve, rules, context).value_or(false) : attempt.status == "success";
  if (succeeded && run.durationMs) {
    run.outcome = Outcome::Succeeded;
    run.value = *run.durationMs / 60'000;
    run.samples = convergence.samples;
    run.convergencePoint = convergence.point;
  } else if (const std::string why = whyItDoesNotCount(attempt, run); !why.empty() && !judgedByEvaluation) {
    diagnostics.push_back({Severity::Warning, logged.file, attempt.line, why + ", so it counts as not converged.",
                           "If the log was cut, restore it and import again."});
  }
  return run;
}

Run timedRun(const LoggedAttempt& logged) {
  const Attempt& attempt = logged.attempt;
  Run run{.file = logged.file, .line = attempt.line, .startMs = attempt.startMs, .evaluationMs = attempt.evaluationMs};
  if (attempt.startMs && attempt.stopMs) {
    run.outcome = Outcome::Failed;
    if (*attempt.stopMs >= *attempt.startMs) run.durationMs = *attempt.stopMs - *attempt.startMs;
  }
  return run;
}

}  // namespace pitwall
