#include "core/analysis/comparability.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/group_by.h"
#include "core/analysis/inference_checks.h"
#include "core/analysis/publishing_rules.h"
#include "core/analysis/repeats.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"
#include "core/rules/inference.h"

namespace pitwall {
namespace {

std::string incomparableRounds(const ResultPtrs& alike) {
  const std::string benchmark = joinNonEmpty({benchmarkTitle(alike.front()->benchmark), alike.front()->scenario}, " ");
  std::map<std::string, const Result*> rounds;
  for (const Result* result : alike) rounds.emplace(result->round, result);
  if (rounds.size() > 1 && rounds.contains("")) {
    return fmt::format("Compatible rounds: a {} result's round is unknown, so it may not be comparable.", benchmark);
  }
  std::string notKnown;
  const std::string& first = rounds.begin()->first;
  for (const auto& [round, result] : rounds) {
    const Comparability comparability = comparabilityWith(*result, first);
    if (comparability == Comparability::NotComparable)
      return fmt::format("Compatible rounds: {} results of v{} and v{} are not comparable.", benchmark, first, round);
    if (comparability == Comparability::NotKnown) {
      notKnown = fmt::format(
          "Compatible rounds: it is not known whether {} results of v{} and v{} are comparable, because Pitwall's "
          "compatibility table does not cover them.",
          benchmark, first, round);
    }
  }
  return notKnown;
}

std::string mixedSuites(const ResultPtrs& mlperf) {
  std::vector<std::string> titles;
  for (const ResultPtrs& group : groupBy(mlperf, [](const Result& result) { return std::tie(result.suite); }))
    titles.emplace_back(traitsOf(group.front()->suite).title);
  if (titles.size() < 2) return "";
  return fmt::format("Compatible results: these are of different MLPerf suites ({}), which do not compare.",
                     join(titles, ", "));
}

/// Published results have passed MLCommons' review, so only the others are held against the rules.
std::string missedInferenceTargets(const ResultPtrs& mlperf) {
  std::set<std::string> rules;
  std::size_t count = 0;
  for (const Result* result : mlperf) {
    if (!isMlperfInference(*result) || result->isCatalogued()) continue;
    const std::vector<std::string> missed = missedInferenceRules(*result);
    for (const std::string& rule : missed) rules.insert(lowercase(rule));
    count += missed.empty() ? 0 : 1;
  }
  if (count == 0) return "";
  return fmt::format("Valid scores: {} missed the {}, and would not be accepted by MLPerf.", countOf(count, "result"),
                     join({rules.begin(), rules.end()}, " or the "));
}

}  // namespace

std::string workloadTitle(const Result& result, bool withBatch) {
  std::string title = printable(benchmarkTitle(result.benchmark));
  if (result.origin != Origin::NonMlperf) return printable(joinNonEmpty({title, result.preset, result.scenario}, " "));
  title = printable(joinNonEmpty({title, result.scenario}, " "));
  const std::string details = joinNonEmpty(
      {result.preset == "full" ? "" : result.preset, result.dataset == "synthetic" ? "synthetic data" : result.dataset,
       result.precision, withBatch && result.globalBatch ? fmt::format("batch {}", *result.globalBatch) : ""},
      ", ");
  return details.empty() ? title : fmt::format("{} ({})", title, printable(details));
}

std::string fixedRateText(const Result& result) {
  const auto rate = readingOf(result.readings, targetQpsReading);
  return rate ? fmt::format("at a fixed {:.12g} queries/s", *rate) : "";
}

std::string modelTitle(const Result& result) {
  return workloadTitle({.origin = result.origin,
                        .benchmark = result.benchmark,
                        .scenario = result.scenario,
                        .preset = result.preset,
                        .dataset = result.dataset},
                       false);
}

std::string systemIdentity(const Result& result) {
  return fmt::format("{}/{}/{}", result.round, result.submitter, result.system->id);
}

double speedUp(const Result& result, const Result& baseline) {
  return result.metric.lowerIsBetter ? *baseline.value / *result.value : *result.value / *baseline.value;
}

bool isBetter(const Result& result, const Result& other) {
  return result.status == other.status ? speedUp(result, other) > 1 : result.status == Status::Valid;
}

bool haveSameRuns(const Result& a, const Result& b) { return runsKeyOf(a) == runsKeyOf(b); }

Comparability comparabilityWith(const Result& result, const std::string& round) {
  if (result.round == round) return Comparability::Comparable;
  switch (traitsOf(result.suite).roundRule) {
    case RoundRule::TrainingCompatibility: return rulesOf(result.benchmark).comparabilityOf(result.round, round);
    case RoundRule::InferenceScenarios: {
      const std::optional<bool> compares =
          inferenceRoundsCompare(result.benchmark, result.scenario, result.round, round);
      if (!compares) return Comparability::NotKnown;
      return *compares ? Comparability::Comparable : Comparability::NotComparable;
    }
    case RoundRule::AlwaysComparable: break;
  }
  // MLCommons' compatibility table has no section on Storage.
  return isMlperfStorage(result) ? Comparability::NotKnown : Comparability::Comparable;
}

std::vector<ResultPtrs> splitByComparableRounds(const ResultPtrs& alike) {
  std::vector<ResultPtrs> rounds = groupBy(alike, [](const Result& result) { return std::tie(result.round); });
  if (rounds.size() < 2) return rounds;
  std::ranges::sort(rounds, [](const ResultPtrs& a, const ResultPtrs& b) {
    const std::string& left = a.front()->round;
    const std::string& right = b.front()->round;
    return left.empty() || right.empty() ? right.empty() && !left.empty() : naturalLess(left, right);
  });
  std::map<std::string_view, std::size_t> partOfRound;
  std::size_t part = 0;
  const Result* first = rounds.front().front();
  for (const ResultPtrs& round : rounds) {
    if (comparabilityWith(*first, round.front()->round) == Comparability::NotComparable) {
      first = round.front();
      ++part;
    }
    partOfRound[round.front()->round] = part;
  }
  std::vector<ResultPtrs> parts(part + 1);
  for (const Result* result : alike) parts[partOfRound.at(result->round)].push_back(result);
  return parts;
}

bool usesMig(const System& system) {
  static const std::string field = "accelerator_model_name";
  const auto described = system.description.find(field);
  return contains(system.id, "MIG") || (described != system.description.end() && contains(described->second, "MIG"));
}

bool hasMeasuredPower(const Result& result) {
  return traitsOf(result.suite).servesQueries &&
         (readingOf(result.readings, reading::watts) > 0 || readingOf(result.readings, reading::queryEnergy) > 0);
}

std::vector<std::string> brokenRules(const ResultPtrs& results) {
  std::vector<std::string> broken;
  ResultPtrs mlperf;
  std::ranges::copy_if(results, std::back_inserter(mlperf),
                       [](const Result* result) { return result->origin != Origin::NonMlperf; });
  const auto anyHas = [&](auto member, auto value) { return std::ranges::count(results, value, member) > 0; };
  if (!mlperf.empty() && anyHas(&Result::origin, Origin::NonMlperf)) {
    broken.emplace_back("MLPerf against MLPerf only: MLPerf results may not be published beside other measurements.");
  }
  broken.push_back(mixedSuites(mlperf));
  broken.push_back(missedInferenceTargets(mlperf));
  for (const ResultPtrs& alike :
       groupBy(mlperf, [](const Result& result) { return std::tie(result.suite, result.benchmark, result.scenario); }))
    broken.push_back(incomparableRounds(alike));
  if (std::ranges::count(mlperf, Status::Incomplete, &Result::status) > 0) {
    broken.emplace_back("Required runs: a result marked incomplete has too few runs to be an MLPerf score.");
  }
  std::ranges::move(divisionAndCategoryNotices(mlperf), std::back_inserter(broken));
  std::erase(broken, "");
  return broken;
}

}  // namespace pitwall
