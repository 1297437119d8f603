#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pitwall {
/// What nccl-tests multiplies a collective's algorithm bandwidth by, so that the figure is that of the links whatever
/// the number of ranks. Missing for a collective that it does not know.
inline std::optional<double> busFactor(std::string_view collective, std::int64_t ranks) {
  const double others = static_cast<double>(ranks - 1) / static_cast<double>(ranks);
  if (collective == "broadcast" || collective == "reduce" || collective == "sendrecv") return 1;
  if (ranks < 1) return std::nullopt;
  if (collective == "all_reduce") return 2 * others;
  for (const char* name : {"all_gather", "reduce_scatter", "alltoall", "gather", "scatter"}) {
    if (collective == name) return others;
  }
  return std::nullopt;
}

}  // namespace pitwall
