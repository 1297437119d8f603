#pragma once

#include "core/formats/fio_output.h"
#include "core/formats/loadgen_log.h"
#include "core/formats/nccl_tests.h"
#include "core/formats/training_log.h"
#include "core/model/topology.h"

namespace pitwall {
/// What a file without MLPerf's records may be instead.
struct ToolOutput {
  std::vector<CollectiveTest> collectives;
  std::vector<StorageTest> storage;
  std::vector<LoadGenLog> inference;
  std::optional<Topology> topology;
  Diagnostics diagnostics;

  bool hasResults() const { return !collectives.empty() || !storage.empty() || !inference.empty(); }
};

struct AnyLog {
  TrainingLog training;
  ToolOutput tool;
};

/// Tells the format by the contents, in one pass. Throws Error.
AnyLog readAnyLog(const ByteSource& source, const std::string& file);

}  // namespace pitwall
