#include "core/chart/scaling_series.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/ranking.h"
#include "core/analysis/repeats.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

std::pair<std::string, std::string> turnOf(const ScalingSeries& series) {
  const Result& first = *series.points.front().result;
  return {first.benchmark, first.system->accelerator.model};
}

/// A few series are all drawn. Of more, there is one for each benchmark and accelerator, since a second one would
/// mostly cover the first.
std::size_t defaultSeriesLimitFor(const std::vector<ScalingSeries>& all) {
  constexpr std::size_t few = 4;
  constexpr std::size_t most = 6;
  if (all.size() <= few) return few;
  std::set<std::pair<std::string, std::string>> turns;
  for (const ScalingSeries& series : all) turns.insert(turnOf(series));
  return turns.size() == 1 ? 3 : std::min(turns.size(), most);
}

/// One inference test is often entered for two accuracy targets. Its two series would be drawn on top of each other.
void dropRepeatedSeries(std::vector<ScalingSeries>& all) {
  std::set<std::vector<RunsKey>> seen;
  std::erase_if(all, [&seen](const ScalingSeries& series) {
    if (!isMlperfInference(*series.points.front().result)) return false;
    std::vector<RunsKey> runs;
    runs.reserve(series.points.size());
    for (const ScalingPoint& point : series.points) runs.push_back(runsKeyOf(*point.result));
    return !seen.insert(std::move(runs)).second;
  });
}

/// Keeps `limit` series in their order, the longest, largest and fastest, but so that no benchmark or accelerator has a
/// second before all have a first.
void keepSeriesInTurn(std::vector<ScalingSeries>& all, std::size_t limit) {
  const auto meritOf = [&all](std::size_t index) {
    const std::vector<ScalingPoint>& points = all[index].points;
    const Result& largest = *points.back().result;
    return std::tuple(points.size(), points.back().size,
                      largest.metric.lowerIsBetter ? -*largest.value : *largest.value);
  };
  const auto order = rankInTurns(all.size(), meritOf, [&all](std::size_t index) { return turnOf(all[index]); });
  for (std::size_t place = limit; place < order.size(); ++place) all[order[place]].points.clear();
  std::erase_if(all, [](const ScalingSeries& series) { return series.points.empty(); });
}

ResultPtrs resultsInSeries(const std::vector<ScalingSeries>& all) {
  ResultPtrs results;
  for (const ScalingSeries& series : all)
    std::ranges::transform(series.points, std::back_inserter(results), &ScalingPoint::result);
  return results;
}

}  // namespace

std::vector<ScalingSeries> chooseScalingSeries(const ResultPtrs& results, ChartBuilder& chart) {
  std::vector<ScalingSeries> all = findScalingSeries(results, chart.request.sizeUnit, chart.request.groupBy);
  if (const Result* focus = chart.surroundings.focus) {
    std::erase_if(all, [focus](const ScalingSeries& series) {
      return std::ranges::count(series.points, focus, &ScalingPoint::result) == 0;
    });
  }
  if (all.empty()) return all;
  const ResultPtrs inSeries = resultsInSeries(all);
  const std::size_t found = all.size();
  // An axis has one unit, and nodes and accelerators cannot share one either.
  std::erase_if(all, [unit = all.front().unit, metric = all.front().points.front().result->metric](const auto& series) {
    return series.unit != unit || series.points.front().result->metric != metric;
  });
  if (!chart.request.limit) dropRepeatedSeries(all);
  const std::size_t drawable = all.size();
  keepSeriesInTurn(all, chart.request.limit.value_or(defaultSeriesLimitFor(all)));
  chart.leaveOut(allExcept(results, inSeries), "in no series, or slower than another of the same size");
  chart.leaveOut(allExcept(inSeries, resultsInSeries(all)),
                 fmt::format("in {} further series", countOf(found - all.size(), "")));
  if (all.size() < drawable)
    chart.addMethodNote(fmt::format("{} of {} series: the longest and fastest.", all.size(), countOf(drawable, "")));
  return all;
}

}  // namespace pitwall
