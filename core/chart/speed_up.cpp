#include "core/chart/speed_up.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "core/analysis/baseline_order.h"
#include "core/analysis/comparability.h"
#include "core/analysis/filter.h"
#include "core/analysis/gains.h"
#include "core/analysis/group_by.h"
#include "core/analysis/like_for_like.h"
#include "core/analysis/pairing.h"
#include "core/analysis/ranking.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// The best result of each value, among results that may be compared.
using BestByValue = std::map<std::string, const Result*>;

bool isOneOf(const Dimension& dimension, std::initializer_list<Field> fields) {
  return std::ranges::count(fields, dimension.field) > 0;
}

/// Returns what a counterpart shares where possible, so that the ratio is the effect of the compared field alone.
std::string circumstancesOf(const Result& result, const Dimension& compared) {
  const bool variesAccelerator = isOneOf(compared, {Field::Accelerator, Field::Round, Field::System, Field::Machine});
  std::string text = variesAccelerator ? "" : result.system->accelerator.model;
  // An MLPerf submitter tunes everything else, and the best result counts.
  if (result.origin != Origin::NonMlperf) return text;
  for (const Field field : {Field::Framework, Field::Interconnect})
    text += '\n' + (compared == field ? "" : comparedValueOf(result, field));
  // A small batch always has the lowest latency, whereas the best throughput at any batch is a fair figure.
  const bool needsEqualBatch = result.metric == Metric::latency() && result.globalBatch;
  return fmt::format("{}\n{}\n{}", text, parametersBesides(result, compared, true),
                     needsEqualBatch ? *result.globalBatch : 0);
}

std::vector<ResultPtrs> comparableSets(const ResultPtrs& results, const Dimension& compared, bool ofEqualSize,
                                       bool isStrict) {
  static const std::string ignored;
  const auto key = [&](const Result& result) {
    const System& system = *result.system;
    const Count nodes = system.accelerators() == 0 ? system.nodes : Count();
    return std::tuple_cat(
        std::tie(result.suite, result.benchmark, result.scenario, result.metric.unit,
                 compared == Field::Precision ? ignored : result.precision,
                 compared == Field::Division ? ignored : result.division),
        std::tuple(datasetBesides(result, compared),
                   compared.isParameter() ? parametersBesides(result, compared, false) : result.preset,
                   result.origin == Origin::NonMlperf, ofEqualSize ? system.accelerators() : Count(),
                   ofEqualSize ? nodes : Count(), isStrict ? circumstancesOf(result, compared) : ""));
  };
  std::vector<ResultPtrs> sets;
  const auto positionOf = [&compared](const Result& result) { return comparedValueOf(result, compared); };
  for (const ResultPtrs& alike : groupBy(results, key)) {
    const bool isOwn = alike.front()->origin == Origin::NonMlperf;
    std::ranges::move(isOwn ? splitLikeForLike({alike}, positionOf) : splitByComparableRounds(alike),
                      std::back_inserter(sets));
  }
  return sets;
}

struct Comparisons {
  std::vector<BestByValue> sets;  ///< Each has at least two values.
  ResultPtrs slower;              ///< Than another result of their value in one of the sets.
  bool isOfEqualSize = true;
};

Comparisons comparisonsIn(const std::vector<ResultPtrs>& sets, const Dimension& compared) {
  Comparisons found;
  for (const ResultPtrs& set : sets) {
    BestByValue bestByValue;
    ResultPtrs slower;
    for (const Result* result : set) {
      const std::string value = comparedValueOf(*result, compared);
      if (!value.empty()) keepBetter(bestByValue[value], result, slower);
    }
    if (bestByValue.size() < 2) continue;
    found.sets.push_back(std::move(bestByValue));
    found.slower.insert(found.slower.end(), slower.begin(), slower.end());
  }
  return found;
}

Comparisons comparisonsBy(const ResultPtrs& results, const Dimension& compared, bool allowsAnySize) {
  const auto differsFromFirst = [&, first = comparedValueOf(*results.front(), compared)](const Result* result) {
    return comparedValueOf(*result, compared) != first;
  };
  if (std::ranges::none_of(results, differsFromFirst)) return {};
  // Even a figure per accelerator falls with size, so sizes differ only where there is no other comparison.
  for (const bool ofEqualSize : {true, false}) {
    if (ofEqualSize ? comparesSizes(compared) : !allowsAnySize && !comparesSizes(compared)) continue;
    for (const bool isStrict : {true, false}) {
      Comparisons found = comparisonsIn(comparableSets(results, compared, ofEqualSize, isStrict), compared);
      found.isOfEqualSize = ofEqualSize;
      if (!found.sets.empty()) return found;
    }
  }
  return {};
}

