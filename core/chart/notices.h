#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/model/result.h"
#include "core/model/result_source.h"

namespace pitwall {

/// What must be known before these results are published together: the rules that the comparison breaks, the results
/// that come only from a table, and the rounds that may be incomplete.
std::vector<std::string> noticesFor(const ResultPtrs& results);

/// Returns the short sentences that must stay in an image with these notices, because its reader would otherwise be
/// misled. The other notices matter only to the author.
std::string cautionFor(const std::vector<std::string>& notices);

/// Names the results that the catalogue lacks and for which `isRival` returns true. Empty if there is none.
std::string absentRivalsNotice(const std::vector<AbsentResult>& absent,
                               const std::function<bool(const AbsentResult&)>& isRival);

/// Counts the user's own results that fail the RCP check, which needs their runs. Empty if none does.
std::string failedRcpNotice(const ResultPtrs& results, ResultSource& source);

/// Names the stragglers of the first few results that have any, which needs their details, and counts the rest.
std::vector<std::string> stragglerNotices(const ResultPtrs& results, ResultSource& source);

}  // namespace pitwall
