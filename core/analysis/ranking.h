#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "core/analysis/comparability.h"

namespace pitwall {

/// Leaves the better of two results in `best`, which may be null at first, and adds the other to `slower`.
inline void keepBetter(const Result*& best, const Result* rival, ResultPtrs& slower) {
  if (best == nullptr) {
    best = rival;
  } else {
    slower.push_back(isBetter(*rival, *best) ? std::exchange(best, rival) : rival);
  }
}

/// Returns the indexes below `count` by descending merit, except that no group has a second before all have a first.
template <typename MeritOf, typename GroupOf>
std::vector<std::size_t> rankInTurns(std::size_t count, MeritOf meritOf, GroupOf groupOf) {
  std::vector<std::size_t> order;
  std::vector<decltype(meritOf(count))> merits;
  for (std::size_t index = 0; index < count; ++index) {
    order.push_back(index);
    merits.push_back(meritOf(index));
  }
  std::ranges::stable_sort(order, std::greater(), [&merits](std::size_t index) { return merits[index]; });
  std::map<decltype(groupOf(count)), std::size_t> nextTurns;
  std::vector<std::size_t> turns(count);
  for (const std::size_t index : order) turns[index] = nextTurns[groupOf(index)]++;
  std::ranges::stable_sort(order, {}, [&turns](std::size_t index) { return turns[index]; });
  return order;
}

}  // namespace pitwall
