#include "core/chart/date_axis.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/posix/clock.h"

namespace pitwall {
namespace {

constexpr std::int64_t msInHour = 3'600'000;
constexpr std::int64_t msInDay = 24 * msInHour;
constexpr std::int64_t dateAxisParts = 4;

}  // namespace

DateAxis::DateAxis(std::vector<std::int64_t> dates) : dates_(std::move(dates)) { std::ranges::sort(dates_); }

double DateAxis::positionOf(std::int64_t date) const { return static_cast<double>(date - dates_.front()) / msInDay; }

bool DateAxis::spansYears() const { return formatUtc(dates_.front(), "%Y") != formatUtc(dates_.back(), "%Y"); }

std::string DateAxis::labelOf(std::int64_t date) const {
  const std::int64_t span = dates_.back() - dates_.front();
  const std::string day = formatUtc(date, spansYears() ? "%-d %b %Y" : "%-d %b");
  return span >= 2 * msInDay ? day : day + formatUtc(date, span > 0 && span < msInHour ? ", %H:%M:%S" : ", %H:%M");
}

Axis DateAxis::withTicksAt(std::vector<std::int64_t> marked) const {
  const double end = positionOf(dates_.back());
  const double margin = end > 0 ? end * 0.04 : 1;
  Axis axis{.min = -margin, .max = end + margin, .scale = Scale::Linear, .ticksAreData = true, .isOfDates = true};
  axis.title = spansYears() ? "Date (UTC)" : formatUtc(dates_.front(), "Date in %Y (UTC)");
  marked.insert(marked.end(), {dates_.front(), dates_.back()});
  const std::int64_t step = (dates_.back() - dates_.front()) / dateAxisParts;
  for (std::int64_t part = 1; part < dateAxisParts; ++part) {
    const std::int64_t date = *std::ranges::lower_bound(dates_, dates_.front() + step * part);
    if (std::ranges::none_of(marked, [&](std::int64_t other) { return std::abs(other - date) < step / 2; }))
      marked.push_back(date);
  }
  std::set<std::string> labels;
  for (const std::int64_t date : marked) {
    if (labels.insert(labelOf(date)).second) axis.ticks.push_back({positionOf(date), labelOf(date)});
  }
  // The layout keeps the last tick in any case, and then the others in their order.
  std::ranges::rotate(axis.ticks, axis.ticks.begin() + 1);
  return axis;
}

}  // namespace pitwall
