#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/chart_builder.h"
#include "core/chart/stacked_bars.h"
#include "core/chart/step_parts.h"
#include "core/formats/csv.h"
#include "core/ingest/rank_steps.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultRankLimit = 32;

void addRankRow(const Result& result, const RankReport& report, const RankSteps& rank, ChartBuilder& chart) {
  const StepSplit step = rank.meanStep();
  const auto percentOf = [&step](const StepPart& part) { return 100 * step.*part.seconds / step.total(); };
  const ChartRow row{
      capitalized(rankName(rank, report.spansNodes())),
      joinNonEmpty(
          {rank.gpu ? fmt::format("rank {}", rank.rank) : "", report.isStraggler(rank.rank) ? "straggler" : ""}, ", ")};
  ChartPoint point = chart.pointOf(result);
  point.runs.clear();
  point.row = chart.spec.rows.size();
  point.value = 0;
  point.valueText = millisecondsText(step.compute) + " compute";
  const bool waitsForData = step.data >= 0.0005 * step.total();
  point.detailText = joinNonEmpty({millisecondsText(step.communication) + " communication",
                                   waitsForData ? millisecondsText(step.data) + " waiting for data" : ""},
                                  ", ");
  point.tooltip = joinNonEmpty({capitalized(rankName(rank)), row.sublabel, rank.pciBusId}, ", ");
  for (const StepPart& part : stepParts)
    point.tooltip += fmt::format("\n{}: {}, {:.1f}%", part.name, millisecondsText(step.*part.seconds), percentOf(part));
  point.data->label = row.label;
  point.data->range.reset();
  auto& columns = point.data->columns;
  columns.front().second = "%";
  columns.insert(columns.end(), {{"rank", std::to_string(rank.rank)},
                                 {"node", csvText(rank.node)},
                                 {"gpu", rank.gpu ? std::to_string(*rank.gpu) : ""},
                                 {"straggler", report.isStraggler(rank.rank) ? "true" : "false"},
                                 {"time_ms", ""}});
  for (const StepPart& part : stepParts) {
    point.from = point.value;
    point.value += point.data->y = percentOf(part);
    columns.back().second = decimalText(1000 * step.*part.seconds, 6);
    chart.add(result, point, {.name = part.name, .colour = part.colour});
    point.valueText = point.detailText = "";
  }
  chart.spec.rows.push_back(row);
}

void buildRanks(const ResultPtrs& results, ChartBuilder& chart) {
  const Result& result = *std::ranges::max(
      results, {}, [](const Result* one) { return std::tuple(hasStraggler(*one), one->measuredAtMs, one->id); });
  const std::optional<RankReport> report = rankReportOf(chart.source.whole(result).detail);
  if (!report) {
    chart.spec.whyEmpty =
        "The log of the latest result has only the first rank's times. Run it again, or try Step time.";
    return;
  }
  chart.leaveOut(allExcept(results, {&result}),
                 hasStraggler(result) ? "besides the latest that has a straggler" : "besides the latest");
  const std::size_t limit = chart.request.limit.value_or(defaultRankLimit);
  for (const std::size_t rank : report->ranksToShow(limit)) addRankRow(result, *report, report->ranks[rank], chart);
  drawStacked(chart);
  chart.addMethodNote(report->selectionText(limit));
  chart.addMethodNote("Times are means for one step. A rank's communication includes its wait for slower ranks.");
  ChartSpec& spec = chart.spec;
  spec.valueAxis.suffix = "%";
  spec.title =
      report->hasStragglers() ? "The other ranks wait for " + report->culprit() : "Where each rank's time goes";
  const std::string steps = "Shares of " + countOf(report->ranks.front().steps, "timed step");
  spec.subtitle = fmt::format("Not an MLPerf benchmark. {} at {}. {}", workloadTitle(result, true), formatScore(result),
                              joinNonEmpty({steps, report->repeatText()}, " in "));
}

bool isOfSeveralRanks(const Result& result) {
  return result.readings.contains(stragglersReading) || readingOf(result.readings, reading::communicationShare) > 0;
}

}  // namespace

const ChartDescriptor ranksChart{
    .name = "ranks",
    .title = "Ranks",
    .question = "Which rank holds up the others?",
    .build = buildRanks,
    .accepts = {.isMetBy = isOfSeveralRanks,
                .needed = "the step times of several ranks",
                .leftOutReason = "without the step times of several ranks"},
    .controls = {stackedMarksControl(), limitControl()},
};

}  // namespace pitwall
