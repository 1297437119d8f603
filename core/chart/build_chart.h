#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/analysis/baseline.h"
#include "core/brand/brand.h"
#include "core/chart/chart_registry.h"
#include "core/chart/chart_spec.h"
#include "core/model/result_source.h"

namespace pitwall {

/// What a chart may need besides its request and its results.
struct ChartSurroundings {
  ResultSource* source = nullptr;  ///< Loads runs and details. It may be null if the results are complete.
  Baseline baseline;
  /// If set, the chart draws only the series or pair that contains this result.
  const Result* focus = nullptr;
  std::vector<AbsentResult> absent;  ///< Published results that would be in the chart if their logs were available.
  std::function<ResultPtrs()> published;  ///< Returns the whole catalogue of the results' suites.
  std::set<std::string> rounds{};  ///< Those that the filter allows, or none if it allows all. They limit a ranking.
  BrandPtr brand{};
};

/// The results that a kind of chart can take, which the table of the same name takes too.
struct DrawableResults {
  ResultPtrs results;
  std::vector<ResultNote> leftOut;
  std::string whyEmpty;  ///< If there is none, says why and what to do next.
};

DrawableResults drawableResultsOf(const ChartRequest& request, const ResultPtrs& results);

/// Builds the chart that a request asks for. Pass the results in a stable order, since that order breaks ties.
ChartSpec buildChart(const ChartRequest& request, const ResultPtrs& results,
                     const ChartSurroundings& surroundings = {});

/// Returns the chart that suits these results best, for when the user has not chosen one.
ChartKind naturalChartOf(const ResultPtrs& results);

/// If this kind of chart accepts none of the results, returns one that accepts some.
std::optional<ChartKind> chartInsteadOf(ChartKind kind, const ResultPtrs& results);

/// Says in one sentence why these results do not suit a kind of chart. It is empty if they may. It is quick enough to
/// be asked of every kind at every change of the filter.
std::string whyUnsuitable(ChartKind kind, const ResultPtrs& results);

/// True if picking a single result makes this chart draw the whole series or pair that contains it.
bool takesFocus(ChartKind kind);

}  // namespace pitwall
