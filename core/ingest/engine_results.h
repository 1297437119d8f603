#pragma once

#include "core/ingest/run_builder.h"

namespace pitwall {
/// Fills in a result from the repeats of one of the engine's runs: all but its system, identity and settings.
void describeEngineRuns(const std::vector<LoggedAttempt>& repeats, FullResult& full, Diagnostics& diagnostics);

}  // namespace pitwall
