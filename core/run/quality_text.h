#pragma once

#include <string>
#include <string_view>

namespace pitwall {

inline constexpr std::string_view wordErrorRate = "word error rate";

/// Of one of the engine's metrics of quality, by its name.
constexpr bool isErrorRate(std::string_view metric) { return metric == wordErrorRate; }

/// "mask AP 0.3391", or an accuracy if the metric has no name. It is rounded towards the worse, so that a miss never
/// reads as its target.
std::string qualityText(const std::string& metric, double value);

}  // namespace pitwall
