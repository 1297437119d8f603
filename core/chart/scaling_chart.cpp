#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/chart_builder.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// More lines than this leave no room for each point's figures.
constexpr std::size_t defaultSeriesLimit = 3;

constexpr const char* plainName = "As measured";

std::string optionalNumber(std::optional<double> number) { return number ? exactText(*number) : ""; }
std::string percentText(double share) { return fmt::format("{}%", std::lround(100 * share)); }

std::string stepText(const ScalingPoint& step) {
  return step.step == ScalingKind::Unknown ? "" : nameOf(step.step) + " step";
}

ChartPoint scalingPoint(const ScalingPoint& step, ChartBuilder& chart) {
  const Result& result = *step.result;
  ChartPoint point = chart.pointOf(result);
  point.runs.clear();
  point.x = step.size;
  if (step.growth > 1) {
    point.tooltip +=
        fmt::format("\nSpeed-up {}×, {} efficient", formatRatio(step.speedUp), percentText(step.efficiency()));
    if (step.sampleAdjustedSpeedUp) {
      point.tooltip += fmt::format("\nSample-adjusted speed-up {}×\nLost: {} to throughput, {} to extra samples",
                                   formatRatio(*step.sampleAdjustedSpeedUp), percentText(*step.lostToThroughput()),
                                   percentText(*step.lostToSamples()));
    }
  }
  if (result.globalBatch)
    point.tooltip += "\n" + join({fmt::format("Global batch {}", *result.globalBatch), stepText(step)}, ", ");
  point.data->category = exactText(step.size);
  point.data->columns.insert(point.data->columns.end(),
                             {{"nodes", result.system->text(SystemField::Nodes)},
                              {"global_batch", result.globalBatch ? std::to_string(*result.globalBatch) : ""},
                              {"speed_up", exactText(step.speedUp)},
                              {"efficiency", exactText(step.efficiency())},
                              {"sample_adjusted_speed_up", optionalNumber(step.sampleAdjustedSpeedUp)},
                              {"scaling", nameOf(step.step)},
                              {"lost_to_throughput", optionalNumber(step.lostToThroughput())},
                              {"lost_to_samples", optionalNumber(step.lostToSamples())}});
  return point;
}

/// A tick at each size that was measured, with its size in the other unit where the series agree on one.
void setSizeTicks(const std::vector<ScalingSeries>& all, Axis& axis) {
  const bool countsNodes = all.front().unit == SizeUnit::Nodes;
  std::map<double, std::set<std::int64_t>> otherBySize;
  std::set<std::int64_t> others;
  for (const ScalingSeries& series : all) {
    for (const ScalingPoint& point : series.points) {
      const Count other = countsNodes ? point.result->system->accelerators() : point.result->system->nodes;
      otherBySize[point.size].insert(other.value_or(0));
      others.insert(other.value_or(0));
    }
  }
  axis.title = capitalized(nameOf(all.front().unit));
  axis.ticksAreData = true;
  for (const auto& [size, other] : otherBySize) {
    const bool withOther = other.size() == 1 && others.size() > 1 && *other.begin() > 0;
    axis.ticks.push_back({size, countOf(std::llround(size), "") +
                                    (withOther ? "\n" + countOf(*other.begin(), countsNodes ? "chip" : "node") : "")});
  }
}

std::string seriesName(const ScalingSeries& series, std::optional<Field> seriesBy) {
  const Result& base = *series.points.front().result;
  const std::string accelerator = base.system->accelerator.name();
  // The series is named after its smallest system, less what says how small that is.
  static const std::regex size(R"(\b\d+ ?x(?=[A-Za-z])|[-_ ][nN]\d+(?![0-9A-Za-z])| x\d+$| ?\(\d+ ?x[^)]*\))");
  const std::string title = seriesBy ? groupLabel(base, *seriesBy) + ", " + nameOf(base.system->interconnect)
                                     : std::regex_replace(systemTitle(base), size, "");
  return contains(squashed(title), squashed(accelerator)) ? title
                                                          : printable(fmt::format("{} ({})", title, accelerator));
}

