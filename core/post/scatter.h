#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_spec.h"
#include "core/model/result_source.h"

// Finds the differences in a post that its runs cannot support.
namespace pitwall {

/// Two results that a reader is invited to compare.
struct ComparedPair {
  const Result* result = nullptr;
  const Result* baseline = nullptr;
};

/// Returns the pairs whose ratios a chart states, among the results that it cites.
std::vector<ComparedPair> statedPairsOf(const ChartSpec& chart, const ResultPtrs& cited);

/// Drops each pair whose two measurements are those of an earlier pair, entered again.
std::vector<ComparedPair> withoutRepeats(std::vector<ComparedPair> pairs);

/// Pairs each result with the next slower one of the same work, as a reader of a ranking does.
std::vector<ComparedPair> neighboursAmong(const ResultPtrs& results);

/// True if the 95% confidence interval of their ratio includes 1. It is missing if there are too few runs to tell.
std::optional<bool> isWithinScatter(const ComparedPair& pair, ResultSource& source);

/// Returns a sentence on the pairs whose difference is within their runs' scatter, or an empty text if there is none.
std::string scatterWarning(const std::vector<ComparedPair>& pairs, ResultSource& source);

}  // namespace pitwall
