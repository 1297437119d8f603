#include "core/chart/chart_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/scoring.h"
#include "core/catalog/catalog_notes.h"
#include "core/chart/axis_fitting.h"
#include "core/chart/notices.h"
#include "core/formats/csv.h"
#include "core/ingest/hardware_names.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

constexpr std::string_view logScaleText = ", log scale";

}  // namespace

SeriesLook lookOf(const Result& result, SeriesStyle style) {
  return {.name = systemTitle(result), .colourName = result.submitter + "/" + result.system->platform, .style = style};
}

bool mayBeOfSameSize(const AbsentResult& absent, const ResultPtrs& results) {
  return std::ranges::any_of(results, [&absent](const Result* result) {
    return result->round == absent.round && result->benchmark == absent.benchmark &&
           mayHaveAccelerators(absent.system, result->system->accelerators());
  });
}

ChartBuilder::ChartBuilder(const ChartRequest& wanted, const ChartSurroundings& around, ResultSource& from)
    : request(wanted), surroundings(around), source(from), colourBy(wanted.colourBy) {
  spec.brand = surroundings.brand;
  spec.marks = request.marks.value_or(Marks::Dots);
  spec.valueAxis.scale = spec.xAxis.scale = request.scale.value_or(Scale::Log);
}

void ChartBuilder::leaveOut(const ResultPtrs& results, const std::string& why) {
  // With a focus, the user picked one result, so the others do not count as left out.
  if (!results.empty() && surroundings.focus == nullptr) spec.author.leftOut.push_back(leftOutNote(results, why));
}

void ChartBuilder::leaveOutAfter(ResultPtrs& results, std::size_t limit, const std::string& why) {
  if (results.size() <= limit) return;
  leaveOut(ResultPtrs(results.begin() + static_cast<std::ptrdiff_t>(limit), results.end()), why);
  results.resize(limit);
}

ChartPoint ChartBuilder::pointOf(const Result& result) {
  ChartPoint point{
      .result = result.id, .value = result.value.value_or(0), .runs = source.withRuns(result).scaledRunValues()};
  std::erase_if(point.runs, [](double run) { return run <= 0; });
  if (derived != nullptr) point.runs.clear();
  // Each run of a weak-scaling result is one of its models, and not a repeat of the score.
  const std::size_t modelsAtOnce = isWeakScaling(result) ? std::exchange(point.runs, {}).size() : 0;
  point.valueText = formatValue(point.value, result.metric);
  point.detailText = caveatOf(result);
  point.data = DataRow{.label = systemTitle(result), .category = result.benchmark, .y = point.value};
  point.tooltip = joinNonEmpty({point.data->label, hardwareSummary(*result.system),
                                joinNonEmpty({benchmarkTitle(result.benchmark), result.scenario, roundLabel(result),
                                              formatScore(result), nameOf(result.origin)},
                                             ", ")},
                               "\n");
  if (isOnlyListed(result)) point.tooltip += "\nOnly from a table, without logs";
  if (modelsAtOnce > 0) {
    point.detailText = joinNonEmpty({"for all " + countOf(modelsAtOnce, "model"), point.detailText}, ", ");
    point.tooltip += fmt::format("\n{} models a minute", formatFigure(static_cast<double>(modelsAtOnce) / point.value));
  }
  if (!point.runs.empty()) {
    point.data->range = {point.runs.front(), point.runs.back()};
    if (result.measures(Measurement::TimeToTrain) || point.runs.size() > 1)
      point.tooltip +=
          fmt::format("\n{} from {} to {}",
                      countOf(point.runs.size(), result.measures(Measurement::TimeToTrain) ? "converged run" : "run"),
                      formatValue(point.runs.front(), result.metric), formatValue(point.runs.back(), result.metric));
    // The only run of a test equals its score, so its dot would just cover the score's mark.
    if (point.runs.size() == 1 && (!result.measures(Measurement::TimeToTrain) || result.isFromTable()))
      point.runs.clear();
  }
  point.data->columns = {{"unit", csvText(result.metric.unit)},  {"id", result.id > 0 ? std::to_string(result.id) : ""},
                         {"origin", nameOf(result.origin)},      {"status", nameOf(result.status)},
                         {"round", csvText(result.round)},       {"submitter", csvText(result.submitter)},
                         {"system", csvText(result.system->id)}, {"benchmark", csvText(result.benchmark)}};
  if (derived != nullptr) {
    const Result& own = *measured(&result);
    point.tooltip += "\nDerived from the score, " + formatScore(own);
    point.data->columns.insert(point.data->columns.end(),
                               {{"score", exactText(*own.value)}, {"score_unit", csvText(own.metric.unit)}});
  }
  return point;
}

