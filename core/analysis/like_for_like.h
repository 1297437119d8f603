#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/analysis/fields.h"
#include "core/model/result.h"

namespace pitwall {

/// Splits groups of results that are to be compared along an axis, such as their size, so that no parameter is mixed
/// into the comparison where that can be avoided. `positionOf` gives a result's place on the axis.
///
/// A parameter splits a group if it varies at one position, and one of its values occurs at several. One that changes
/// only along with the axis, as a learning rate does with the size, and a remark that is unique to each result, do not.
std::vector<ResultPtrs> splitLikeForLike(const std::vector<ResultPtrs>& groups,
                                         const std::function<std::string(const Result&)>& positionOf);

/// Returns as text the parameters that a result's counterpart must share: all but the compared one that define the
/// work, and perhaps also those that were swept.
std::string parametersBesides(const Result& result, const Dimension& compared, bool withSwept);

/// For each group, the parameters that all its members share and that not all groups have: "NCCL_ALGO=Ring". Those
/// that define the work are left out, since the workload's title names them, and so are those named after a field.
std::vector<std::string> parametersOfGroups(const std::vector<ResultPtrs>& groups);

}  // namespace pitwall
