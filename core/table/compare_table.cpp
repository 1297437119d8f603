#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/chart/footnote.h"
#include "core/chart/history_text.h"
#include "core/chart/notices.h"
#include "core/chart/result_requirement.h"
#include "core/model/text.h"
#include "core/table/table_highlight.h"
#include "core/table/table_notes.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultComparedSeries = 100;

std::vector<Cell> comparisonRow(const History& history, ResultSource& source) {
  const Result& latest = history.latest();
  const std::optional<double> previous = history.usualLevel();
  const std::optional<double> change = history.changePercent();
  const std::optional<Range>& range = history.usualRange;
  return {Cell(latest.benchmark).shownAs(workOfHistory(latest)),
          Cell(machineOfHistory(latest)).shownAs(machineTitle(latest)),
          Cell(latest.value).shownAs(joinNonEmpty({formatScore(latest), caveatOf(latest)}, ", ")),
          Cell(previous).shownAs(previous ? formatValue(*previous, latest.metric) : ""),
          Cell(change).shownAs(change ? percentGainText(1 + *change / 100) : ""),
          nameOf(history.verdict),
          latest.metric.unit,
          workOfHistory(latest),
          Cell(measuredAtText(latest)).shownAs(measuredAtText(latest).substr(0, std::string_view("2026-12-09").size())),
          static_cast<std::int64_t>(history.usual.size()),
          range ? std::optional(range->min) : std::nullopt,
          range ? std::optional(range->max) : std::nullopt,
          standingText(history, source),
          latest.id,
          latest.ref};
}

std::string comparisonTitle(const std::vector<History>& all) {
  const auto slower = static_cast<std::size_t>(std::ranges::count(all, Trend::Slower, &History::verdict));
  const auto unknown = static_cast<std::size_t>(std::ranges::count(all, Trend::Unknown, &History::verdict));
  if (slower == 1) {
    const History& history = all.front();
    return fmt::format("{}: {} is {} than before", machineTitle(history.latest()), workOfHistory(history.latest()),
                       slowerOrFasterText(*history.changePercent()));
  }
  if (slower > 1)
    return fmt::format("{} of {} series have become slower", countOf(slower, ""), countOf(all.size(), ""));
  if (unknown == all.size()) return "It is not known whether anything has become slower";
  if (unknown == 0) return "Nothing has become slower";
  return fmt::format("No slowdown was found, but {} of {} series cannot be judged", countOf(unknown, ""),
                     countOf(all.size(), ""));
}

}  // namespace

TableSpec buildCompareTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source) {
  const double threshold = request.threshold.value_or(defaultThresholdPercent);
  const std::vector<History> all = findHistories(results, threshold, source);
  if (all.empty()) {
    return {.whyEmpty = fmt::format("{} {}. Run a benchmark, or import its logs.",
                                    results.size() == 1 ? "This result does not have" : "None of these results has",
                                    historyRequirement().needed)};
  }
  TableSpec spec{.title = comparisonTitle(all)};
  spec.table = {
      .columns = {"benchmark", "machine", "value", "previous", "change_percent", "verdict", "unit", "work",
                  "measured_at", "usual_runs", "usual_low", "usual_high", "detail", "id", "ref"},
      .titles = {"Work", "Machine", "Latest", "Usual", "Change", "Verdict", "", "", "Date", "", "", "", "", "", ""}};
  ResultPtrs shown;
  ResultPtrs further;
  ResultPtrs latest;
  for (const History& history : all) {
    const bool fits = latest.size() < request.limit.value_or(defaultComparedSeries);
    std::ranges::copy(history.runs, std::back_inserter(fits ? shown : further));
    if (!fits) continue;
    latest.push_back(&history.latest());
    spec.table.rows.push_back(comparisonRow(history, source));
    if (history.usual.empty() || (history.verdict == Trend::Same && !history.formerLevel)) continue;
    spec.author.remarks.push_back({fmt::format("{}, {}: {}", machineTitle(history.latest()),
                                               workOfHistory(history.latest()), standingText(history, source)),
                                   {history.latest().id}});
  }
  ResultPtrs unjudged = allExcept(allExcept(results, shown), further);
  const auto unfit = std::ranges::stable_partition(unjudged, [](const Result* one) { return canHaveHistory(*one); });
  noteLeftOut({unfit.begin(), unfit.end()}, historyRequirement().leftOutReason, spec);
  noteLeftOut({unjudged.begin(), unfit.begin()},
              fmt::format("with no measure of speed, or before the latest {} of their series", maxRunsInHistory), spec);
  noteLeftOut(further, "in further series", spec);
  spec.author.notices = noticesFor(latest);
  spec.footnote = fmt::format(
                      "A negative change is slower. A verdict needs a change of {}% or more that the scatter of "
                      "the earlier runs does not explain.\n",
                      decimalText(threshold)) +
                  cite(shown, "Changes are derived from the scores", spec.author);
  highlightRows(request, oneEach(latest), spec);
  return spec;
}

}  // namespace pitwall
