#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/analysis/comparability.h"
#include "core/chart/build_chart.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// The results that a chart can draw, and the others by their reason.
struct Selection {
  ResultPtrs plottable;
  ResultPtrs unaccepted{};
  ResultPtrs fixedRates{};
  ResultPtrs unscored{};
  ResultPtrs zeros{};
  bool isOfOneSuite = false;  ///< True if all are known to be of one suite, and all or none of them of MLPerf.
};

Selection selectPlottable(const ResultPtrs& results, const ResultRequirement& requirement,
                          const ChartRequest& request) {
  if (!request.kind->needsScores) return {.plottable = results};
  const bool comparesSpeeds = request.kind->comparesSpeeds != nullptr && request.kind->comparesSpeeds(request);
  const auto suiteOf = [](const Result* result) {
    return std::pair(result->suite, result->origin == Origin::NonMlperf);
  };
  Selection selection{.plottable = {}, .isOfOneSuite = true};
  selection.plottable.reserve(results.size());
  for (const Result* result : results) {
    if (suiteOf(result) != suiteOf(results.front())) selection.isOfOneSuite = false;
    if (!requirement.isMetBy(*result)) {
      selection.unaccepted.push_back(result);
    } else if (comparesSpeeds && hasFixedRate(*result)) {
      selection.fixedRates.push_back(result);
    } else if (!result->value) {
      selection.unscored.push_back(result);
    } else if (*result->value <= 0) {
      selection.zeros.push_back(result);
    } else {
      selection.plottable.push_back(result);
    }
  }
  return selection;
}

/// Leaves out the results of every MLPerf suite but one, since each has its own benchmarks and rounds. MLPerf Storage
/// also gives way to fio's tests.
void keepOneSuite(ResultPtrs& results, const ResultRequirement& requirement, std::vector<ResultNote>& leftOut) {
  std::set<Suite> suites;
  bool hasFio = false;
  for (const Result* result : results) {
    if (result->origin == Origin::NonMlperf) {
      hasFio = hasFio || result->measures(Measurement::StorageBandwidth);
    } else if (requirement.isMetBy(*result)) {
      suites.insert(result->suite);
    }
  }
  for (const Suite suite : suites) {
    const bool givesWayToFio = hasFio && traitsOf(suite).measurement == Measurement::StorageBandwidth;
    if (suite == *suites.begin() && !givesWayToFio) continue;
    const auto others = std::ranges::stable_partition(results, [suite](const Result* result) {
      return result->suite != suite || result->origin == Origin::NonMlperf;
    });
    leftOut.push_back(leftOutNote({others.begin(), others.end()},
                                  fmt::format("of MLPerf {}, which {}", traitsOf(suite).title,
                                              givesWayToFio ? "does not compare with fio" : "is another suite")));
    results.erase(others.begin(), others.end());
  }
}

/// Says why none of the results can be drawn, and what to try instead.
std::string explainEmptyChart(const ResultPtrs& results, const Selection& selection,
                              const std::vector<ResultNote>& leftOut, ChartKind kind) {
  if (results.empty()) return "No result matches. Loosen the filter.";
  const bool isSingle = results.size() == 1;
  const std::string noneOfThese = "None of these " + countOf(results.size(), "result");
  std::string cause;
  if (selection.unaccepted.size() == results.size()) {
    cause = (isSingle ? "This result does not have " : noneOfThese + " has ") + kind->requirementFor(results).needed;
  } else {
    const std::string summary = isSingle ? "This result cannot be drawn" : noneOfThese + " can be drawn";
    cause = joinNonEmpty({summary, joinNonEmpty(textsOf(leftOut), "; ")}, ". Left out: ");
  }
  const auto other = chartInsteadOf(kind, results);
  return cause + (other ? ". Try " + (*other)->title + "." : ". Choose other results, or another chart.");
}

}  // namespace

DrawableResults drawableResultsOf(const ChartRequest& request, const ResultPtrs& results) {
  const ResultRequirement& requirement = request.kind->requirementFor(results);
  Selection selection = selectPlottable(results, requirement, request);
  DrawableResults drawable{.results = std::move(selection.plottable)};
  const auto note = [&drawable](const ResultPtrs& some, const std::string& why) {
    if (!some.empty()) drawable.leftOut.push_back(leftOutNote(some, why));
  };
  note(selection.zeros, "with a score of zero, which neither a ratio nor a log axis can show");
  note(selection.unaccepted, requirement.leftOutReason);
  note(selection.fixedRates, atFixedRate);
  note(selection.unscored, "with no score");
  if (!selection.isOfOneSuite) keepOneSuite(drawable.results, requirement, drawable.leftOut);
  if (drawable.results.empty())
    drawable.whyEmpty = explainEmptyChart(results, selection, drawable.leftOut, request.kind);
  return drawable;
}

}  // namespace pitwall
