#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/gains.h"
#include "core/analysis/group_by.h"
#include "core/chart/chart_builder.h"
#include "core/chart/limit_note.h"
#include "core/chart/naming.h"
#include "core/chart/ranked_rows.h"
#include "core/chart/unique_names.h"
#include "core/chart/unused_options.h"
#include "core/formats/csv.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultLatencyLimit = 12;
constexpr std::size_t defaultLatencyRows = 100;

bool scoresARate(const Result& result) { return result.metric.unit.ends_with("/s"); }
double rateOf(const Result& result) {
  return scoresARate(result) ? *result.value : result.readings.at(reading::throughput);
}

/// In the Server scenario a query is one sample, so queries/s and samples/s share an axis.
std::string rateUnitOf(const Result& result) {
  return scoresARate(result) && result.metric.unit != "queries/s" ? result.metric.unit : "samples/s";
}

ChartPoint latencyPoint(const Result& result, const Readings& readings, double rate, ChartBuilder& chart) {
  ChartPoint point = chart.pointOf(result);
  point.runs.clear();
  point.x = readings.at(reading::latency);
  point.value = point.data->y = rate;
  point.valueText = fmt::format("{} at {} ms", formatValue(rate, Metric::throughput("")), formatFigure(point.x));
  point.tooltip += "\n" + point.valueText;
  point.data->range.reset();
  point.data->columns.front().second = csvText(rateUnitOf(result));
  const auto column = [&point](const char* name, std::optional<double> value) {
    point.data->columns.emplace_back(name, value ? exactText(*value) : "");
  };
  column(reading::percentile, readingOf(result.readings, reading::percentile));
  column(reading::latencyBound, readingOf(result.readings, reading::latencyBound));
  column(reading::load, readingOf(readings, reading::load));
  column(reading::passed, readingOf(readings, reading::passed));
  return point;
}

std::string boundText(double bound) { return "bound " + decimalText(bound, 6) + " ms"; }

bool hasFailed(const Readings& trial) { return readingOf(trial, reading::passed) == 0; }

/// Adds a result and the trials of its search. The trials that passed form a line from left to right, on which only
/// the result itself is labelled.
void addLatencySeries(const Result& result, const std::string& name, bool isNamedInPlace, bool statesBound,
                      ChartBuilder& chart) {
  std::vector<Readings> trials = chart.source.whole(result).detail.sweep;
  std::erase_if(trials, [](const Readings& trial) {
    return !(readingOf(trial, reading::latency) > 0 && readingOf(trial, reading::throughput) > 0);
  });
  const SeriesStyle style = trials.size() > 1 ? SeriesStyle::Line : SeriesStyle::Dots;
  const SeriesLook passed =
      isNamedInPlace ? lookOf(result) : SeriesLook{.name = name, .colourName = name, .style = style};
  std::erase_if(trials, [&result](const Readings& trial) { return trial.at(reading::throughput) == rateOf(result); });
  Readings own = result.readings;
  own[reading::throughput] = rateOf(result);
  own[reading::passed] = 1;
  trials.push_back(own);
  std::ranges::stable_sort(
      trials, {}, [](const Readings& trial) { return std::pair(hasFailed(trial), trial.at(reading::latency)); });
  const SeriesLook failed{.name = "Trials that failed", .colour = neutralColour};
  const auto bound = readingOf(result.readings, reading::latencyBound);
  for (const Readings& trial : trials) {
    ChartPoint point = latencyPoint(result, trial, trial.at(reading::throughput), chart);
    point.data->label = name;
    chart.addRatioToBaseline(result, point);
    point.detailText = joinNonEmpty(
        {isNamedInPlace ? name : "", statesBound && bound > 0 ? boundText(*bound) : "", point.detailText}, "\n");
    if (trial != own) {
      point.valueText = point.detailText = "";
      if (chart.surroundings.baseline.pinned() != nullptr) point.data->columns.back().second.clear();
    }
    chart.add(result, std::move(point), hasFailed(trial) ? failed : passed);
  }
}

std::string percentileCaption(const ResultPtrs& drawn) {
  std::set<std::optional<double>> percentiles;
  for (const Result* result : drawn) percentiles.insert(readingOf(result->readings, reading::percentile));
  if (percentiles.size() > 1) return "Latency in ms, at the percentile that each scenario judges";
  return *percentiles.begin() ? fmt::format("Latency in ms, at the {}th percentile", **percentiles.begin())
                              : "Latency in ms";
}

/// Returns the latency bound if all the results have the same one. Only then can it be drawn across the chart.
std::optional<double> boundOfAll(const ResultPtrs& drawn) {
  const auto boundOf = [](const Result* result) { return readingOf(result->readings, reading::latencyBound); };
  const auto bound = boundOf(drawn.front());
  return bound > 0 && std::ranges::count(drawn, bound, boundOf) == std::ssize(drawn) ? bound : std::nullopt;
}

void addBound(double bound, const std::vector<double>& rates, ChartBuilder& chart) {
  const auto [least, most] = std::ranges::minmax(rates);
  chart.spec.references.push_back({.points = {{bound, least / 1.3}, {bound, most * 1.3}}});
  chart.addMethodNote("Dashed line: the bound of " + decimalText(bound, 6) + " ms.");
}

