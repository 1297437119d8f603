#include "core/table/table_highlight.h"

#include <algorithm>

#include "core/chart/highlight.h"
#include "core/table/side_by_side.h"

namespace pitwall {
namespace {

/// Returns the numbers of the groups that have a highlighted result, counted from `first`.
std::set<std::size_t> highlightedGroups(const TableRequest& request, const std::vector<ResultPtrs>& groups,
                                        std::size_t first, TableSpec& spec) {
  const Highlight highlight(request.highlight, request.brand);
  std::set<std::size_t> marked;
  ResultPtrs shown;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    shown.insert(shown.end(), groups[index].begin(), groups[index].end());
    if (std::ranges::any_of(groups[index], [&highlight](const Result* result) { return highlight.matches(*result); }))
      marked.insert(first + index);
  }
  highlight.describe(shown, spec.options, spec.author);
  if (!marked.empty()) spec.highlighted = highlight.label(shown);
  return marked;
}

}  // namespace

void highlightRows(const TableRequest& request, const std::vector<ResultPtrs>& rows, TableSpec& spec) {
  spec.table.highlightedRows = highlightedGroups(request, rows, 0, spec);
}

void highlightColumns(const TableRequest& request, const std::vector<ResultPtrs>& columns, TableSpec& spec) {
  spec.table.highlightedColumns = highlightedGroups(request, columns, firstResultColumn, spec);
}

std::vector<ResultPtrs> oneEach(const ResultPtrs& results) {
  std::vector<ResultPtrs> groups;
  groups.reserve(results.size());
  for (const Result* result : results) groups.push_back({result});
  return groups;
}

}  // namespace pitwall
