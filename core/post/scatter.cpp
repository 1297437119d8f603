#include "core/post/scatter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/repeats.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

std::string columnOf(const ChartPoint& point, std::string_view name) {
  if (!point.data) return "";
  const auto found = std::ranges::find(point.data->columns, name, [](const auto& column) { return column.first; });
  return found == point.data->columns.end() ? "" : found->second;
}

std::optional<Range> intervalOf(const ComparedPair& pair, ResultSource& source) {
  return speedUpInterval(source.withRuns(*pair.result), source.withRuns(*pair.baseline));
}

std::string pairText(const ComparedPair& pair, const Range& interval) {
  const auto name = [](const Result& result) {
    return fmt::format("{} ({})", systemTitle(result), formatScore(result));
  };
  const RatioFormat format({interval.min, interval.max});
  return printable(fmt::format("{} against {} in {} may be anything from {}× to {}× as fast", name(*pair.result),
                               name(*pair.baseline), workloadTitle(*pair.result, false), format(interval.min),
                               format(interval.max)));
}

}  // namespace

std::vector<ComparedPair> statedPairsOf(const ChartSpec& chart, const ResultPtrs& cited) {
  std::map<std::string, const Result*> byId;
  for (const Result* result : cited) byId.emplace(std::to_string(result->id), result);
  std::vector<ComparedPair> pairs;
  std::map<std::string, const Result*> firstOfPair;
  for (const ChartSeries& series : chart.series) {
    for (const ChartPoint& point : series.points) {
      const auto own = byId.find(std::to_string(point.result));
      if (own == byId.end()) continue;
      const Result* other = nullptr;
      if (const auto baseline = byId.find(columnOf(point, "baseline_id")); baseline != byId.end()) {
        other = baseline->second;
      } else if (const std::string pair = columnOf(point, "pair"); !pair.empty()) {
        other = firstOfPair.try_emplace(pair, own->second).first->second;
      }
      if (other != nullptr && other != own->second) pairs.push_back({own->second, other});
    }
  }
  return pairs;
}

std::vector<ComparedPair> withoutRepeats(std::vector<ComparedPair> pairs) {
  std::set<std::pair<RunsKey, RunsKey>> seen;
  std::erase_if(pairs, [&seen](const ComparedPair& pair) {
    return !seen.emplace(runsKeyOf(*pair.result), runsKeyOf(*pair.baseline)).second;
  });
  return pairs;
}

std::vector<ComparedPair> neighboursAmong(const ResultPtrs& results) {
  ResultPtrs scored = results;
  std::erase_if(scored, [](const Result* result) { return result->value.value_or(0) <= 0; });
  std::vector<ComparedPair> pairs;
  for (const ResultPtrs& sameWork : groupBy(scored, [](const Result& result) { return modelKey(result); })) {
    for (ResultPtrs& alike : splitByComparableRounds(sameWork)) {
      std::ranges::stable_sort(alike, [](const Result* a, const Result* b) { return speedUp(*a, *b) > 1; });
      for (std::size_t index = 1; index < alike.size(); ++index) {
        if (!haveSameRuns(*alike[index - 1], *alike[index])) pairs.push_back({alike[index - 1], alike[index]});
      }
    }
  }
  return pairs;
}

std::optional<bool> isWithinScatter(const ComparedPair& pair, ResultSource& source) {
  const std::optional<Range> interval = intervalOf(pair, source);
  return interval ? std::optional(interval->holds(1)) : std::nullopt;
}

std::string scatterWarning(const std::vector<ComparedPair>& pairs, ResultSource& source) {
  std::vector<ComparedPair> doubtful;
  std::ranges::copy_if(pairs, std::back_inserter(doubtful),
                       [&source](const ComparedPair& pair) { return isWithinScatter(pair, source).value_or(false); });
  if (doubtful.empty()) return "";
  // The largest of them is the one that a reader is most likely to take for real.
  const ComparedPair& largest = *std::ranges::max_element(
      doubtful, {}, [](const ComparedPair& pair) { return std::abs(std::log(speedUp(*pair.result, *pair.baseline))); });
  const std::string example = pairText(largest, *intervalOf(largest, source));
  if (doubtful.size() == 1) return "A difference is within the runs' scatter: " + example + ".";
  return fmt::format("{} differences are within the runs' scatter. For example, {}.", doubtful.size(), example);
}

}  // namespace pitwall
