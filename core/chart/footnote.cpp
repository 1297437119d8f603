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

// The guidelines prescribe these texts word for word.
constexpr const char* mixedVerification =
    "Unverified results have not been through an MLPerf® review and may use measurement methodologies and/or "
    "workload implementations that are inconsistent with the MLPerf specification for verified results.";
constexpr const char* trademarkLegend =
    "The MLPerf name and logo are registered and unregistered trademarks of MLCommons Association in the United "
    "States and other countries. All rights reserved. Unauthorized use strictly prohibited. See www.mlcommons.org "
    "for more information.";

bool lacksResultId(const Result* result) {
  return result->origin == Origin::Verified && result->annotation.publishedId.empty();
}

std::string resultIdText(const Result& result, bool marksMissingId) {
  if (result.origin != Origin::Verified) return "";
  if (lacksResultId(&result)) return marksMissingId ? "result ID not entered" : "";
  return "result ID " + result.annotation.publishedId;
}

bool anyOfOrigin(const ResultPtrs& results, Origin origin) {
  return std::ranges::count(results, origin, &Result::origin) > 0;
}

/// A published score includes its factor as a matter of course. The reader of any other score needs to be told.
std::string scalingNoteOf(const Result& result) {
  if (result.origin != Origin::Unverified || !result.value || result.scalingFactor.value_or(1) == 1) return "";
  return fmt::format(" (raw score {} {} × scaling factor {:.6g})", formatFigure(*result.rawValue()), result.metric.unit,
                     *result.scalingFactor);
}

std::string entryOf(const Result& result, bool marksMissingId) {
  const std::string details =
      joinNonEmpty({hardwareSummary(*result.system), categoryTextOf(result), resultIdText(result, marksMissingId),
                    result.system->corrections.empty() ? "" : "description corrected by the author and not verified"},
                   ", ");
  return systemTitle(result) + (details.empty() ? "" : " (" + details + ")");
}

/// Returns a paragraph for each origin, round and division. Each names its systems once, with their benchmarks.
std::vector<std::string> citationsOf(const ResultPtrs& results, bool marksMissingIds) {
  std::map<std::string, std::map<std::string, std::set<std::string>>> benchmarks;
  for (const Result* result : results) {
    benchmarks[citationHeadingOf(*result)][entryOf(*result, marksMissingIds)].insert(workloadTitle(*result, true) +
                                                                                     scalingNoteOf(*result));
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

std::string citationHeadingOf(const Result& result) {
  const std::string origin = result.origin == Origin::NonMlperf ? "" : capitalized(nameOf(result.origin));
  return joinNonEmpty({origin, suiteTitle(result), capitalized(result.division)}, " ");
}

std::string mergedCitationOf(const ResultPtrs& results) {
  std::vector<std::string> sentences = citationsOf(results, false);
  if (std::ranges::all_of(results, lacksResultId)) {
    sentences.emplace_back("Result IDs not entered.");
  } else if (std::ranges::any_of(results, lacksResultId)) {
    sentences.emplace_back("The other result IDs were not entered.");
  }
  if (anyOfOrigin(results, Origin::Unverified)) sentences.emplace_back(notVerifiedText);
  return join(sentences, " ");
}

std::vector<std::string> closingParagraphsOf(const ResultPtrs& results) {
  const bool anyVerified = anyOfOrigin(results, Origin::Verified);
  const bool anyUnverified = anyOfOrigin(results, Origin::Unverified);
  std::vector<std::string> paragraphs{catalogSourceText(results), anyVerified && anyUnverified ? mixedVerification : "",
                                      anyVerified || anyUnverified ? trademarkLegend : ""};
  std::erase(paragraphs, "");
  return paragraphs;
}

std::string footnoteFor(const ResultPtrs& results, const std::string& derivedFigures) {
  std::vector<std::string> paragraphs = citationsOf(results, true);
  const bool anyVerified = anyOfOrigin(results, Origin::Verified);
  const bool anyUnverified = anyOfOrigin(results, Origin::Unverified);
  paragraphs.push_back(catalogSourceText(results));
  if (anyUnverified) paragraphs.push_back(joinNonEmpty({notVerifiedText, anyVerified ? mixedVerification : ""}, " "));
  const bool anyMlperf = anyVerified || anyUnverified;
  if (!derivedFigures.empty() && anyMlperf)
    paragraphs.push_back(derivedFigures + ", and are unverified. " + notVerifiedText);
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
