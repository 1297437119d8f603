#include "core/formats/rank_clocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace pitwall {
namespace {

/// One rank's view of a run.
struct RankView {
  const RankOutput* output;
  Attempt* attempt;
};

/// The time from the earliest start to the latest stop.
struct TimeSpan {
  std::optional<double> startMs;
  std::optional<double> stopMs;

  void include(const Attempt& attempt, double offsetMs) {
    if (attempt.startMs) startMs = std::min(startMs.value_or(HUGE_VAL), *attempt.startMs - offsetMs);
    if (attempt.stopMs) stopMs = std::max(stopMs.value_or(-HUGE_VAL), *attempt.stopMs - offsetMs);
  }
  std::optional<double> lengthMs() const {
    return startMs && stopMs ? std::optional(*stopMs - *startMs) : std::nullopt;
  }
};

TimeSpan spanOf(const std::vector<RankView>& views, FileReport& report) {
  std::map<std::int64_t, TimeSpan> byNode;
  TimeSpan acrossNodes;
  bool lacksOffset = false;
  for (const auto& [output, attempt] : views) {
    const double offsetMs = output->clockOffsetMs.value_or(0);
    byNode[output->node].include(*attempt, offsetMs);
    acrossNodes.include(*attempt, offsetMs);
    lacksOffset = lacksOffset || (!output->clockOffsetMs && (attempt->startMs || attempt->stopMs));
  }
  const TimeSpan longest =
      std::ranges::max_element(byNode, {}, [](const auto& node) { return node.second.lengthMs(); })->second;
  if (longest.lengthMs()) return longest;
  if (lacksOffset && acrossNodes.lengthMs()) {
    report.warn(0, "run_start and run_stop come from different nodes, whose clocks were not compared.",
                "Log both on one rank.");
    acrossNodes.stopMs.reset();
  }
  return acrossNodes;
}

Attempt joinViews(const std::vector<RankView>& views, FileReport& report) {
  const TimeSpan span = spanOf(views, report);
  Attempt run{.startMs = span.startMs, .stopMs = span.stopMs};
  for (const auto& [output, attempt] : views) {
    if (run.line == 0) run.line = attempt->line;
    // The run has failed if any rank says so.
    if (!attempt->status.empty() && (run.status.empty() || run.status == "success")) run.status = attempt->status;
    if (!run.evaluationMs) run.evaluationMs = attempt->evaluationMs;
    if (run.steps.empty()) run.steps = std::move(attempt->steps);
    if (run.sweep.empty()) run.sweep = std::move(attempt->sweep);
    if (run.rankTimes.empty()) run.rankTimes = std::move(attempt->rankTimes);
    run.settings.merge(attempt->settings);
    run.readings.merge(attempt->readings);
    if (!run.startMs || attempt->curve.size() <= run.curve.size()) continue;
    run.curve = std::move(attempt->curve);
    if (attempt->startMs) continue;
    // If this rank logged a stop, that aligns its clock with the run's more exactly than the measured offset does.
    const double offsetMs =
        attempt->stopMs && run.stopMs ? *attempt->stopMs - *run.stopMs : output->clockOffsetMs.value_or(0);
    for (Evaluation& point : run.curve) point.seconds -= (offsetMs + *run.startMs) / 1000;
  }
  return run;
}

std::vector<double> sorted(std::vector<double> times) {
  std::ranges::sort(times);
  return times;
}

}  // namespace

std::vector<Attempt> joinRankOutputs(std::vector<RankOutput> outputs, FileReport& report) {
  std::size_t count = 0;
  for (const RankOutput& output : outputs) count = std::max(count, output.attempts.size());
  // A rank that saw fewer attempts is taken to have seen the last ones.
  std::vector<std::vector<RankView>> views(count);
  for (RankOutput& output : outputs) {
    std::size_t index = count - output.attempts.size();
    for (Attempt& attempt : output.attempts) views[index++].push_back({&output, &attempt});
  }
  std::vector<Attempt> runs;
  runs.reserve(count);
  for (const std::vector<RankView>& ofOneRun : views) runs.push_back(joinViews(ofOneRun, report));
  return runs;
}

std::optional<double> RankTimes::clockSpreadMs() const {
  constexpr double minSpreadMs = 2000;
  constexpr double toleranceMs = 1000;
  if (startsMs.size() < 2 || startsMs.size() != stopsMs.size()) return std::nullopt;
  const std::vector<double> starts = sorted(startsMs);
  const std::vector<double> stops = sorted(stopsMs);
  for (std::size_t rank = 1; rank < starts.size(); ++rank) {
    if (std::abs((stops[rank] - starts[rank]) - (stops[0] - starts[0])) > toleranceMs) return std::nullopt;
  }
  const double spreadMs = stops.back() - stops.front();
  return spreadMs > minSpreadMs ? std::optional(spreadMs) : std::nullopt;
}

void RankTimes::retime(Attempt& attempt) const {
  const std::vector<double> starts = sorted(startsMs);
  const std::vector<double> stops = sorted(stopsMs);
  double longestMs = 0;
  for (std::size_t rank = 0; rank < starts.size(); ++rank) longestMs = std::max(longestMs, stops[rank] - starts[rank]);
  // A rank stops right after its last evaluation.
  const double lastMs = attempt.curve.empty() ? 0 : *attempt.startMs + 1000 * attempt.curve.back().seconds;
  const auto stop = std::ranges::min_element(stops, {}, [lastMs](double time) { return std::abs(time - lastMs); });
  const double startMs = starts[stop - stops.begin()];
  for (Evaluation& point : attempt.curve) point.seconds += (*attempt.startMs - startMs) / 1000;
  attempt.startMs = startMs;
  attempt.stopMs = startMs + longestMs;
}

std::string clockSpreadNotice(double spreadMs) {
  return fmt::format(
      "The ranks' starts are {:.0f} s apart, and so do their stops, so their clocks differ. The run is timed by the "
      "longest of the ranks' own times.",
      spreadMs / 1000);
}

}  // namespace pitwall
