#include "core/chart/time_split_chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/chart/naming.h"
#include "core/chart/stacked_bars.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultSplitLimit = 40;

struct TimeSplit {
  double minutes = 0;
  double evaluating = 0;
};

std::optional<TimeSplit> splitOf(const Run& run) {
  if (!run.evaluationMs || run.durationMs.value_or(0) <= 0 || *run.evaluationMs > *run.durationMs) return std::nullopt;
  return TimeSplit{*run.durationMs / 60'000, *run.evaluationMs / 60'000};
}

std::optional<TimeSplit> meanSplitOf(const Result& result) {
  TimeSplit sum;
  double kept = 0;
  for (const Run& run : result.runs) {
    if (run.role != RunRole::Kept) continue;
    const auto split = splitOf(run);
    if (!split) return std::nullopt;
    sum = {sum.minutes + split->minutes, sum.evaluating + split->evaluating};
    ++kept;
  }
  return kept == 0 ? std::nullopt : std::optional(TimeSplit{sum.minutes / kept, sum.evaluating / kept});
}

void addSplitRow(ChartRow row, const Result& result, std::optional<std::size_t> run, TimeSplit split,
                 ChartBuilder& chart) {
  const double training = split.minutes - split.evaluating;
  ChartPoint point = chart.pointOf(result);
  point.runs.clear();
  point.run = run;
  point.row = chart.spec.rows.size();
  point.tooltip = fmt::format("{}\nTraining {} min\nEvaluation {} min", joinNonEmpty({row.label, row.sublabel}, "\n"),
                              formatFigure(training), formatFigure(split.evaluating));
  point.valueText = formatFigure(split.minutes);
  point.detailText =
      joinNonEmpty({fmt::format("{:.1f}% evaluation", 100 * split.evaluating / split.minutes), point.detailText}, ", ");
  point.data->label = joinNonEmpty({row.label, row.sublabel}, ", ");
  point.data->range.reset();
  point.from = 0;
  point.value = point.data->y = training;
  chart.add(result, point, {.name = "Training", .colour = 0});
  point.valueText = point.detailText = "";
  point.from = training;
  point.value = split.minutes;
  point.data->y = split.evaluating;
  chart.addRow(std::move(row), result, std::move(point), {.name = "Evaluation", .colour = 1});
}

void addRunRows(const Result& result, ChartBuilder& chart) {
  std::size_t untimed = 0;
  for (std::size_t index = 0; index < result.runs.size(); ++index) {
    const Run& run = result.runs[index];
    const std::string name = runTitle(run, index);
    if (const auto split = splitOf(run)) {
      addSplitRow(
          {name, joinNonEmpty({run.value ? "" : "did not converge", run.role == RunRole::Kept ? "" : nameOf(run.role)},
                              ", ")},
          result, index, *split, chart);
    } else {
      ++untimed;
    }
  }
  if (untimed > 0) chart.spec.author.leftOut.push_back({countOf(untimed, "run") + " with no timed evaluations"});
}

/// Several systems' benchmarks get a section and an axis each, or the rows would read as one ranking.
void addMeanRows(const ResultPtrs& drawn, const ChartContext& context, ChartBuilder& chart) {
  const std::vector<ResultPtrs> sections =
      countSystems(drawn) == 1 ? std::vector<ResultPtrs>{drawn} : groupBy(drawn, workloadKey);
  chart.givesWorkloadsOwnAxes = sections.size() > 1;
  for (const ResultPtrs& section : sections) {
    if (sections.size() > 1) chart.addHeading(workloadTitle(*section.front(), false));
    const std::vector<ResultName> names = namesOf(section, context);
    for (std::size_t index = 0; const Result* result : section) {
      const auto& [label, sublabel] = names[index++];
      addSplitRow({label, sublabel}, *result, {}, *meanSplitOf(*result), chart);
    }
  }
}

bool canBeSplit(const Result& listed, bool byRun, ResultSource& source) {
  if (!listed.measures(Measurement::TimeToTrain) || rulesOf(listed.benchmark).evaluatedOffline) return false;
  const Result& result = source.withRuns(listed);
  if (!byRun) return meanSplitOf(result).has_value();
  return std::ranges::any_of(result.runs, [](const Run& run) { return splitOf(run).has_value(); });
}

}  // namespace

void buildTimeSplit(const ResultPtrs& results, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  const bool byRun = results.size() == 1;
  ResultPtrs drawn;
  ResultPtrs untimed;
  ResultPtrs pastLimit;
  for (const Result* result : results) {
    if (drawn.size() == chart.request.limit.value_or(defaultSplitLimit)) {
      pastLimit.push_back(result);
    } else if (canBeSplit(*result, byRun, chart.source)) {
      drawn.push_back(&chart.source.withRuns(*result));
    } else {
      untimed.push_back(result);
    }
  }
  if (drawn.empty()) {
    spec.whyEmpty =
        "The time of these runs cannot be split: their logs have no eval_start and eval_stop, or the benchmark "
        "evaluates after training. Choose other results.";
    return;
  }
  chart.leaveOut(untimed, "with no timed evaluations within their runs");
  chart.leaveOut(pastLimit, fmt::format("after the first {}", drawn.size()));
  if (!pastLimit.empty())
    chart.addMethodNote(fmt::format("{} of {}.", drawn.size(), countOf(results.size(), "result")));
  std::ranges::stable_sort(drawn, {}, &Result::value);
  const ChartContext context(drawn);
  const bool oneSystem = countSystems(drawn) == 1;
  if (byRun) {
    addRunRows(*drawn.front(), chart);
  } else {
    addMeanRows(drawn, context, chart);
  }
  drawStacked(chart);
  spec.title = joinNonEmpty({"Where the time went", sharedWorkloadTitle(drawn)}, " in ") +
               (oneSystem ? " on " + systemTitle(*drawn.front()) : "");
  spec.subtitle = joinNonEmpty({oneSystem ? printable(hardwareSummary(*drawn.front()->system)) : "", context.shared(),
                                byRun ? "Minutes of each run" : "Minutes, as the mean of the kept runs"},
                               ". ");
  chart.addMethodNote("Derived from the logs, and unverified. No scaling factor is applied.");
  spec.author.remarks.push_back(
      {"Evaluation is the time from eval_start to eval_stop, even where training went on beside it."});
  chart.derivedFigures = "Shares of time are derived from the logs";
}

}  // namespace pitwall
