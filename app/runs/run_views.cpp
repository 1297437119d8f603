#include "app/runs/run_views.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/analysis/history.h"
#include "core/chart/build_chart.h"
#include "core/chart/chart_registry.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

std::string scoreWithCaveat(const Result& result) {
  const std::string caveat = caveatOf(result);
  return caveat.empty() ? formatScore(result) : fmt::format("{} ({})", formatScore(result), caveat);
}

}  // namespace

RunResults loadResultsOfRuns(Database& database, const std::vector<Launch>& runs) {
  const auto oneState = database.reading();
  RunResults results;
  std::map<ResultId, LaunchId> runOfResult;
  std::vector<ResultId> ids;
  for (const Launch& run : runs) {
    if (!run.result) continue;
    if (run.spec.comparesNvLink()) {
      results[run.id] = listResults(database, run.folder);
      std::ranges::stable_sort(results[run.id], {}, isOfNvLinkOff);
    } else {
      runOfResult[*run.result] = run.id;
      ids.push_back(*run.result);
    }
  }
  for (const Result& result : listResultsById(database, ids)) results[runOfResult.at(result.id)].push_back(result);
  std::erase_if(results, [](const auto& ofRun) { return ofRun.second.empty(); });
  return results;
}

std::string scoreOfRun(const Launch& run, const RunResults& results) {
  if (!results.contains(run.id)) return "";
  if (!run.spec.comparesNvLink()) return scoreWithCaveat(results.at(run.id).front());
  std::vector<std::string> sides;
  for (const Result& result : results.at(run.id))
    sides.push_back((isOfNvLinkOff(result) ? "off " : "on ") + scoreWithCaveat(result));
  return join(sides, ", ");
}

ChartKind chartOfRuns(const std::vector<Launch>& runs) {
  const RunSpec& spec = runs.front().spec;
  const auto hasOtherSize = [&spec](const Launch& run) {
    return run.spec.placement.nodeTotal() != spec.placement.nodeTotal();
  };
  if (spec.comparesNvLink()) return &interconnectChart;
  if (spec.is<CollectiveSpec>()) return &bandwidthChart;
  if (std::ranges::any_of(runs, hasOtherSize)) return &scalingChart;
  if (spec.is<StorageSpec>()) return &storageChart;
  if (spec.is<InferenceSpec>() && scenarioOf(spec) != "Offline") return &latencyChart;
  return spec.isCommand() || spec.timesToTrain() ? &timeToTrainChart : &throughputChart;
}

std::string sweepTag(LaunchId sweep) { return fmt::format("{}{}", sweepTagPrefix, sweep); }
std::string sweepViewName(LaunchId sweep) { return fmt::format("Sweep {}", sweep); }

View viewOfSweep(const std::vector<Launch>& runs) {
  return {.filter = {{{Field::Tag, {sweepTag(runs.front().sweep.value())}}}}, .chart = {.kind = chartOfRuns(runs)}};
}

std::optional<View> viewOfResults(const std::vector<Launch>& runs, const RunResults& results) {
  std::vector<Launch> scored;
  ResultPtrs shown;
  for (const Launch& run : runs) {
    if (!results.contains(run.id)) continue;
    scored.push_back(run);
    for (const Result& result : results.at(run.id)) shown.push_back(&result);
  }
  if (shown.empty()) return std::nullopt;

  View view;
  if (scored.front().sweep) {
    view = viewOfSweep(scored);
  } else {
    const Result& result = *shown.front();
    view = {.filter = {{{Field::Source, {valueOf(result, Field::Source)}}}},
            .picked = {result.id},
            .chart = {.kind = chartOfRuns(scored)}};
    view.filter.setSuite(result.suite);
  }
  // A user's command may have logged another kind of figure than a time to train.
  if (!view.chart.kind->acceptsAny(shown)) view.chart.kind = naturalChartOf(shown);
  return view;
}

}  // namespace pitwall
