#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/view/view.h"

// One table of options serves the command line, saved views and "copy as command", so the three cannot drift apart.
namespace pitwall {

struct ViewOption {
  enum class Use { Filter, Both, Chart, Table };

  std::string name;
  Use use = Use::Both;
  std::string help;
  std::vector<std::string> choices;  ///< Empty if it takes other values.
  bool repeats = false;
  std::function<std::vector<std::string>(const View&)> get;  ///< Nothing where the view has the default.
  std::function<void(View&, const std::string&)> set;        ///< Throws Error for a value that it cannot take.
};

const std::vector<ViewOption>& viewOptions();

using OptionValues = std::vector<std::pair<std::string, std::string>>;

/// With the kind, as "chart" and "table".
OptionValues optionsOf(const View& view);
/// Throws Error.
View viewFrom(const OptionValues& options);

/// An empty value puts the option back to its default. Throws Error.
View withOption(const View& view, const std::string& name, const std::string& value);

/// Returns "--round 5.1", quoted for a shell.
std::string flagText(const std::string& flag, const std::string& value);

/// The shell command that writes the view to a file. `database` is empty for the default one.
std::string commandFor(const View& view, const std::string& file, const std::string& database);

}  // namespace pitwall
