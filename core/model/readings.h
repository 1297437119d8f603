#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pitwall {
/// Figures beside a result's headline, or those of one point of its sweep, by name. What was not measured is absent.
using Readings = std::map<std::string, double, std::less<>>;

inline std::optional<double> readingOf(const Readings& readings, std::string_view name) {
  const auto found = readings.find(name);
  return found == readings.end() ? std::nullopt : std::optional(found->second);
}

/// They are stored, logged and printed as columns, so none may change its meaning.
namespace reading {

inline constexpr const char* throughput = "throughput";  ///< Samples a second.
inline constexpr const char* latency = "latency_ms";     ///< At the percentile that the scenario judges.
inline constexpr const char* percentile = "latency_percentile";
inline constexpr const char* latencyBound = "latency_bound_ms";
inline constexpr const char* meanLatency = "latency_mean_ms";
inline constexpr const char* firstToken = "first_token_p99_ms";
inline constexpr const char* perToken = "per_token_p99_ms";
inline constexpr const char* accuracy = "accuracy";
inline constexpr const char* watts = "power_w";
inline constexpr const char* queryEnergy = "energy_per_query_mj";
inline constexpr const char* load = "load";  ///< What a search varies: queries a second, or samples in a query.
inline constexpr const char* passed = "passed";

inline constexpr const char* messageBytes = "message_bytes";
inline constexpr const char* microseconds = "time_us";
inline constexpr const char* algorithmBandwidth = "algorithm_gb_per_s";
inline constexpr const char* busBandwidth = "bus_gb_per_s";
inline constexpr const char* averageBusBandwidth = "average_bus_gb_per_s";
inline constexpr const char* ranks = "ranks";

inline constexpr const char* readBytes = "read_bytes_per_s";  ///< What storage gives, or what training takes.
inline constexpr const char* writtenBytes = "write_bytes_per_s";
inline constexpr const char* readIops = "read_iops";
inline constexpr const char* writeIops = "write_iops";

inline constexpr const char* dataShare = "data_share";  ///< Of the steps' time, as are the next two.
inline constexpr const char* computeShare = "compute_share";
inline constexpr const char* communicationShare = "communication_share";

/// "latency_p99_ms"
inline std::string latencyAt(std::string_view percent) { return "latency_p" + std::string(percent) + "_ms"; }

}  // namespace reading

}  // namespace pitwall
