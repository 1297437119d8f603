#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/chart_builder.h"
#include "core/chart/naming.h"
#include "core/chart/stacked_bars.h"
#include "core/chart/step_parts.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultStepTimeLimit = 30;

void buildStepTime(const ResultPtrs& results, ChartBuilder& chart) {
  ResultPtrs drawn = results;
  const std::size_t limit = chart.request.limit.value_or(defaultStepTimeLimit);
  chart.leaveOutAfter(drawn, limit, fmt::format("after the first {}", limit));
  if (drawn.size() < results.size())
    chart.addMethodNote(fmt::format("The first {} of {}.", limit, countOf(results.size(), "result")));
  const std::vector<ResultName> names = namesOf(drawn, ChartContext(drawn));
  for (std::size_t index = 0; index < drawn.size(); ++index) {
    const Result& result = *drawn[index];
    const auto percentOf = [&result](const char* name) { return 100 * std::clamp(result.readings.at(name), 0.0, 1.0); };
    ChartPoint point = chart.pointOf(result);
    point.runs.clear();
    point.row = chart.spec.rows.size();
    point.value = 0;
    const auto shareText = [&percentOf](const char* name, const char* what) {
      return percentOf(name) < 0.05 ? "" : fmt::format("{:.1f}% {}", percentOf(name), what);
    };
    point.valueText = fmt::format("{:.1f}% compute", percentOf(reading::computeShare));
    point.detailText = joinNonEmpty({shareText(reading::communicationShare, "communication"),
                                     shareText(reading::dataShare, "waiting for data"), formatScore(result)},
                                    ", ");
    point.data->label = joinNonEmpty({names[index].label, names[index].sublabel}, ", ");
    point.data->range.reset();
    point.data->columns.front().second = "%";
    for (const StepPart& part : stepParts)
      point.tooltip += fmt::format("\n{}: {:.1f}%", part.name, percentOf(part.reading));
    for (const StepPart& part : stepParts) {
      point.from = point.value;
      point.value += point.data->y = percentOf(part.reading);
      chart.add(result, point, {.name = part.name, .colour = part.colour});
      point.valueText = point.detailText = "";
    }
    chart.spec.rows.push_back({names[index].label, names[index].sublabel});
  }
  ChartSpec& spec = chart.spec;
  drawStacked(chart);
  spec.valueAxis.suffix = "%";
  spec.title = joinNonEmpty({"Where a step's time goes", sharedWorkloadTitle(drawn)}, " in ");
  spec.subtitle = "Not an MLPerf benchmark. Shares of the timed steps, on the first rank";
}

/// A step that is replayed as a CUDA graph on several ranks has no breakdown.
bool hasStepBreakdown(const Result& result) {
  return result.readings.contains(reading::dataShare) && result.readings.contains(reading::computeShare) &&
         result.readings.contains(reading::communicationShare);
}

}  // namespace

const ChartDescriptor stepTimeChart{
    .name = "step-time",
    .title = "Step time",
    .question = "Where does the time of a training step go?",
    .build = buildStepTime,
    .accepts = {.isMetBy = hasStepBreakdown,
                .needed = "a breakdown of step time into compute and communication",
                .leftOutReason = "with no breakdown of step time into compute and communication"},
    .controls = {stackedMarksControl(), limitControl()},
};

}  // namespace pitwall
