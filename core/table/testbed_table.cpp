#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/analysis/differences.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/chart/footnote.h"
#include "core/chart/unique_names.h"
#include "core/model/text.h"
#include "core/table/side_by_side.h"
#include "core/table/table_highlight.h"
#include "core/table/table_notes.h"
#include "core/table/testbed_edits.h"

namespace pitwall {
namespace {

/// People see one column for all the systems that are described alike. CSV and JSON have one for each system.
struct TestbedColumns {
  ResultPtrs systems;                       ///< The first result of each system.
  std::vector<std::size_t> columnOf;        ///< For each system, the column that people see it in.
  std::vector<const FullResult*> distinct;  ///< The first system of each such column.
  std::vector<ResultPtrs> resultsOf;        ///< For each system, all of its results.
  ResultPtrs cited;
};

std::vector<TestbedRow> testbedRowsOf(const std::vector<const FullResult*>& systems) {
  std::vector<TestbedRow> rows;
  for (ComparedFact& fact : compareFacts(systems)) {
    if (fact.aspect != Aspect::Hyperparameters)
      rows.push_back({nameOf(fact.aspect), std::move(fact.name), std::move(fact.label), std::move(fact.values)});
  }
  return rows;
}

std::string wholeDescriptionOf(const FullResult& system) {
  std::string text;
  for (const TestbedRow& row : testbedRowsOf({&system})) text += row.name + '\n' + row.texts.front() + '\n';
  return text;
}

/// Takes the systems in order, up to the first that would need more columns than the limit.
TestbedColumns chooseTestbedColumns(const ResultPtrs& results, std::size_t limit, ResultSource& source,
                                    TableSpec& spec) {
  TestbedColumns columns;
  std::map<std::string, std::size_t> byDescription;
  const std::vector<ResultPtrs> bySystem =
      groupBy(results, [](const Result& result) { return std::tuple(result.system.get()); });
  for (const ResultPtrs& own : bySystem) {
    const FullResult& system = source.whole(*own.front());
    const auto [entry, isNew] = byDescription.try_emplace(wholeDescriptionOf(system), columns.distinct.size());
    if (isNew && columns.distinct.size() == limit) break;
    if (isNew) columns.distinct.push_back(&system);
    columns.systems.push_back(own.front());
    columns.columnOf.push_back(entry->second);
    columns.resultsOf.push_back(own);
    columns.cited.insert(columns.cited.end(), own.begin(), own.end());
  }
  noteLeftOut(allExcept(results, columns.cited),
              "of " + countOf(bySystem.size() - columns.systems.size(), "further system"), spec);
  return columns;
}

std::string mergedHeading(std::vector<std::string> headings) {
  constexpr std::size_t maxNamed = 3;
  if (const std::size_t count = headings.size(); count > maxNamed) {
    headings.resize(maxNamed - 1);
    headings.push_back(fmt::format("and {} more", count - headings.size()));
  }
  return join(headings, "; ");
}

/// Gives each column that people see the headings of all of its systems, and hides the others. Returns the names by
/// which an edit may refer to each of those columns.
std::vector<std::vector<std::string>> mergeTestbedColumns(const TestbedColumns& columns, OutputTable& table) {
  const std::vector<std::string> ownHeadings = systemHeadings(columns.systems);
  std::vector<std::vector<std::string>> headings(columns.distinct.size());
  std::vector<std::vector<std::string>> names(columns.distinct.size());
  for (std::size_t index = 0; index < columns.systems.size(); ++index) {
    const std::size_t column = columns.columnOf[index];
    if (std::ranges::count(headings[column], ownHeadings[index]) == 0) headings[column].push_back(ownHeadings[index]);
    names[column].insert(names[column].end(),
                         {table.columns[firstResultColumn + index], printable(columns.systems[index]->system->id)});
  }
  UniqueNames titles;
  for (std::size_t index = 0, shown = 0; index < columns.systems.size(); ++index) {
    const bool isFirst = columns.columnOf[index] == shown;
    table.titles[firstResultColumn + index] = isFirst ? titles.take(mergedHeading(headings[shown++])) : "";
  }
  return names;
}

std::string testbedBasis(const TestbedChanges& changes) {
  std::vector<std::string> deeds;
  if (!changes.edited.empty()) deeds.push_back("changed " + listInWords(changes.edited));
  if (!changes.added.empty()) deeds.push_back("added " + listInWords(changes.added));
  if (!changes.removed.empty()) deeds.push_back("left out " + countOf(changes.removed.size(), "row"));
  if (deeds.empty()) return "The systems are as their descriptions state them.";
  return "The author edited the systems' descriptions for this table: " + join(deeds, "; ") + ".";
}

}  // namespace

TableSpec buildTestbedTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source) {
  TableSpec spec{"Testbed"};
  const TestbedColumns columns =
      chooseTestbedColumns(results, request.limit.value_or(defaultSideBySideColumns), source, spec);
  std::vector<TestbedRow> rows = testbedRowsOf(columns.distinct);
  if (rows.empty() && request.cellEdits.empty())
    return {.whyEmpty =
                "These results have no system description. Import their system file with them, or correct the system."};
  spec.table = sideBySideTable(columns.systems);
  const TestbedChanges changes = applyTestbedEdits(request.cellEdits, mergeTestbedColumns(columns, spec.table), rows);
  for (const TestbedRow& row : rows) {
    std::vector<Cell> cells;
    cells.reserve(columns.columnOf.size());
    for (const std::size_t column : columns.columnOf) cells.emplace_back(row.texts[column]);
    addSideBySideRow(spec.table, row.aspect, Cell(row.name).shownAs(row.label), cells);
  }
  spec.editing = EditState{.hasEdits = !request.cellEdits.empty(), .problems = changes.problems};
  if (!changes.edited.empty() || !changes.added.empty()) {
    spec.author.remarks.push_back({"The cells that the author has edited or added are unverified."});
  } else if (!changes.removed.empty()) {
    spec.author.remarks.push_back({"The rows that the author has removed may matter to a comparison."});
  }
  spec.footnote = testbedBasis(changes) + "\n" + cite(columns.cited, "", spec.author);
  highlightColumns(request, columns.resultsOf, spec);
  return spec;
}

}  // namespace pitwall
