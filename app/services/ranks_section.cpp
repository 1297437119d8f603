#include "app/services/ranks_section.h"

#include <fmt/format.h>

#include "core/analysis/figures.h"
#include "core/ingest/rank_steps.h"
#include "core/model/text.h"

namespace pitwall {

ReportSection ranksSection(const ResultDetail& detail) {
  constexpr std::size_t maxListedRanks = 8;
  ReportSection section{"Ranks"};
  const std::optional<RankReport> report = rankReportOf(detail);
  if (!report) return section;
  section.items.push_back({"Finding", report->finding()});
  for (const std::size_t number : report->ranksToShow(maxListedRanks)) {
    const RankSteps& rank = report->ranks[number];
    const StepSplit step = rank.meanStep();
    section.items.push_back(
        {capitalized(rankName(rank)),
         fmt::format("compute {}, communication {}, waiting for data {}{}", millisecondsText(step.compute),
                     millisecondsText(step.communication), millisecondsText(step.data),
                     report->isStraggler(number) ? " (straggler)" : "")});
  }
  section.remark = joinNonEmpty(
      {report->selectionText(maxListedRanks),
       joinNonEmpty({"Means of " + countOf(report->ranks.front().steps, "step"), report->repeatText()}, " in ") + ".",
       "Communication includes the wait for slower ranks."},
      " ");
  return section;
}

}  // namespace pitwall
