#include "core/chart/ranked_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/gains.h"
#include "core/analysis/group_by.h"
#include "core/chart/naming.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

struct RankedRow {
  const Result* result = nullptr;
  std::string rounds;  ///< Those of its section, if the model has other rounds that do not compare with them.
  std::string rank;    ///< "12th of 140", for the user's own result among published ones.
};

struct RankedSection {
  ResultPtrs results;  ///< The best first.
  std::string rounds;
};

/// Not every chart of ranked rows takes --compare.
bool comparesByField(const ChartRequest& request) {
  return request.compare && std::ranges::count(request.kind->controls, "compare", &ChartControl::option) > 0;
}

double rankedValueOf(const Result& result, const RankedFigure& figure) {
  return figure.valueOf == nullptr ? *result.value : figure.valueOf(result);
}

std::string rankedUnitOf(const Result& result, const RankedFigure& figure) {
  return printable(figure.unitOf == nullptr ? result.metric.unit : figure.unitOf(result));
}

std::vector<RankedSection> rankedSectionsOf(const ResultPtrs& results, const RankedFigure& figure,
                                            const std::optional<Dimension>& field) {
  const auto key = [&field](const Result& result) {
    return std::tuple_cat(modelKey(result), std::tuple(field ? groupLabel(result, *field) : ""));
  };
  const auto badness = [&figure](const Result* result) {
    return figure.lowerIsBetter ? rankedValueOf(*result, figure) : -rankedValueOf(*result, figure);
  };
  std::vector<RankedSection> sections;
  for (const ResultPtrs& alike : groupBy(results, key)) {
    std::vector<ResultPtrs> parts = splitByComparableRounds(alike);
    for (ResultPtrs& part : parts | std::views::reverse) {
      std::ranges::stable_sort(part, {}, badness);
      std::string rounds = parts.size() > 1 ? roundSpanOf(part) : "";
      sections.push_back({std::move(part), std::move(rounds)});
    }
  }
  return sections;
}

/// Returns the rank of each of the user's own MLPerf results in a section that also has published ones.
std::unordered_map<const Result*, std::string> ranksOfOwnResults(const std::vector<RankedSection>& sections,
                                                                 const RankedFigure& figure) {
  std::unordered_map<const Result*, std::string> ranks;
  for (const RankedSection& section : sections) {
    const ResultPtrs& results = section.results;
    const auto published = std::ranges::count_if(results, &Result::isCatalogued);
    if (published == 0 || published == std::ssize(results)) continue;
    std::size_t rank = 1;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const Result& result = *results[index];
      if (rankedValueOf(result, figure) != rankedValueOf(*results[rank - 1], figure)) rank = index + 1;
      if (!result.isCatalogued() && result.origin != Origin::NonMlperf)
        ranks[&result] = fmt::format("{} of {}", ordinal(rank), countOf(results.size(), ""));
    }
  }
  return ranks;
}

/// Chooses the rows that fit the limit: the user's own results among published ones, and the best of each section.
std::vector<RankedRow> chooseRankedRows(const ResultPtrs& results, const RankedFigure& figure, ChartBuilder& chart) {
  std::vector<RankedSection> sections = rankedSectionsOf(results, figure, chart.request.groupBy);
  const std::size_t limit = chart.request.limit.value_or(figure.defaultLimit);
  const auto ranks = ranksOfOwnResults(sections, figure);
  if (sections.size() > limit) {
    // One row of each would rank nothing, so the chart shows the top of the largest sections.
    constexpr std::size_t rowsInSection = 5;
    std::ranges::stable_sort(sections, std::greater(), [&ranks](const RankedSection& section) {
      const auto isOwn = [&ranks](const Result* result) { return ranks.contains(result); };
      return std::pair(std::ranges::any_of(section.results, isOwn), section.results.size());
    });
    std::size_t kept = 0;
    for (std::size_t rows = 0; rows < limit; ++kept) rows += std::min(rowsInSection, sections[kept].results.size());
    sections.resize(kept);
  }
  std::vector<ResultPtrs> byPriority;
  for (const RankedSection& section : sections) {
    ResultPtrs& queue = byPriority.emplace_back(section.results);
    // The best result stays first, so that the others are seen against it.
    std::stable_partition(queue.begin() + 1, queue.end(), [&ranks](const Result* one) { return ranks.contains(one); });
  }
  const ResultPtrs taken = takenInTurn(byPriority, limit);
  if (taken.size() < results.size()) {
    chart.leaveOut(allExcept(results, taken), fmt::format("after the first {}", taken.size()));
    chart.addMethodNote(
        fmt::format("{} of {}, from the top of each ranking.", taken.size(), countOf(results.size(), "result")));
  }

  const std::unordered_set<const Result*> isTaken(taken.begin(), taken.end());
  std::vector<RankedRow> rows;
  for (const RankedSection& section : sections) {
    for (const Result* result : section.results) {
      if (isTaken.contains(result))
        rows.push_back(
            {.result = result, .rounds = section.rounds, .rank = ranks.contains(result) ? ranks.at(result) : ""});
    }
  }
  return rows;
}

