#include "core/chart/sizing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/ranking.h"
#include "core/chart/size_axis.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

void keepForSizing(ResultPtrs& results, ResultPtrs kept, const std::string& why, Sizing& sizing) {
  if (kept.size() < results.size()) sizing.leftOut.push_back(leftOutNote(allExcept(results, kept), why));
  results = std::move(kept);
}

template <typename KeyOf>
ResultPtrs largestGroupBy(const ResultPtrs& results, KeyOf keyOf) {
  return std::ranges::max(groupBy(results, keyOf), {}, &ResultPtrs::size);
}

/// Returns the results of one workload that may be held against one target.
ResultPtrs resultsToSize(ResultPtrs results, Sizing& sizing) {
  ResultPtrs sized = results;
  std::erase_if(sized, [](const Result* result) {
    const System& system = *result->system;
    return system.accelerators().value_or(0) == 0 || system.accelerator.model.empty() || usesMig(system);
  });
  keepForSizing(results, std::move(sized), "with no known model and number of whole accelerators", sizing);
  ResultPtrs valid = results;
  std::erase_if(valid, [](const Result* result) { return result->status != Status::Valid; });
  // A single lucky run must not decide a purchase, unless there is nothing else.
  if (!valid.empty()) keepForSizing(results, std::move(valid), "with too few runs", sizing);
  ResultPtrs official = results;
  std::erase_if(official,
                [](const Result* result) { return result->isCatalogued() && result->origin != Origin::Verified; });
  if (!official.empty()) keepForSizing(results, std::move(official), "that MLCommons has not verified", sizing);
  if (results.empty()) return results;
  keepForSizing(results, largestGroupBy(results, modelKey), "of other benchmarks or scenarios", sizing);
  const auto division = [](const Result& result) {
    return std::tuple(result.division, result.origin == Origin::NonMlperf);
  };
  keepForSizing(results, largestGroupBy(results, division), "of another division", sizing);
  keepForSizing(results, splitByComparableRounds(results).back(), "of earlier rounds that are not comparable", sizing);
  return results;
}

/// Returns the round number (1, 2 or 5 times a power of ten) that is nearest to the median score, on its easier side.
double automaticTarget(const std::vector<SizingSeries>& all) {
  std::vector<double> scores;
  for (const SizingSeries& series : all) {
    for (const Result* result : series.bestBySize) scores.push_back(*result->value);
  }
  std::ranges::sort(scores);
  const double median = scores[scores.size() / 2];
  const double decade = std::pow(10, std::floor(std::log10(median)));
  const bool lowerIsBetter = all.front().bestBySize.front()->metric.lowerIsBetter;
  double below = decade;
  for (const double multiple : {1.0, 2.0, 5.0, 10.0}) {
    if (multiple * decade > median) return lowerIsBetter ? multiple * decade : below;
    below = multiple * decade;
  }
  return below;
}

}  // namespace

std::string Sizing::targetText() const {
  const Metric& metric = example().metric;
  const bool isWhole = target == std::round(target);
  const std::string number = isWhole ? countOf(static_cast<std::size_t>(target), "") : decimalText(target, 9);
  if (metric == Metric::storageBandwidth()) return formatByteRate(target);
  return number + " " + (target == 1 && metric.unit == "min" ? "minute" : stripUnitOf(metric));
}

std::string Sizing::finding(std::size_t count) const {
  const bool lowerIsBetter = example().metric.lowerIsBetter;
  std::vector<std::string> sizes;
  bool isExactlyMet = false;
  // If several sizes are only upper bounds, one "at most" stands for all.
  const bool hedgesAll = std::ranges::count_if(series | std::views::take(count), &SizingSeries::isUpperBound) > 1;
  for (const SizingSeries& one : series) {
    if (one.smallest == nullptr || sizes.size() == count) break;
    const bool isHedged = hedgesAll ? sizes.empty() : one.isUpperBound;
    sizes.push_back((isHedged ? "at most " : "") + countOf(*one.smallest->system->accelerators(), "") + " " +
                    printable(one.model));
    isExactlyMet = isExactlyMet || one.smallest->value == target;
  }
  if (sizes.empty()) return fmt::format("None of these systems reaches {}", targetText());
  const char* bound = lowerIsBetter ? "Under" : "Over";
  if (isExactlyMet) bound = "Reaching";
  return fmt::format("{} {} takes {}", bound, targetText(), listInWords(sizes, "or"));
}

