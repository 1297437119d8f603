#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/model/result.h"

namespace pitwall {

/// What results can be filtered, grouped and coloured by. The names are the command line's flags.
enum class Field {
  Round,
  Benchmark,
  Submitter,
  Accelerator,
  Accelerators,
  Nodes,
  Interconnect,
  Division,
  Category,
  Origin,
  Suite,
  Precision,
  Status,
  Tag,
  Source,
  Framework,
  System,
  Scenario,
  Id,  ///< The last, since the index keeps no column of it.
};
template <>
struct EnumNames<Field> {
  static constexpr std::array<std::string_view, 19> names{
      "round",    "benchmark", "submitter", "accelerator", "accelerators", "nodes", "interconnect", "division",
      "category", "origin",    "suite",     "precision",   "status",       "tag",   "source",       "framework",
      "system",   "scenario",  "id"};
};

/// The source of results that came with Pitwall and have no logs attached.
inline constexpr std::string_view catalogSource = "catalog";

/// Empty where it is unknown. Tags are parted by commas.
std::string valueOf(const Result& result, Field field);

/// "Round", "Chips".
std::string fieldTitle(Field field);

/// A value for people, under its field's title: "v1.0", "ResNet-50", "8".
std::string valueLabel(Field field, const std::string& value);

/// A result's value where it stands alone, in a heading or legend: "8 chips", "Round unknown".
std::string groupLabel(const Result& result, Field field);

}  // namespace pitwall
