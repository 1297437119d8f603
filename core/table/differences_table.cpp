#include "core/analysis/comparability.h"
#include "core/analysis/differences.h"
#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/table/side_by_side.h"
#include "core/table/table_highlight.h"
#include "core/table/table_notes.h"

namespace pitwall {

TableSpec buildDifferencesTable(const TableRequest& request, ResultPtrs results, ResultSource& source) {
  const Baseline& baseline = request.baseline;
  if (const Result* counterpart = baseline.counterpartOf(*results.front())) {
    std::erase(results, counterpart);
    results.insert(results.begin(), counterpart);
  }
  TableSpec spec{"What differs"};
  keepFirstResults(results, request.limit.value_or(defaultSideBySideColumns), spec);
  if (results.size() < 2)
    return {.whyEmpty = "A side-by-side table needs two or more results. Choose more, or pin one as the baseline."};
  spec.table = sideBySideTable(results);
  const auto addResultRow = [&](const char* name, const auto& textOf) {
    std::vector<Cell> cells;
    cells.reserve(results.size());
    for (const Result* result : results) cells.emplace_back(textOf(*result));
    addSideBySideRow(spec.table, "Result", name, cells);
  };
  addResultRow("Benchmark", [](const Result& result) { return workloadTitle(result, false); });
  addResultRow("Score",
               [](const Result& result) { return joinNonEmpty({formatScore(result), caveatOf(result)}, ", "); });
  if (baseline.pinned() != nullptr) {
    const RatioFormat format = baseline.formatFor(results);
    addResultRow("As fast as baseline", [&](const Result& result) { return baseline.ratioText(result, format); });
  }
  std::vector<const FullResult*> whole;
  whole.reserve(results.size());
  for (const Result* result : results) whole.push_back(&source.whole(*result));
  for (const ComparedFact& fact : compareFacts(whole)) {
    if (!fact.differs()) continue;
    std::vector<Cell> cells;
    for (std::size_t index = 0; const std::string& value : fact.values) {
      cells.push_back(Cell(value).shownAs(value.empty() ? "not stated" : fact.shownValue(index)));
      ++index;
    }
    addSideBySideRow(spec.table, nameOf(fact.aspect), Cell(fact.name).shownAs(fact.label), cells);
  }
  citeWithBaseline(results, baseline, spec);
  highlightColumns(request, oneEach(results), spec);
  return spec;
}

}  // namespace pitwall
