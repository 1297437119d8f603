#include <algorithm>
#include <iostream>

#include "app/cli/commands.h"
#include "core/analysis/history.h"
#include "core/model/text.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

constexpr int slowdownExitStatus = 3;

bool reportsSlowdown(const OutputTable& table) {
  const auto verdict = std::ranges::find(table.columns, "verdict") - table.columns.begin();
  return std::ranges::any_of(
      table.rows, [verdict](const std::vector<Cell>& row) { return row.at(verdict).shown() == nameOf(Trend::Slower); });
}

void compareReruns(Session& session, const Filter& filter, std::optional<double> threshold, OutputFormat format) {
  const std::vector<Result> results = requireResults(session, filter);
  ResultSource source = sourceOf(session.database());
  const TableSpec spec = buildTable({.kind = TableKind::Compare, .limit = results.size(), .threshold = threshold},
                                    pointersTo(results), source);
  if (!spec.whyEmpty.empty()) throw Error(spec.whyEmpty, "");
  if (format == OutputFormat::Table) {
    std::cout << spec.title << ".\n\n" << spec.body(format);
    for (const ResultNote& remark : spec.author.remarks) std::cout << '\n' << remark.text << '\n';
  } else {
    std::cout << spec.text(format);
  }
  if (!spec.author.leftOut.empty()) std::cerr << "Left out: " << join(textsOf(spec.author.leftOut), "; ") << ".\n";
  if (reportsSlowdown(spec.table)) session.exitStatus = slowdownExitStatus;
}

}  // namespace

void addCompareCommand(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "compare",
      "Say whether reruns have become slower, for cron or CI\n"
      "Among the results that the filters match, reruns of the same work on the same machines form a series. The "
      "latest run of each is slower, faster, the same or unknown, given the scatter of the earlier ones.\n"
      "The exit status is 3 if any is slower.",
      {{"All of your own results", "pitwall compare"},
       {"One node, ignoring changes of less than 10%", "pitwall compare --machine gpu3 --threshold 10 --format csv"}});
  auto format = std::make_shared<OutputFormat>(OutputFormat::Table);
  const auto options = addNamedViewOption(*command, "threshold");
  addFormatOption(*command, *format);
  command->callback([&session, format, options, filter = addFilterOptions(*command)] {
    compareReruns(session, *filter, viewFrom(*options).chart.threshold, *format);
  });
}

}  // namespace pitwall
