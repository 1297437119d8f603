#pragma once

#include <string>

#include "core/run/launch.h"
#include "db/database.h"

namespace pitwall {

struct RunStanding {
  std::string text;  ///< Whole sentences. Empty if the run has not ended with a result, or has no earlier run.
  bool isSlower = false;
};

/// Says how a run stands against the runs of the same work on the same machines that came before it.
RunStanding standingOfRun(Database& database, const Launch& run);

}  // namespace pitwall
