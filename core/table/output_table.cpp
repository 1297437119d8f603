#include "core/table/output_table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/brand/palette.h"
#include "core/formats/csv.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

using Lines = std::vector<std::vector<std::string>>;

std::string jsonText(const std::string& text) { return nlohmann::json(validUtf8(text)).dump(); }

std::string dataText(const Cell& cell, OutputFormat format) {
  const char* unknown = format == OutputFormat::Json ? "null" : "";
  if (const auto* text = std::get_if<std::string>(&cell.value())) {
    if (text->empty()) return unknown;
    return format == OutputFormat::Json ? jsonText(*text) : csvText(*text);
  }
  if (const auto* count = std::get_if<std::optional<std::int64_t>>(&cell.value()))
    return *count ? std::to_string(**count) : unknown;
  return cell.number() ? exactText(*cell.number()) : unknown;
}

std::string csvTableText(const OutputTable& table) {
  std::vector<std::string> fields;
  std::ranges::transform(table.columns, std::back_inserter(fields), csvText);
  std::string text = csvLine(fields);
  for (const std::vector<Cell>& row : table.rows) {
    fields.clear();
    for (const Cell& cell : row) fields.push_back(dataText(cell, OutputFormat::Csv));
    text += csvLine(fields);
  }
  return text;
}

/// Returns an array of objects, with one object on each line.
std::string jsonTableText(const OutputTable& table) {
  std::vector<std::string> keys;
  std::ranges::transform(table.columns, std::back_inserter(keys), jsonText);
  std::string text = "[";
  std::vector<std::string> members;
  for (const std::vector<Cell>& row : table.rows) {
    members.clear();
    for (const Cell& cell : row) members.push_back(keys[members.size()] + ": " + dataText(cell, OutputFormat::Json));
    if (&row != &table.rows.front()) text += ',';
    text += "\n  {" + join(members, ", ") + "}";
  }
  return text + "\n]\n";
}

/// The heading and the rows as people see them.
struct ShownTable {
  explicit ShownTable(const OutputTable& table) : lines(table.rows.size() + 1), markedRows(table.highlightedRows) {
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (!table.titles.empty() && table.titles[column].empty()) continue;
      if (table.highlightedColumns.contains(column)) markedColumns.insert(numeric.size());
      lines.front().push_back(printable((table.titles.empty() ? table.columns : table.titles)[column]));
      numeric.push_back(!table.rows.empty() &&
                        std::ranges::none_of(table.rows, [column](const auto& row) { return row[column].isText(); }));
      for (std::size_t row = 0; row < table.rows.size(); ++row)
        lines[row + 1].push_back(table.rows[row][column].shown());
    }
  }

  bool isMarked(const std::vector<std::string>& line, std::size_t column) const {
    return markedColumns.contains(column) || (&line != lines.data() && markedRows.contains(&line - lines.data() - 1));
  }

  Lines lines;
  std::vector<bool> numeric;
  std::set<std::size_t> markedRows;
  std::set<std::size_t> markedColumns;
};

/// Plain text has no bold, so a highlighted row or column gets an asterisk.
void addAsterisks(ShownTable& table) {
  for (const std::size_t column : table.markedColumns) table.lines.front()[column].insert(0, "* ");
  if (table.markedRows.empty()) return;
  for (std::vector<std::string>& line : table.lines) line.insert(line.begin(), table.isMarked(line, 0) ? "*" : "");
  table.numeric.insert(table.numeric.begin(), false);
}

std::string alignedText(ShownTable table) {
  addAsterisks(table);
  std::vector<std::size_t> widths(table.numeric.size());
  for (const auto& line : table.lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::size_t characters = std::ranges::count_if(line[column], [](char c) { return (c & 0xC0) != 0x80; });
      widths[column] = std::max(widths[column], characters);
    }
  }
  std::string all;
  for (const auto& line : table.lines) {
    std::string text;
    for (std::size_t column = 0; column < line.size(); ++column) {
      text += table.numeric[column] ? fmt::format("{:>{}}  ", line[column], widths[column])
                                    : fmt::format("{:<{}}  ", line[column], widths[column]);
    }
    all += text.substr(0, text.find_last_not_of(' ') + 1) + '\n';
  }
  return all;
}

