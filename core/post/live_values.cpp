#include "core/post/live_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/chart_builder.h"
#include "core/chart/notices.h"
#include "core/chart/ranked_rows.h"
#include "core/chart/scaling_text.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/post/reruns.h"
#include "core/post/rivals.h"

namespace pitwall {
namespace {

constexpr const char* verdictBasis =
    "Verdicts are derived from the scores, with two results called level if the 95% confidence interval of their ratio "
    "includes 1";

ResultPtrs scoredOf(ResultPtrs results) {
  const bool isOne = results.size() == 1;
  std::erase_if(results, [](const Result* result) { return result->value.value_or(0) <= 0; });
  if (results.empty())
    throw Error(isOne ? "The result has no score." : "None of the results has a score.", "Choose another.");
  return results;
}

const Result& onlyResultOf(const ResultPtrs& results) {
  ResultPtrs latest = withoutEarlierRuns(results);
  if (latest.size() > 1) {
    throw Error(fmt::format("The filter matches {} different results, where one is needed.", latest.size()),
                "Narrow it, or ask for the best.");
  }
  return *scoredOf(std::move(latest)).front();
}

const Result& bestResultOf(const ResultPtrs& results) {
  const ResultPtrs scored = scoredOf(results);
  const auto work = [](const Result& result) { return std::tuple_cat(modelKey(result), std::tie(result.division)); };
  if (groupBy(scored, work).size() > 1 || splitByComparableRounds(scored).size() > 1) {
    throw Error("The results differ in benchmark, scenario, division or rules, so none of them is the best.",
                "Narrow the filter to one benchmark, division and round.");
  }
  return *std::ranges::min(scored, [](const Result* a, const Result* b) { return isBetter(*a, *b); });
}

std::vector<ComparedPair> pairsOverBaseline(const ResultPtrs& results, const Baseline& baseline) {
  std::vector<ComparedPair> pairs;
  for (const Result* result : scoredOf(withoutEarlierRuns(results))) {
    const Result* counterpart = baseline.counterpartOf(*result);
    if (counterpart == nullptr) {
      throw Error(fmt::format("The baseline's system has no score for {}.", workloadTitle(*result, false)),
                  "Narrow the filter, or choose another baseline.");
    }
    if (counterpart != result) pairs.push_back({result, counterpart});
  }
  if (pairs.empty()) throw Error("The filter matches only the baseline itself.", "Choose another result.");
  return pairs;
}

/// Takes the ratios from the speed-up chart, so that a post's text cannot disagree with it.
std::vector<ComparedPair> pairsOfSpeedUp(ChartRequest request, const ResultPtrs& results,
                                         const ChartSurroundings& around) {
  request.kind = &speedUpChart;
  request.limit = results.size();
  const ChartSpec chart = buildChart(request, results, around);
  if (!chart.whyEmpty.empty()) throw Error(chart.whyEmpty, "");
  return withoutRepeats(statedPairsOf(chart, results));
}

std::vector<ComparedPair> pairsFor(const ChartRequest& request, const ResultPtrs& results,
                                   const ChartSurroundings& around) {
  const bool isPinned = around.baseline.pinned() != nullptr;
  // An automatic baseline could change sides after a rerun, and turn the sentence around it into its opposite.
  if (request.compare && (isPinned || !request.over.empty())) return pairsOfSpeedUp(request, results, around);
  if (isPinned && request.over.empty()) return pairsOverBaseline(results, around.baseline);
  throw Error("A comparison needs a baseline.", "Give --baseline REF, or --compare FIELD with --over VALUE.");
}

/// "1.45× to 2.63×", or a single text if the ends read the same.
template <typename Figure, typename Text>
std::string spanText(const std::vector<ComparedPair>& pairs, Figure figureOf, Text textOf) {
  std::vector<double> figures;
  std::ranges::transform(pairs, std::back_inserter(figures), figureOf);
  const auto [least, most] = std::ranges::minmax(figures);
  return textOf(least) == textOf(most) ? textOf(least) : textOf(least) + " to " + textOf(most);
}

double ratioOfPair(const ComparedPair& pair) { return speedUp(*pair.result, *pair.baseline); }

double efficiencyOfPair(const ComparedPair& pair) {
  const auto sizeOf = [](const System& system) {
    return static_cast<double>((system.accelerators() > 0 ? system.accelerators() : system.nodes).value_or(0));
  };
  const double size = sizeOf(*pair.baseline->system);
  const double growth = size > 0 ? sizeOf(*pair.result->system) / size : 0;
  if (growth <= 1 || pair.result->system->accelerator.model != pair.baseline->system->accelerator.model)
    throw Error("An efficiency needs more of the baseline's accelerators.", "Choose a smaller system as the baseline.");
  return ScalingPoint{.result = pair.result, .growth = growth, .speedUp = ratioOfPair(pair)}.efficiency();
}

/// "9.6% less time", "42.3% more throughput".
std::string changeOfSpeedText(double ratio, const Metric& metric) {
  if (metric.lowerIsBetter) return timeChangeText(ratio);
  const char* noun = contains(metric.name, "bandwidth") ? "bandwidth" : "throughput";
  return fmt::format("{:.1f}% {} {}", 100 * std::abs(ratio - 1), ratio < 1 ? "less" : "more", noun);
}

std::string changeOfPairsText(const std::vector<ComparedPair>& pairs) {
  const Metric& metric = pairs.front().result->metric;
  const auto isOtherwise = [&metric](const ComparedPair& pair) {
    return pair.result->metric.lowerIsBetter != metric.lowerIsBetter;
  };
  if (std::ranges::any_of(pairs, isOtherwise))
    throw Error("The results mix times and rates.", "Ask for the ratio, or narrow the filter.");
  return spanText(pairs, ratioOfPair, [&metric](double ratio) { return changeOfSpeedText(ratio, metric); });
}

std::string verdictOfPair(const ComparedPair& pair, ResultSource& source) {
  const std::optional<bool> isDoubtful = isWithinScatter(pair, source);
  if (ratioOfPair(pair) == 1) return "level";
  if (isDoubtful == true) return "level, within the runs' scatter";
  return std::string(ratioOfPair(pair) > 1 ? "faster" : "slower") + (isDoubtful ? "" : " (scatter unknown)");
}

/// "faster in 3, slower in 5 and level (within the runs' scatter) in 9 of 17 comparisons"
std::string verdictOfPairs(const std::vector<ComparedPair>& pairs, ResultSource& source) {
  if (pairs.size() == 1) return verdictOfPair(pairs.front(), source);
  constexpr std::array verdicts{"faster", "slower", "level (within the runs' scatter)"};
  std::array<std::size_t, 3> counts{};
  std::size_t unsure = 0;
  for (const ComparedPair& pair : pairs) {
    const std::optional<bool> isDoubtful = isWithinScatter(pair, source);
    const bool isLevel = isDoubtful == true || ratioOfPair(pair) == 1;
    const std::size_t side = ratioOfPair(pair) > 1 ? 0 : 1;
    ++counts.at(isLevel ? 2 : side);
    unsure += isLevel || isDoubtful ? 0 : 1;
  }
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts.at(index) > 0)
      parts.push_back(fmt::format("{} in {}", verdicts.at(index), countOf(counts.at(index), "")));
  }
  std::string text = listInWords(parts) + " of " + countOf(pairs.size(), "comparison");
  if (unsure == pairs.size()) return text + " (scatter unknown)";
  return unsure == 0 ? text : fmt::format("{} (scatter unknown in {})", text, countOf(unsure, ""));
}

