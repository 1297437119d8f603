#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/analysis/among.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/headroom.h"
#include "core/chart/chart_builder.h"
#include "core/chart/limit_note.h"
#include "core/chart/mlperf_storage_chart.h"
#include "core/chart/naming.h"
#include "core/chart/unique_names.h"
#include "core/chart/unused_options.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultSupplyLimit = 4;
constexpr std::size_t defaultStorageRows = 40;
constexpr double gigabyte = 1e9;

struct Demand {
  double perNode = 0;                ///< The bytes per second that one node reads.
  const Result* measured = nullptr;  ///< The result that measured it, or null if the user gave it.
};

/// Returns the demand that the user gave, or else the greatest that a training run measured.
Demand demandAmong(const ResultPtrs& results, const ChartRequest& request) {
  if (request.demand) return {*request.demand * gigabyte};
  Demand most;
  for (const Result* result : results) {
    if (!result->measures(Measurement::StorageBandwidth) && bytesReadBy(*result) / nodesOf(*result) > most.perNode)
      most = {bytesReadBy(*result) / nodesOf(*result), result};
  }
  return most;
}

bool isStorageTest(const Result* result) { return result->measures(Measurement::StorageBandwidth); }

std::string testTitle(const Result& result) {
  return printable(joinNonEmpty({result.scenario, result.preset, result.dataset}, ", "));
}

std::string nodesFedText(const Headroom& headroom) {
  return headroom.nodesFed < 1 ? "not even one node"
                               : countOf(static_cast<std::size_t>(std::min(headroom.nodesFed + 1e-9, 1e15)), "node");
}

ChartPoint storagePoint(const Result& result, double bytes, ChartBuilder& chart) {
  ChartPoint point = chart.pointOf(result);
  for (double& run : point.runs) run /= gigabyte;
  point.value = point.data->y = bytes / gigabyte;
  point.valueText = formatByteRate(bytes);
  point.data->columns.front().second = "GB/s";
  point.data->range = point.runs.empty() || bytes != result.value
                          ? std::nullopt
                          : std::optional(Range{point.runs.front(), point.runs.back()});
  return point;
}

void addReadingColumns(const Result& result, ChartPoint& point) {
  for (const char* name : {reading::readBytes, reading::writtenBytes, reading::readIops, reading::writeIops})
    point.data->columns.emplace_back(name, result.readings.contains(name) ? exactText(result.readings.at(name)) : "");
}

/// The test, the number of nodes, and whatever else a sweep has varied.
std::string storageRowText(const Result& result) {
  return joinNonEmpty(
      {testTitle(result), countOf(std::llround(nodesOf(result)), "node"), sweepLabelOf(result, "nodes")}, ", ");
}

void addStorageRows(const ResultPtrs& results, ChartBuilder& chart) {
  ResultPtrs drawn = results;
  chart.leaveOutIf(drawn, std::not_fn(isStorageTest), "of training, with no read test to compare it with");
  std::ranges::stable_sort(drawn, std::greater(), &Result::value);
  const std::size_t limit = chart.request.limit.value_or(defaultStorageRows);
  if (drawn.size() > limit) chart.addMethodNote(limitNote(limit, "fastest", countOf(drawn.size(), "test")));
  chart.leaveOutAfter(drawn, limit, fmt::format("slower than the {} drawn", limit));
  std::vector<std::string> wholeNames;
  wholeNames.reserve(drawn.size());
  for (const Result* result : drawn) wholeNames.push_back(systemTitle(*result) + ", " + storageRowText(*result));
  const std::vector<std::string> parameters = distinguishingParameters(drawn, wholeNames);
  for (std::size_t index = 0; const Result* result : drawn) {
    const double operations = readingOf(result->readings, reading::readIops).value_or(0) +
                              readingOf(result->readings, reading::writeIops).value_or(0) +
                              readingOf(result->readings, "mixed_iops").value_or(0);
    const std::string test = joinNonEmpty({storageRowText(*result), parameters[index++]}, ", ");
    ChartPoint point = storagePoint(*result, *result->value, chart);
    point.detailText =
        joinNonEmpty({countOf(std::llround(std::min(operations, 1e15)), "") + " IOPS", point.detailText}, ", ");
    point.data->label = systemTitle(*result) + ", " + test;
    addReadingColumns(*result, point);
    chart.addRow({systemTitle(*result), test}, *result, std::move(point), lookOf(*result));
  }
  if (groupBy(drawn, modelKey).size() > 1)
    chart.spec.caution = "The tests differ in access pattern or block size, so their order does not rank the storage.";
  chart.spec.title = "What the storage gives";
  chart.spec.subtitle = "Measured with fio. " + chart.captionOf(Metric::throughput("GB/s read and written"));
}

