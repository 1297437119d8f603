#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <ranges>

#include "app/cli/commands.h"
#include "app/services/importer.h"
#include "app/services/tables.h"
#include "app/sharing/bundle_import.h"
#include "core/formats/limits.h"
#include "core/ingest/disk_tree.h"
#include "core/model/text.h"
#include "core/rules/round.h"
#include "core/table/output_table.h"
#include "db/import_store.h"

namespace pitwall {
namespace {

TableOptions& tableOptionsOf(ImportRequest& request) {
  return request.table ? *request.table : request.table.emplace();
}

void addTableOptions(CLI::App& command, const std::shared_ptr<ImportRequest>& request) {
  const std::string group = "Tables of figures (CSV, TSV and .xlsx)";
  command
      .add_flag_callback(
          "--table", [request] { tableOptionsOf(*request); },
          "Read the files as tables whatever their names, and forget earlier choices")
      ->group(group);
  const auto takeColumns = [request](const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments) {
      const std::size_t equals = assignment.rfind('=');
      const auto role = enumNamed<ColumnRole>(lowercase(assignment.substr(equals + 1)));
      if (!role || equals == std::string::npos)
        throw CLI::ValidationError(
            "--column", equals == std::string::npos
                            ? "Write HEADING=ROLE, with a role from " + join(allNames<ColumnRole>(), ", ") + "."
                            : choiceProblem(assignment.substr(equals + 1), allNames<ColumnRole>()));
      tableOptionsOf(*request).roles[assignment.substr(0, equals)] = *role;
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--column", takeColumns, "Says what a column holds. Roles: " + join(allNames<ColumnRole>(), ", "))
      ->type_name("HEADING=ROLE")
      ->group(group)
      ->allow_extra_args(false);
  command
      .add_option_function<std::string>(
          "--unit", [request](const std::string& unit) { tableOptionsOf(*request).unit = unit; },
          "The unit of the figures, such as images/s, min or ms")
      ->type_name("UNIT")
      ->group(group);
  command
      .add_option_function<std::string>(
          "--decimal",
          [request](const std::string& mark) { tableOptionsOf(*request).decimal = *enumNamed<DecimalMark>(mark); },
          "The decimal mark, where the numbers do not settle it")
      ->check(oneOf(allNames<DecimalMark>()))
      ->type_name("MARK")
      ->group(group);
}

std::string textOfInput() {
  const ByteSource input = [](std::span<char> buffer) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, buffer.data(), buffer.size()));
    if (count >= 0) return static_cast<std::size_t>(count);
    const std::string cause = systemMessage(errno);
    throw Error("Standard input cannot be read: " + cause + ".", "Check where it comes from.");
  };
  return readAll(decodedText(input), limits::descriptionBytes);
}

/// New table options replace all that a file was imported with before. This warns of those that are dropped.
Diagnostics warningsOfDroppedChoices(Database& database, const std::vector<std::string>& paths,
                                     const TableOptions& given) {
  Diagnostics warnings;
  if (given == TableOptions()) return warnings;  // --table alone is the way to drop them all.
  for (const std::string& path : paths) {
    const TableOptions earlier = rememberedTableOptions(database, path);
    std::vector<std::string> dropped;
    for (const auto& [heading, role] : earlier.roles) {
      if (std::ranges::count(std::views::keys(given.roles), lowercase(heading), lowercase) == 0)
        dropped.push_back("--column " + shellWord(fmt::format("{}={}", heading, nameOf(role))));
    }
    if (!earlier.unit.empty() && given.unit.empty()) dropped.push_back("--unit " + shellWord(earlier.unit));
    if (earlier.decimal != DecimalMark::Automatic && given.decimal == DecimalMark::Automatic)
      dropped.push_back(fmt::format("--decimal {}", nameOf(earlier.decimal)));
    if (dropped.empty()) continue;
    warnings.push_back({Severity::Warning, path, 0,
                        "It was last imported with " + join(dropped, " ") + ", and is now read without.",
                        "Give those again if they still hold."});
  }
  return warnings;
}

