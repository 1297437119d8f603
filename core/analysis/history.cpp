#include "core/analysis/history.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/comparability.h"
#include "core/analysis/group_by.h"
#include "core/analysis/level_shifts.h"
#include "core/analysis/statistics.h"
#include "core/model/text.h"
#include "core/run/log_keys.h"

namespace pitwall {
namespace {

/// A usual run lies beyond each end of the usual range with this chance.
constexpr double chanceBeyondUsualRange = 0.02;
/// A slower level becomes the usual one only once it has lasted for both.
constexpr std::size_t runsUntilSlowerIsUsual = 10;
constexpr std::int64_t msUntilSlowerIsUsual = std::int64_t{7} * 24 * 3'600'000;

/// The driver, the libraries, the settings and the hardware are not in the key, since a history is to show their
/// effect.
auto rerunSeriesKey(const Result& result) {
  const System& system = *result.system;
  const bool isNamedByNodes = !system.machine.empty();
  // The engine uses as many GPUs as it is asked to. For other results, another number is a change of hardware.
  const std::int64_t gpusAskedFor = result.provenance == Provenance::Engine ? system.accelerators().value_or(0) : 0;
  return std::tuple_cat(
      workloadKey(result), std::tie(result.metric.name, result.round, result.division, system.machine),
      std::tuple(std::string_view(isNamedByNodes ? "" : result.submitter.c_str()),
                 std::string_view(isNamedByNodes ? "" : system.id.c_str()), system.nodes.value_or(0), gpusAskedFor,
                 isOfNvLinkOff(result), result.parameters.empty() ? "" : parametersText(result.parameters)));
}

/// Student's prediction interval for one more run, on a log scale.
std::optional<Range> predictedRangeOf(const ResultPtrs& usual) {
  if (usual.size() < leastRunsForScatter) return std::nullopt;
  const double level = levelOf(usual);
  std::vector<double> deviations;
  deviations.reserve(usual.size());
  for (const Result* run : usual) deviations.push_back(std::log(*run->value / level));
  const auto count = static_cast<double>(usual.size());
  const double error = standardDeviation(deviations) * std::sqrt((count + 1) / (count - 1));
  const double reach =
      std::exp(studentQuantile(1 - chanceBeyondUsualRange, static_cast<int>(usual.size()) - 1) * error);
  return Range{level / reach, level * reach};
}

Trend trendOf(const Result& run, const ResultPtrs& usual, double thresholdPercent, ResultSource& source) {
  const double change = percentChange(*run.value, levelOf(usual), run.metric);
  if (change == 0 || std::abs(change) < thresholdPercent) return Trend::Same;
  const std::optional<Range> range = predictedRangeOf(usual);
  if (range ? range->holds(*run.value) : !areFarApart({&run}, usual, source)) return Trend::Unknown;
  return change < 0 ? Trend::Slower : Trend::Faster;
}

bool hasBecomeUsual(const ResultPtrs& level, bool isSlower, const ResultPtrs& usual) {
  if (!isSlower) return level.size() >= std::min(leastRunsForScatter, usual.size());
  return level.size() >= runsUntilSlowerIsUsual &&
         *level.back()->measuredAtMs - *level.front()->measuredAtMs >= msUntilSlowerIsUsual;
}

void chooseUsualLevel(History& history, double thresholdPercent) {
  ResultPtrs& usual = history.usual;
  for (ResultPtrs level : history.levels) {
    std::erase(level, &history.latest());
    if (level.empty()) continue;
    const double change = usual.empty() ? 0 : percentChange(levelOf(level), levelOf(usual), history.latest().metric);
    if (usual.empty() || std::abs(change) < thresholdPercent) {
      usual.insert(usual.end(), level.begin(), level.end());
    } else if (hasBecomeUsual(level, change < 0, usual)) {
      history.formerLevel = levelOf(usual);
      usual = std::move(level);
    }
  }
}

/// The first runs of a slowdown are too few to prove a shift. As usual runs, they would widen the range and hide it.
void dropStartOfSlowdown(History& history, double thresholdPercent, ResultSource& source) {
  ResultPtrs& usual = history.usual;
  const std::size_t recent = std::min(usual.size(), runsUntilSlowerIsUsual);
  for (std::size_t start = std::max(usual.size() - recent, leastRunsForScatter); start < usual.size(); ++start) {
    const ResultPtrs before(usual.begin(), usual.begin() + static_cast<std::ptrdiff_t>(start));
    const auto staysSlow = [&, level = levelOf(before)](const Result* run) {
      return percentChange(*run->value, level, run->metric) < -thresholdPercent / 2;
    };
    if (std::all_of(std::ranges::find(history.runs, usual[start]), history.runs.end(), staysSlow) &&
        trendOf(*usual[start], before, thresholdPercent, source) == Trend::Slower) {
      usual = before;
      return;
    }
  }
}

}  // namespace

std::optional<double> History::usualLevel() const {
  return usual.empty() ? std::nullopt : std::optional(levelOf(usual));
}

std::optional<double> History::changePercent() const {
  return usual.empty() ? std::nullopt : std::optional(percentChange(*latest().value, levelOf(usual), latest().metric));
}

bool canHaveHistory(const Result& result) {
  if (result.origin == Origin::Verified || result.isCatalogued() || !result.measuredAtMs) return false;
  return result.status != Status::Invalid && (!result.system->machine.empty() || result.system->id != "unknown");
}

bool isOfNvLinkOff(const Result& result) {
  static const std::string folder = "/" + std::string(nvLinkSideFolders.back());
  return contains(result.key, folder);
}

std::vector<ResultPtrs> findSeriesOfReruns(const ResultPtrs& results) {
  ResultPtrs usable;
  std::ranges::copy_if(results, std::back_inserter(usable), [](const Result* result) {
    return canHaveHistory(*result) && result->value > 0 && !hasFixedRate(*result);
  });
  std::vector<ResultPtrs> all = groupBy(usable, rerunSeriesKey);
  for (ResultPtrs& runs : all)
    std::ranges::sort(runs, {}, [](const Result* run) { return std::tie(run->measuredAtMs, run->ref, run->id); });
  return all;
}

History judgeSeries(ResultPtrs runs, double thresholdPercent, ResultSource& source) {
  runs.erase(runs.begin(), runs.end() - static_cast<std::ptrdiff_t>(std::min(runs.size(), maxRunsInHistory)));
  History history{.runs = std::move(runs)};
  history.levels = findLevels(history.runs, thresholdPercent, source);
  chooseUsualLevel(history, thresholdPercent);
  if (history.usual.empty()) return history;
  dropStartOfSlowdown(history, thresholdPercent, source);
  history.usualRange = predictedRangeOf(history.usual);
  history.verdict = trendOf(history.latest(), history.usual, thresholdPercent, source);
  return history;
}

std::vector<History> findHistories(const ResultPtrs& results, double thresholdPercent, ResultSource& source) {
  std::vector<History> all;
  for (ResultPtrs& runs : findSeriesOfReruns(results))
    all.push_back(judgeSeries(std::move(runs), thresholdPercent, source));
  std::ranges::stable_sort(all, {}, [](const History& history) {
    const double slowdown = history.verdict == Trend::Slower ? *history.changePercent() : 0;
    return std::tuple(slowdown, history.usual.empty(), -*history.latest().measuredAtMs);
  });
  return all;
}

}  // namespace pitwall