void addSupplyLine(const Supply& supply, const Demand& demand, const std::string& name, const RatioFormat& format,
                   ChartBuilder& chart) {
  for (const Result* result : supply.results) {
    const Headroom headroom = headroomOf(*result, demand.perNode);
    ChartPoint point = storagePoint(*result, bytesReadBy(*result), chart);
    point.runs.clear();
    point.x = nodesOf(*result);
    point.detailText = fmt::format("headroom {}×", format(headroom.factor));
    point.data->label = name;
    addReadingColumns(*result, point);
    point.data->columns.insert(point.data->columns.end(),
                               {{"headroom", exactText(headroom.factor)}, {"nodes_fed", exactText(headroom.nodesFed)}});
    chart.add(*result, std::move(point), {.name = name, .colourName = name, .style = SeriesStyle::Line});
  }
  const Result& peak = supply.peak();
  const double level = bytesReadBy(peak) / gigabyte;
  chart.spec.references.push_back(
      {.points = {{nodesOf(peak), level}, {std::max(headroomOf(peak, demand.perNode).nodesFed, 1.0), level}},
       .series = name});
}

/// Adds the line of demand, which starts at one node and has a point where it meets each supply.
void addDemandLine(const std::vector<Supply>& supplies, const Demand& demand, ChartBuilder& chart) {
  std::string name = "Demand: typed in";
  if (demand.measured != nullptr)
    name = fmt::format("Demand: {} on {}", workloadTitle(*demand.measured, false), systemTitle(*demand.measured));
  std::map<double, std::string> labels{{1, formatByteRate(demand.perNode) + " a node"}};
  double widest = 2;
  for (const Supply& supply : supplies) {
    const Headroom headroom = headroomOf(supply.peak(), demand.perNode);
    if (headroom.nodesFed > 1) labels[headroom.nodesFed] = "Limit: " + nodesFedText(headroom);
    widest = std::max(widest, nodesOf(*supply.results.back()));
  }
  if (widest > labels.rbegin()->first) labels[widest] = "";
  const Result& owner = demand.measured != nullptr ? *demand.measured : supplies.front().peak();
  for (const auto& [nodes, label] : labels) {
    ChartPoint point = storagePoint(owner, demand.perNode * nodes, chart);
    point.runs.clear();
    point.x = nodes;
    point.tooltip = fmt::format("{}\n{} for {} nodes", name, point.valueText, decimalText(nodes, 4));
    point.valueText = label;
    point.data->label = name;
    point.data->range.reset();
    if (demand.measured == nullptr) {
      for (auto& [column, text] : std::span(point.data->columns).subspan(1)) text.clear();
    }
    addReadingColumns({}, point);
    point.data->columns.insert(point.data->columns.end(), {{"headroom", ""}, {"nodes_fed", ""}});
    chart.add(owner, std::move(point), {.name = name, .style = SeriesStyle::DashedLine, .colour = neutralColour});
  }
}

ResultPtrs resultsOfSupplies(const std::vector<Supply>& supplies) {
  ResultPtrs results;
  for (const Supply& supply : supplies) results.insert(results.end(), supply.results.begin(), supply.results.end());
  return results;
}

/// Cuts the supplies down to the limit, and says why each other result is not drawn.
void keepBestSupplies(const ResultPtrs& results, const Demand& demand, std::vector<Supply>& supplies,
                      ChartBuilder& chart) {
  const std::size_t found = supplies.size();
  const ResultPtrs inSupplies = resultsOfSupplies(supplies);
  supplies.resize(std::min(found, chart.request.limit.value_or(defaultSupplyLimit)));
  if (supplies.size() < found)
    chart.addMethodNote(limitNote(supplies.size(), "fastest", countOf(found, "") + " supplies"));
  ResultPtrs others = allExcept(allExcept(results, resultsOfSupplies(supplies)), {demand.measured});
  chart.leaveOutIf(others, std::not_fn(isStorageTest),
                   demand.measured != nullptr ? "of training that read less than the demand that is drawn"
                                              : "of training, since a demand was typed in");
  chart.leaveOutIf(others, isAmong(inSupplies), "in slower supplies");
  chart.leaveOutIf(others, [](const Result* result) { return bytesReadBy(*result) <= 0; }, "with no reads");
  chart.leaveOut(others, "slower than the same test on as many nodes");
}

