#include "core/post/rivals.h"

#include <algorithm>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/repeats.h"

namespace pitwall {

const Result* bestRivalOf(const Result& result, const PublishedRanking& ranking) {
  const std::optional<Standing> standing = ranking.standingOf(result);
  if (!standing || standing->scope != PeerScope::SameHardware) return nullptr;
  const auto rival = std::ranges::find_if(
      standing->peers, [&result](const Result* peer) { return peer->submitter != result.submitter; });
  return rival == standing->peers.end() ? nullptr : *rival;
}

std::vector<ComparedPair> contestsOf(const ResultPtrs& results, const PublishedRanking& ranking) {
  const auto contestKey = [](const Result& result) {
    return std::tuple_cat(workloadKey(result), std::tie(result.submitter, result.division),
                          std::tuple(hardwareSummary(*result.system)));
  };
  std::vector<ComparedPair> contests;
  for (const ResultPtrs& entries : groupBy(results, contestKey)) {
    const Result* best = std::ranges::min(entries, [](const Result* a, const Result* b) { return isBetter(*a, *b); });
    contests.push_back({best, bestRivalOf(*best, ranking)});
  }
  std::ranges::stable_sort(contests, {}, [](const ComparedPair& contest) {
    const Result& result = *contest.result;
    return std::tuple(workloadTitle(result, false), result.system->accelerators(), result.system->accelerator.name());
  });
  // An inference test is often entered for two accuracy targets. It counts for the lower, which has more rivals.
  std::set<RunsKey> seen;
  std::erase_if(contests,
                [&seen](const ComparedPair& contest) { return !seen.insert(runsKeyOf(*contest.result)).second; });
  return contests;
}

}  // namespace pitwall
