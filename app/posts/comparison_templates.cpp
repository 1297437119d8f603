// The templates for a scaling study, for NVLink against PCIe, and for one generation against the next.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/posts/draft.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/pairing.h"
#include "core/analysis/scaling.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

const char* verbOf(const Result& result) { return isOfTraining(result) ? "trains" : "runs"; }

/// "These are results of MLPerf® Training v5.1, Closed."
std::string provenanceSentence(const ResultPtrs& results) {
  if (std::ranges::all_of(results, [](const Result* result) { return result->origin == Origin::NonMlperf; }))
    return "These measurements are not MLPerf® results.";
  const std::string shared = ChartContext(results).sharedWithRounds();
  return shared.empty() ? "" : "The results are of " + plainInMarkdown(shared) + ".";
}

/// "16 × B200", "2 nodes".
std::string sizeInSeries(const ScalingPoint& point, const ScalingSeries& series) {
  const auto size = static_cast<std::size_t>(point.size);
  const std::string& model = point.result->system->accelerator.model;
  if (series.unit == SizeUnit::Nodes) return countOf(size, "node");
  return model.empty() ? countOf(size, "accelerator") : countOf(size, "") + " × " + plainInMarkdown(model);
}

ResultPtrs membersOfSeries(const ScalingSeries& series) {
  ResultPtrs members;
  std::ranges::transform(series.points, std::back_inserter(members), &ScalingPoint::result);
  return members;
}

std::string batchSentence(const ScalingSeries& series) {
  const Count first = series.points.front().result->globalBatch;
  const Count last = series.points.back().result->globalBatch;
  if (!first || !last) return "";
  if (std::ranges::all_of(series.points,
                          [&first](const ScalingPoint& one) { return one.result->globalBatch == first; }))
    return fmt::format("The global batch is {} at every size, so this is strong scaling.", countOf(*first, ""));
  const bool converges = series.points.front().result->measures(Measurement::TimeToTrain);
  return fmt::format(
      "The global batch changes with the size{}.",
      converges ? ". That can change the samples needed to converge, so the efficiency is not the hardware's alone"
                : "");
}

void addPairsTable(const std::vector<ComparedPair>& pairs, const std::string& baselineTitle, const std::string& title,
                   Draft& draft) {
  ResultPtrs results;
  std::ranges::transform(pairs, std::back_inserter(results), &ComparedPair::result);
  const ChartContext context(results);
  std::vector<std::vector<std::string>> rows;
  for (const auto& [result, baseline] : pairs | std::views::take(maxDraftRows)) {
    const std::string size = sizeLabelOf(*result->system, acceleratorNounOf({result}));
    const bool sharesModel = result->system->accelerator.model == baseline->system->accelerator.model;
    const std::string hardware =
        sharesModel && result->system->accelerators() > 0
            ? fmt::format("{} × {}", *result->system->accelerators(), result->system->accelerator.model)
            : size;
    const std::string framework = result->origin == Origin::NonMlperf ? valueOf(*result, Field::Framework) : "";
    rows.push_back({plainInMarkdown(joinNonEmpty(
                        {workloadTitle(*result, false), hardware, framework, context.particular(*result)}, ", ")),
                    draft.valueOf(ValueKind::Score, *baseline), draft.valueOf(ValueKind::Score, *result),
                    draft.valueOf(ValueKind::Ratio, *result, *baseline),
                    draft.valueOf(ValueKind::Verdict, *result, *baseline)});
  }
  draft.addTable({"Benchmark", ">" + plainInMarkdown(baselineTitle), ">" + plainInMarkdown(title), ">Speed", "Verdict"},
                 rows);
  if (pairs.size() > rows.size())
    draft.addParagraph({fmt::format("The table has the first {} of {} pairs.", rows.size(), pairs.size())});
}

/// The values that are compared with the baseline, from the slowest or oldest.
ResultPtrs challengersOf(const SpeedUps& found) {
  const ResultPtrs members = found.members();
  ResultPtrs challengers;
  for (const Result* example : found.examples) {
    const std::string value = comparedValueOf(*example, found.compared);
    const auto hasValue = [&](const Result* member) { return comparedValueOf(*member, found.compared) == value; };
    if (!hasValue(members.front()) && std::ranges::any_of(members, hasValue)) challengers.push_back(example);
  }
  return challengers;
}

}  // namespace

