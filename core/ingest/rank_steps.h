#pragma once

#include <optional>
#include <vector>

#include "core/analysis/rank_report.h"
#include "core/ingest/run_builder.h"
#include "core/model/result.h"

// Each rank's step times are kept in the settings of their run, as the array of the records that the engine logged.
namespace pitwall {

/// Stores the ranks' times in `full.detail.runs`, which must be parallel to the repeats, and counts the stragglers in
/// the result's readings. If a repeat's records are damaged or incomplete, it warns and stores none of them.
void addRankSteps(const std::vector<LoggedAttempt>& repeats, FullResult& full, Diagnostics& diagnostics);

/// Judges each repeat, and reports on the one with the worst straggler, or else on the first. Empty unless the result
/// has the times of several ranks.
std::optional<RankReport> rankReportOf(const ResultDetail& detail);

/// True if the import found a straggler. It needs no details, so it is cheap for a listed result.
inline bool hasStraggler(const Result& result) { return readingOf(result.readings, stragglersReading) > 0; }

}  // namespace pitwall