LiveValue valueOfPairs(std::string text, std::vector<ComparedPair> pairs, std::string derivedFigures) {
  LiveValue value{.text = std::move(text), .derivedFigures = std::move(derivedFigures), .pairs = std::move(pairs)};
  for (const auto& [result, baseline] : value.pairs) {
    for (const Result* side : {result, baseline}) {
      if (std::ranges::count(value.cited, side) == 0) value.cited.push_back(side);
    }
  }
  return value;
}

LiveValue comparisonValue(ValueKind kind, const std::vector<ComparedPair>& pairs, ResultSource& source) {
  constexpr const char* derived = "Ratios are derived from the scores";
  if (kind == ValueKind::Verdict) {
    LiveValue verdict = valueOfPairs(verdictOfPairs(pairs, source), pairs, verdictBasis);
    verdict.pairs.clear();  // It states the scatter itself.
    return verdict;
  }
  if (kind == ValueKind::Change) return valueOfPairs(changeOfPairsText(pairs), pairs, derived);
  if (kind == ValueKind::Efficiency) {
    return valueOfPairs(spanText(pairs, efficiencyOfPair, wholePercentText), pairs,
                        "Efficiencies are derived from the scores");
  }
  std::vector<double> ratios;
  std::ranges::transform(pairs, std::back_inserter(ratios), ratioOfPair);
  const RatioFormat format(ratios);
  return valueOfPairs(spanText(pairs, ratioOfPair, [&format](double ratio) { return format(ratio) + "×"; }), pairs,
                      derived);
}

LiveValue rankValue(const Result& subject, const PublishedRanking& ranking) {
  const std::optional<Standing> standing = ranking.standingOf(subject);
  if (!standing || standing->scope != PeerScope::SameHardware) {
    throw Error("No published result has this benchmark and division on the same accelerator and count.",
                "Include more rounds, or correct the system's description.");
  }
  std::vector<std::string> rounds;
  for (const std::string& round : standing->rounds) rounds.push_back(valueLabel(Field::Round, round));
  LiveValue value{
      .text = rankText(*standing),
      .cited = {&subject},
      .derivedFigures = "Ranks are derived from the published scores of " + listInWords(rounds) +
                        " in the same benchmark and division, on the same model and number of accelerators"};
  if (standing->rank > 1) value.pairs.push_back({&subject, standing->peers[standing->rank - 2]});
  if (standing->rank <= standing->peers.size()) value.pairs.push_back({&subject, standing->peers[standing->rank - 1]});
  return value;
}

