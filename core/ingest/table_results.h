#pragma once

#include "core/formats/figure_table.h"
#include "core/ingest/source_reader.h"

namespace pitwall {
/// A result for each row, none of them an MLPerf result.
std::vector<FullResult> resultsOfTable(const FigureTable& table, const std::string& file);

SourceContents readTableSource(const FileTree& tree, const Source& source);

}  // namespace pitwall
