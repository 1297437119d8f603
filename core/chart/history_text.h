#pragma once

#include <string>

#include "core/analysis/history.h"

// How a history is worded, the same in its chart, its table and the report of a run.
namespace pitwall {

/// The nodes of a run that Pitwall started, or else the system's id.
std::string machineOfHistory(const Result& result);
/// The same for people: "gpu1, gpu2", "gpu1 and 7 other nodes".
std::string machineTitle(const Result& result);
/// The workload, with what else sets its series apart: "ResNet-50 (bf16), 8 GPUs, NCCL_ALGO=Ring".
std::string workOfHistory(const Result& result);

/// "13% slower", "4.2% faster", for a change that is negative if it is slower.
std::string slowerOrFasterText(double changePercent);
/// "9 December 2026", in UTC, with the time if the series has another run on that day.
std::string dateOfRun(const Result& run, const History& history);

/// Names what differs between the last of some runs and a later one: "CUDA driver version 580.65 → 580.95". Empty if
/// nothing that was recorded does.
std::string changesAfter(const ResultPtrs& earlier, const Result& later, ResultSource& source);

/// Says in whole sentences how the latest run stands against the earlier ones, and what changed if it stands out.
std::string standingText(const History& history, ResultSource& source);

}  // namespace pitwall