std::string headline(const ScalingSeries& series, ScalingMeasure measure) {
  const ScalingPoint& last = series.points.back();
  const std::string workload = workloadTitle(*last.result, false);
  const std::string growth = printable(fmt::format(
      "{:.4g}× the {}", last.growth,
      series.unit == SizeUnit::Nodes ? "nodes" : join({last.result->system->accelerator.model, "accelerators"}, " ")));
  return measure == ScalingMeasure::Efficiency || measure == ScalingMeasure::Loss
             ? fmt::format("{} scales at {} efficiency to {}", workload, percentText(last.efficiency()), growth)
             : fmt::format("{} {} on {}", workload, asFastText(*last.result, last.speedUp), growth);
}

bool isAdjustable(const ScalingSeries& series) {
  return std::ranges::all_of(series.points,
                             [](const ScalingPoint& point) { return point.sampleAdjustedSpeedUp.has_value(); });
}

std::string scalingNotes(const std::vector<ScalingSeries>& all, const ChartRequest& request) {
  const Result& base = *all.front().points.front().result;
  std::vector<std::string> notes{ScalingPoint::idealFor(base, 2) == 1
                                     ? "Perfect scaling keeps this figure level, so efficiency is the speed-up over "
                                       "the smallest system: a derived, unverified figure."
                                     : "Efficiency is the speed-up over the smallest system divided by the growth in "
                                       "size: a derived, unverified figure."};
  const bool plain = request.measure == ScalingMeasure::Time;
  if (all.size() > 1 && (plain || request.measure == ScalingMeasure::SpeedUp))
    notes.emplace_back("Thin dashed lines: linear scaling.");
  if (!plain && std::ranges::any_of(all, isAdjustable))
    notes.emplace_back(
        "Allowing for the samples needed to converge leaves the gain in throughput, which alone is the hardware's "
        "doing.");
  if (!plain && !std::ranges::all_of(all, isAdjustable) && all.front().points.front().result->suite == Suite::Training)
    notes.emplace_back(
        "Where the logs do not settle the samples needed to converge, there is no sample-adjusted figure.");
  const auto gains = [](const ScalingPoint& point) {
    return point.lostToSamples().value_or(0) < 0 || point.lostToThroughput().value_or(0) < 0;
  };
  if (request.measure == ScalingMeasure::Loss &&
      std::ranges::any_of(all, [&](const ScalingSeries& series) { return std::ranges::any_of(series.points, gains); }))
    notes.emplace_back("A negative loss is a gain.");
  if (isOfTraining(base)) notes.emplace_back("A strong step keeps the global batch, and a weak step grows it.");
  if (all.size() == 1 && isOfTraining(base)) {
    std::vector<std::string> batches;
    for (const ScalingPoint& point : all.front().points)
      batches.push_back(point.result->globalBatch ? std::to_string(*point.result->globalBatch) : "unknown");
    notes.push_back("Global batch: " + join(batches, ", ") + ".");
    if (const auto adjusted = all.front().points.back().sampleAdjustedSpeedUp; adjusted && plain)
      notes.push_back(
          fmt::format("Allowing for the samples needed to converge, the speed-up is {}×.", formatRatio(*adjusted)));
  }
  if (std::ranges::any_of(all, &ScalingSeries::joinedByHardware))
    notes.emplace_back("Systems with different names were joined by their hardware.");
  if (request.groupBy)
    notes.push_back("Each point is the best result of its size and " + nameOf(*request.groupBy) +
                    ", so the systems may differ.");
  return join(notes, " ");
}

/// The figure that is drawn for a speed-up.
double plottedValue(double speedUp, double growth, const ScalingSeries& series, ScalingMeasure measure) {
  const Result& first = *series.points.front().result;
  if (measure == ScalingMeasure::Time)
    return first.metric.lowerIsBetter ? *first.value / speedUp : *first.value * speedUp;
  return measure == ScalingMeasure::SpeedUp ? speedUp : 100 * speedUp / ScalingPoint::idealFor(first, growth);
}

