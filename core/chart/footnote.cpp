#include "core/chart/footnote.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/publishing_rules.h"
#include "core/catalog/catalog_notes.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

// The guidelines prescribe these three texts word for word.
constexpr const char* notVerified = "Result not verified by MLCommons Association.";
constexpr const char* mixedVerification =
    "Unverified results have not been through an MLPerf® review and may use measurement methodologies and/or "
    "workload implementations that are inconsistent with the MLPerf specification for verified results.";
constexpr const char* trademarkLegend =
    "The MLPerf name and logo are registered and unregistered trademarks of MLCommons Association in the United "
    "States and other countries. All rights reserved. Unauthorized use strictly prohibited. See www.mlcommons.org "
    "for more information.";

std::string resultIdText(const Result& result) {
  if (result.origin != Origin::Verified) return "";
  const std::string& id = result.annotation.publishedId;
  return id.empty() ? "result ID not entered" : "result ID " + id;
}

/// A published score includes its factor as a matter of course. The reader of any other score needs to be told.
std::string scalingNoteOf(const Result& result) {
  if (result.origin != Origin::Unverified || !result.value || result.scalingFactor.value_or(1) == 1) return "";
  return fmt::format(" (raw score {} {} × scaling factor {:.6g})", formatFigure(*result.rawValue()), result.metric.unit,
                     *result.scalingFactor);
}

std::string entryOf(const Result& result) {
  const std::string details =
      joinNonEmpty({hardwareSummary(*result.system), categoryTextOf(result), resultIdText(result),
                    result.system->corrections.empty() ? "" : "description corrected by the author and not verified"},
                   ", ");
  return systemTitle(result) + (details.empty() ? "" : " (" + details + ")");
}

/// Returns a paragraph for each origin, round and division. Each names its systems once, with their benchmarks.
std::vector<std::string> citationsOf(const ResultPtrs& results) {
  std::map<std::string, std::map<std::string, std::set<std::string>>> benchmarks;
  for (const Result* result : results) {
    const std::string origin = result->origin == Origin::NonMlperf ? "" : capitalized(nameOf(result->origin));
    const std::string heading = joinNonEmpty({origin, suiteTitle(*result), capitalized(result->division)}, " ");
    benchmarks[heading][entryOf(*result)].insert(workloadTitle(*result, true) + scalingNoteOf(*result));
  }
  std::vector<std::string> paragraphs;
  for (const auto& [heading, systems] : benchmarks) {
    std::vector<std::string> entries;
    for (const auto& [system, names] : systems)
      entries.push_back(join({names.begin(), names.end()}, ", ") + " on " + system);
    paragraphs.push_back(printable(heading + ": " + join(entries, "; ") + "."));
  }
  return paragraphs;
}

}  // namespace

std::string footnoteFor(const ResultPtrs& results, const std::string& derivedFigures) {
  std::vector<std::string> paragraphs = citationsOf(results);

  const auto any = [&results](Origin origin) { return std::ranges::count(results, origin, &Result::origin) > 0; };
  paragraphs.push_back(catalogSourceText(results));
  if (any(Origin::Unverified))
    paragraphs.push_back(joinNonEmpty({notVerified, any(Origin::Verified) ? mixedVerification : ""}, " "));
  const bool anyMlperf = any(Origin::Verified) || any(Origin::Unverified);
  if (!derivedFigures.empty() && anyMlperf)
    paragraphs.push_back(derivedFigures + ", and are unverified. " + notVerified);
  if (anyMlperf) paragraphs.emplace_back(trademarkLegend);
  return joinNonEmpty(paragraphs, "\n");
}

std::string cite(const ResultPtrs& results, const std::string& derivedFigures, AuthorNotes& author) {
  author.cited = idsOf(results);
  author.derivedFigures = derivedFigures;
  for (const Result* result : results) {
    if (result->id <= 0) author.citedUnloaded.push_back(*result);
  }
  return footnoteFor(results, derivedFigures);
}

}  // namespace pitwall
