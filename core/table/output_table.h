#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "core/brand/brand.h"
#include "core/model/enum_names.h"

namespace pitwall {

enum class OutputFormat { Table, Csv, Json, Markdown, Html };
template <>
struct EnumNames<OutputFormat> {
  static constexpr std::array<std::string_view, 5> names{"table", "csv", "json", "markdown", "html"};
};

/// True for the formats that programs read.
inline bool isDataFormat(OutputFormat format) { return format == OutputFormat::Csv || format == OutputFormat::Json; }

/// Text or a number. An empty text and a missing number are unknowns: empty in CSV, null in JSON.
class Cell {
 public:
  Cell(std::string text) : value_(std::move(text)) {}
  Cell(const char* text) : value_(text) {}
  Cell(std::optional<double> number) : value_(number) {}
  Cell(std::optional<std::int64_t> count) : value_(count) {}
  Cell(std::int64_t count) : value_(std::optional(count)) {}

  /// Returns a copy with the same value for CSV and JSON, and this text for the other formats.
  Cell shownAs(std::string text) const;
  /// Returns the text that people see: rounded, and on one line.
  std::string shown() const;
  bool isText() const { return std::holds_alternative<std::string>(value_); }
  std::optional<double> number() const;
  const auto& value() const { return value_; }

 private:
  std::variant<std::string, std::optional<double>, std::optional<std::int64_t>> value_;
  std::optional<std::string> shown_;
};

struct OutputTable {
  std::vector<std::string> columns;  ///< The names for CSV and JSON, which must be unique.
  std::vector<std::vector<Cell>> rows;
  /// Optional titles for people. A column whose title is empty appears only in CSV and JSON.
  std::vector<std::string> titles{};
  // The formats for people mark these, by their indexes.
  std::set<std::size_t> highlightedRows{};
  std::set<std::size_t> highlightedColumns{};

  bool isHighlighted(std::size_t row, std::size_t column) const {
    return highlightedRows.contains(row) || highlightedColumns.contains(column);
  }
};

/// CSV and JSON have numbers at full precision; the formats for people round them. HTML has the
/// brand's look as inline styles, which a CMS keeps.
std::string tableText(const OutputTable& table, OutputFormat format, const Brand* brand = nullptr);

/// Returns the text that people see, separated by tabs for pasting into a spreadsheet.
std::string tabSeparatedText(const OutputTable& table);

}  // namespace pitwall