void ChartBuilder::addRatioToBaseline(const Result& result, ChartPoint& point) {
  const Baseline& baseline = surroundings.baseline;
  // A ratio of speeds beside a derived figure would be read as a ratio of that figure.
  if (baseline.pinned() == nullptr || derived != nullptr) return;
  const auto ratio = baseline.ratioOf(result);
  point.data->columns.emplace_back("ratio", ratio ? exactText(*ratio) : "");
  if (!ratio) return;
  if (!baselineFormat_) baselineFormat_ = baseline.formatFor(candidates);
  point.detailText = joinNonEmpty({baseline.ratioText(result, *baselineFormat_), point.detailText}, ", ");
  point.tooltip += "\nAgainst the baseline: " + gainText(*ratio, result.metric);
  if (const Result* used = baseline.counterpartOf(result); std::ranges::count(baselines_, used) == 0)
    baselines_.push_back(used);
}

/// Names the results that the ratios are really over. For another benchmark than its own, that is not the pinned one.
void ChartBuilder::describeBaseline() {
  if (baselines_.empty()) return;
  const Result& first = *baselines_.front();
  const std::string which = baselines_.size() == 1
                                ? joinNonEmpty({workloadTitle(first, false), formatScore(first)}, ", ")
                                : "in the same benchmark";
  const std::string baseline =
      fmt::format("{} ({})", systemTitle(first), joinNonEmpty({roundLabel(first), which, caveatOf(first)}, ", "));
  addMethodNote("Ratios say how many times as fast as " + baseline + " a result is: a derived, unverified figure.");
  derivedFigures = "Ratios to " + baseline + " are derived from the scores";
}

void ChartBuilder::addMethodNote(const std::string& sentence) {
  spec.methodNote = joinNonEmpty({spec.methodNote, sentence}, " ");
}

void ChartBuilder::add(const Result& result, ChartPoint point, SeriesLook look) {
  entries_.push_back({&result, std::move(point), std::move(look)});
}

void ChartBuilder::addRow(ChartRow row, const Result& result, ChartPoint point, SeriesLook look) {
  point.row = spec.rows.size();
  spec.rows.push_back(std::move(row));
  add(result, std::move(point), std::move(look));
}

void ChartBuilder::addHeading(std::string label, std::string sublabel) {
  spec.rows.push_back({.label = std::move(label), .sublabel = std::move(sublabel), .isHeading = true});
}

void ChartBuilder::warnOfAbsentRivals(const std::function<bool(const AbsentResult&)>& isRival) {
  if (std::string notice = absentRivalsNotice(surroundings.absent, isRival); !notice.empty())
    spec.author.notices.push_back(std::move(notice));
}

void ChartBuilder::noteIncompleteRounds(const ResultPtrs& ranked) {
  std::set<std::pair<Suite, std::string>> rounds;
  const Result* previous = nullptr;
  for (const Result* result : ranked) {
    if (!result->isCatalogued()) continue;
    // Neighbouring results are usually of the same round.
    if (previous == nullptr || previous->suite != result->suite || previous->round != result->round)
      rounds.emplace(result->suite, result->round);
    previous = result;
  }
  for (const auto& [suite, round] : rounds) {
    if (std::string note = incompleteRoundNote(suite, round); !note.empty())
      spec.author.notices.push_back(std::move(note));
  }
}

std::string metricTitle(const Metric& metric) {
  if (metric.name.starts_with(Metric::timeToTrain().name) && metric.unit == "min") return "Minutes to train";
  if (metric.name.starts_with(Metric::timeToTrain().name))
    return (metric.unit == "kWh" ? metric.unit : capitalized(printable(metric.unit))) + " to train";
  if (metric == Metric::latency()) return "Latency in ms";
  return metric == Metric::busBandwidth() ? "Peak bus bandwidth in GB/s" : capitalized(printable(metric.unit));
}

std::string ChartBuilder::captionOf(const Metric& metric) const {
  return metricTitle(metric) + std::string(spec.valueAxis.scale == Scale::Log ? logScaleText : "") +
         (metric.lowerIsBetter ? "; lower is better" : "; higher is better");
}