/// Returns true if every table would give results.
bool printPreviews(const ImportRequest& request, Session& session) {
  // A preview creates no database.
  const bool remembers = !request.table && !isKnownAbsent(session.databasePath());
  bool allGive = true;
  for (const std::string& path : request.paths) {
    Diagnostics diagnostics;
    const auto text =
        readOrReport(path, diagnostics, [&path] { return path == "-" ? textOfInput() : DiskTree().text(path); });
    const TableOptions options =
        remembers ? rememberedTableOptions(session.database(), path) : request.table.value_or(TableOptions());
    const TablePreview preview = text ? previewTable(*text, path, options) : TablePreview{.diagnostics = diagnostics};
    std::cout << tableText(preview.columns, OutputFormat::Table);
    if (!preview.results.rows.empty()) std::cout << '\n' << tableText(preview.results, OutputFormat::Table);
    printDiagnostics(preview.diagnostics);
    allGive = allGive && !preview.results.rows.empty();
  }
  return allGive;
}

void addImport(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "import",
      "Import MLPerf logs, nccl-tests or fio output, tables or bundles\n"
      "Formats are detected, and folders and archives are searched. Importing a path again updates its results.",
      {{"One submitter's folder of a published round", "pitwall import training_results_v1.0/Dell"},
       {"Your own logs, scored by the rules of a round", "pitwall import my-logs.tar.gz --round 1.0"},
       {"See how a table would be read", "pitwall import figures.csv --column Speed=value --unit images/s --preview"}});
  auto request = std::make_shared<ImportRequest>();
  command
      ->add_option("PATH", request->paths,
                   "Submissions, benchmark folders, loose logs, .gz files, tar or zip archives, CSV, TSV and .xlsx "
                   "files, or .pitwall bundles; "
                   "- takes a table from standard input")
      ->required();
  command->add_option("--round", request->round, "The round of the logs, such as 1.0, where their path does not say")
      ->type_name("ROUND")
      ->check([](const std::string& text) { return canonicalRound(text) ? "" : "a round looks like 1.0"; });
  addTableOptions(*command, request);
  const CLI::Option* preview = command->add_flag("--preview", "Show how a table would be read, and import nothing");
  command->callback([&session, request, preview] {
    if (preview->count() > 0) {
      session.exitStatus = printPreviews(*request, session) ? 0 : 1;
      return;
    }
    for (std::string& path : request->paths) {
      if (path == "-") path = keepPastedTable(session.database().path(), textOfInput());
    }
    request->round = canonicalRound(request->round).value_or("");
    const bool onTerminal = ::isatty(STDERR_FILENO) != 0;
    if (onTerminal) {
      request->onProgress = [](const ImportProgress& progress) {
        std::cerr << (progress.total == 0 ? "\rLooking for logs"
                                          : fmt::format("\rRead {} of {} folders, {} MB", progress.done, progress.total,
                                                        progress.bytesRead / 1'000'000));
      };
    }
    const Diagnostics dropped =
        warningsOfDroppedChoices(session.database(), request->paths, request->table.value_or(TableOptions()));
    ImportReport report = importPathsAndBundles(session.database(), *request);
    report.diagnostics.insert(report.diagnostics.begin(), dropped.begin(), dropped.end());
    if (onTerminal) std::cerr << "\r\x1b[K";
    printDiagnostics(report.diagnostics);
    std::cerr << printable(report.summary()) << '\n';
    session.exitStatus = report.results() > 0 || !report.bundles.empty() ? 0 : 1;
  });
}

void addImports(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "imports", "List what has been imported",
                                 {{"Each path, with its number of results", "pitwall imports --format csv"}});
  auto format = std::make_shared<OutputFormat>(OutputFormat::Table);
  addFormatOption(*command, *format);
  command->callback([&session, format] {
    OutputTable table{{"path", "results"}, {}};
    for (const ImportSummary& summary : listImports(session.database()))
      table.rows.push_back({summary.path, static_cast<std::int64_t>(summary.results)});
    std::cout << tableText(table, *format);
  });
}

void addRemove(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "remove", "Delete an import's results from the database; its files stay",
                                 {{"Undo an import", "pitwall remove training_results_v1.0/Dell"}});
  auto path = std::make_shared<std::string>();
  command->add_option("PATH", *path, "A path that `pitwall imports` lists, a folder in it, or a bundle's file")
      ->required()
      ->check([](const std::string& text) { return text.empty() ? "the path is empty" : ""; });
  command->callback([&session, path] {
    const auto removed = removeImportOrBundle(session.database(), *path);
    if (!removed)
      throw Error("No import is listed as " + *path + ", or lies in it.",
                  "`pitwall imports` lists them. A single log stands under its folder.");
    std::cerr << "Removed the import of " << countOf(*removed, "result") << ".\n";
  });
}

}  // namespace

void addImportCommands(CLI::App& app, Session& session) {
  addImport(app, session);
  addCatalogCommand(app, session);
  addImports(app, session);
  addRemove(app, session);
}

}  // namespace pitwall