void addLine(const ScalingSeries& series, SeriesLook look, bool adjusted, ChartBuilder& chart) {
  const ScalingMeasure measure = chart.request.measure;
  if (adjusted)
    look = {look.name == plainName ? "Sample-adjusted" : look.name + ", sample-adjusted", look.colourName,
            SeriesStyle::DashedLine};
  for (const ScalingPoint& step : series.points) {
    ChartPoint point = scalingPoint(step, chart);
    const double speedUp = adjusted ? *step.sampleAdjustedSpeedUp : step.speedUp;
    if (measure != ScalingMeasure::Time) {
      point.value = plottedValue(speedUp, step.growth, series, measure);
      point.valueText = measure == ScalingMeasure::Efficiency ? percentText(point.value / 100)
                        : step.growth == 1                    ? "1×"
                                                              : formatRatio(speedUp) + "×";
    }
    const bool withEfficiency = measure == ScalingMeasure::Time && step.growth > 1;
    point.detailText = join({withEfficiency ? percentText(step.efficiency()) + " efficient" : "",
                             adjusted ? "" : stepText(step), point.detailText},
                            "\n");
    if (adjusted) point.data.reset();
    if (adjusted && speedUp == step.speedUp) point.valueText = point.detailText = "";
    chart.add(*step.result, std::move(point), look);
  }
}

ReferenceLine linearScalingOf(const ScalingSeries& series, ScalingMeasure measure) {
  constexpr int segments = 32;  // On linear axes, time that falls with size is a curve.
  ReferenceLine line;
  for (int index = 0; index <= segments; ++index) {
    const double growth =
        index == segments ? series.points.back().growth : std::pow(series.points.back().growth, 1.0 * index / segments);
    line.points.emplace_back(
        series.points.front().size * growth,
        plottedValue(ScalingPoint::idealFor(*series.points.front().result, growth), growth, series, measure));
  }
  return line;
}

void addLossRows(const ScalingSeries& series, ChartBuilder& chart) {
  for (const ScalingPoint& step : series.points) {
    const double kept = 100 * step.efficiency();
    ChartPoint point = scalingPoint(step, chart);
    point.row = chart.spec.rows.size();
    point.valueText.clear();
    const auto addPart = [&](double from, double to, const char* name, int colour) {
      point.from = from;
      point.value = to;
      if (to > from) chart.add(*step.result, point, {name, "", SeriesStyle::Dots, colour});
      point.data.reset();
      point.valueText = point.detailText = "";
    };
    const bool isSplit = step.sampleAdjustedSpeedUp && step.growth > 1;
    const std::string losses = isSplit
                                   ? fmt::format("lost: {} samples, {} throughput", percentText(*step.lostToSamples()),
                                                 percentText(*step.lostToThroughput()))
                                   : "";
    point.valueText = percentText(step.efficiency());
    point.detailText = join({losses, point.detailText}, ", ");
    addPart(0, kept, "Efficiency", 0);
    const double withSamples =
        isSplit ? std::clamp(100 * (1 - *step.lostToThroughput()), kept, std::max(kept, 100.0)) : kept;
    addPart(kept, withSamples, "Lost to extra samples", 1);
    addPart(withSamples, 100, isSplit ? "Lost to throughput" : "Lost, cause unknown", isSplit ? neutralColour : 6);
    const std::string unit = nameOf(series.unit);
    chart.spec.rows.push_back({countOf(std::llround(step.size), unit.substr(0, unit.size() - 1)),
                               join({formatScore(*step.result), stepText(step)}, ", ")});
  }
}

std::string scalingCaption(const Metric& metric, const ChartBuilder& chart) {
  const std::string axes = chart.spec.valueAxis.scale == Scale::Log ? ". Both axes log" : "";
  switch (chart.request.measure) {
    case ScalingMeasure::Time:
      return metricTitle(metric) + (metric.lowerIsBetter ? "; lower is better" : "; higher is better") + axes;
    case ScalingMeasure::SpeedUp: return "Speed-up; higher is better" + axes;
    case ScalingMeasure::Efficiency: return "Efficiency; higher is better" + axes;
    case ScalingMeasure::Loss: break;
  }
  return "Shares of linear scaling from the smallest system";
}

