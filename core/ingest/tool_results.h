#pragma once

#include "core/ingest/source_reader.h"

namespace pitwall {
/// What the files of one folder say of the machine that their tools ran on.
struct ToolSurroundings {
  std::string round;
  TextMap description;
  std::optional<Topology> topology;
};

/// Adds a result for each test in a file of nccl-tests, fio or LoadGen.
void addToolResults(const ToolOutput& output, const std::string& file, const Source& source,
                    const ToolSurroundings& around, SourceContents& contents);

/// Of a sweep over message sizes; missing if it has none.
std::optional<double> peakBusBandwidth(const std::vector<Readings>& sweep);
/// Reads and writes together.
std::optional<double> storageBandwidth(const Readings& readings);

}  // namespace pitwall
