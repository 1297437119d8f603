#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/analysis/figures.h"
#include "core/analysis/level_shifts.h"
#include "core/chart/chart_builder.h"
#include "core/chart/date_axis.h"
#include "core/chart/history_text.h"
#include "core/chart/naming.h"
#include "core/chart/unique_names.h"
#include "core/formats/csv.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultHistoryLimit = 4;
constexpr std::size_t maxShiftsExplained = 3;

struct LevelShift {
  const Result* first = nullptr;  ///< The first run of the new level.
  double changePercent = 0;       ///< Against the level before.
  std::string changes;
};

/// Returns the shifts, the latest first. The latest run alone is no shift, since it may be an outlier.
std::vector<LevelShift> shiftsOf(const History& history, ResultSource& source) {
  std::vector<LevelShift> shifts;
  for (std::size_t index = history.levels.size() - 1; index > 0; --index) {
    const ResultPtrs& before = history.levels[index - 1];
    const ResultPtrs& level = history.levels[index];
    if (level.front() == &history.latest()) continue;
    shifts.push_back({level.front(), percentChange(levelOf(level), levelOf(before), history.latest().metric),
                      changesAfter(before, *level.front(), source)});
  }
  return shifts;
}

struct HistoryFinding {
  std::string claim;                ///< Follows the name of the work.
  std::string cause{};              ///< What changed, as a sentence.
  const Result* shiftAt = nullptr;  ///< Set if it is about the shift at this run.
};

std::string causeSentence(const std::string& changes) {
  return changes.empty() ? "Nothing that was recorded changed then" : "What changed then: " + changes;
}

HistoryFinding findingOf(const History& history, const std::vector<LevelShift>& shifts, ResultSource& source) {
  if (history.usual.empty()) return {"has been run only once"};
  const bool standsOut = history.verdict == Trend::Slower || history.verdict == Trend::Faster;
  const ResultPtrs& lastLevel = history.levels.back();
  const bool lastLevelIsUsual = std::ranges::count(history.usual, lastLevel.front()) > 0;
  if (history.levels.size() > 1 && lastLevel.size() > 1) {
    const LevelShift& shift = shifts.front();
    const std::string since = " since " + dateOfRun(*shift.first, history);
    const std::string cause = causeSentence(shift.changes);
    if (lastLevelIsUsual && !standsOut && history.usual.front() != lastLevel.front())
      return {"has been back at its usual speed" + since, cause, shift.first};
    // A partial recovery is a shift for the better, but the finding is that the work is still slow.
    const bool agreesWithVerdict = (history.verdict == Trend::Slower) == (shift.changePercent < 0);
    if (!standsOut || (!lastLevelIsUsual && agreesWithVerdict))
      return {"has been " + slowerOrFasterText(shift.changePercent) + since, cause, shift.first};
  }
  if (standsOut) {
    const std::string changes = changesAfter(history.usual, history.latest(), source);
    return {fmt::format("was {} in its latest run than {}", slowerOrFasterText(*history.changePercent()),
                        history.usual.size() == 1 ? "on " + dateOfRun(*history.usual.front(), history) : "usual"),
            changes.empty() ? "Nothing that was recorded has changed" : "What changed: " + changes};
  }
  if (history.levels.size() > 1 && history.verdict == Trend::Same)
    return {"was about as fast as usual in its latest run"};
  if (history.levels.size() > 1 || !history.usualRange) return {"has too few runs to tell a shift from scatter"};
  return {"shows no shift in " + countOf(history.runs.size(), "run")};
}

ResultPtrs runsOfHistories(const std::vector<History>& all) {
  ResultPtrs runs;
  for (const History& history : all) runs.insert(runs.end(), history.runs.begin(), history.runs.end());
  return runs;
}

std::vector<History> historiesToDraw(const ResultPtrs& results, ChartBuilder& chart) {
  std::vector<History> all =
      findHistories(results, chart.request.threshold.value_or(defaultThresholdPercent), chart.source);
  if (const Result* focus = chart.surroundings.focus)
    std::erase_if(all, [focus](const History& history) { return std::ranges::count(history.runs, focus) == 0; });
  if (all.empty()) return all;
  const std::size_t found = all.size();
  ResultPtrs kept = results;
  const auto leaveOutDropped = [&](const std::string& why) {
    const ResultPtrs before = std::exchange(kept, runsOfHistories(all));
    chart.leaveOut(allExcept(before, kept), why);
  };
  leaveOutDropped(fmt::format("before the latest {} of their series", maxRunsInHistory));
  if (!all.front().usual.empty()) std::erase_if(all, [](const History& history) { return history.usual.empty(); });
  leaveOutDropped("with no rerun");
  std::erase_if(all,
                [metric = all.front().latest().metric](const History& one) { return one.latest().metric != metric; });
  leaveOutDropped("in another unit");
  all.resize(std::min(all.size(), chart.request.limit.value_or(defaultHistoryLimit)));
  leaveOutDropped("in further series");
  if (all.size() < found)
    chart.addMethodNote(fmt::format("{} of {} series, slowdowns first.", all.size(), countOf(found, "")));
  return all;
}

