#include "core/chart/notices.h"

#include <algorithm>
#include <array>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/rcp_check.h"
#include "core/catalog/catalog_notes.h"
#include "core/ingest/rank_steps.h"
#include "core/model/text.h"

namespace pitwall {

std::vector<std::string> noticesFor(const ResultPtrs& results) {
  std::vector<std::string> notices = brokenRules(results);
  std::ranges::move(catalogCaveatsOf(results), std::back_inserter(notices));
  return notices;
}

std::string cautionFor(const std::vector<std::string>& notices) {
  // A notice starts with the name of its rule.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> cautions{
      {{"Compatible rounds:", "Results of different rounds may not be comparable."},
       {"Compatible results:", "Results of different MLPerf suites are not comparable."},
       {"MLPerf against MLPerf only:", "MLPerf results are not comparable with other measurements."},
       {"Valid scores:", "Not all of these results meet MLPerf's rules."},
       {"The ranking may be incomplete:", "Some published results are missing, and might be better."}}};
  std::vector<std::string> sentences;
  for (const auto& [rule, caution] : cautions) {
    const auto isOfRule = [name = rule](const std::string& notice) { return notice.starts_with(name); };
    if (std::ranges::any_of(notices, isOfRule)) sentences.emplace_back(caution);
  }
  return join(sentences, " ");
}

std::string absentRivalsNotice(const std::vector<AbsentResult>& absent,
                               const std::function<bool(const AbsentResult&)>& isRival) {
  std::vector<std::string> names;
  std::size_t count = 0;
  for (const AbsentResult& missing : absent) {
    if (isRival(missing) && ++count <= 2) names.push_back(missing.submitter + " " + missing.system);
  }
  if (count == 0) return "";
  return "The ranking may be incomplete: the catalogue lacks " + countOf(count, "published result") + " (" +
         joinNonEmpty(names, ", ") + (count > 2 ? ", …" : "") + ").";
}

std::string failedRcpNotice(const ResultPtrs& results, ResultSource& source) {
  const auto count = std::ranges::count_if(results, [&source](const Result* result) {
    const bool isOwn = result->origin == Origin::Unverified && !result->isCatalogued();
    return isOwn && result->measures(Measurement::TimeToTrain) &&
           checkAgainstReference(source.withRuns(*result)).verdict == Verdict::Fail;
  });
  if (count == 0) return "";
  return "Valid scores: " + countOf(count, "result") + " failed the RCP check, and would not be accepted by MLPerf.";
}

std::vector<std::string> stragglerNotices(const ResultPtrs& results, ResultSource& source) {
  constexpr std::size_t maxNamed = 3;
  std::vector<std::string> notices;
  std::size_t unnamed = 0;
  for (const Result* result : results) {
    if (!hasStraggler(*result)) continue;
    if (notices.size() == maxNamed) {
      ++unnamed;
    } else if (const auto report = rankReportOf(source.whole(*result).detail); report && report->hasStragglers()) {
      notices.push_back(report->finding(results.size() > 1 ? "the result of " + formatScore(*result) : ""));
    }
  }
  if (unnamed > 0) notices.push_back("Stragglers also slowed " + countOf(unnamed, "other result") + ".");
  return notices;
}

}  // namespace pitwall
