#include "app/cli/matching.h"

#include "app/cli/commands.h"

namespace pitwall {

void warnOfMisspeltValues(const ResultIndex& index, const Filter& filter) {
  printWarnings(misspeltValuesOf(index, filter));
}

}  // namespace pitwall
