#pragma once

#include "core/run/mllog_writer.h"
#include "core/run/run_spec.h"

namespace pitwall {
/// Serves the spec's model from this node's GPUs under its scenario. Throws Error if LoadGen finds no test valid.
void runInference(const RunSpec& spec, const MllogWriter& log);

}  // namespace pitwall
