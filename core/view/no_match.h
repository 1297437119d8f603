#pragma once

#include <string>
#include <vector>

#include "core/analysis/result_index.h"
#include "core/model/diagnostic.h"

namespace pitwall {

/// Explains why a filter matches nothing. It names each value that no result has, and suggests the nearest known one.
Error noMatch(const ResultIndex& index, const Filter& filter);

/// Returns a warning if one of a flag's several values looks misspelt, since the others would still match and hide
/// that.
std::vector<std::string> misspeltValuesOf(const ResultIndex& index, const Filter& filter);

}  // namespace pitwall
