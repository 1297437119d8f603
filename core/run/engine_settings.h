#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/run/run_spec.h"

namespace pitwall {

/// One of the engine's further settings. Its name is a recipe's key, a sweep's axis and, with dashes, an option.
struct EngineSetting {
  enum class Kind { Switch, Whole, Number, Path, Choice };

  std::string_view name;
  Kind kind = Kind::Switch;
  std::string_view help;
  double least = 0;
  double most = 0;
  std::string_view scope = "training";  ///< The kinds of run that it is for, parted by spaces.
  std::string_view workloads;           ///< Empty for all.
  std::string_view choices;             ///< Parted by spaces.

  bool isFor(const std::string& workload) const;
};

const std::vector<EngineSetting>& engineSettings();
/// Null if there is none of that name.
const EngineSetting* engineSettingNamed(std::string_view name);
/// Throws Error, naming what would be accepted.
void validateSetting(const RunSpec& spec, const std::string& name, const std::string& value);

}  // namespace pitwall
