#include "core/table/table_spec.h"

#include <algorithm>

#include "core/brand/brand_assets.h"
#include "core/model/text.h"
#include "core/table/table_highlight.h"
#include "core/table/table_notes.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultResultRows = 2500;

std::string tableParagraph(const std::string& text, OutputFormat format) {
  if (format == OutputFormat::Html) return "<p><small>" + escapeHtml(text) + "</small></p>\n";
  return "\n" + (format == OutputFormat::Markdown ? escapeMarkdown(text) : text) + "\n";
}

TableSpec resultsTable(const TableRequest& request, ResultPtrs results) {
  TableSpec spec{"Results"};
  keepFirstResults(results, request.limit.value_or(defaultResultRows), spec);
  spec.table = listTable(results, chooseListColumns(request.columns, request.baseline), request.baseline);
  citeWithBaseline(results, request.baseline, spec);
  highlightRows(request, oneEach(results), spec);
  return spec;
}

/// A row of gains is about the result in its column `id`.
TableSpec gainsTable(const TableRequest& request, const ResultPtrs& results) {
  TableSpec spec = buildGainsTable(request, results);
  if (!spec.whyEmpty.empty()) return spec;
  const auto column = std::ranges::find(spec.table.columns, "id") - spec.table.columns.begin();
  std::map<ResultId, std::size_t> rowsById;
  for (std::size_t row = 0; row < spec.table.rows.size(); ++row)
    rowsById[static_cast<ResultId>(*spec.table.rows[row].at(column).number())] = row;
  std::vector<ResultPtrs> rows(spec.table.rows.size());
  for (const Result* result : results) {
    if (const auto row = rowsById.find(result->id); row != rowsById.end()) rows[row->second].push_back(result);
  }
  highlightRows(request, rows, spec);
  return spec;
}

TableSpec tableOfKind(const TableRequest& request, const ResultPtrs& results, ResultSource& source) {
  switch (request.kind) {
    case TableKind::Results: return resultsTable(request, results);
    case TableKind::Differences: return buildDifferencesTable(request, results, source);
    case TableKind::Testbed: return buildTestbedTable(request, results, source);
    case TableKind::Gains: return gainsTable(request, results);
    case TableKind::Scoreboard: return buildScoreboardTable(request, results);
    case TableKind::Sizing: return buildSizingTable(request, results);
    case TableKind::Compare: return buildCompareTable(request, results, source);
    case TableKind::Accelerators: break;
  }
  return buildAcceleratorTable(request.everyAccelerator ? ResultPtrs() : results, request.baseline.pinned());
}

}  // namespace

std::string titleOf(TableKind kind) {
  constexpr std::array titles{"Results table",  "Side by side",     "Testbed table", "Accelerator table",
                              "Table of gains", "Scoreboard table", "Sizing table",  "Table of reruns"};
  return titles.at(static_cast<std::size_t>(kind));
}

std::vector<ChartControl> controlsOf(TableKind kind) {
  switch (kind) {
    case TableKind::Accelerators: return {};
    case TableKind::Gains: return {compareControl(), limitControl()};
    case TableKind::Scoreboard: return {perControl(), priceControl().onlyIf(isPerDollar), limitControl()};
    case TableKind::Sizing: return {targetControl(), priceControl()};
    case TableKind::Compare: return {thresholdControl(), limitControl()};
    default: return {limitControl()};
  }
}

bool takesBaseline(TableKind kind) {
  return kind == TableKind::Results || kind == TableKind::Differences || kind == TableKind::Gains ||
         kind == TableKind::Accelerators;
}

bool takesSortOrder(TableKind kind) {
  return kind == TableKind::Results || kind == TableKind::Differences || kind == TableKind::Gains ||
         kind == TableKind::Testbed;
}

std::vector<std::string> TableSpec::paragraphs() const {
  std::vector<std::string> all = author.paragraphs();
  std::ranges::copy(splitNonEmpty(footnote, '\n'), std::back_inserter(all));
  return all;
}

std::string TableSpec::body(OutputFormat format) const {
  if (isDataFormat(format)) return tableText(data ? *data : table, format);
  std::string cells = tableText(table, format, brand.get());
  if (highlighted.empty()) return cells;
  return cells + tableParagraph((format == OutputFormat::Table ? "* " : "In bold: ") + highlighted + ".", format);
}

std::string TableSpec::text(OutputFormat format) const {
  std::string all = body(format);
  if (isDataFormat(format)) return all;
  for (const std::string& paragraph : paragraphs()) all += tableParagraph(paragraph, format);
  if (!source.empty()) all += tableParagraph(source, format);
  if (format == OutputFormat::Html && brand && brand->logo)
    all +=
        R"(<p><img alt="Logo" height="30" src=")" + dataUrl(brand->logo->mediaType, brand->logo->bytes) + "\"></p>\n";
  if (format == OutputFormat::Html) return "<p><strong>" + escapeHtml(title) + "</strong></p>\n" + all;
  return (format == OutputFormat::Markdown ? "**" + escapeMarkdown(trimmed(title)) + "**" : title) + "\n\n" + all;
}

TableSpec buildTable(const TableRequest& request, const ResultPtrs& results, ResultSource& source) {
  if (results.empty() && !request.everyAccelerator) return {.whyEmpty = "No result matches. Loosen the filter."};
  TableSpec spec = tableOfKind(request, results, source);
  if (!request.title.empty()) spec.title = printable(request.title);
  spec.brand = request.brand;
  if (request.brand) spec.source = request.brand->sourceLine;
  return spec;
}

}  // namespace pitwall
