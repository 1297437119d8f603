#include "core/post/reruns.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/bundle/bundle_source.h"

namespace pitwall {
namespace {

std::string rerunKeyOf(const Result& result) {
  // A colleague's run on the same machine is no rerun of one's own.
  std::string key = fmt::format("{}\n{}\n{}\n{}\n{}", bundleNameOf(result.importPath), result.preset, result.dataset,
                                result.metric.unit, result.globalBatch.value_or(0));
  using enum Field;
  for (const Field field : {Suite, Round, Division, Submitter, System, Machine, Accelerator, Accelerators, Nodes,
                            Interconnect, Framework, Benchmark, Scenario, Precision, Where})
    key += '\n' + valueOf(result, field);
  return key;
}

/// Finds the latest of each series of reruns among some results.
class LatestRuns {
 public:
  explicit LatestRuns(const ResultPtrs& results) {
    const auto order = [](const Result* one) { return std::tuple(one->value > 0, one->measuredAtMs, one->ref); };
    for (const Result* result : results) {
      if (!mayBeRerun(*result)) continue;
      const Result*& latest = byKey_.try_emplace(rerunKeyOf(*result), result).first->second;
      if (order(result) > order(latest)) latest = result;
    }
  }

  /// The result must be among those given.
  const Result* of(const Result* result) const { return mayBeRerun(*result) ? byKey_.at(rerunKeyOf(*result)) : result; }

 private:
  std::unordered_map<std::string, const Result*> byKey_;
};

}  // namespace

bool mayBeRerun(const Result& result) { return result.origin != Origin::Verified && result.measuredAtMs; }

ResultPtrs withoutEarlierRuns(const ResultPtrs& results) {
  const LatestRuns latest(results);
  ResultPtrs kept = results;
  std::erase_if(kept, [&latest](const Result* result) { return latest.of(result) != result; });
  return kept;
}

bool shouldFollowReruns(const View& view, const ResultIndex& index) {
  return std::ranges::any_of(index.matching(view.filter), [](const Result* result) { return mayBeRerun(*result); }) &&
         withLatestReruns(view, index) == view;
}

View withLatestReruns(View view, const ResultIndex& index) {
  const LatestRuns latest(pointersTo(index.results()));
  const auto latestId = [&](ResultId id) { return index.find(id) == nullptr ? id : latest.of(index.find(id))->id; };
  view.baseline = latestId(view.baseline);
  for (const ResultId id : std::exchange(view.picked, {})) view.picked.insert(latestId(id));
  const ResultPtrs matches = index.matching(view.filter);
  if (std::ranges::all_of(matches, [&latest](const Result* result) { return latest.of(result) == result; }))
    return view;
  // A rerun may differ from the earlier run in what the filter asks for, such as its tags or its source.
  Filter ofLatest;
  for (const Result* result : matches) ofLatest.values[Field::Id].insert(std::to_string(latest.of(result)->id));
  if (view.filter.values.contains(Field::Round)) ofLatest.values[Field::Round] = view.filter.chosen(Field::Round);
  view.filter = std::move(ofLatest);
  return view;
}

}  // namespace pitwall
