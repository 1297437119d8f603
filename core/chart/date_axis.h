#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/chart/chart_spec.h"

namespace pitwall {

/// A horizontal axis of dates in UTC. Its positions are days since the first date. Dates are Unix times in ms.
class DateAxis {
 public:
  /// Takes the dates of all points, of which there must be at least one.
  explicit DateAxis(std::vector<std::int64_t> dates);

  double positionOf(std::int64_t date) const;
  /// "9 Dec", with the time of day if the dates are close together, and the year if they are of several.
  std::string labelOf(std::int64_t date) const;
  /// Returns an axis with ticks at some of the points' dates. Where they do not all fit, the `marked` ones are kept.
  Axis withTicksAt(std::vector<std::int64_t> marked) const;

 private:
  bool spansYears() const;

  std::vector<std::int64_t> dates_;  ///< Ascending.
};

}  // namespace pitwall
