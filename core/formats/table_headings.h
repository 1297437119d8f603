#pragma once

#include <optional>
#include <string>

#include "core/model/enum_names.h"

// What the headings of people's own tables mean.

namespace pitwall {
enum class ColumnRole {
  Other,
  Value,
  Unit,
  Latency,
  System,
  Benchmark,
  Accelerator,
  Accelerators,
  AcceleratorsPerNode,
  Nodes,
  Interconnect,
  Precision,
  Framework,
  Batch,
  Scenario,
  Dataset,
  Submitter,
};
template <>
struct EnumNames<ColumnRole> {
  static constexpr std::array<std::string_view, 17> names{"other",       "value",        "unit",
                                                          "latency",     "system",       "benchmark",
                                                          "accelerator", "accelerators", "accelerators_per_node",
                                                          "nodes",       "interconnect", "precision",
                                                          "framework",   "batch",        "scenario",
                                                          "dataset",     "submitter"};
};

ColumnRole roleOfHeading(const std::string& heading);
/// "Sequence length", "Resolution": rows that differ in it do different work.
bool sizesTheWork(const std::string& heading);

/// A unit as results have it, and what a figure is multiplied by to get there.
struct TableUnit {
  std::string name;  ///< "images/s", "min", "ms"
  double scale = 1;
  bool inverts = false;  ///< The figure is the time that one item takes, and `scale` is divided by it instead.
};

/// From "Images/sec", "Throughput (img/s)", "ms/step" or "hours". Missing unless the whole text is understood, since a
/// rate per GPU or in thousands must not pass for the plain one.
std::optional<TableUnit> unitOfFigures(const std::string& text);
/// From "Latency (ms)" or "p99 latency, s".
std::optional<TableUnit> unitOfLatency(const std::string& text);

}  // namespace pitwall
