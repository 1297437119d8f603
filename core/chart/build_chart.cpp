#include "core/chart/build_chart.h"

#include <algorithm>

#include "core/chart/chart_builder.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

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
  std::ranges::move(stragglerNotices(cited, builder.source), std::back_inserter(notices));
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
    // The footnote says of the last of these that they are unverified.
    builder.derivedFigures = joinNonEmpty({derived->basis(), builder.derivedFigures}, ", and are unverified. ");
  }
  citeResults(cited, builder);
  applyZoom(spec, request.zoom);
  applyWording(spec, request);
  return std::move(spec);
}

}  // namespace pitwall
