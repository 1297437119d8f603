#pragma once

#include <CLI/CLI.hpp>

#include <memory>
#include <optional>
#include <string>

#include "app/cli/command_line.h"
#include "app/cli/usage.h"
#include "core/analysis/result_index.h"
#include "core/model/diagnostic.h"
#include "core/table/output_table.h"
#include "core/view/view_options.h"
#include "db/database.h"
#include "engine/launch/node_links.h"

namespace pitwall {

/// What all commands share. A command fails by throwing Error, and reports wrong usage by throwing a CLI error.
class Session {
 public:
  explicit Session(const Graphics& available) : graphics(available) {}

  /// Opened on first use, so that wrong usage creates no file.
  Database& database();
  std::string databasePath() const;
  /// Logins ask their questions on the terminal.
  NodeLinks& links();

  const Graphics& graphics;
  std::string chosenDatabase;
  int exitStatus = 0;

 private:
  std::optional<Database> database_;
  std::optional<NodeLinks> links_;
};

void addImportCommands(CLI::App& app, Session& session);
void addCatalogCommand(CLI::App& app, Session& session);
void addResultCommands(CLI::App& app, Session& session);
void addCheckCommand(CLI::App& app, Session& session);
void addViewCommands(CLI::App& app, Session& session);
void addCompareCommand(CLI::App& app, Session& session);
void addBrandCommand(CLI::App& app, Session& session);
void addPostCommands(CLI::App& app, Session& session);
void addShareCommand(CLI::App& app, Session& session);
void addEditCommands(CLI::App& app, Session& session);
void addNodeCommands(CLI::App& app, Session& session);
void addPrepareCommand(CLI::App& app, Session& session);
void addRunCommands(CLI::App& app, Session& session);
void addRunListCommands(CLI::App& app, Session& session);

/// Adds --round, --system and the rest. The filter is filled in as the arguments are parsed.
std::shared_ptr<Filter> addFilterOptions(CLI::App& command);

/// Adds a view's options of these uses. Their values are collected as the arguments are parsed.
std::shared_ptr<OptionValues> addViewOptions(CLI::App& command, const std::set<ViewOption::Use>& uses);

/// Adds the one option of a view that has this name.
std::shared_ptr<OptionValues> addNamedViewOption(CLI::App& command, const std::string& name);

/// All results, after importing those of runs that have just finished.
ResultIndex currentResults(Session& session);

/// The results that match. It warns of a filter value that looks misspelt.
std::vector<Result> matchingResults(const ResultIndex& index, const Filter& filter);

/// The current results that match. Throws Error if there are none.
std::vector<Result> requireResults(Session& session, const Filter& filter);

/// Rewrites one line of a terminal; an empty text clears it. Elsewhere it prints nothing.
void showProgress(const std::string& text);

void printDiagnostics(const Diagnostics& diagnostics);
void printWarnings(const std::vector<std::string>& warnings);

/// An option that takes one of an enum's names.
template <typename Enum>
CLI::Option* addEnumOption(CLI::App& command, const std::string& name, Enum& value, const std::string& description) {
  return command
      .add_option_function<std::string>(
          name, [&value](const std::string& text) { value = *enumNamed<Enum>(text); }, description)
      ->check(oneOf(allNames<Enum>()))
      ->type_name("NAME");
}

inline CLI::Option* addFormatOption(CLI::App& command, OutputFormat& format,
                                    const std::string& description = "By default table") {
  return addEnumOption(command, "--format", format, description)->type_name("FORMAT");
}

}  // namespace pitwall
