#pragma once

#include <string>

#include "core/analysis/result_index.h"
#include "core/view/view.h"

// A rerun is a later result of the same work, with the same settings, on the same system, from the same person. With
// `--reruns latest`, it takes the earlier one's place in a post, in the text and the figures alike.
namespace pitwall {

/// False for a published result, and for one without a date.
bool mayBeRerun(const Result& result);

/// Keeps the latest scored result of each series of reruns, or its latest if none has a score. The order stays.
ResultPtrs withoutEarlierRuns(const ResultPtrs& results);

/// True if some of a view's results may be run again, and following reruns would not yet change what it shows.
bool shouldFollowReruns(const View& view, const ResultIndex& index);

/// Makes a view that names results by their ids lead to their latest reruns, and leaves earlier runs out of its filter.
View withLatestReruns(View view, const ResultIndex& index);

}  // namespace pitwall