struct ValueTally {
  const Result* example = nullptr;
  std::size_t sets = 0;
  double logSpeeds = 0;  ///< The sum, over the sets, of the log of its speed relative to the fastest there.
};

std::map<std::string, ValueTally> tallyValues(const std::vector<BestByValue>& sets) {
  std::map<std::string, ValueTally> tallies;
  for (const BestByValue& set : sets) {
    const Result* fastest = set.begin()->second;
    for (const auto& [value, result] : set) fastest = speedUp(*result, *fastest) > 1 ? result : fastest;
    for (const auto& [value, result] : set) {
      ValueTally& tally = tallies[value];
      tally.example = result;
      ++tally.sets;
      tally.logSpeeds += std::log(speedUp(*result, *fastest));
    }
  }
  return tallies;
}

/// Returns the values in the order of time or number if they have one, and otherwise from the slowest to the fastest.
std::vector<std::string> valuesInOrder(const std::vector<BestByValue>& sets,
                                       const std::map<std::string, ValueTally>& tallies, const Dimension& compared) {
  std::vector<ResultPtrs> groups;
  for (const BestByValue& set : sets)
    std::ranges::copy(set | std::views::values, std::back_inserter(groups.emplace_back()));
  ResultPtrs examples;
  for (const auto& [value, tally] : tallies) examples.push_back(tally.example);
  if (const BaselineOrder order = baselineOrderOf(groups, compared); order != BaselineOrder::BySpeed) {
    sortBaselineFirst(examples, order, compared);
  } else {
    std::ranges::stable_sort(examples, {}, [&](const Result* example) {
      const ValueTally& tally = tallies.at(comparedValueOf(*example, compared));
      return tally.logSpeeds / static_cast<double>(tally.sets);
    });
  }
  std::vector<std::string> values;
  values.reserve(examples.size());
  for (const Result* example : examples) values.push_back(comparedValueOf(*example, compared));
  return values;
}

std::string automaticBaseline(const std::vector<std::string>& values,
                              const std::map<std::string, ValueTally>& tallies) {
  std::size_t most = 0;
  for (const auto& [value, tally] : tallies) most = std::max(most, tally.sets);
  return *std::ranges::find_if(values, [&](const std::string& value) { return 2 * tallies.at(value).sets >= most; });
}

/// Returns the value that the user means, or an empty text if no value or several fit.
std::string valueNamed(const std::string& typed, const std::map<std::string, ValueTally>& tallies,
                       const Dimension& compared) {
  if (tallies.contains(typed)) return typed;
  std::vector<std::string> spelt;
  std::vector<std::string> matched;
  for (const auto& [value, tally] : tallies) {
    if (lowercase(typed) == lowercase(value) || lowercase(typed) == lowercase(groupLabel(*tally.example, compared)))
      spelt.push_back(value);
    if (!compared.isParameter() && accepts(compared.field, typed, value)) matched.push_back(value);
  }
  const std::vector<std::string>& fitting = spelt.empty() ? matched : spelt;
  return fitting.size() == 1 ? fitting.front() : "";
}