RatioFormat headroomFormatOf(const std::vector<Supply>& supplies, const Demand& demand) {
  std::vector<double> factors;
  for (const Result* result : resultsOfSupplies(supplies))
    factors.push_back(headroomOf(*result, demand.perNode).factor);
  return RatioFormat(factors);
}

void buildStorage(const ResultPtrs& results, ChartBuilder& chart) {
  if (std::ranges::any_of(results, [](const Result* result) { return isMlperfStorage(*result); }))
    return buildMlperfStorage(results, chart);
  ChartSpec& spec = chart.spec;
  if (std::ranges::none_of(results, isStorageTest)) {
    spec.whyEmpty =
        "None of these results is a storage test, so there is no supply to compare the demand with. Run fio, or import "
        "its output.";
    return;
  }
  std::vector<Supply> supplies = findSupplies(results);
  const Demand demand = demandAmong(results, chart.request);
  markUnusedOptions(spec, {"group-by", "baseline"});
  if (supplies.empty() || demand.perNode <= 0) {
    addStorageRows(results, chart);
    if (supplies.empty()) markUnusedOptions(spec, {"demand"});
    spec.author.remarks.push_back(
        {supplies.empty() ? "None of these tests measures reads, so the headroom for training is unknown."
                          : "The headroom is unknown without a training run on real data, or a given demand."});
    return;
  }
  markUnusedOptions(spec, {"marks"});
  keepBestSupplies(results, demand, supplies, chart);
  const RatioFormat format = headroomFormatOf(supplies, demand);
  UniqueNames names;
  for (const Supply& supply : supplies) {
    const Result& first = *supply.results.front();
    addSupplyLine(supply, demand, names.take("Supply: " + joinNonEmpty({systemTitle(first), testTitle(first)}, ", ")),
                  format, chart);
  }
  addDemandLine(supplies, demand, chart);

  const Result& best = supplies.front().peak();
  const Headroom headroom = headroomOf(best, demand.perNode);
  spec.layout = ChartSpec::Layout::Lines;
  spec.showLegend = true;
  spec.xAxis.title = "Nodes";
  spec.xAxis.ticksAreData = spec.xAxis.scale == Scale::Log;
  const double widest = std::max({headroom.nodesFed, nodesOf(*supplies.front().results.back()), 2.0});
  const int base = widest > 300 ? 10 : 2;
  for (int power = 0; std::pow(base, power) <= std::min(widest, 1e15); ++power) {
    const double nodes = std::pow(base, power);
    spec.xAxis.ticks.push_back({nodes, countOf(std::llround(nodes), "")});
  }
  spec.title =
      fmt::format("{} feeds {}, with a headroom of {}× on {}", supplies.size() == 1 ? "The storage" : "The best supply",
                  nodesFedText(headroom), format(headroom.factor), countOf(std::llround(nodesOf(best)), "node"));
  spec.subtitle =
      std::string("GB/s read, by fio and by training") + (spec.valueAxis.scale == Scale::Log ? ". Both axes log" : "");
  chart.addMethodNote(
      "Headroom is supply ÷ the demand of as many nodes. Supply is taken to stay at its measured peak.");
  spec.author.remarks.push_back(
      {"The number of nodes that are fed is a lower bound if more clients could draw more from the storage."});
}

std::string whyUnfitForStorage(const ResultPtrs& results) {
  return std::ranges::any_of(results, isStorageTest) ? "" : "None of these results is a storage test.";
}

bool hasStorageRate(const Result& result) {
  return result.measures(Measurement::StorageBandwidth) || result.readings.contains(reading::readBytes);
}

ChartControl demandControl() {
  return {.option = "demand",
          .title = "Demand",
          .number = NumberInput{.max = 1000,
                                .step = 0.5,
                                .decimals = 3,
                                .unit = "GB/s a node",
                                .defaultLabel = "as measured",
                                .description = "The demand of one node"}};
}

}  // namespace

const ChartDescriptor storageChart{
    .name = "storage",
    .title = "Storage",
    .question = "Can the storage keep up with training?",
    .build = buildStorage,
    .accepts = {.isMetBy = hasStorageRate,
                .needed = "a storage bandwidth",
                .leftOutReason = "with no storage bandwidth"},
    .whyUnfit = whyUnfitForStorage,
    .takesBaseline = true,
    .autoPriority = 10,
    .controls = {marksControl(), scaleControl(), groupByControl(), colourByControl(), limitControl(), demandControl()},
};

}  // namespace pitwall