void ChartBuilder::dropEmptyRows() {
  std::vector<char> kept(spec.rows.size());
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) kept[point.row] = 1;
  }
  // A heading is kept if any row of its section is.
  bool anyBelow = false;
  for (std::size_t row = kept.size(); row-- > 0;) {
    if (spec.rows[row].isHeading)
      kept[row] = std::exchange(anyBelow, false) ? 1 : 0;
    else
      anyBelow = anyBelow || kept[row] != 0;
  }
  std::vector<std::size_t> newIndexes;
  std::vector<ChartRow> rows;
  for (std::size_t row = 0; row < kept.size(); ++row) {
    newIndexes.push_back(rows.size());
    if (kept[row] != 0) rows.push_back(std::move(spec.rows[row]));
  }
  spec.rows = std::move(rows);
  for (ChartSeries& series : spec.series) {
    for (ChartPoint& point : series.points) point.row = newIndexes[point.row];
  }
}

void ChartBuilder::assignAxesToRows() {
  std::vector<std::size_t> sectionOfRow;
  sectionOfRow.reserve(spec.rows.size());
  for (std::size_t section = 0; const ChartRow& row : spec.rows)
    sectionOfRow.push_back(row.isHeading ? ++section : section);
  ResultPtrs workloads;
  std::map<std::size_t, std::size_t> axisOfSection;
  for (const Entry& entry : entries_) {
    if (spec.showLegend && request.hidden.contains(entry.look.name)) continue;
    const auto known = std::ranges::find_if(
        workloads, [&entry](const Result* one) { return modelKey(*one) == modelKey(*entry.result); });
    const auto axis = static_cast<std::size_t>(known - workloads.begin());
    if (known == workloads.end()) workloads.push_back(entry.result);
    // A section that mixes workloads belongs to no single axis.
    if (axisOfSection.try_emplace(sectionOfRow[entry.point.row], axis).first->second != axis) return;
  }
  for (std::size_t row = 0; row < spec.rows.size(); ++row) spec.rows[row].axis = axisOfSection[sectionOfRow[row]];
}

void ChartBuilder::markListedResults() {
  const auto isListed = [](const Entry& entry) { return isOnlyListed(*entry.result); };
  // If they all are, the chart's notice says it once.
  if (std::ranges::all_of(entries_, isListed)) return;
  // A grid has no room for it, and its caption says it.
  if (spec.layout == ChartSpec::Layout::Grid) return;
  for (Entry& entry : entries_) {
    if (!isListed(entry) || entry.point.valueText.empty()) continue;
    std::string& text = entry.point.detailText;
    text = joinNonEmpty({text, "from a table"}, spec.layout == ChartSpec::Layout::Rows ? ", " : "\n");
  }
}

void ChartBuilder::addInferenceColumns() {
  if (std::ranges::none_of(entries_, [](const Entry& entry) { return isMlperfInference(*entry.result); })) return;
  for (Entry& entry : entries_) {
    if (!entry.point.data) continue;
    const Result& result = *entry.result;
    auto& columns = entry.point.data->columns;
    columns.insert(columns.end(),
                   {{"scenario", csvText(result.scenario)},
                    {"accuracy_target", csvText(valueOf(result, Dimension(Field::Where, "accuracy_target")))},
                    {"division", csvText(result.division)},
                    {"figure_from", isOnlyListed(result) || result.isFromTable() ? "table" : "logs"}});
  }
}

ResultPtrs ChartBuilder::finish() {
  markListedResults();
  addInferenceColumns();
  const Highlight highlight(request.highlight, spec.brand);
  const ResultPtrs shown = markHighlighted(highlight);
  if (colourBy) colourByField();
  describeBaseline();
  if (givesWorkloadsOwnAxes) assignAxesToRows();
  ResultPtrs cited = makeSeries();
  chooseColours(highlight, shown);
  if (spec.layout == ChartSpec::Layout::Rows) dropEmptyRows();
  fitAxes(spec, request.scale.has_value());
  if (spec.layout != ChartSpec::Layout::Grid) spec.options["scale"].chosen = capitalized(nameOf(spec.valueAxis.scale));
  if (colourBy) spec.options["colour-by"].chosen = fieldTitle(*colourBy);
  // Bars get their scale only now that all of their values are known.
  if (const std::size_t at = spec.subtitle.rfind(logScaleText);
      at != std::string::npos && spec.valueAxis.scale != Scale::Log)
    spec.subtitle.erase(at, logScaleText.size());
  return cited;
}

}  // namespace pitwall