/// Fills in the groups, and notes every result that is in none.
void makeGroups(const ResultPtrs& results, const Comparisons& comparisons, const std::string& baseline,
                const std::vector<std::string>& values, SpeedUps& found) {
  ResultPtrs accountedFor = comparisons.slower;
  ResultPtrs resubmitted;
  ResultPtrs withoutBaseline;
  std::map<std::string, std::size_t> places;
  for (const std::string& value : values) places.emplace(value, value == baseline ? 0 : places.size() + 1);
  for (const BestByValue& set : comparisons.sets) {
    ResultPtrs members;
    for (const auto& [value, result] : set) members.push_back(result);
    accountedFor.insert(accountedFor.end(), members.begin(), members.end());
    std::ranges::sort(members, {}, [&](const Result* one) { return places.at(comparedValueOf(*one, found.compared)); });
    if (!set.contains(baseline)) {
      withoutBaseline.insert(withoutBaseline.end(), members.begin(), members.end());
      continue;
    }
    ResultPtrs group;
    for (const Result* member : members) {
      const auto hasItsRuns = [member](const Result* earlier) { return haveSameRuns(*member, *earlier); };
      (std::ranges::any_of(group, hasItsRuns) ? resubmitted : group).push_back(member);
    }
    if (group.size() == 1) resubmitted.push_back(group.front());
    if (group.size() > 1) found.groups.push_back(std::move(group));
  }
  const auto note = [&found](const ResultPtrs& some, const std::string& why) {
    if (!some.empty()) found.leftOut.push_back(leftOutNote(some, why));
  };
  const char* alike = found.isOfEqualSize ? "benchmark and size" : "benchmark";
  const std::string noun = fieldNoun(found.compared);
  note(allExcept(results, accountedFor), fmt::format("with no result of another {} in the same {}", noun, alike));
  note(withoutBaseline, fmt::format("with no result of the baseline in the same {}", alike));
  note(comparisons.slower, fmt::format("behind the best of the same {}", noun));
  note(resubmitted, "whose runs were only resubmitted");
}

std::string whyNoSpeedUp(const SpeedUpRequest& request) {
  const std::string what = request.compared ? "in " + fieldNoun(*request.compared) : "in accelerator, round or system";
  const bool needsEqualSize = !request.allowsAnySize && !(request.compared && comparesSizes(*request.compared));
  return fmt::format(
      "No two of these results differ {} and have the same benchmark{}, in comparable rounds. Include "
      "more results, or compare by another field.",
      what, needsEqualSize ? " and number of accelerators" : "");
}

}  // namespace

std::string comparedValueOf(const Result& result, const Dimension& compared) {
  if (compared != Field::Interconnect) return valueOf(result, compared);
  const Interconnect link = effectiveLinkOf(*result.system);
  return link == Interconnect::Unknown ? "" : nameOf(link);
}

bool comparesSizes(const Dimension& compared) { return isOneOf(compared, {Field::Accelerators, Field::Nodes}); }

ResultPtrs SpeedUps::members() const {
  ResultPtrs all;
  for (const ResultPtrs& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

SpeedUps findSpeedUps(const ResultPtrs& results, const SpeedUpRequest& request) {
  if (request.compared && isOneOf(*request.compared, {Field::Benchmark, Field::Scenario, Field::Suite})) {
    return {.whyEmpty = fmt::format("Results that differ in {} do different work, so there is no speed-up between "
                                    "them. Compare by another field.",
                                    fieldNoun(*request.compared))};
  }
  std::vector<Dimension> candidates{Field::Accelerator, Field::Round,        Field::System,   Field::Submitter,
                                    Field::Precision,   Field::Interconnect, Field::Framework};
  if (request.compared) candidates = {*request.compared};
  for (const Dimension& compared : candidates) {
    const Comparisons comparisons = comparisonsBy(results, compared, request.allowsAnySize);
    if (comparisons.sets.empty()) continue;
    const std::map<std::string, ValueTally> tallies = tallyValues(comparisons.sets);
    const std::vector<std::string> values = valuesInOrder(comparisons.sets, tallies, compared);
    SpeedUps found{.compared = compared, .isOfEqualSize = comparisons.isOfEqualSize};
    for (const std::string& value : values) found.examples.push_back(tallies.at(value).example);

    std::string wanted = request.over;
    if (wanted.empty() && request.pinned != nullptr) wanted = comparedValueOf(*request.pinned, compared);
    const std::string baseline =
        wanted.empty() ? automaticBaseline(values, tallies) : valueNamed(wanted, tallies, compared);
    if (baseline.empty()) {
      constexpr std::size_t mostNamed = 12;
      std::vector<std::string> named = values;
      named.resize(std::min(named.size(), mostNamed));
      found.whyEmpty = printable(
          fmt::format("The baseline \"{}\" names no single {} that has a counterpart. Choose one of {}{}.", wanted,
                      fieldNoun(compared), join(named, ", "), values.size() > mostNamed ? " and others" : ""));
      return found;
    }
    makeGroups(results, comparisons, baseline, values, found);
    if (found.groups.empty())
      found.whyEmpty = "The results that differ are the same runs, submitted again. Include more results.";
    return found;
  }
  return {.whyEmpty = whyNoSpeedUp(request)};
}

}  // namespace pitwall
