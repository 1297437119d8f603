// The templates for NVLink against PCIe, and for one generation against the next.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/posts/draft.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/pairing.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

const char* verbOf(const Result& result) { return isOfTraining(result) ? "trains" : "runs"; }

/// One row of a table of pairs, with the views of its two scores and of their ratio.
struct PairRow {
  std::string label;
  View baseline;
  View result;
  View both;
  std::string baselineNote{};
  std::string resultNote{};
};

/// Names the work and the hardware that a pair shares.
std::string labelOfPair(const ComparedPair& pair) {
  const Result& result = *pair.result;
  const auto shared = [&pair](Field field) {
    const std::string value = valueOf(*pair.result, field);
    return value == valueOf(*pair.baseline, field) && value != "unknown" ? value : "";
  };
  const bool namesModel = result.system->accelerators() > 0 && !shared(Field::Accelerator).empty();
  const std::string hardware = namesModel
                                   ? fmt::format("{} × {}", *result.system->accelerators(), shared(Field::Accelerator))
                                   : sizeLabelOf(*result.system, acceleratorNounOf({&result}));
  const bool isOwn = result.origin == Origin::NonMlperf;
  return joinNonEmpty({workloadTitle(result, false), hardware, isOwn ? shared(Field::Framework) : "",
                       isOwn ? shared(Field::Interconnect) : "", result.division == "open" ? "Open" : ""},
                      ", ");
}

PairRow rowByRefs(const ComparedPair& pair, Field compared) {
  const std::vector<Field> stated{compared, Field::Accelerators};
  return {.label = labelOfPair(pair),
          .baseline = Draft::viewOfOne(*pair.baseline, stated),
          .result = Draft::viewOfOne(*pair.result, stated),
          .both = Draft::viewOfPair(pair, stated)};
}

/// Where filters can say so, the row has the best result of each side, as the speed-up chart does.
PairRow rowOfSpeedUp(const ComparedPair& pair, View view, bool namesRounds, const Draft& draft) {
  const Field compared = view.chart.compare->field;
  view.filter.values[compared] = {valueOf(*pair.baseline, compared), valueOf(*pair.result, compared)};
  const auto sideOf = [&](const View& both, const Result& side) {
    View one{.filter = both.filter};
    one.filter.values[compared] = {valueOf(side, compared)};
    if (namesRounds && !side.round.empty()) one.filter.values[Field::Round] = {side.round};
    return one;
  };
  const std::optional<View> both = Draft::narrowedUntil(view, *pair.result, [&](const View& narrow) {
    return draft.isOf(ValueKind::Ratio, narrow, {pair.result, pair.baseline}) &&
           draft.isOf(ValueKind::Best, sideOf(narrow, *pair.result), {pair.result}) &&
           draft.isOf(ValueKind::Best, sideOf(narrow, *pair.baseline), {pair.baseline});
  });
  PairRow row = both ? PairRow{labelOfPair(pair), sideOf(*both, *pair.baseline), sideOf(*both, *pair.result), *both}
                     : rowByRefs(pair, compared);
  if (namesRounds)
    std::tie(row.baselineNote, row.resultNote) = std::pair(roundLabel(*pair.baseline), roundLabel(*pair.result));
  return row;
}

