#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/analysis/fields.h"
#include "core/brand/brand.h"
#include "core/chart/chart_controls.h"
#include "core/chart/result_note.h"
#include "core/model/result_source.h"
#include "core/table/list_columns.h"

namespace pitwall {

enum class TableKind { Results, Differences, Testbed, Accelerators, Gains, Scoreboard, Sizing, Compare };
template <>
struct EnumNames<TableKind> {
  static constexpr std::array<std::string_view, 8> names{"results", "differences", "testbed", "accelerators",
                                                         "gains",   "scoreboard",  "sizing",  "compare"};
};

/// Returns the table's title in the window, such as "Side by side".
std::string titleOf(TableKind kind);

/// The options that apply to a table, in the order of their controls in the window.
std::vector<ChartControl> controlsOf(TableKind kind);

/// True if a pinned baseline, or the order of the results, can change a table of this kind.
bool takesBaseline(TableKind kind);
bool takesSortOrder(TableKind kind);

/// The author's texts for a testbed table, by "ROW" for a whole row or "ROW@COLUMN" for one cell.
using CellEdits = std::map<std::string, std::string>;

struct TableRequest {
  TableKind kind = TableKind::Results;
  std::optional<std::size_t> limit;
  std::vector<std::string> columns;  ///< The names of the columns of a results table.
  Baseline baseline;
  std::string title;
  bool everyAccelerator = false;     ///< The accelerator table lists all that are known, whatever the results.
  std::optional<Dimension> compare;  ///< The field whose values a table of gains compares.
  std::optional<double> target;
  Prices prices;
  std::optional<Per> per;
  CellEdits cellEdits{};
  BrandPtr brand{};
  std::set<std::string> highlight{};  ///< As in ChartRequest.
  std::optional<double> threshold{};
};

/// What became of the author's edits to a table that takes them.
struct EditState {
  bool hasEdits = false;
  std::vector<std::string> problems{};  ///< A sentence for each edit that had no effect.
};

/// A table, with the notes that must be published beside it.
struct TableSpec {
  std::string title;
  OutputTable table;
  AuthorNotes author;
  OptionStates options;
  std::string footnote;               ///< Paragraphs on separate lines.
  std::string whyEmpty;               ///< If there is nothing to show, says why and what to do next.
  std::optional<OutputTable> data{};  ///< Replaces `table` in CSV and JSON, if people read it in another shape.
  /// Set if the table can be edited. Its second column then names the rows, and each later one is a system.
  std::optional<EditState> editing{};
  BrandPtr brand{};
  std::string source{};       ///< The brand's source line. The footnote names the source of the figures.
  std::string highlighted{};  ///< Names the highlighted results, if there are any: "Dell".

  /// Returns the notices, what was left out and the footnote.
  std::vector<std::string> paragraphs() const;
  /// Formats the table without its title and notes. A line under it says what is highlighted, if anything is.
  std::string body(OutputFormat format) const;
  /// Formats the table. All formats but CSV and JSON include the title and the paragraphs.
  std::string text(OutputFormat format) const;
};

/// Builds the table that a request asks for. Pass the results in the order in which they should appear.
TableSpec buildTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source);

TableSpec buildGainsTable(const TableRequest& request, const ResultPtrs& results);

TableSpec buildScoreboardTable(const TableRequest& request, const ResultPtrs& results);
TableSpec buildSizingTable(const TableRequest& request, const ResultPtrs& results);

/// Has a row for each series of reruns, which says how the latest run stands against the earlier ones.
TableSpec buildCompareTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source);

TableSpec buildDifferencesTable(const TableRequest& request, ResultPtrs results, ResultSource& source);
TableSpec buildTestbedTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source);

/// Lists the makers' figures for the results' accelerators, or for all known ones if there are no results. Improvements
/// are over the accelerator of the pinned result, which may be null, or else over the oldest.
TableSpec buildAcceleratorTable(const ResultPtrs& results, const Result* pinned);

}  // namespace pitwall
