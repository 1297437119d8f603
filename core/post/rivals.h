#pragma once

#include <vector>

#include "core/analysis/standing.h"
#include "core/post/scatter.h"

// Compares a submitter with the others. Its own further entries are no rivals, since beating them is no win.
namespace pitwall {

/// Returns the best of a result's published peers that is another submitter's, or null if there is none.
const Result* bestRivalOf(const Result& result, const PublishedRanking& ranking);

/// Returns the best of the results for each workload on each hardware, with its best rival, which may be null. They
/// are in the order of their workloads and sizes. Every result must have a positive value.
std::vector<ComparedPair> contestsOf(const ResultPtrs& results, const PublishedRanking& ranking);

}  // namespace pitwall