/// Returns a result's traits and batch size, without what its section's heading already says.
std::string settingsText(const Result& result, std::string traits, const std::optional<Dimension>& sectionsBy) {
  if (sectionsBy) {
    const std::string said = ", " + groupLabel(result, *sectionsBy);
    if (const std::size_t at = (traits + ",").find(said + ","); at != std::string::npos) traits.erase(at, said.size());
  }
  if (!result.globalBatch) return traits;
  return joinNonEmpty(
      {traits, fmt::format("{}batch {}", traitsOf(result.suite).servesQueries ? "" : "global ", *result.globalBatch)},
      ", ");
}

/// `model` is empty where the title names it.
std::string sectionHeading(const RankedRow& row, const std::string& model, const RankedFigure& figure,
                           const std::optional<Dimension>& sectionsBy) {
  const std::string group = sectionsBy ? groupLabel(*row.result, *sectionsBy) : "";
  const std::string rounds = row.rounds.empty() ? "" : row.rounds + ", not comparable with other rounds";
  if (model.empty()) return joinNonEmpty({group, rounds}, ". ");
  const bool modelSaysIt = sectionsBy == Field::Benchmark || sectionsBy == Field::Scenario;
  return joinNonEmpty({model + ", in " + rankedUnitOf(*row.result, figure), modelSaysIt ? "" : group, rounds}, ". ");
}

struct RowTexts {
  std::string settings;    ///< The hardware, and what the chart's subtitle cannot say of all rows.
  std::string difference;  ///< What tells the row from others of the same name.
};

std::vector<RowTexts> rowTextsOf(const ResultPtrs& drawn, const RankedFigure& figure,
                                 const std::optional<Dimension>& field) {
  const ChartContext context(drawn);
  const std::vector<std::string> traits = traitsOf(drawn);
  std::vector<RowTexts> texts;
  std::vector<std::string> wholeNames;
  std::map<std::string, std::set<std::string_view>> systemsByName;
  for (std::size_t index = 0; index < drawn.size(); ++index) {
    const Result& result = *drawn[index];
    const std::string hardware = figure.hardwareOf == nullptr ? traits[index] : figure.hardwareOf(result);
    texts.push_back({.settings = printable(
                         joinNonEmpty({settingsText(result, hardware, field), context.particular(result)}, ", "))});
    wholeNames.push_back(joinNonEmpty({modelTitle(result), field ? groupLabel(result, *field) : "", systemTitle(result),
                                       texts.back().settings, sweepLabelOf(result)},
                                      "\n"));
    if (result.origin != Origin::NonMlperf) systemsByName[wholeNames.back()].insert(result.system->id);
  }
  const std::vector<std::string> parameters = distinguishingParameters(drawn, wholeNames);
  for (std::size_t index = 0; index < drawn.size(); ++index) {
    // One machine is often submitted once for each framework, under ids that say which.
    const bool needsId = systemsByName[wholeNames[index]].size() > 1;
    texts[index].difference =
        joinNonEmpty({parameters[index], needsId ? printable(drawn[index]->system->id) : ""}, ", ");
  }
  return texts;
}

/// A short name need only be distinct within its section.
std::vector<std::string> shortNamesOfRows(const std::vector<RankedRow>& rows, const std::optional<Dimension>& field) {
  ResultPtrs drawn;
  std::ranges::transform(rows, std::back_inserter(drawn), &RankedRow::result);
  const ChartContext context(drawn);
  const auto key = [&field](const Result& result) {
    return std::tuple_cat(modelKey(result), std::tuple(field ? groupLabel(result, *field) : ""));
  };
  std::unordered_map<const Result*, std::string> byResult;
  for (const ResultPtrs& section : groupBy(drawn, key)) {
    const std::vector<std::string> names = shortNamesOf(section, context, true);
    for (std::size_t index = 0; index < section.size(); ++index) byResult[section[index]] = names[index];
  }
  std::vector<std::string> names;
  names.reserve(drawn.size());
  for (const Result* result : drawn) names.push_back(byResult.at(result));
  return names;
}

ChartPoint rankedPoint(const RankedRow& row, const RankedFigure& figure, ChartBuilder& chart) {
  const Result& result = *row.result;
  ChartPoint point = chart.pointOf(result);
  if (figure.describe != nullptr) figure.describe(result, point);
  // A ratio of speeds beside another figure would be read as a ratio of that figure.
  if (figure.valueOf == nullptr) chart.addRatioToBaseline(result, point);
  // Every system that keeps up with a fixed rate has the same throughput, and only the latency tells them apart.
  if (const auto latency = readingOf(result.readings, reading::latency); latency && hasFixedRate(result))
    point.detailText = "fixed rate, latency " + formatFigure(*latency) + " ms";
  point.detailText = joinNonEmpty({row.rank, point.detailText}, ", ");
  return point;
}

}  // namespace

