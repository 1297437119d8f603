#pragma once

#include "core/view/no_match.h"

namespace pitwall {

void warnOfMisspeltValues(const ResultIndex& index, const Filter& filter);

}  // namespace pitwall