std::vector<ScalingSeries> seriesToDraw(const ResultRefs& results, ChartBuilder& chart) {
  std::vector<ScalingSeries> all = findScalingSeries(results, chart.request.sizeUnit, chart.request.groupBy);
  if (const Result* focus = chart.surroundings.focus) {
    std::erase_if(all, [focus](const ScalingSeries& series) {
      return std::ranges::count(series.points, focus, &ScalingPoint::result) == 0;
    });
  }
  if (all.empty()) return all;
  const auto pointCount = [&all] {
    std::size_t count = 0;
    for (const ScalingSeries& series : all) count += series.points.size();
    return count;
  };
  const std::size_t inSeries = pointCount();
  const std::size_t seriesFound = all.size();
  // Nodes and accelerators cannot share an axis.
  std::erase_if(all, [unit = all.front().unit](const auto& series) { return series.unit != unit; });
  ChartBuilder::keepOneMetric(all,
                              [](const ScalingSeries& series) { return ResultRefs{series.points.front().result}; });
  all.resize(std::min(all.size(), chart.request.limit.value_or(defaultSeriesLimit)));
  chart.leaveOut(results.size() - inSeries, "in no series, or slower than another of the same size");
  chart.leaveOut(inSeries - pointCount(), fmt::format("in {} further series", countOf(seriesFound - all.size(), "")));
  return all;
}

std::string titleOfSeveral(const Result& first, const std::string& workload) {
  if (isOfTraining(first)) return join({"How", workload, "training scales"}, " ");
  return fmt::format("How {} scales", workload.empty() ? "each" : workload);
}

}  // namespace

void buildScaling(const ResultRefs& results, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  const std::vector<ScalingSeries> all = seriesToDraw(results, chart);
  if (all.empty()) {
    spec.whyEmpty =
        "No scaling series here. It takes one benchmark on one submitter's platform at two or more sizes, in "
        "one round. Include more results, or correct a system's node and accelerator counts.";
    return;
  }
  ResultRefs drawn;
  for (const ScalingSeries& series : all)
    std::ranges::transform(series.points, std::back_inserter(drawn), &ScalingPoint::result);
  const ChartContext context(drawn);
  const std::string workload = sharedWorkloadTitle(drawn);
  const ScalingMeasure measure = chart.request.measure;
  const bool single = all.size() == 1;
  const bool asRows = measure == ScalingMeasure::Loss;
  spec.layout = asRows ? ChartSpec::Layout::Rows : ChartSpec::Layout::Lines;
  spec.marks = asRows ? Marks::Bars : Marks::Dots;
  if (asRows || (measure == ScalingMeasure::Efficiency && !chart.request.scale)) spec.valueAxis.scale = Scale::Linear;
  spec.valueAxis.suffix = measure == ScalingMeasure::Time ? "" : measure == ScalingMeasure::SpeedUp ? "×" : "%";
  if (!asRows) setSizeTicks(all, spec.xAxis);

  std::vector<std::string> names;
  std::vector<std::string> colourNames;
  for (const ScalingSeries& series : all) {
    const Result& first = *series.points.front().result;
    SeriesLook look = lookOf(first, SeriesStyle::Line);
    look.name = takeUnique(join({workload.empty() ? workloadTitle(first, false) : "",
                                 seriesName(series, chart.request.groupBy), context.particular(first)},
                                ", "),
                           names);
    look.colourName = takeUnique(look.colourName, colourNames);
    if (asRows) {
      if (!single) chart.addHeading(look.name);
      addLossRows(series, chart);
      continue;
    }
    const bool withAdjusted = measure != ScalingMeasure::Time && isAdjustable(series);
    if (single && withAdjusted) look.name = plainName;
    addLine(series, look, false, chart);
    if (withAdjusted) addLine(series, look, true, chart);
    spec.showLegend = spec.showLegend || withAdjusted;
    ReferenceLine& ideal = spec.references.emplace_back(linearScalingOf(series, measure));
    (single ? ideal.label : ideal.series) = single ? "Linear scaling" : look.name;
  }
  spec.showLegend = spec.showLegend || !single || asRows;
  spec.title = single ? headline(all.front(), measure) : titleOfSeveral(*drawn.front(), workload);
  spec.subtitle =
      join({single ? names.front() : "", context.shared(), scalingCaption(drawn.front()->metric, chart)}, ". ");
  spec.reading = scalingNotes(all, chart.request);
  chart.derivedFigures = "Ratios and efficiencies are derived from the scores and the logged samples";
}

}  // namespace pitwall
