#include <algorithm>

#include "core/analysis/figures.h"
#include "core/chart/build_chart.h"
#include "core/chart/derived_results.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
#include "core/chart/scoreboard.h"
#include "core/chart/unique_names.h"
#include "core/model/text.h"
#include "core/table/table_highlight.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultScoreboardTableRows = 200;

/// Returns the column's name for scripts: "llama2_70b_lora", "resnet Offline".
std::string scoreColumnName(const ScoreboardColumn& column) {
  const Result& result = *column.example;
  if (result.origin == Origin::NonMlperf) return column.title;
  return joinNonEmpty({result.benchmark, result.preset, result.scenario, column.rounds}, " ");
}

OutputTable scoreboardCells(const Scoreboard& board) {
  OutputTable table{.columns = {"name", "hardware", "submitter", "system", "accelerator_model", "accelerators", "nodes",
                                "round", "division"},
                    .titles = {"System", "Hardware", "", "", "", "", "", "", ""}};
  UniqueNames names;
  for (const std::string& name : table.columns) names.take(name);
  for (const ScoreboardColumn& column : board.columns) {
    const Metric& metric = column.example->metric;
    const std::string unit = metric == Metric::storageBandwidth() ? "" : "(" + metric.unit + ")";
    table.columns.push_back(names.take(scoreColumnName(column)));
    table.titles.push_back(joinNonEmpty({column.title, column.rounds, unit}, " "));
  }
  for (const ScoreboardRow& row : board.rows) {
    const Result& first = row.first();
    const System& system = *first.system;
    const bool namesModel = system.accelerators() > 0 && !system.accelerator.model.empty();
    const std::string hardware = namesModel ? countOf(*system.accelerators(), "") + " × " + row.details
                                            : joinNonEmpty({row.size, row.details}, ", ");
    std::vector<Cell>& cells = table.rows.emplace_back(
        std::vector<Cell>{row.system, hardware, first.submitter, system.id, system.accelerator.model,
                          system.accelerators(), system.nodes, first.round, first.division});
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
      const auto found = row.cells.find(column);
      if (found == row.cells.end()) {
        cells.push_back(Cell(std::optional<double>()).shownAs("–"));
        continue;
      }
      const Result& result = *found->second.result;
      cells.push_back(Cell(result.value)
                          .shownAs(joinNonEmpty({formatValue(*result.value, result.metric), caveatOf(result)}, ", ")));
    }
  }
  return table;
}

}  // namespace

TableSpec buildScoreboardTable(const TableRequest& request, const ResultPtrs& results) {
  DrawableResults drawable = drawableResultsOf({.kind = &scoreboardChart}, results);
  TableSpec spec{.author = {.leftOut = std::move(drawable.leftOut)}, .whyEmpty = drawable.whyEmpty};
  if (drawable.results.empty()) return spec;
  std::optional<DerivedResults> derived;
  if (request.per) {
    spec.options["price"] = priceOptionFor(drawable.results);
    drawable.results = derived.emplace(drawable.results, *request.per, request.prices).results();
    std::ranges::copy(derived->leftOut(), std::back_inserter(spec.author.leftOut));
    if (drawable.results.empty()) spec.whyEmpty = derived->whyEmpty();
    if (drawable.results.empty()) return spec;
  }
  const bool allVerified =
      std::ranges::count(drawable.results, Origin::Verified, &Result::origin) == std::ssize(drawable.results);
  Scoreboard board = makeScoreboard(drawable.results, request.limit.value_or(defaultScoreboardTableRows),
                                    !allVerified || !request.title.empty());
  std::ranges::move(board.leftOut, std::back_inserter(spec.author.leftOut));
  spec.title = board.title;
  spec.table = scoreboardCells(board);
  const ResultPtrs cited = derived ? derived->measuredOf(board.results()) : board.results();
  spec.author.notices = noticesFor(cited);
  spec.footnote = cite(cited, derived ? derived->basis() : "", spec.author);
  std::vector<ResultPtrs> rows(board.rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [column, cell] : board.rows[row].cells) rows[row].push_back(cell.result);
  }
  highlightRows(request, rows, spec);
  return spec;
}

}  // namespace pitwall