void addSpeedUps(const View& view, const SpeedUps& found, Draft& draft) {
  const Result& baseline = *found.groups.front().front();
  const std::string baselineName = plainInMarkdown(groupLabel(baseline, found.compared));
  std::vector<std::string> findings;
  const ResultPtrs challengers = challengersOf(found);
  for (const Result* challenger : challengers | std::views::reverse) {
    View ofTwo = view;
    if (challengers.size() > 1)
      ofTwo.filter.values[found.compared.field] = {view.chart.over, comparedValueOf(*challenger, found.compared)};
    const std::string ratio = draft.valueOf(ValueKind::Ratio, ofTwo);
    if (!draft.isSettled(ratio)) continue;
    findings.push_back(fmt::format("{}{} {} {} as fast as {}. It is {}.", challengers.size() > 1 ? "- " : "",
                                   plainInMarkdown(groupLabel(*challenger, found.compared)), verbOf(baseline), ratio,
                                   baselineName, draft.valueOf(ValueKind::Verdict, ofTwo)));
  }
  draft.addParagraph(findings);
  draft.addParagraph(
      {"Each comparison sets the best results of one benchmark against each other, on equal numbers of accelerators.",
       found.compared == Field::Accelerator ? "The ratios also include the differences in hosts and software."
                                            : "The ratios include changes in both hardware and software."});
  draft.addFigure(view);
}

void addScalingSeries(const ScalingSeries& series, Draft& draft) {
  const ScalingPoint& first = series.points.front();
  const ScalingPoint& last = series.points.back();
  const Result& smallest = *first.result;
  const std::string efficiency = draft.valueOf(ValueKind::Efficiency, *last.result, smallest);
  draft.addParagraph({fmt::format("{} scores {} on {}, and {} on {}.", plainInMarkdown(workloadTitle(smallest, false)),
                                  draft.valueOf(ValueKind::Score, smallest), sizeInSeries(first, series),
                                  draft.valueOf(ValueKind::Score, *last.result), sizeInSeries(last, series)),
                      fmt::format("The system that is {}× as large is {} as fast{}.", decimalText(last.growth, 3),
                                  draft.valueOf(ValueKind::Ratio, *last.result, smallest),
                                  draft.isSettled(efficiency) ? ", which is " + efficiency + " of linear scaling" : ""),
                      batchSentence(series)});
  View chart = Draft::viewOfOnly(membersOfSeries(series));
  chart.chart.kind = &scalingChart;
  draft.addFigure(chart);
}

void addScalingTable(const std::vector<ScalingSeries>& all, Draft& draft) {
  std::vector<std::vector<std::string>> rows;
  for (const ScalingSeries& series : all | std::views::take(maxDraftRows)) {
    const Result& smallest = *series.points.front().result;
    const Result& largest = *series.points.back().result;
    const std::string efficiency = draft.valueOf(ValueKind::Efficiency, largest, smallest);
    rows.push_back(
        {plainInMarkdown(workloadTitle(smallest, false)), plainInMarkdown(shortSystemName(smallest, false)),
         fmt::format("{} to {}", decimalText(series.points.front().size), sizeInSeries(series.points.back(), series)),
         draft.valueOf(ValueKind::Ratio, largest, smallest), draft.isSettled(efficiency) ? efficiency : ""});
  }
  draft.addParagraph(
      {"With linear scaling, which is an efficiency of 100%, a system of twice the size is twice as fast.",
       all.size() > rows.size() ? fmt::format("These are the {} longest of {} series.", rows.size(), all.size()) : ""});
  draft.addTable({"Benchmark", "System", "Sizes", ">Speed-up", ">Efficiency"}, rows);
}

void draftScaling(Draft& draft) {
  constexpr std::size_t mostSeries = 6;
  std::vector<ScalingSeries> all = findScalingSeries(draft.results);
  if (all.empty()) {
    throw Error("These results hold no scaling series, which is one benchmark on one platform at two or more sizes.",
                "Include more sizes in the filter.");
  }
  const std::size_t found = all.size();
  all.resize(std::min(found, mostSeries));
  ResultPtrs shown;
  for (const ScalingSeries& series : all) std::ranges::copy(membersOfSeries(series), std::back_inserter(shown));
  const std::string submitter = sharedSubmitter(shown);
  draft.addTitle(fmt::format("How {} scales{}",
                             sharedWorkloadTitle(shown, isOfTraining(*shown.front()) ? "training" : "the work"),
                             submitter.empty() ? "" : " on " + submitter + " systems"));
  draft.addParagraph(
      {"With linear scaling, a system of twice the size would be twice as fast.", provenanceSentence(shown),
       found > all.size() ? fmt::format("This post has the {} longest of {} series.", all.size(), found) : ""});
  for (const ScalingSeries& series : all) {
    const Result& first = *series.points.front().result;
    if (all.size() > 1) {
      draft.addHeading(joinNonEmpty({workloadTitle(first, false), submitter.empty() ? first.submitter : "",
                                     first.system->accelerator.name(), ChartContext(shown).particular(first)},
                                    ", "));
    }
    addScalingSeries(series, draft);
  }
  draft.addTestbed(shown);
}

