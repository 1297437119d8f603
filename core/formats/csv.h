#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/diagnostic.h"

namespace pitwall {

/// A field for a spreadsheet: quoted where needed, and led by an apostrophe if it would run as a formula.
/// For text only; write numbers as they are.
std::string csvText(std::string_view text);

/// Joins fields that are already escaped, and ends the line.
std::string csvLine(const std::vector<std::string>& fields);

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string> fields;
};

struct CsvTable {
  std::vector<CsvRow> rows;  ///< Without the empty ones.
  Diagnostics diagnostics;
  char separator = ',';
};

/// Reads UTF-8 text whose fields are parted by commas, semicolons, tabs or bars, whichever most lines have.
/// Fields are trimmed, and the apostrophe that csvText adds is removed.
CsvTable readCsv(std::string_view text, const std::string& file);

}  // namespace pitwall
