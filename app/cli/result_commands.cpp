#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "app/checking/finding_text.h"
#include "app/checking/stored_reports.h"
#include "app/cli/commands.h"
#include "app/cli/result_columns.h"
#include "app/services/library.h"
#include "app/services/result_report.h"
#include "app/services/saved_views.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/view/no_match.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

void addResults(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "results", "List results",
      {{"ResNet-50 on eight A100s", "pitwall results --benchmark resnet --accelerator A100 --accelerators 8"},
       {"One submitter's results of a round, for a spreadsheet",
        "pitwall results --round 1.0 --submitter Dell --format csv > dell.csv"}});
  auto format = std::make_shared<OutputFormat>(OutputFormat::Table);
  addFormatOption(*command, *format, "By default table; csv and json have every column, at full precision");
  command->callback([&session, format, filter = addFilterOptions(*command)] {
    const ResultIndex index = currentResults(session);
    const std::vector<Result> results = matchingResults(index, withIds(*filter, session.database()));
    std::cout << tableText(resultTable(results, *format), *format);
    if (!results.empty()) return;
    if (!filter->isEmpty()) throw noMatch(index, *filter);
    std::cerr << "The database is empty. Add results with `pitwall import` or `pitwall catalog`.\n";
  });
}

void printReport(Database& database, const Result& result) {
  const auto checked = checkerReportOf(database, result);
  const ReportSection findings = checked ? findingsSection(result, *checked) : ReportSection();
  std::cout << fmt::format("Result {}: {} on {}, {}\n", result.id, workloadTitle(result, true), systemTitle(result),
                           suiteTitle(result));
  for (const ReportSection& section : reportOn(result, loadDetail(database, result.id), findings)) {
    std::size_t width = 0;
    for (const auto& item : section.items) width = std::max(width, item.name.size());
    std::cout << '\n' << section.title << '\n';
    for (const auto& item : section.items) {
      std::cout << printable(fmt::format("  {:<{}}  {}", item.name, width, item.text)) << '\n';
      std::vector<std::string> places(item.places.size());
      std::ranges::transform(item.places, places.begin(), &LogPlace::label);
      if (!places.empty())
        std::cout << printable(fmt::format("  {:<{}}  in {}", "", width, join(places, ", "))) << '\n';
    }
    if (!section.remark.empty()) std::cout << "  " << printable(section.remark) << '\n';
  }
  std::cout << '\n';
}

void addShow(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "show",
      "Explain results: their score, checks, runs, system and settings\n"
      "It needs at least one filter.",
      {{"One result, by the id that `pitwall results` shows", "pitwall show --id 42"},
       {"A system's BERT result", "pitwall show --round 1.0 --system DSS8440x8A100-PCIE-40GB --benchmark bert"}});
  command->callback([&session, filter = addFilterOptions(*command)] {
    if (filter->isEmpty()) throw CLI::RequiredError("A filter, such as --id,");
    for (const Result& result : requireResults(session, *filter)) printReport(session.database(), result);
  });
}

}  // namespace

void addResultCommands(CLI::App& app, Session& session) {
  addResults(app, session);
  addShow(app, session);
}

}  // namespace pitwall
