#include "core/chart/build_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/analysis/comparability.h"
#include "core/chart/chart_builder.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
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
};

Selection selectPlottable(const ResultPtrs& results, const ResultRequirement& requirement,
                          const ChartRequest& request) {
  if (!request.kind->needsScores) return {.plottable = results};
  const bool comparesSpeeds = request.kind->comparesSpeeds != nullptr && request.kind->comparesSpeeds(request);
  Selection selection;
  selection.plottable.reserve(results.size());
  for (const Result* result : results) {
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

std::string sourceNote(const ResultPtrs& drawn) {
  const auto published = std::ranges::count_if(
      drawn, [](const Result* result) { return result->isCatalogued() || result->origin == Origin::Verified; });
  const std::string own = std::ranges::any_of(drawn, &Result::isFromTable) ? "figures" : "logs";
  const bool corrected =
      std::ranges::any_of(drawn, [](const Result* result) { return !result->system->corrections.empty(); });
  std::string source = "Source: the author's " + own;
  if (published == std::ssize(drawn)) {
    source = "Source: MLCommons";
  } else if (published > 0) {
    source = "Sources: MLCommons; the author's " + own;
  }
  return corrected ? "A system's description was corrected by the author. " + source : source;
}

bool showsDerivedFigures(const ChartRequest& request) {
  return request.per && std::ranges::any_of(request.kind->controls, [&request](const ChartControl& control) {
           return control.option == "per" && control.appliesTo(request);
         });
}

/// Adds the notices, the source and the footnote.
void citeResults(const ResultPtrs& cited, ChartBuilder& builder) {
  ChartSpec& spec = builder.spec;
  std::vector<std::string> notices = noticesFor(cited);
  if (std::string failed = failedRcpNotice(cited, builder.source); !failed.empty())
    notices.push_back(std::move(failed));
  std::vector<std::string>& own = spec.author.notices;
  std::erase_if(own, [&notices](const std::string& notice) { return std::ranges::count(notices, notice) > 0; });
  own.insert(own.begin(), notices.begin(), notices.end());
  spec.caution = joinNonEmpty({spec.caution, cautionFor(own)}, " ");
  spec.source = sourceNote(cited);
  spec.footnote = cite(cited, builder.derivedFigures, spec.author);
}

}  // namespace

bool takesFocus(ChartKind kind) { return kind->takesFocus; }

std::string whyUnsuitable(ChartKind kind, const ResultPtrs& results) {
  if (results.empty()) return "No result matches the filter.";
  if (!kind->acceptsAny(results)) {
    const std::string subject = results.size() == 1 ? "This result does not have " : "None of these results has ";
    return subject + kind->requirementFor(results).needed + ".";
  }
  return kind->whyUnfit == nullptr ? "" : kind->whyUnfit(results);
}

ChartKind naturalChartOf(const ResultPtrs& results) {
  ChartKind best = defaultChart();
  int bestPriority = 0;
  for (const ChartKind kind : allCharts()) {
    if (kind->autoPriority <= bestPriority || !kind->acceptsAny(results)) continue;
    if (kind->skipsAutoFor != nullptr && kind->skipsAutoFor(results)) continue;
    best = kind;
    bestPriority = kind->autoPriority;
  }
  return best;
}

std::optional<ChartKind> chartInsteadOf(ChartKind kind, const ResultPtrs& results) {
  if (kind->acceptsAny(results)) return std::nullopt;
  const ChartKind natural = naturalChartOf(results);
  return natural->acceptsAny(results) ? std::optional(natural) : std::nullopt;
}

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
  keepOneSuite(drawable.results, requirement, drawable.leftOut);
  if (drawable.results.empty())
    drawable.whyEmpty = explainEmptyChart(results, selection, drawable.leftOut, request.kind);
  return drawable;
}

ChartSpec buildChart(const ChartRequest& request, const ResultPtrs& results, const ChartSurroundings& surroundings) {
  ResultSource complete;
  ChartBuilder builder(request, surroundings, surroundings.source != nullptr ? *surroundings.source : complete);
  ChartSpec& spec = builder.spec;
  DrawableResults drawable = drawableResultsOf(request, results);
  // With a focus, the user picked one result, so the others do not count as left out.
  if (surroundings.focus == nullptr) spec.author.leftOut = std::move(drawable.leftOut);
  spec.whyEmpty = drawable.whyEmpty;
  if (drawable.results.empty()) return std::move(spec);
  std::optional<DerivedResults> derived;
  if (showsDerivedFigures(request)) {
    builder.derived = &derived.emplace(drawable.results, *request.per, request.prices);
    spec.options["price"] = priceOptionFor(drawable.results);
    std::ranges::copy(derived->leftOut(), std::back_inserter(spec.author.leftOut));
    drawable.results = derived->results();
    if (drawable.results.empty()) {
      spec.whyEmpty = derived->whyEmpty();
      return std::move(spec);
    }
  }
  builder.candidates = std::move(drawable.results);
  request.kind->build(builder.candidates, builder);
  if (!spec.whyEmpty.empty()) return std::move(spec);

  ResultPtrs cited = builder.finish();
  if (derived) {
    cited = derived->measuredOf(cited);
    builder.addMethodNote(derived->basis() + ", and are unverified.");
    builder.derivedFigures = derived->basis();
  }
  citeResults(cited, builder);
  applyZoom(spec, request.zoom);
  applyWording(spec, request);
  return std::move(spec);
}

}  // namespace pitwall
