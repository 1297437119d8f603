#pragma once

#include <vector>

#include "core/model/result_source.h"

// Change-point detection in a series of reruns. docs/history.md describes the method. All scores must be positive.
namespace pitwall {

/// The geometric mean of the scores of at least one result.
double levelOf(const ResultPtrs& runs);

/// How far a score is from a reference, in percent of that. It is negative if the score is the slower one.
double percentChange(double value, double reference, const Metric& metric);

/// The test for groups that are too small to measure their scatter. True if the gap between them is a factor of 1.25 or
/// more, is five times the spread within each, and is not bridged by the repeats of any of their results.
bool areFarApart(const ResultPtrs& some, const ResultPtrs& others, ResultSource& source);

/// Splits runs, oldest first, wherever their level shifts by `thresholdPercent` or more and by more than their scatter
/// explains. A lone outlier between two other runs is in no level.
std::vector<ResultPtrs> findLevels(const ResultPtrs& runs, double thresholdPercent, ResultSource& source);

}  // namespace pitwall