LiveValue standingValue(ValueKind kind, const ResultPtrs& results, const ChartSurroundings& around) {
  std::set<std::string> rounds = around.rounds;
  for (const Result* result : results) rounds.insert(result->round);
  const PublishedRanking ranking(around.published(), rounds);
  if (kind == ValueKind::Rank) return rankValue(bestResultOf(withoutEarlierRuns(results)), ranking);
  std::vector<ComparedPair> contests = contestsOf(scoredOf(withoutEarlierRuns(results)), ranking);
  std::erase_if(contests, [](const ComparedPair& contest) { return contest.baseline == nullptr; });
  if (contests.empty()) {
    throw Error("No other submitter has published this benchmark and division on the same accelerator and count.",
                "Include more rounds, or leave the comparison out.");
  }
  return comparisonValue(kind == ValueKind::Lead ? ValueKind::Change : ValueKind::Verdict, contests, *around.source);
}

LiveValue countValue(const ResultPtrs& results, const ChartSurroundings& around) {
  const std::string text = (around.absent.empty() ? "" : "at least ") + countOf(results.size(), "result");
  const auto unverified = static_cast<std::size_t>(std::ranges::count(results, Origin::Unverified, &Result::origin));
  if (unverified == 0) return {.text = text};
  return {.text = text +
                  (unverified == results.size() ? " (unverified)" : " (" + countOf(unverified, "") + " unverified)")};
}

LiveValue valueWithoutCaveat(ValueKind kind, const ChartRequest& request, const ResultPtrs& results,
                             const ChartSurroundings& around) {
  if (needsBaseline(kind)) return comparisonValue(kind, pairsFor(request, results, around), *around.source);
  if (around.baseline.pinned() != nullptr || request.compare || !request.over.empty())
    throw Error("The value " + nameOf(kind) + " takes no baseline.", "Remove it, or ask for the ratio.");
  if (kind == ValueKind::ResultCount) return countValue(results, around);
  if (isOfRivals(kind)) return standingValue(kind, results, around);
  const Result& result = kind == ValueKind::Score ? onlyResultOf(results) : bestResultOf(results);
  return {.text = kind == ValueKind::BestSystem ? systemTitle(result) : formatScore(result), .cited = {&result}};
}

}  // namespace

std::string describeValue(ValueKind kind) {
  constexpr std::array descriptions{"The score of one result, or of its latest rerun",
                                    "The best score among results of one benchmark",
                                    "The system that has the best score",
                                    "The number of results",
                                    "How many times as fast as the baseline",
                                    "The same in percent, as less time or more throughput",
                                    "Faster, slower or level, allowing for the runs' scatter",
                                    "The scaling efficiency over a smaller baseline",
                                    "The rank among published results on the same hardware",
                                    "The distance to the best other submitter on the same hardware",
                                    "Wins and losses against other submitters on the same hardware"};
  return descriptions.at(static_cast<std::size_t>(kind));
}

bool isOfRivals(ValueKind kind) {
  return kind == ValueKind::Rank || kind == ValueKind::Lead || kind == ValueKind::Tally;
}

bool needsBaseline(ValueKind kind) {
  using enum ValueKind;
  return kind == Ratio || kind == Change || kind == Verdict || kind == Efficiency;
}

LiveValue evaluateValue(ValueKind kind, const ChartRequest& request, const ResultPtrs& results,
                        const ChartSurroundings& around) {
  LiveValue value = valueWithoutCaveat(kind, request, results, around);
  value.notices = noticesFor(value.cited);
  const auto isRival = [&](const AbsentResult& absent) {
    return !isOfRivals(kind) || mayBeOfSameSize(absent, value.cited);
  };
  value.notices.insert(value.notices.end(),
                       {absentRivalsNotice(around.absent, isRival), failedRcpNotice(value.cited, *around.source)});
  std::erase(value.notices, "");
  std::ranges::move(stragglerNotices(value.cited, *around.source), std::back_inserter(value.notices));
  std::vector<std::string> caveats;
  for (const Result* result : kind == ValueKind::BestSystem ? ResultPtrs() : value.cited) {
    for (const std::string& caveat : split(caveatOf(*result), ',')) {
      if (std::ranges::count(caveats, trimmed(caveat)) == 0) caveats.emplace_back(trimmed(caveat));
    }
  }
  if (const std::string text = joinNonEmpty(caveats, ", "); !text.empty()) value.text += " (" + text + ")";
  value.text = printable(value.text);
  return value;
}

}  // namespace pitwall
