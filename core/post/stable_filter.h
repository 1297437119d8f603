#pragma once

#include <string>

#include "core/analysis/result_index.h"
#include "core/view/view.h"

// A post outlives imports and travels to other databases, so it must name results in a way that does too.
namespace pitwall {

/// Equal for results of the same work, with the same settings, on the same system.
std::string rerunKeyOf(const Result& result);

/// Returns a filter that matches this result, and its reruns once there are any. If no filter by names would leave
/// the other results out, it names the result's ref.
Filter stableFilterOf(const Result& result, const ResultIndex& index);

/// Replaces what means something only on this machine, which is the path of an import, with its results' refs.
View withoutLocalPaths(View view, const ResultIndex& index);

/// Names the option by which a view depends on one database, or returns an empty text.
std::string localOptionOf(const View& view);

}  // namespace pitwall
