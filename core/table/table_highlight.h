#pragma once

#include "core/table/table_spec.h"

// These mark the rows or columns that have a highlighted result. Call them once the table has its notices.
namespace pitwall {

void highlightRows(const TableRequest& request, const std::vector<ResultPtrs>& rows, TableSpec& spec);

/// Takes the results of each column of a side-by-side table, from its first column of results on.
void highlightColumns(const TableRequest& request, const std::vector<ResultPtrs>& columns, TableSpec& spec);

/// For a table that has a row or column for each result.
std::vector<ResultPtrs> oneEach(const ResultPtrs& results);

}  // namespace pitwall
