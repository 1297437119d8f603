#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/analysis/fields.h"
#include "core/model/result_source.h"
#include "core/table/list_columns.h"

namespace pitwall {

enum class TableKind { Results, Differences, Testbed, Accelerators, Gains };
template <>
struct EnumNames<TableKind> {
  static constexpr std::array<std::string_view, 5> names{"results", "differences", "testbed", "accelerators", "gains"};
};

/// "Side by side", "Testbed table".
std::string titleOf(TableKind kind);

struct TableRequest {
  TableKind kind = TableKind::Results;
  std::optional<std::size_t> limit;
  std::vector<std::string> columns;  ///< Of a results table.
  Baseline baseline;
  std::string title;
  bool everyAccelerator = false;  ///< The accelerator table lists all that are known, whatever the results.
  std::optional<Field> compare;   ///< What gains are over.
};

/// A table with all that must be published beside it.
struct TableSpec {
  std::string title;
  OutputTable table;
  std::vector<std::string> notices;  ///< Publishing rules that it breaks.
  std::vector<std::string> leftOut;
  std::string footnote;  ///< Paragraphs on separate lines.
  std::string whyEmpty;  ///< Set only if there is nothing to show.

  /// The notices, what was left out and the footnote.
  std::vector<std::string> paragraphs() const;
  /// The formats for people have the title and the paragraphs too.
  std::string text(OutputFormat format) const;
};

/// The results come in the table's order.
TableSpec buildTable(const TableRequest& request, const ResultRefs& results, ResultSource& source);

TableSpec buildGainsTable(const TableRequest& request, const ResultRefs& results, ResultSource& source);

/// The makers' figures for the results' accelerators, or for all known ones if there are no results.
TableSpec buildAcceleratorTable(const ResultRefs& results);

}  // namespace pitwall
