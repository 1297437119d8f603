#pragma once

#include <string>

#include "core/analysis/result_index.h"
#include "core/view/view.h"

// A post outlives imports and travels to other databases, so it must name results in a way that does too.
namespace pitwall {

/// Names a result by its ref. The filter also has its round, which limits its rank to that round.
Filter filterOfOnly(const Result& result);

/// Replaces what means something only here, which is an import's path or a sweep's tag, with its results' refs.
View withoutLocalPaths(View view, const ResultIndex& index);

/// Names the option by which a view depends on one database, or returns an empty text.
std::string localOptionOf(const View& view);

}  // namespace pitwall
