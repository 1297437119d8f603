#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_builder.h"

// The words of the scaling chart.
namespace pitwall {

/// Whether each of its points has a sample-adjusted speed-up.
bool isAdjustable(const ScalingSeries& series);

/// "87%"
std::string wholePercentText(double share);
/// "weak step"; empty if the batches are unknown.
std::string scalingStepText(const ScalingPoint& step);
/// The lines that follow a result's own tooltip.
std::string scalingTooltip(const ScalingPoint& step);
std::string scalingSeriesName(const ScalingSeries& series, std::optional<Field> seriesBy);

/// The title of a chart of one series, which states its gain at the largest size.
std::string scalingHeadline(const ScalingSeries& series, ScalingMeasure measure);
std::string scalingTitleOfSeveral(const Result& first, const std::string& workload);
/// What the value axis shows.
std::string scalingCaption(const Metric& metric, const ChartBuilder& chart);
/// How to read the figures.
std::string scalingNotes(const std::vector<ScalingSeries>& all, const ChartRequest& request);

}  // namespace pitwall