/// Returns the runs of each level that is slower than the usual one, and the latest run if that is.
ResultPtrs slowRunsOf(const History& history) {
  ResultPtrs slow;
  for (const ResultPtrs& level : history.levels) {
    const bool isSlow = !history.usual.empty() && level.front() != &history.latest() &&
                        level.front()->measuredAtMs > history.usual.front()->measuredAtMs &&
                        std::ranges::count(history.usual, level.front()) == 0 &&
                        percentChange(levelOf(level), *history.usualLevel(), history.latest().metric) < 0;
    if (isSlow) slow.insert(slow.end(), level.begin(), level.end());
  }
  if (history.verdict == Trend::Slower) slow.push_back(&history.latest());
  return slow;
}

class HistoryPlot {
 public:
  HistoryPlot(const DateAxis& dates, bool isSingle, ChartBuilder& chart)
      : dates_(dates), isSingle_(isSingle), chart_(chart) {}

  void addRuns(const History& history, const std::vector<LevelShift>& shifts, const std::string& name) const {
    SeriesLook look{.name = name, .colourName = name, .style = SeriesStyle::Line};
    if (isSingle_) look.colour = highlightColour;
    const ResultPtrs slow = isSingle_ && chart_.request.highlight.empty() ? slowRunsOf(history) : ResultPtrs();
    if (!slow.empty()) chart_.spec.colourKeys = {{"Slower than usual", alertColour}};
    for (const Result* run : history.runs) {
      ChartPoint point = chart_.pointOf(*run);
      point.x = positionOf(run);
      point.runs.clear();
      if (std::ranges::count(slow, run) > 0) point.tint = Tint::Alert;
      if (run != &history.latest()) point.valueText = point.detailText = "";
      point.tooltip += "\nMeasured at " + measuredAtText(*run);
      const auto shift = std::ranges::find(shifts, run, &LevelShift::first);
      const bool startsLevel = shift != shifts.end();
      if (startsLevel)
        point.tooltip += "\n" + slowerOrFasterText(shift->changePercent) + ". " + causeSentence(shift->changes);
      point.data->label = name + ", " + dates_.labelOf(*run->measuredAtMs);
      point.data->columns.insert(point.data->columns.end(),
                                 {{"measured_at", measuredAtText(*run)},
                                  {"machine", csvText(machineOfHistory(*run))},
                                  {"shift_percent", startsLevel ? exactText(shift->changePercent) : ""},
                                  {"changed", startsLevel ? csvText(shift->changes) : ""}});
      chart_.add(*run, std::move(point), look);
    }
  }

  void addUsualRange(const History& history, const std::string& name) const {
    if (!history.usualRange) return;
    const double overhang = -chart_.spec.xAxis.min;
    const bool isFromStart = history.usual.front() == history.runs.front();
    const Range x{positionOf(history.usual.front()) - (isFromStart ? overhang : 0), chart_.spec.xAxis.max};
    const double level = *history.usualLevel();
    chart_.spec.bands.push_back({.x = x, .value = *history.usualRange, .series = isSingle_ ? "" : name});
    if (isSingle_) chart_.spec.references.push_back({.points = {{x.min, level}, {x.max, level}}, .label = "Usual"});
  }

  /// Draws an upright line at each shift. A line has no label if that would run into the next line.
  void markShifts(const std::vector<LevelShift>& shifts, Range height, const std::string& name) const {
    constexpr double labelShareOfAxis = 0.16;
    const Axis& axis = chart_.spec.xAxis;
    double next = HUGE_VAL;
    for (const LevelShift& shift : shifts) {
      const double x = positionOf(shift.first);
      const bool hasRoom = std::exchange(next, x) - x > labelShareOfAxis * (axis.max - axis.min);
      chart_.spec.references.push_back({.points = {{x, height.min}, {x, height.max}},
                                        .label = hasRoom && isSingle_ ? slowerOrFasterText(shift.changePercent) : "",
                                        .series = isSingle_ ? "" : name});
    }
  }

 private:
  double positionOf(const Result* run) const { return dates_.positionOf(*run->measuredAtMs); }

  const DateAxis& dates_;
  bool isSingle_;
  ChartBuilder& chart_;
};

