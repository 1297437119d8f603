#pragma once

#include <vector>

#include "core/analysis/result_index.h"
#include "core/model/diagnostic.h"

namespace pitwall {

/// Why the filter lets nothing through. It names the values that no result has, with the nearest that one does.
Error noMatch(const ResultIndex& index, const Filter& filter);

/// For a filter that does match: of a flag's several values, one that is misspelt would drop out unnoticed.
void warnOfMisspeltValues(const ResultIndex& index, const Filter& filter);

}  // namespace pitwall