/// The rate is this chart's axis, so runs at several rates are of one model here.
std::string modelAtAnyRate(const Result& result) {
  Result unrated = result;
  const std::string rate = fixedRateText(result);
  if (!rate.empty() && unrated.preset.starts_with(rate)) unrated.preset.erase(0, rate.size() + std::strlen(", "));
  return modelTitle(unrated);
}

/// What its sweep varied, but for a fixed rate, which is on the axis.
std::string variantOf(const Result& result) {
  return sweepLabelOf(result, hasFixedRate(result) ? targetQpsReading : "");
}

/// Adds a run at a fixed query rate, labelled with the latency that it measured. One system's runs share a series.
void addFixedRateDot(const Result& result, const std::string& name, bool statesBound, ChartBuilder& chart) {
  Readings own = result.readings;
  own[reading::passed] = 1;
  own[reading::load] = own.at(targetQpsReading);
  ChartPoint point = latencyPoint(result, own, rateOf(result), chart);
  chart.addRatioToBaseline(result, point);
  const auto bound = readingOf(own, reading::latencyBound);
  point.data->label = joinNonEmpty({name, fixedRateText(result)}, ", ");
  point.tooltip += "\n" + capitalized(fixedRateText(result));
  point.valueText = formatFigure(point.x) + " ms";
  if (statesBound && bound > 0) point.detailText = boundText(*bound);
  chart.add(result, std::move(point), {.name = name, .colourName = name});
}

/// Ranks scores that are latencies. Their throughput, where it is known, is little more than their inverse.
void addLatencyRanking(const ResultPtrs& results, ChartBuilder& chart) {
  ResultPtrs scored = results;
  chart.leaveOutIf(
      scored, [](const Result* result) { return result->metric != Metric::latency(); }, "whose score is not a latency");
  const ResultPtrs drawn = addRankedRows(scored, {.lowerIsBetter = true, .defaultLimit = defaultLatencyRows}, chart);
  chart.spec.title = rankingTitle("Latency", drawn, chart.request);
  chart.spec.subtitle = ChartContext(drawn).shared() + ". " + chart.captionOf(Metric::latency());
  chart.addMethodNote("Latency is at the percentile that its scenario judges.");
}

/// True if published latencies are among the results, and most of the scores are latencies.
bool ranksLatencies(const ResultPtrs& results) {
  const auto isLatency = [](const Result* result) { return result->metric == Metric::latency(); };
  return 2 * std::ranges::count_if(results, isLatency) > std::ssize(results) &&
         std::ranges::any_of(results,
                             [&](const Result* result) { return isLatency(result) && result->isCatalogued(); });
}

/// Keeps the results that share their key with the most others. Returns those that were dropped.
template <typename KeyOf>
ResultPtrs keepCommonestKey(ResultPtrs& results, KeyOf keyOf) {
  const ResultPtrs before = results;
  results = std::ranges::max(groupBy(results, keyOf), {}, &ResultPtrs::size);
  return allExcept(before, results);
}

/// Keeps the MLPerf results that may share a plot: those of one scenario, in comparable rounds. If not all of them fit,
/// choosing the fastest is a ranking, which is only fair within one model.
void keepComparableLatencies(ResultPtrs& results, std::size_t limit, ChartBuilder& chart) {
  const ResultPtrs otherScenarios =
      keepCommonestKey(results, [](const Result& result) { return std::tie(result.scenario, result.metric.unit); });
  chart.leaveOut(otherScenarios,
                 printable("not of the " + results.front()->scenario + " scenario, or in another unit"));
  if (results.size() > limit)
    chart.leaveOut(keepCommonestKey(results, modelKey), "of other models or accuracy targets");
  ResultPtrs newest;
  for (const ResultPtrs& alike : groupBy(results, modelKey))
    std::ranges::copy(splitByComparableRounds(alike).back(), std::back_inserter(newest));
  chart.leaveOut(allExcept(results, newest), "of earlier rounds that are not comparable");
  results = std::move(newest);
}

/// Returns the results to plot, fastest first.
ResultPtrs latenciesToPlot(ResultPtrs results, ChartBuilder& chart) {
  const auto lacksRate = [](const Result* result) {
    return !scoresARate(*result) && !(readingOf(result->readings, reading::throughput) > 0);
  };
  chart.leaveOutIf(results, lacksRate, "with a latency from a table, and no throughput");
  const std::size_t limit = chart.request.limit.value_or(defaultLatencyLimit);
  const ResultPtrs otherUnits =
      keepCommonestKey(results, [](const Result& result) { return std::tuple(rateUnitOf(result)); });
  chart.leaveOut(otherUnits, "not in " + printable(rateUnitOf(*results.front())));
  if (std::ranges::any_of(results, [](const Result* result) { return isMlperfInference(*result); }))
    keepComparableLatencies(results, limit, chart);
  std::ranges::stable_sort(results, std::greater(), [](const Result* result) { return rateOf(*result); });
  if (results.size() <= limit) return results;
  const Result* lastOfFastest = results[limit - 1];
  // The user's own results among published ones are kept, however slow they are.
  std::stable_partition(results.begin() + 1, results.end(), [](const Result* one) { return !one->isCatalogued(); });
  const std::string all = countOf(results.size(), "result");
  chart.leaveOutAfter(results, limit, fmt::format("slower than the {} drawn", limit));
  const bool areFastest = std::ranges::count(results, lastOfFastest) > 0;
  chart.addMethodNote(areFastest ? limitNote(limit, "fastest", all)
                                 : fmt::format("The fastest of {}, and the author's own.", all));
  return results;
}

