#include "app/runs/run_standing.h"

#include <algorithm>

#include "app/runs/run_views.h"
#include "core/chart/history_text.h"
#include "core/model/text.h"
#include "db/rerun_queries.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

RunStanding standingOfResult(Database& database, const Result& result) {
  const std::vector<Result> candidates = listPossibleEarlierRuns(database, result);
  ResultSource source = sourceOf(database);
  for (ResultPtrs& runs : findSeriesOfReruns(pointersTo(candidates))) {
    const auto own = std::ranges::find(runs, result.id, &Result::id);
    if (own == runs.end() || own == runs.begin()) continue;
    runs.erase(own + 1, runs.end());
    const History history = judgeSeries(runs, defaultThresholdPercent, source);
    return {standingText(history, source), history.verdict == Trend::Slower};
  }
  return {};
}

}  // namespace

RunStanding standingOfRun(Database& database, const Launch& run) {
  RunStanding all;
  if (!hasEnded(run.status.state)) return all;
  const auto oneState = database.reading();
  RunResults results = loadResultsOfRuns(database, {run});
  for (const Result& result : results[run.id]) {
    const RunStanding standing = standingOfResult(database, result);
    if (standing.text.empty()) continue;
    const char* side = isOfNvLinkOff(result) ? "With NVLink off:" : "With NVLink on:";
    all.text = joinNonEmpty({all.text, run.spec.comparesNvLink() ? side : "", standing.text}, " ");
    all.isSlower = all.isSlower || standing.isSlower;
  }
  return all;
}

}  // namespace pitwall
