#include "core/analysis/rounds.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/group_by.h"
#include "core/analysis/repeats.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

/// Adds the members' series, and returns whether they had any.
bool addRoundSeries(const ResultPtrs& members, Track track, bool joinedByHardware, std::vector<RoundSeries>& found) {
  if (members.size() < 2) return false;
  std::vector<ResultPtrs> rounds = groupBy(members, [](const Result& result) { return std::tie(result.round); });
  std::ranges::sort(rounds, naturalLess,
                    [](const ResultPtrs& round) -> const std::string& { return round.front()->round; });

  const std::size_t before = found.size();
  RoundSeries series{.joinedByHardware = joinedByHardware};
  const auto finish = [&] {
    if (series.steps.front().result->round != series.steps.back().result->round) found.push_back(series);
    series.steps.clear();
  };
  const Result* first = nullptr;
  const Result* previous = nullptr;
  std::set<RunsKey> seen;
  for (ResultPtrs& round : rounds) {
    const auto better = [](const Result* a, const Result* b) { return isBetter(*a, *b); };
    if (track == Track::Picked) {
      std::ranges::stable_sort(round, better);
    } else {
      round = {std::ranges::min(round, better)};
    }
    if (first != nullptr && comparabilityWith(*first, round.front()->round) == Comparability::NotComparable) {
      first = previous = nullptr;
      seen.clear();
      if (track != Track::Picked) finish();
    }
    const std::size_t seenBefore = seen.size();
    for (const Result* result : round) seen.insert(runsKeyOf(*result));
    const bool isRepeat = seen.size() == seenBefore;
    for (const Result* result : round) series.steps.push_back({result, first, previous, isRepeat});
    if (!isRepeat) previous = round.front();
    if (first == nullptr) first = previous;
  }
  finish();
  return found.size() > before;
}

/// Inference systems range from phones to racks, and many are entered in several configurations, so equal accelerators
/// alone do not make two of them one machine.
auto inferenceConfigurationKey(const Result& result) {
  const System& system = *result.system;
  const bool isInference = traitsOf(result.suite).servesQueries;
  const bool runsOnHost = isInference && system.accelerators() == 0;
  return std::tuple(runsOnHost ? squashed(system.described("host_processor_model_name")) : "",
                    isInference && usesMig(system), hasMeasuredPower(result));
}

void addPlatformSeries(const ResultPtrs& results, std::vector<RoundSeries>& found) {
  const auto hardwareKey = [](const Result& result) {
    const System& system = *result.system;
    return std::tuple_cat(workloadKey(result), acceleratorKey(system), std::tie(result.submitter, result.division),
                          std::tuple(system.accelerators(), system.accelerators() == 0 ? system.nodes : Count(),
                                     system.interconnect == Interconnect::NvLinkBridge));
  };
  for (const ResultPtrs& alike : groupBy(results, hardwareKey)) {
    if (alike.size() < 2) continue;
    // Submitters rename their systems between rounds, so those left over are joined by their accelerators.
    ResultPtrs loose;
    for (const ResultPtrs& members :
         groupBy(alike, [](const Result& result) { return std::tuple(squashed(result.system->platform)); })) {
      if (!addRoundSeries(members, Track::Platform, false, found))
        loose.insert(loose.end(), members.begin(), members.end());
    }
    if (isOpenInference(*alike.front())) continue;
    for (const ResultPtrs& members : groupBy(loose, inferenceConfigurationKey))
      addRoundSeries(members, Track::Platform, true, found);
  }
}

}  // namespace

std::vector<RoundSeries> findRoundSeries(const ResultPtrs& results, Track track) {
  ResultPtrs dated;
  std::ranges::copy_if(results, std::back_inserter(dated), [track](const Result* result) {
    const std::int64_t chips = result->system->accelerators().value_or(-1);
    const bool hasSize = track == Track::Picked || chips > 0 || (track == Track::Platform && chips == 0);
    return !result->round.empty() && hasSize;
  });
  std::vector<RoundSeries> found;
  if (track == Track::Platform) {
    addPlatformSeries(dated, found);
  } else {
    const auto key = [best = track == Track::Best](const Result& result) {
      return std::tuple_cat(workloadKey(result), std::tuple(std::string_view(best ? result.division.c_str() : ""),
                                                            best ? result.system->accelerators() : Count()));
    };
    for (const ResultPtrs& members : groupBy(dated, key)) addRoundSeries(members, track, false, found);
  }
  std::ranges::stable_sort(found, std::greater(), [](const RoundSeries& series) { return series.steps.size(); });
  return found;
}

std::vector<RoundSeries> withoutRepeats(std::vector<RoundSeries> all) {
  std::set<std::vector<RunsKey>> seen;
  std::vector<RoundSeries> kept;
  for (RoundSeries& series : all) {
    std::erase_if(series.steps, [](const RoundStep& step) { return step.isRepeat; });
    if (series.steps.front().result->round == series.steps.back().result->round) continue;
    std::vector<RunsKey> runs;
    runs.reserve(series.steps.size());
    for (const RoundStep& step : series.steps) runs.push_back(runsKeyOf(*step.result));
    if (seen.insert(std::move(runs)).second) kept.push_back(std::move(series));
  }
  std::ranges::stable_sort(kept, std::greater(), [](const RoundSeries& series) { return series.steps.size(); });
  return kept;
}

Track naturalTrack(const ResultPtrs& results) {
  const auto key = [](const Result& result) { return std::tuple_cat(workloadKey(result), std::tie(result.round)); };
  std::set<decltype(key(*results.front()))> seen;
  if (std::ranges::all_of(results, [&](const Result* result) { return seen.insert(key(*result)).second; }))
    return Track::Picked;
  // A platform has one submitter, and the first that has a series settles it.
  const auto hasSeries = [](const ResultPtrs& own) { return !findRoundSeries(own, Track::Platform).empty(); };
  const auto bySubmitter = groupBy(results, [](const Result& result) { return std::tie(result.submitter); });
  return std::ranges::any_of(bySubmitter, hasSeries) ? Track::Platform : Track::Best;
}

}  // namespace pitwall