ResultPtrs addRankedRows(const ResultPtrs& results, const RankedFigure& figure, ChartBuilder& chart) {
  const std::vector<RankedRow> rows = chooseRankedRows(results, figure, chart);
  // A result that is missing from a round might have been at the top, even if none of that round is drawn.
  chart.noteIncompleteRounds(results);
  ResultPtrs drawn;
  std::ranges::transform(rows, std::back_inserter(drawn), &RankedRow::result);
  const std::optional<Dimension>& field = chart.request.groupBy;
  if (!chart.colourBy && countSystems(drawn) > paletteSize && figure.hardwareOf == nullptr)
    chart.colourBy = Field::Accelerator;
  const bool oneModel = std::ranges::all_of(
      results, [&results](const Result* result) { return modelKey(*result) == modelKey(*results.front()); });
  const bool allTrain = std::ranges::all_of(drawn, [](const Result* result) { return isOfTraining(*result); });
  const bool byModel = isSuiteOfOneSystem(drawn, chart.request);
  const bool byVariant = areVariants(drawn);
  const std::vector<RowTexts> texts = rowTextsOf(drawn, figure, field);
  const std::vector<std::string> shortNames =
      figure.hardwareOf == nullptr ? shortNamesOfRows(rows, field) : std::vector<std::string>(rows.size());
  chart.givesWorkloadsOwnAxes = true;
  std::string heading;
  for (std::size_t index = 0; index < drawn.size(); ++index) {
    const Result& result = *drawn[index];
    const char* mode = isOfTraining(result) && !allTrain ? ", training" : "";
    const std::string model = oneModel ? "" : modelTitle(result) + mode;
    const std::string variant = printable(sweepLabelOf(result));
    ChartRow row{systemTitle(result), joinNonEmpty({texts[index].settings, variant, texts[index].difference}, ", ")};
    ChartPoint point = rankedPoint(rows[index], figure, chart);
    const std::string section = field && field->isParameter() && variant.empty() ? groupLabel(result, *field) : "";
    point.data->label = joinNonEmpty({model, row.label, row.sublabel, section}, ", ");
    if (byModel) {
      row.label = model;
      point.detailText = joinNonEmpty({rankedUnitOf(result, figure), point.detailText}, ", ");
    } else {
      if (const std::string own = sectionHeading(rows[index], model, figure, field); std::exchange(heading, own) != own)
        chart.addHeading(own);
      if (byVariant) row = {variant, joinNonEmpty({row.label, texts[index].settings}, ", ")};
      row.shortLabel = shortNames[index];
    }
    chart.addRow(std::move(row), result, std::move(point), lookOf(result));
  }
  if (!oneModel &&
      std::ranges::any_of(drawn, [](const Result* result) { return result->origin != Origin::NonMlperf; })) {
    const char* note =
        byModel ? "The rows are different tests, and do not compare." : "Results compare only within a section.";
    chart.spec.methodNote = joinNonEmpty({note, chart.spec.methodNote}, " ");
  }
  return drawn;
}

bool isSuiteOfOneSystem(const ResultPtrs& results, const ChartRequest& request) {
  return !request.groupBy && !comparesByField(request) && results.size() > 1 && countSystems(results) == 1 &&
         groupBy(results, modelKey).size() == results.size();
}

std::string rankingTitle(const std::string& subject, const ResultPtrs& drawn, const ChartRequest& request) {
  if (groupBy(drawn, modelKey).size() == 1) return subject + " of " + modelTitle(*drawn.front());
  // A compared parameter is part of the model's title, and a single group has no heading that names the benchmark.
  if (comparesByField(request) &&
      groupBy(drawn, [](const Result& result) { return std::tie(result.benchmark); }).size() == 1)
    return subject + " of " + printable(benchmarkTitle(drawn.front()->benchmark));
  return isSuiteOfOneSystem(drawn, request) ? subject + " on " + systemTitle(*drawn.front()) : subject;
}

std::string ordinal(std::size_t number) {
  constexpr std::array suffixes{"th", "st", "nd", "rd"};
  const bool isTeen = number % 100 / 10 == 1;
  const std::size_t lastDigit = number % 10;
  return countOf(number, "") + (isTeen || lastDigit >= suffixes.size() ? "th" : suffixes.at(lastDigit));
}

std::string rankText(const Standing& standing) {
  const bool isShared = std::ranges::count(standing.peers, standing.subject->value, &Result::value) > 0;
  return fmt::format("{}{} of {}", isShared ? "joint " : "", ordinal(standing.rank),
                     countOf(standing.peers.size() + 1, ""));
}

}  // namespace pitwall
