#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/analysis/baseline.h"
#include "core/table/output_table.h"

namespace pitwall {

/// A column of the results table, in the window and in its exports.
struct ListColumn {
  std::string_view name;
  std::string_view title;
  bool numeric;
  bool shownByDefault;
  Cell (*cell)(const Result&, const Baseline&);
};

using ListColumns = std::vector<const ListColumn*>;

std::span<const ListColumn> allListColumns();
const ListColumn* findListColumn(std::string_view name);

/// Returns the named columns, or the default ones if `names` is empty. With a baseline, the ratio follows the score.
/// If the first rows include runs of a sweep, the default columns also say what it varied.
ListColumns chooseListColumns(const std::vector<std::string>& names, const Baseline& baseline,
                              const ResultPtrs& rows = {});

struct SortOrder {
  std::string column;  ///< If empty, the results stay in the order of their ids.
  bool descending = false;

  bool operator==(const SortOrder&) const = default;
};

/// Sorts by a column. Unknown values come last, in both directions. Inference scores are sorted within each
/// scenario and unit.
void sortResults(ResultPtrs& results, const SortOrder& order, const Baseline& baseline);

/// Builds the table for export. It marks unverified and incomplete scores, and adds a column `unit` for CSV and JSON.
OutputTable listTable(const ResultPtrs& results, const ListColumns& columns, const Baseline& baseline);

}  // namespace pitwall