/// The line at a shift ends above the points and the band, so that its label is clear of them.
Range heightOfShiftLines(const History& history) {
  const auto [lowest, highest] = std::ranges::minmax(history.runs, {}, &Result::value);
  const double high = std::max(*highest->value, history.usualRange.value_or(Range()).max);
  return {*lowest->value, high * std::max(std::pow(high / *lowest->value, 0.1), 1.02)};
}

/// Names each series by what tells it from the others.
std::vector<std::string> namesOfHistories(const std::vector<History>& all) {
  const auto varies = [&all](std::string (*titleOf)(const Result&)) {
    return std::ranges::any_of(
        all, [&](const History& history) { return titleOf(history.latest()) != titleOf(all.front().latest()); });
  };
  const bool namesWork = varies(workOfHistory);
  const bool namesMachine = varies(machineTitle) || !namesWork;
  UniqueNames unique;
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const History& history : all) {
    names.push_back(unique.take(joinNonEmpty(
        {namesMachine ? machineTitle(history.latest()) : "", namesWork ? workOfHistory(history.latest()) : ""}, ": ")));
  }
  return names;
}

void buildHistory(const ResultPtrs& results, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  const std::vector<History> all = historiesToDraw(results, chart);
  if (all.empty()) {
    spec.whyEmpty = "The picked result has no history. Pick a result of your own that has a date and a score.";
    return;
  }
  const bool isSingle = all.size() == 1;
  const ResultPtrs drawn = runsOfHistories(all);
  std::vector<std::int64_t> measured;
  measured.reserve(drawn.size());
  for (const Result* run : drawn) measured.push_back(*run->measuredAtMs);
  const DateAxis dates(std::move(measured));
  std::vector<std::vector<LevelShift>> shifts;
  std::vector<std::int64_t> shiftDates;
  for (const History& history : all) {
    for (const LevelShift& shift : shifts.emplace_back(shiftsOf(history, chart.source)))
      shiftDates.push_back(*shift.first->measuredAtMs);
  }
  spec.layout = ChartSpec::Layout::Lines;
  spec.xAxis = dates.withTicksAt(shiftDates);
  spec.labelsNeedX = false;
  spec.showLegend = !isSingle;
  chart.colourBy.reset();  // A field could change within a series, and would then cut its line in two.

  const std::vector<std::string> names = namesOfHistories(all);
  // The title is about the first series that is in sight.
  const auto shown =
      std::ranges::find_if(names, [&](const std::string& name) { return !chart.request.hidden.contains(name); });
  const auto lead = static_cast<std::size_t>(shown == names.end() ? 0 : shown - names.begin());
  const Result& latest = all[lead].latest();
  const HistoryFinding finding = findingOf(all[lead], shifts[lead], chart.source);
  spec.title = fmt::format("{}: {} {}", machineTitle(latest), workOfHistory(latest), finding.claim);
  spec.subtitle = joinNonEmpty({finding.cause, ChartContext(drawn).shared(), chart.captionOf(latest.metric)}, ". ");

  const HistoryPlot plot(dates, isSingle, chart);
  for (std::size_t index = 0; index < all.size(); ++index) {
    plot.addRuns(all[index], shifts[index], names[index]);
    plot.addUsualRange(all[index], names[index]);
    plot.markShifts(shifts[index], heightOfShiftLines(all[index]), names[index]);
    if (!isSingle && chart.request.hidden.contains(names[index])) continue;
    for (const LevelShift& shift : shifts[index] | std::views::take(isSingle ? maxShiftsExplained : 1)) {
      if (shift.first == finding.shiftAt) continue;
      chart.addMethodNote(fmt::format("{}{} from {}{}.", isSingle ? "" : names[index] + ": ",
                                      slowerOrFasterText(shift.changePercent), dateOfRun(*shift.first, all[index]),
                                      shift.changes.empty() ? "" : " (" + shift.changes + ")"));
    }
  }
  if (!spec.bands.empty()) chart.addMethodNote("Band: where 96% of usual runs are expected.");
  const bool statesChange = !shiftDates.empty() || !finding.cause.empty();
  if (statesChange && latest.metric.lowerIsBetter) chart.addMethodNote("Percentages are of the earlier time.");
  if (statesChange) chart.derivedFigures = "Changes are derived from the scores";
}

}  // namespace

const ChartDescriptor historyChart{
    .name = "history",
    .title = "History",
    .question = "Has it become slower from run to run, and what changed then?",
    .group = ChartGroup::OverTime,
    .build = buildHistory,
    .accepts = historyRequirement(),
    .comparesSpeeds = forEveryRequest,
    .takesFocus = true,
    .controls = {thresholdControl(), scaleControl(), limitControl()},
};

}  // namespace pitwall
