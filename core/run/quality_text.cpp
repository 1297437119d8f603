#include "core/run/quality_text.h"

#include <cmath>

#include "core/model/text.h"

namespace pitwall {

std::string qualityText(const std::string& metric, double value) {
  const double shown = isErrorRate(metric) ? std::ceil(value * 1e4 - 1e-6) : std::floor(value * 1e4 + 1e-6);
  return (metric.empty() ? "accuracy" : metric) + " " + exactText(shown == 0 ? 0 : shown / 1e4);  // Never -0.
}

}  // namespace pitwall