OptionStates Sizing::options() const {
  ResultPtrs examples;
  for (const SizingSeries& one : series) examples.push_back(one.bestBySize.front());
  return {{"target", {.chosen = decimalText(target, 9), .unit = printable(example().metric.unit)}},
          {"price", priceOptionFor(examples)}};
}

Sizing findSizing(const ResultPtrs& results, std::optional<double> target, const Prices& prices) {
  Sizing sizing;
  const ResultPtrs alike = resultsToSize(results, sizing);
  if (alike.empty()) {
    sizing.whyEmpty =
        "None of these results has a known model and number of accelerators. Correct their systems, or choose other "
        "results.";
    return sizing;
  }
  ResultPtrs slower;
  for (const ResultPtrs& ofModel :
       groupBy(alike, [](const Result& result) { return std::tie(result.system->accelerator.model); })) {
    std::map<std::int64_t, const Result*> bestBySize;
    for (const Result* result : ofModel) keepBetter(bestBySize[*result->system->accelerators()], result, slower);
    SizingSeries& series =
        sizing.series.emplace_back(SizingSeries{.model = ofModel.front()->system->accelerator.model});
    for (const auto& [size, result] : bestBySize) series.bestBySize.push_back(result);
  }
  if (!slower.empty())
    sizing.leftOut.push_back(leftOutNote(slower, "behind the best of the same accelerator and size"));
  sizing.target = target ? *target : automaticTarget(sizing.series);
  const auto meetsTarget = [&sizing](const Result* result) {
    return result->metric.lowerIsBetter ? result->value <= sizing.target : result->value >= sizing.target;
  };
  for (SizingSeries& series : sizing.series) {
    const auto found = std::ranges::find_if(series.bestBySize, meetsTarget);
    if (found == series.bestBySize.end()) continue;
    series.smallest = *found;
    const std::int64_t size = *series.smallest->system->accelerators();
    const std::int64_t largestMiss =
        found == series.bestBySize.begin() ? 0 : *(*std::prev(found))->system->accelerators();
    series.isUpperBound = size > 1 && 2 * largestMiss < size;
  }
  std::ranges::stable_sort(sizing.series, {}, [](const SizingSeries& series) {
    const Result& result = series.smallest == nullptr ? *series.bestBySize.back() : *series.smallest;
    return std::tuple(series.smallest == nullptr, series.smallest == nullptr ? 0 : *result.system->accelerators(),
                      result.metric.lowerIsBetter ? *result.value : -*result.value);
  });
  sizing.notices = unusedPriceNotices(alike, prices);
  return sizing;
}

std::string sizingBasis(const ResultPtrs& chosen, const Prices& prices) {
  std::vector<std::string> used;
  bool hasEnergy = false;
  for (const Result* result : chosen) {
    hasEnergy = hasEnergy || resourceUseOf(*result, prices).kilowattHours;
    if (const auto price = priceOf(*result->system, prices))
      used.push_back(printable(result->system->accelerator.model) + " " + dollarText(*price));
  }
  return joinNonEmpty(
      {"Totals are derived from the scores and the numbers of accelerators",
       hasEnergy ? "energy from the systems' measured power" : "",
       used.empty() ? "" : "costs from the author's prices for an accelerator-hour (" + join(used, ", ") + ")"},
      ", ");
}

}  // namespace pitwall
