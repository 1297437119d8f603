#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/analysis/standing.h"
#include "core/chart/chart_builder.h"

// Rows that rank results, in a section for each set of results that may be ranked together.
namespace pitwall {

/// The figure that rows are ranked by. Without the functions, it is the score, beside the system's hardware.
struct RankedFigure {
  bool lowerIsBetter = false;
  std::size_t defaultLimit = 100;
  double (*valueOf)(const Result& result) = nullptr;
  std::string (*unitOf)(const Result& result) = nullptr;
  std::string (*hardwareOf)(const Result& result) = nullptr;
  /// Changes the point that ChartBuilder::pointOf() has made for the score, so that it shows this figure.
  void (*describe)(const Result& result, ChartPoint& point) = nullptr;
};

/// Adds a section for each model, scenario, data set, unit and span of comparable rounds, with its best results first.
/// Precisions and batch sizes are compared within a section. Returns the results that are drawn.
ResultPtrs addRankedRows(const ResultPtrs& results, const RankedFigure& figure, ChartBuilder& chart);

/// True if the results are of one system and each is of a different model. Sections would then only repeat its name.
bool isSuiteOfOneSystem(const ResultPtrs& results, const ChartRequest& request);

/// Appends what the results share to a chart's subject: "Latency of ResNet-50 SingleStream".
std::string rankingTitle(const std::string& subject, const ResultPtrs& drawn, const ChartRequest& request);

/// "1st", "22nd".
std::string ordinal(std::size_t number);
/// "joint 2nd of 11".
std::string rankText(const Standing& standing);

}  // namespace pitwall
