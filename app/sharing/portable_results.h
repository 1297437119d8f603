#pragma once

#include "app/sharing/share_plan.h"

namespace pitwall {

/// Knows the paths and secrets of this process, and of the database's imports, runs and nodes.
Redactor redactorOfThisMachine(Database& database);

/// Puts results into the plan with their systems, edits and records of runs, and with their logs if `withLogs` is true.
/// It also teaches the plan's redactor this machine's paths and secrets. The results are in ascending order of id.
void addResultsToPlan(SharePlan& plan, Database& database, const ResultPtrs& results, bool withLogs);

/// What the message of a run from a bundle starts with.
std::string recordOnlyNotice(const std::string& bundleName);

}  // namespace pitwall
