// The template for one submitter's results in one round.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/posts/draft.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/scaling.h"
#include "core/chart/naming.h"
#include "core/model/text.h"
#include "core/post/rivals.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

std::vector<std::string> distinctOf(const ResultPtrs& results, Field field) {
  std::vector<std::string> values;
  for (const Result* result : results) values.push_back(valueOf(*result, field));
  std::ranges::sort(values, naturalLess);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

/// A filter with several submitters means the brand's, and one with several rounds the newest.
void narrowToOneRound(Draft& draft) {
  const std::vector<std::string> submitters = distinctOf(draft.results, Field::Submitter);
  if (submitters.size() > 1) {
    Filter ours;
    if (draft.sources.brand) ours.addTyped(Field::Submitter, draft.sources.brand->submitter);
    const auto found = std::ranges::find_if(submitters, [&ours](const std::string& name) {
      return acceptsAny(Field::Submitter, ours.chosen(Field::Submitter), name);
    });
    if (ours.isEmpty() || found == submitters.end()) {
      throw Error(fmt::format("These results are of {} submitters.", submitters.size()),
                  "Choose one in the filter, or name yours in the brand.");
    }
    draft.narrow(Field::Submitter, *found);
  }
  const auto isOfMlperf = [](const Result* result) {
    return result->origin != Origin::NonMlperf && !result->round.empty();
  };
  if (!std::ranges::all_of(draft.results, isOfMlperf)) {
    throw Error("Some of these results are not of an MLPerf round.",
                "Narrow the filter to one round, or choose another template. MLPerf logs get their round when they are "
                "imported.");
  }
  draft.narrow(Field::Round, distinctOf(draft.results, Field::Round).back());
  // Open results must not be compared with Closed ones without an explanation that only the author can give.
  if (distinctOf(draft.results, Field::Division).size() > 1) draft.narrow(Field::Division, "closed");
}

std::string listedInMarkdown(std::vector<std::string> names) {
  std::erase(names, "");
  return plainInMarkdown(listInWords(std::move(names)));
}

void addRoundSummary(Draft& draft, const std::string& submitter) {
  const Result& first = *draft.results.front();
  std::vector<std::string> benchmarks = distinctOf(draft.results, Field::Benchmark);
  std::ranges::transform(benchmarks, benchmarks.begin(), [](const std::string& name) { return benchmarkTitle(name); });
  const std::string accelerators = listedInMarkdown(distinctOf(draft.results, Field::Accelerator));
  const bool anyUnverified = std::ranges::count(draft.results, Origin::Unverified, &Result::origin) > 0;
  const std::string round = joinNonEmpty(
      {first.division.empty() ? "" : "the " + capitalized(first.division) + " division", suiteTitle(first)}, " of ");
  // A narrow filter must not pass for all that the submitter has.
  View whole;
  for (const Field field : {Field::Suite, Field::Round, Field::Submitter, Field::Division}) {
    if (!valueOf(first, field).empty()) whole.filter.values[field] = {valueOf(first, field)};
  }
  const bool isPart = draft.resultsOf(whole).size() > draft.results.size();
  const std::string count = draft.valueOf(ValueKind::ResultCount, View{.filter = draft.scope.filter});
  draft.addParagraph(
      {fmt::format("{} has {} in {}.", submitter, isPart ? draft.valueOf(ValueKind::ResultCount, whole) : count,
                   plainInMarkdown(round)),
       isPart ? "This post is about " + count + " among them." : "",
       fmt::format("That covers {}{}.", listedInMarkdown(benchmarks),
                   accelerators.empty() ? "" : ", on " + accelerators + " accelerators"),
       anyUnverified ? "Results that are marked as unverified have not been reviewed by MLCommons." : ""});
  View board = draft.asChart(&scoreboardChart);
  // Every system is drawn, since a default limit would drop the slowest.
  if (countSystems(draft.results) <= maxDraftRows) board.chart.limit = maxDraftRows;
  draft.addFigure(draft.canDraw(board) ? board : draft.asChart(naturalChartOf(draft.results)));
}

void addRivals(Draft& draft, const std::string& submitter) {
  const PublishedRanking ranking(draft.sources.explorer.published(draft.results),
                                 draft.scope.filter.chosen(Field::Round));
  std::vector<ComparedPair> contests = contestsOf(draft.results, ranking);
  const std::size_t unopposed =
      std::erase_if(contests, [](const ComparedPair& pair) { return pair.baseline == nullptr; });
  const std::string tally = draft.valueOf(ValueKind::Tally, View{.filter = draft.scope.filter});
  if (contests.empty() || !draft.isSettled(tally)) return;
  const std::size_t all = contests.size();
  contests.resize(std::min(all, maxDraftRows));
  draft.addHeading("Against other submitters");
  draft.addParagraph(
      {fmt::format("Each comparison sets the best result of {} against the best of any other submitter, in the same "
                   "benchmark and on the same model and number of accelerators.",
                   submitter),
       fmt::format("{} is {}.", submitter, tally),
       unopposed > 0 ? "Where no other submitter entered the same hardware, there is no comparison." : "",
       all > contests.size() ? fmt::format("The table has the first {}, in the order of their names.", contests.size())
                             : ""});
  std::vector<std::vector<std::string>> rows;
  rows.reserve(contests.size());
  for (const ComparedPair& contest : contests) {
    View hardware{.filter = draft.scope.filter};
    hardware.filter.values[Field::Accelerator] = {contest.result->system->accelerator.name()};
    const auto isOfContest = [&](const View& narrow) {
      return draft.isOf(ValueKind::Best, narrow, {contest.result}) &&
             draft.isOf(ValueKind::Lead, narrow, {contest.result, contest.baseline});
    };
    const Result& result = *contest.result;
    const View view = Draft::narrowedUntil(hardware, result, isOfContest)
                          .value_or(Draft::viewOfOne(result, {Field::Accelerator, Field::Accelerators}));
    rows.push_back({plainInMarkdown(workloadTitle(result, false)), plainInMarkdown(hardwareSummary(*result.system)),
                    draft.valueOf(ValueKind::Best, view), draft.valueOf(ValueKind::Rank, view),
                    draft.valueOf(ValueKind::Lead, view), draft.valueOf(ValueKind::Tally, view)});
  }
  draft.addTable({"Benchmark", "Hardware", ">Score", ">Rank", ">Against the best rival", "Verdict"}, rows);
}

void addComparisonBy(Field field, View view, const std::string& heading, Draft& draft) {
  view.chart.compare = field;
  const SpeedUps found = findSpeedUps(draft.resultsOf(view), {.compared = field, .over = view.chart.over});
  if (found.groups.empty()) return;
  view.chart.over = comparedValueOf(*found.groups.front().front(), field);
  if (!draft.canDraw(view)) return;
  draft.addHeading(heading);
  addSpeedUps(view, found, draft);
}

void addPreviousRound(Draft& draft) {
  View view = draft.asChart(&speedUpChart);
  const std::string round = draft.results.front()->round;
  view.filter.values.erase(Field::Round);
  view.filter.values[Field::Suite] = {nameOf(draft.results.front()->suite)};
  const std::vector<std::string> rounds = distinctOf(draft.resultsOf(view), Field::Round);
  const auto own = std::ranges::find(rounds, round);
  if (own == rounds.begin() || std::prev(own)->empty()) return;
  view.chart.over = *std::prev(own);
  view.filter.values[Field::Round] = {view.chart.over, round};
  addComparisonBy(Field::Round, view, "Since v" + view.chart.over, draft);
}

}  // namespace

void draftRound(Draft& draft) {
  narrowToOneRound(draft);
  const Result& first = *draft.results.front();
  draft.narrow(Field::Submitter, first.submitter);
  const std::string submitter = first.submitter.empty() ? "The author" : plainInMarkdown(first.submitter);
  draft.addTitle(joinNonEmpty({first.submitter, suiteTitle(first)}, " in "));
  addRoundSummary(draft, submitter);
  addRivals(draft, submitter);
  addComparisonBy(Field::Accelerator, draft.asChart(&speedUpChart), "One accelerator against another", draft);
  addPreviousRound(draft);
  if (const std::vector<ScalingSeries> series = findScalingSeries(draft.results); !series.empty()) {
    draft.addHeading("Scaling");
    if (series.size() > 1) addScalingTable(series, draft);
    // Among several series, only one that is longer than the others gets a chart, so that none is favoured.
    if (series.size() == 1 || series[0].points.size() > series[1].points.size())
      addScalingSeries(series.front(), draft);
  }
  draft.addTestbed(draft.results);
}

}  // namespace pitwall