void draftInterconnect(Draft& draft) {
  constexpr std::size_t mostPairs = 12;
  View chart = draft.asChart(&interconnectChart);
  const DrawnItem drawn = draft.requireFigure(chart);
  // The text speaks of the pairs that the chart draws, which are the closest.
  std::vector<ComparedPair> pairs = statedPairsOf(drawn.figure->drawing.chart, drawn.figure->cited);
  pairs.resize(std::min(pairs.size(), mostPairs));
  ResultPtrs shown;
  for (ComparedPair& pair : pairs) {
    if (!isNvLinkSide(*pair.result)) std::swap(pair.result, pair.baseline);
    shown.insert(shown.end(), {pair.baseline, pair.result});
  }
  const auto [nvlink, pcie] = pairs.front();
  const std::string workload = sharedWorkloadTitle(shown);
  draft.addTitle("NVLink against PCIe" + (workload.empty() ? "" : " in " + workload));
  const bool isOne = pairs.size() == 1;
  draft.addParagraph(
      {fmt::format("{} one benchmark on the same model and number of accelerators, once over each link.",
                   isOne ? "This post compares" : "Each pair in this post is"),
       provenanceSentence(shown),
       "The two sides may also differ in their hosts, power limits and software, and a ratio includes all of that."});
  if (isOne) {
    draft.addParagraph(
        {fmt::format("In {}, the NVLink system scores {}, and the PCIe system {}.",
                     plainInMarkdown(workloadTitle(*nvlink, false)), draft.valueOf(ValueKind::Score, *nvlink),
                     draft.valueOf(ValueKind::Score, *pcie)),
         fmt::format("With NVLink it {} {} as fast, which is {}.", verbOf(*nvlink),
                     draft.valueOf(ValueKind::Ratio, *nvlink, *pcie), draft.valueOf(ValueKind::Change, *nvlink, *pcie)),
         fmt::format("Judged by the single runs, the NVLink system is {}.",
                     draft.valueOf(ValueKind::Verdict, *nvlink, *pcie))});
  }
  draft.addFigure(chart);
  if (!isOne) {
    draft.addHeading("The pairs");
    addPairsTable(pairs, "PCIe", "NVLink", draft);
  }
  draft.addTestbed(shown);
}

void draftGenerations(Draft& draft) {
  std::vector<Dimension> candidates{Field::Accelerator, Field::Round};
  if (draft.scope.chart.compare) candidates = {*draft.scope.chart.compare};
  if (candidates.front() != Field::Accelerator && candidates.front() != Field::Round)
    throw Error("A generation is an accelerator or a round.", "Compare by one of those.");
  SpeedUps found;
  for (const Dimension& compared : candidates) {
    if (found.groups.empty())
      found = findSpeedUps(draft.results, {.compared = compared, .over = draft.scope.chart.over});
  }
  if (found.groups.empty()) throw Error(found.whyEmpty, "");
  const Result& baseline = *found.groups.front().front();
  View view = draft.asChart(&speedUpChart);
  view.chart.compare = found.compared;
  view.chart.over = comparedValueOf(baseline, found.compared);
  const DrawnItem drawn = draft.requireFigure(view);

  const ResultPtrs challengers = challengersOf(found);
  std::vector<std::string> names;
  for (const Result* challenger : challengers) names.push_back(groupLabel(*challenger, found.compared));
  const std::string baselineName = groupLabel(baseline, found.compared);
  const std::string subject = names.size() > 3 ? "other " + fieldNoun(found.compared) + "s" : listInWords(names);
  const std::string suite = found.compared == Field::Round ? suiteTitle(baseline, false) : "";
  draft.addTitle(capitalized(joinNonEmpty({suite, subject, "against", baselineName}, " ")));
  draft.addParagraph({provenanceSentence(found.members())});
  addSpeedUps(view, found, draft);
  const std::vector<ComparedPair> stated = statedPairsOf(drawn.figure->drawing.chart, drawn.figure->cited);
  for (std::size_t index = 0; index < challengers.size(); ++index) {
    std::vector<ComparedPair> pairs = stated;
    std::erase_if(pairs,
                  [&](const ComparedPair& pair) { return groupLabel(*pair.result, found.compared) != names[index]; });
    if (pairs.empty()) continue;
    draft.addHeading(challengers.size() == 1 ? "The scores" : "The scores of " + names[index]);
    addPairsTable(pairs, baselineName, names[index], draft);
  }
  View specifications = Draft::viewOfOnly(drawn.figure->cited);
  specifications.table = TableKind::Accelerators;
  if (found.compared == Field::Accelerator && draft.canDraw(specifications)) {
    draft.addHeading("The accelerators");
    specifications.filter = {};
    for (const Result* result : drawn.figure->cited)
      specifications.filter.values[Field::Accelerator].insert(result->system->accelerator.name());
    specifications.baselineRef = baseline.ref;
    draft.addFigure(specifications);
  }
  draft.addTestbed(drawn.figure->cited);
}

}  // namespace pitwall
