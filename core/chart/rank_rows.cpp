#include "core/chart/rank_rows.h"

#include <fmt/format.h>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/stacked_bars.h"
#include "core/chart/step_parts.h"
#include "core/formats/csv.h"
#include "core/ingest/rank_steps.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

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

}  // namespace

bool drawRankRows(const Result& result, std::size_t limit, ChartBuilder& chart) {
  const std::optional<RankReport> report = rankReportOf(chart.source.whole(result).detail);
  if (!report) return false;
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
  return true;
}

}  // namespace pitwall