void addPairsTable(const std::vector<PairRow>& pairs, const std::string& baselineTitle, const std::string& title,
                   Draft& draft) {
  const auto scoreCell = [&draft](const View& view, const std::string& note) {
    return draft.valueOf(ValueKind::Best, view) + (note.empty() ? "" : " (" + plainInMarkdown(note) + ")");
  };
  std::vector<std::vector<std::string>> rows;
  rows.reserve(pairs.size());
  for (const PairRow& pair : pairs) {
    rows.push_back({plainInMarkdown(pair.label), scoreCell(pair.baseline, pair.baselineNote),
                    scoreCell(pair.result, pair.resultNote), draft.valueOf(ValueKind::Ratio, pair.both),
                    draft.valueOf(ValueKind::Verdict, pair.both)});
  }
  draft.addTable({"Benchmark", plainInMarkdown(baselineTitle), plainInMarkdown(title), ">Speed", "Verdict"}, rows);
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
    findings.push_back(fmt::format("{}{} {} {} as fast as {}. Verdict: {}.", challengers.size() > 1 ? "- " : "",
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
  const std::string workload = sharedWorkloadTitle(shown);
  draft.addTitle("NVLink against PCIe" + (workload.empty() ? "" : " in " + workload));
  const bool isOne = pairs.size() == 1;
  draft.addParagraph(
      {fmt::format("{} one benchmark on the same model and number of accelerators, once over each link.",
                   isOne ? "This post compares" : "Each pair in this post is"),
       provenanceSentence(shown),
       "The two sides may also differ in their hosts, power limits and software, and a ratio includes all of that.",
       "The chart names what else differs."});
  std::vector<PairRow> rows;
  const ChartContext context(shown);
  for (const ComparedPair& pair : pairs) {
    PairRow& row = rows.emplace_back(rowByRefs(pair, Field::Interconnect));
    row.label = joinNonEmpty({row.label, context.particular(*pair.result)}, ", ");
    row.baselineNote = systemTitle(*pair.baseline);
    row.resultNote = systemTitle(*pair.result);
  }
  if (isOne) {
    const PairRow& row = rows.front();
    draft.addParagraph(
        {fmt::format("In {}, the NVLink system scores {}, and the PCIe system {}.",
                     plainInMarkdown(workloadTitle(*pairs.front().result, false)),
                     draft.valueOf(ValueKind::Score, row.result), draft.valueOf(ValueKind::Score, row.baseline)),
         fmt::format("The NVLink system {} {} as fast, which is {}.", verbOf(*pairs.front().result),
                     draft.valueOf(ValueKind::Ratio, row.both), draft.valueOf(ValueKind::Change, row.both)),
         fmt::format("Verdict: {}.", draft.valueOf(ValueKind::Verdict, row.both))});
  }
  draft.addFigure(chart);
  if (!isOne) {
    draft.addHeading("The pairs");
    draft.addParagraph({"A verdict is on the two systems as a whole, and not on the link alone."});
    addPairsTable(rows, "PCIe", "NVLink", draft);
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
  // The chart may be cut at its limit, but the sentences and the tables are on every comparison.
  View whole = view;
  whole.chart.limit = draft.results.size();
  const DrawnItem uncut = draft.requireFigure(whole);
  const std::vector<ComparedPair> stated =
      withoutRepeats(statedPairsOf(uncut.figure->drawing.chart, uncut.figure->cited));
  const auto isOfOtherRound = [&baseline](const Result* result) { return result->round != baseline.round; };
  const bool namesRounds = found.compared != Field::Round && std::ranges::any_of(uncut.figure->cited, isOfOtherRound);
  std::size_t room = 2 * maxDraftRows;
  for (const std::string& name : names | std::views::reverse) {
    std::vector<ComparedPair> pairs = stated;
    std::erase_if(pairs, [&](const ComparedPair& pair) { return groupLabel(*pair.result, found.compared) != name; });
    if (pairs.empty() || room == 0) continue;
    std::ranges::stable_sort(pairs, {}, [](const ComparedPair& pair) {
      return std::pair(workloadTitle(*pair.result, false), pair.result->system->accelerators());
    });
    std::vector<PairRow> rows;
    for (const ComparedPair& pair : pairs | std::views::take(room))
      rows.push_back(rowOfSpeedUp(pair, view, namesRounds, draft));
    room -= rows.size();
    draft.addHeading(names.size() == 1 ? "The scores" : "The scores of " + name);
    if (rows.size() < pairs.size())
      draft.addParagraph({fmt::format("These are the first {} of {} comparisons, in the order of their names.",
                                      rows.size(), pairs.size())});
    addPairsTable(rows, baselineName, name, draft);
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