void explainLatencies(const ResultPtrs& drawn, bool hasSearches, ChartBuilder& chart) {
  const auto any = [&drawn](auto holds) { return std::ranges::any_of(drawn, holds); };
  if (groupBy(drawn, [](const Result& result) { return std::tie(result.benchmark); }).size() > 1)
    chart.spec.caution = "The points are of different models, and compare only within one.";
  if (hasSearches) chart.addMethodNote("A line joins a search's passing trials; the best is labelled.");
  if (any([](const Result* result) { return hasFixedRate(*result); }))
    chart.addMethodNote("A fixed rate is not the most that a system can serve.");
  if (any([](const Result* result) { return result->readings.contains(reading::firstToken); })) {
    chart.addMethodNote("Latency is that of a whole answer.");
    chart.spec.author.remarks.push_back(
        {"MLPerf bounds a language model's time to the first token and per token, and not the latency that is drawn."});
  }
  if (any([](const Result* result) { return !scoresARate(*result); })) {
    chart.addMethodNote("A stream's throughput is derived from its queries' times.");
    chart.derivedFigures = "Ratios, and the throughputs of streams, are derived from the logs";
  }
}

void buildLatency(const ResultPtrs& results, ChartBuilder& chart) {
  if (ranksLatencies(results)) return addLatencyRanking(results, chart);
  ChartSpec& spec = chart.spec;
  const ResultPtrs drawn = latenciesToPlot(results, chart);
  const std::string unit = printable(rateUnitOf(*drawn.front()));

  const ChartContext context(drawn);
  const bool oneModel =
      groupBy(drawn, [](const Result& result) { return std::tuple(result.suite, modelAtAnyRate(result)); }).size() == 1;
  const auto fixedRates = std::ranges::count_if(drawn, [](const Result* result) { return hasFixedRate(*result); });
  const bool hasSearches = std::ranges::any_of(
      drawn, [&chart](const Result* result) { return chart.source.whole(*result).detail.sweep.size() > 1; });
  const bool allFixed = fixedRates == std::ssize(drawn);
  const bool hasLegend = hasSearches || fixedRates > 0;
  const std::vector<std::string> traits = traitsOf(drawn);
  const std::optional<double> bound = boundOfAll(drawn);
  UniqueNames names;
  std::vector<double> rates;
  for (std::size_t index = 0; index < drawn.size(); ++index) {
    const Result& result = *drawn[index];
    const std::string batch =
        result.globalBatch && !result.isOf(Scenario::Server) ? fmt::format("batch {}", *result.globalBatch) : "";
    const std::string name = joinNonEmpty({oneModel ? "" : modelAtAnyRate(result), systemTitle(result), traits[index],
                                           batch, context.particular(result), variantOf(result)},
                                          ", ");
    if (hasFixedRate(result)) {
      addFixedRateDot(result, allFixed ? name : name + ", fixed rate", !bound, chart);
    } else {
      addLatencySeries(result, names.take(name), !hasLegend, !bound, chart);
    }
    rates.push_back(rateOf(result));
    for (const Readings& trial : chart.source.whole(result).detail.sweep)
      rates.push_back(readingOf(trial, reading::throughput).value_or(rateOf(result)));
  }
  std::erase_if(rates, [](double rate) { return rate <= 0; });
  if (bound) addBound(*bound, rates, chart);

  spec.layout = ChartSpec::Layout::Lines;
  spec.showLegend = hasLegend;
  spec.labelsNeedX = false;
  spec.xAxis.title = percentileCaption(drawn);
  const std::string subject = allFixed ? "latency at fixed rates" : "throughput against latency";
  spec.title = oneModel ? modelAtAnyRate(*drawn.front()) + ": " + subject : capitalized(subject);
  const char* better = allFixed ? "at the same rate, further left is better" : "higher and further left is better";
  spec.subtitle = fmt::format("{}. {}; {}{}", context.shared(), capitalized(unit), better,
                              spec.valueAxis.scale == Scale::Log ? ". Both axes log" : "");
  markUnusedOptions(spec, {"marks", "group-by"});
  explainLatencies(drawn, hasSearches, chart);
}

}  // namespace

const ChartDescriptor latencyChart{
    .name = "latency",
    .title = "Latency",
    .question = "How long does a query take, and at what load?",
    .build = buildLatency,
    .accepts = latencyRequirement(),
    .takesBaseline = true,
    .autoPriority = 20,
    .controls = {marksControl(), scaleControl(), groupByControl(), colourByControl(), limitControl()},
};

}  // namespace pitwall
