#pragma once

#include <vector>

#include "core/model/result.h"
#include "db/database.h"

namespace pitwall {

/// Lists the results that have this one's benchmark and machine and are not later, itself included. Its earlier runs
/// are among them.
std::vector<Result> listPossibleEarlierRuns(Database& database, const Result& result);

}  // namespace pitwall