std::string markdownText(const ShownTable& table) {
  std::string text;
  for (const auto& line : table.lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string_view field = trimmed(line[column]);
      const bool isBold = table.isMarked(line, column) && !field.empty();
      text += isBold ? "| **" + escapeMarkdown(field) + "** " : "| " + escapeMarkdown(line[column]) + " ";
    }
    text += "|\n";
    if (&line != &table.lines.front()) continue;
    for (const bool numeric : table.numeric) text += numeric ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string styleAttribute(const std::string& css) { return css.empty() ? "" : " style=\"" + css + "\""; }

std::string htmlText(const ShownTable& table, const Brand* brand) {
  const Rgb colour = highlightColourOf(brand);
  const Rgb tint = mixed(lightBackdrop.background, colour, 0.1);
  const std::string markedStyle = fmt::format("background:{};color:{};font-weight:bold", hexOf(tint),
                                              hexOf(withContrast(colour, tint, textContrast)));
  const std::string headingStyle = brand == nullptr ? "" : "border-bottom:2px solid " + hexOf(colour);
  const bool hasFont = brand != nullptr && !brand->fontFamily.empty();
  const std::string tableStyle =
      joinNonEmpty({brand == nullptr ? "" : "border-collapse:collapse",
                    hasFont ? "font-family:'" + escapeHtml(brand->fontFamily) + "',sans-serif" : ""},
                   ";");
  std::string text = "<table" + styleAttribute(tableStyle) + ">\n<thead>\n";
  for (const auto& line : table.lines) {
    const bool isHeading = &line == &table.lines.front();
    text += "<tr>";
    for (std::size_t column = 0; column < line.size(); ++column) {
      const std::string style = joinNonEmpty({brand == nullptr ? "" : "padding:4px 8px", isHeading ? headingStyle : "",
                                              table.isMarked(line, column) ? markedStyle : ""},
                                             ";");
      text += fmt::format("<{0} align=\"{1}\"{2}>{3}</{0}>", isHeading ? "th" : "td",
                          table.numeric[column] ? "right" : "left", styleAttribute(style), escapeHtml(line[column]));
    }
    text += isHeading ? "</tr>\n</thead>\n<tbody>\n" : "</tr>\n";
  }
  return text + "</tbody>\n</table>\n";
}

}  // namespace

Cell Cell::shownAs(std::string text) const {
  Cell cell = *this;
  cell.shown_ = std::move(text);
  return cell;
}

std::optional<double> Cell::number() const {
  if (const auto* count = std::get_if<std::optional<std::int64_t>>(&value_); count != nullptr && *count)
    return static_cast<double>(**count);
  const auto* number = std::get_if<std::optional<double>>(&value_);
  return number == nullptr ? std::nullopt : *number;
}

std::string Cell::shown() const {
  if (shown_ || isText()) return printable(shown_ ? *shown_ : std::get<std::string>(value_));
  const bool isFigure = std::holds_alternative<std::optional<double>>(value_) && number();
  return isFigure ? formatFigure(*number()) : dataText(*this, OutputFormat::Csv);
}

std::string tableText(const OutputTable& table, OutputFormat format, const Brand* brand) {
  switch (format) {
    case OutputFormat::Csv: return csvTableText(table);
    case OutputFormat::Json: return jsonTableText(table);
    case OutputFormat::Markdown: return markdownText(ShownTable(table));
    case OutputFormat::Html: return htmlText(ShownTable(table), brand);
    case OutputFormat::Table: break;
  }
  return alignedText(ShownTable(table));
}

std::string tabSeparatedText(const OutputTable& table) {
  std::string text;
  for (const auto& line : ShownTable(table).lines) {
    for (const std::string& field : line) {
      // A spreadsheet would run a formula, and take a leading quote for the start of a quoted field.
      const std::string_view start = trimmed(field).substr(0, 1);
      if (!start.empty() && contains("=+-@\"", start)) text += '\'';
      text += field;
      text += &field == &line.back() ? '\n' : '\t';
    }
  }
  return text;
}

}  // namespace pitwall
