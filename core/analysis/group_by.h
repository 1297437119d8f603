#pragma once

#include <functional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/model/result.h"

namespace pitwall {

struct TupleHash {
  template <typename Part>
  static std::size_t of(const Part& part) {
    return std::hash<Part>()(part);
  }
  /// Skips the hashing of empty strings, which most parts of a key are.
  static std::size_t of(const std::string& text) { return text.empty() ? 0 : std::hash<std::string>()(text); }
  template <typename... Parts>
  std::size_t operator()(const std::tuple<Parts...>& key) const {
    std::size_t hash = 0;
    std::apply([&hash](const auto&... part) { ((hash = hash * 1'000'003 + of(part)), ...); }, key);
    return hash;
  }
};

/// Starts to load what keys are usually made of, for the results that come soon after this one. Results are large, so
/// a pass over many of them otherwise spends most of its time waiting for memory.
inline void prefetchAhead(const ResultPtrs& results, std::size_t index) {
  constexpr std::size_t distance = 8;
  if (index + distance >= results.size()) return;
  const Result& later = *results[index + distance];
  __builtin_prefetch(&later.suite);
  __builtin_prefetch(&later.system);
  __builtin_prefetch(&later.scenario);
  __builtin_prefetch(&later.dataset);
  __builtin_prefetch(&later.precision);
  __builtin_prefetch(&later.metric.unit);
  __builtin_prefetch(&later.value);
}

/// Groups results by a tuple, which may hold references into them. Groups and members keep their order.
template <typename KeyOf>
std::vector<ResultPtrs> groupBy(const ResultPtrs& results, KeyOf keyOf) {
  std::unordered_map<std::invoke_result_t<KeyOf, const Result&>, std::size_t, TupleHash> indexes;
  std::vector<ResultPtrs> groups;
  for (std::size_t index = 0; index < results.size(); ++index) {
    prefetchAhead(results, index);
    const Result* result = results[index];
    const auto [entry, isNew] = indexes.try_emplace(keyOf(*result), groups.size());
    if (isNew) groups.emplace_back();
    groups[entry->second].push_back(result);
  }
  return groups;
}

/// At most `limit` results, group by group. The groups take turns to add their next, so that none crowds out another.
inline ResultPtrs takenInTurn(const std::vector<ResultPtrs>& groups, std::size_t limit) {
  std::vector<std::ptrdiff_t> kept(groups.size());
  for (bool more = true; more;) {
    more = false;
    for (std::size_t index = 0; index < groups.size() && limit > 0; ++index) {
      if (kept[index] == std::ssize(groups[index])) continue;
      ++kept[index];
      --limit;
      more = true;
    }
  }
  ResultPtrs taken;
  for (std::size_t index = 0; index < groups.size(); ++index)
    taken.insert(taken.end(), groups[index].begin(), groups[index].begin() + kept[index]);
  return taken;
}

}  // namespace pitwall
