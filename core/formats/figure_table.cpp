#include "core/formats/figure_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <span>

#include "core/formats/csv.h"
#include "core/formats/file_report.h"
#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::string_view roleOptionPrefix = "column:";
constexpr std::size_t mostTitleRows = 20;

bool holdsNumbers(ColumnRole role) {
  using enum ColumnRole;
  return role == Value || role == Latency || role == Accelerators || role == AcceleratorsPerNode || role == Nodes ||
         role == Batch;
}

bool saysNothing(const std::string& cell) {
  return cell.empty() || cell == "-" || cell == "–" || squashed(cell) == "na";
}

bool hasANumber(const CsvRow& row) {
  return std::ranges::any_of(row.fields, [](const std::string& cell) {
    return parseLocalNumber(cell, DecimalMark::Point) || parseLocalNumber(cell, DecimalMark::Comma);
  });
}

bool namesASummary(const std::string& cell) {
  return contains(" total totals subtotal grandtotal sum average avg mean median geomean geometricmean ",
                  " " + squashed(cell) + " ");
}

/// Takes the count out of "8x V100" or "V100 x8". The X of an MI300X or an RTX 4090 is none, and NVL72s are racks.
Count takeCountFrom(std::string& accelerator) {
  static const std::regex before(R"((\d{1,5}) ?(?:x|X|\*|×) ?([A-Za-z].*))");
  static const std::regex after(R"((.*\d)x(\d{1,5})|(.*\S) (?:x|×) ?(\d{1,5}))");
  std::smatch match;
  if (accelerator.size() > 100 || containsIgnoringCase(accelerator, "nvl72")) return std::nullopt;
  const bool leads = std::regex_match(accelerator, match, before);
  if (!leads && !std::regex_match(accelerator, match, after)) return std::nullopt;
  const Count count = asCount(parseNumber(leads ? match.str(1) : match.str(2) + match.str(4)));
  accelerator = leads ? match.str(2) : match.str(1) + match.str(3);
  return count;
}

class FigureTableReader {
 public:
  FigureTableReader(const CsvTable& csv, const std::string& file, const TableOptions& options)
      : csv_(csv), file_(file), options_(options), report_(file) {}

  FigureTable read() {
    try {
      if (!csv_.diagnostics.empty()) return {.diagnostics = csv_.diagnostics};
      readHeader();
      preferAmongRivals();
      requireOneOfEach();
      stopAtAnotherTable();
      mark_ = options_.decimal == DecimalMark::Automatic ? settleDecimalMark() : options_.decimal;
      for (const CsvRow& row : body_) addRow(row);
      table_.diagnostics = report_.take();
      if (table_.rows.empty()) throw Error("No row below the header has a figure.", "Add one for each result.");
    } catch (const Error& error) {
      table_.rows.clear();
      table_.diagnostics.push_back({Severity::Error, file_, line_, error.cause(), error.nextStep()});
    }
    return std::move(table_);
  }

 private:
  ColumnRole roleFor(const std::string& heading) const {
    for (const auto& [given, role] : options_.roles) {
      if (lowercase(given) == lowercase(heading)) return role;
    }
    return roleOfHeading(heading);
  }

  bool isChosen(const std::string& heading) const {
    return std::ranges::any_of(options_.roles,
                               [&heading](const auto& given) { return lowercase(given.first) == lowercase(heading); });
  }

  /// It is the first row that heads figures, or else the one with the most known headings, or else the fullest. Titles
  /// and notes may stand above it.
  void readHeader() {
    const auto rows = std::span(csv_.rows);
    if (rows.empty()) throw Error("The table is empty.", "Give it a header and a row for each result.");
    const auto head = rows.first(std::min(rows.size(), mostTitleRows));
    const auto knownIn = [this](const CsvRow& row) {
      return std::ranges::count_if(row.fields, [this](auto& cell) { return roleFor(cell) != ColumnRole::Other; });
    };
    auto header = std::ranges::adjacent_find(head, [&](const CsvRow& row, const CsvRow& below) {
      return knownIn(row) > 1 && !hasANumber(row) && hasANumber(below);
    });
    if (header == head.end()) {
      header = std::ranges::max_element(head, {}, [&](const CsvRow& row) {
        const auto filled = std::ssize(row.fields) - std::ranges::count(row.fields, "");
        return std::tuple(filled > 1, knownIn(row), filled);
      });
    }
    header_ = &*header;
    line_ = header->line;
    body_ = rows.subspan(header - head.begin() + 1);
    if (header->fields.size() > limits::settingsPerRun)
      throw Error("The table has too many columns.", "Check the file.");
    for (const std::string& cell : header->fields) {
      const bool needsNumber = cell.empty() || std::ranges::count(table_.headings, printable(cell)) > 0;
      table_.headings.push_back(printable(needsNumber ? fmt::format("column {}", table_.headings.size() + 1) : cell));
      table_.roles.push_back(roleFor(table_.headings.back()));
    }
    if (!body_.empty()) table_.firstCells = body_.front().fields;
    table_.firstCells.resize(table_.headings.size());
    for (const auto& [given, role] : options_.roles) {
      if (std::ranges::count(table_.headings, lowercase(given), lowercase) == 0)
        throw Error("The table has no column \"" + printable(given) + "\".",
                    withSuggestion(given, table_.headings, "It has: " + join(table_.headings, ", ") + "."));
    }
  }

  std::vector<std::string> headingsOf(ColumnRole role) const {
    std::vector<std::string> found;
    for (std::size_t column = 0; column < table_.roles.size(); ++column) {
      if (table_.roles[column] == role) found.push_back(table_.headings[column]);
    }
    return found;
  }

  /// The user's choice goes before a heading's word, and a rate before the time for each item.
  void preferAmongRivals() {
    const auto rank = [this](const std::string& heading) {
      return std::pair(isChosen(heading), !unitOfFigures(heading).value_or(TableUnit()).inverts);
    };
    for (std::size_t column = 0; column < table_.roles.size(); ++column) {
      if (rank(table_.headings[column]) < rank(std::ranges::max(headingsOf(table_.roles[column]), {}, rank)))
        table_.roles[column] = ColumnRole::Other;
    }
  }

  bool repeatsTheHeader(const CsvRow& row) const {
    return std::ranges::equal(row.fields, header_->fields, {}, lowercase, lowercase);
  }

  bool headsAnotherTable(const CsvRow& row) const {
    if (hasANumber(row) || repeatsTheHeader(row)) return false;
    int headings = 0;
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const std::string& cell = row.fields[column];
      const bool isOwn = column < table_.roles.size();
      if (cell.empty()) continue;
      if (saysNothing(cell)) return false;
      // "images/s" and "Server" are what such columns hold.
      if (isOwn && (table_.roles[column] == ColumnRole::Unit || table_.roles[column] == ColumnRole::Scenario)) continue;
      headings += isOwn && lowercase(cell) == lowercase(table_.headings[column]) ? 2
                  : roleFor(cell) != ColumnRole::Other                           ? 1
                                                                                 : 0;
    }
    return headings > 1;
  }

  void stopAtAnotherTable() {
    const auto next = std::ranges::find_if(body_, [this](const CsvRow& row) { return headsAnotherTable(row); });
    if (next == body_.end()) return;
    report_.warn(next->line, "Another table starts here, with other headings, so the rest was left out.",
                 "Save it as a file of its own, and import that.");
    body_ = body_.first(next - body_.begin());
  }

  void requireOneOfEach() const {
    for (const ColumnRole role : table_.roles) {
      if (const auto rivals = headingsOf(role); role != ColumnRole::Other && rivals.size() > 1)
        throw Error(fmt::format("More than one column could be the {}: {}.", nameOf(role), join(rivals, ", ")),
                    fmt::format("Set all but one to other in the preview, or choose one with --column '{}={}'.",
                                rivals.back(), nameOf(role)));
    }
    if (headingsOf(ColumnRole::Value).empty() && headingsOf(ColumnRole::Latency).empty())
      throw Error("No column is known to hold the figures, among: " + join(table_.headings, ", ") + ".",
                  "Choose one in the preview, or with --column 'HEADING=value' and --unit.");
  }

  /// One number that reads only one way settles it for all.
  DecimalMark settleDecimalMark() {
    std::map<DecimalMark, std::pair<std::size_t, std::string>> examples;
    for (const CsvRow& row : body_) {
      for (std::size_t column = 0; column < std::min(row.fields.size(), table_.roles.size()); ++column) {
        const ColumnRole role = table_.roles[column];
        const auto withPoint = parseLocalNumber(row.fields[column], DecimalMark::Point);
        const auto withComma = parseLocalNumber(row.fields[column], DecimalMark::Comma);
        if (!holdsNumbers(role) || withPoint == withComma) continue;
        examples.try_emplace(!withComma   ? DecimalMark::Point
                             : !withPoint ? DecimalMark::Comma
                                          : DecimalMark::Automatic,
                             row.line, row.fields[column]);
      }
    }
    const char* const choose = "Choose the decimal mark in the preview, or with --decimal point or comma.";
    if (examples.contains(DecimalMark::Point) && examples.contains(DecimalMark::Comma)) {
      line_ = examples[DecimalMark::Comma].first;
      throw Error(fmt::format("{} has a decimal comma, but {} on line {} has a decimal point.",
                              examples[DecimalMark::Comma].second, examples[DecimalMark::Point].second,
                              examples[DecimalMark::Point].first),
                  "Write all numbers one way.");
    }
    if (examples.contains(DecimalMark::Comma)) return DecimalMark::Comma;
    if (examples.contains(DecimalMark::Point) || examples.empty()) return DecimalMark::Point;
    const auto& [line, text] = examples[DecimalMark::Automatic];
    // Where the comma is the decimal mark, spreadsheets part fields by something else.
    if (csv_.separator == ',') {
      if (contains(text, ",")) report_.warn(line, "The comma in " + text + " was taken to part thousands.", choose);
      return DecimalMark::Point;
    }
    line_ = line;
    throw Error(text + " is ambiguous: its mark may be a decimal mark or a thousands separator.", choose);
  }

  TableUnit unitFor(const FigureRow& row, const std::string& heading) const {
    const std::string given = !options_.unit.empty()                 ? options_.unit
                              : row.texts.contains(ColumnRole::Unit) ? row.texts.at(ColumnRole::Unit)
                                                                     : "";
    if (lowercase(given) == "ms") return {"ms"};
    if (const auto unit = unitOfFigures(given.empty() ? heading : given)) return *unit;
    if (given.empty())
      throw Error("The column " + heading + " does not say its unit.", "Give one in the preview, or with --unit.");
    return {printable(given)};
  }

  /// Returns what is wrong with it, if anything.
  std::string addCell(FigureRow& row, std::size_t column, const std::string& cell) const {
    const ColumnRole role = table_.roles[column];
    if (role == ColumnRole::Other) row.others[table_.headings[column]] = printable(cell);
    if (role != ColumnRole::Other && !holdsNumbers(role)) row.texts[role] = printable(cell);
    if (!holdsNumbers(role)) return "";
    const auto number = parseLocalNumber(cell, mark_);
    const bool isCount = role != ColumnRole::Value && role != ColumnRole::Latency;
    if (!(number >= 0) || number > 1e15 || (isCount && !asCount(number)))
      return fmt::format("\"{}\" in the column {} is no {}", printable(cell), table_.headings[column],
                         isCount ? "count" : "number of zero or more");
    row.numbers[role] = *number;
    return "";
  }

  void addRow(const CsvRow& cells) {
    if (repeatsTheHeader(cells)) return;
    const auto leaveOut = [&](const std::string& why, const char* nextStep) {
      report_.warn(cells.line, why + ", so the row was left out.", nextStep);
    };
    const bool hasValues = !headingsOf(ColumnRole::Value).empty();
    FigureRow row{cells.line};
    for (std::size_t column = 0; column < cells.fields.size(); ++column) {
      if (saysNothing(cells.fields[column])) continue;
      if (column >= table_.roles.size())
        return leaveOut("There are more cells than headings", "Put quotes around a cell that holds the separator.");
      const std::string fault = addCell(row, column, cells.fields[column]);
      if (fault.empty()) continue;
      if (table_.roles[column] != ColumnRole::Latency || !hasValues) return leaveOut(fault, "Correct it.");
      row.lostItsLatency = true;
      report_.warn(cells.line, fault + ", so the row has no latency.", "Correct it.");
    }
    if (!row.numbers.contains(hasValues ? ColumnRole::Value : ColumnRole::Latency))
      return leaveOut("There is no figure", "");
    const auto first = std::ranges::find_if_not(cells.fields, saysNothing);
    if (namesASummary(*first) && (table_.roles[first - cells.fields.begin()] != ColumnRole::Other || row.texts.empty()))
      return leaveOut("\"" + printable(*first) + "\" sums up other rows and is no result", "");
    convertUnits(row);
    if (!(row.numbers.at(ColumnRole::Value) <= 1e18)) return leaveOut("A time of zero gives no rate", "Correct it.");
    countAccelerators(row);
    warnOfBlanks(cells);
    table_.rows.push_back(std::move(row));
  }

  /// A spreadsheet saves merged cells as one with the text and others with none.
  void warnOfBlanks(const CsvRow& cells) {
    using enum ColumnRole;
    std::vector<std::string> blank;
    for (std::size_t column = 0; column < std::min(cells.fields.size(), table_.roles.size()); ++column) {
      const ColumnRole role = table_.roles[column];
      if (role == Other || role == Value || role == Latency) continue;
      const bool namesTheRow = role == System || role == Benchmark || role == Accelerator;
      if (!cells.fields[column].empty()) {
        filled_.insert(role);
      } else if (filled_.contains(role) && (namesTheRow || column == blank.size())) {
        blank.push_back(table_.headings[column]);
      }
    }
    if (!blank.empty())
      report_.warn(cells.line, "The row is blank under " + join(blank, ", ") + ", which was taken as unknown.",
                   "If cells were merged, write their text in each row.");
  }

  /// Leaves the total under Accelerators, wherever the row says it.
  void countAccelerators(FigureRow& row) {
    using enum ColumnRole;
    auto& numbers = row.numbers;
    const double nodes = numbers.contains(Nodes) ? numbers.at(Nodes) : 1;
    const Count named = row.texts.contains(Accelerator) ? takeCountFrom(row.texts.at(Accelerator)) : Count();
    if (named && !numbers.contains(Accelerators) && !numbers.contains(AcceleratorsPerNode)) {
      numbers[AcceleratorsPerNode] = static_cast<double>(*named);
      if (nodes > 1)
        report_.warn(row.line, fmt::format("The count of {} was taken to be that of each node.", *named),
                     "If it is the total, give it in a column headed GPUs.");
    }
    if (!numbers.contains(AcceleratorsPerNode)) return;
    const double each = numbers.at(AcceleratorsPerNode);
    const auto [total, isDerived] = numbers.try_emplace(Accelerators, each * nodes);
    if (!isDerived && each > 0 && asCount(total->second / each)) numbers.try_emplace(Nodes, total->second / each);
  }

  void convertUnits(FigureRow& row) const {
    if (row.numbers.contains(ColumnRole::Latency)) {
      const std::string heading = headingsOf(ColumnRole::Latency).front();
      const auto unit = unitOfLatency(heading);
      if (!unit) throw Error("The column " + heading + " does not say its unit.", "Head it as in Latency (ms).");
      row.numbers[ColumnRole::Latency] *= unit->scale;
    }
    const bool hasValue = row.numbers.contains(ColumnRole::Value);
    const TableUnit unit = hasValue ? unitFor(row, headingsOf(ColumnRole::Value).front()) : TableUnit{"ms"};
    const double figure = row.numbers.at(hasValue ? ColumnRole::Value : ColumnRole::Latency);
    row.numbers[ColumnRole::Value] = unit.inverts ? unit.scale / figure : figure * unit.scale;
    row.unit = unit.name;
  }

  const CsvTable& csv_;
  const std::string& file_;
  const TableOptions& options_;
  FileReport report_;
  FigureTable table_;
  const CsvRow* header_ = nullptr;
  std::span<const CsvRow> body_;
  std::set<ColumnRole> filled_;  ///< In some row so far.
  DecimalMark mark_ = DecimalMark::Point;
  std::size_t line_ = 0;  ///< That an error is about.
};

}  // namespace

TextMap TableOptions::toTexts() const {
  TextMap texts;
  for (const auto& [heading, role] : roles) texts[std::string(roleOptionPrefix) + heading] = nameOf(role);
  if (decimal != DecimalMark::Automatic) texts["decimal"] = nameOf(decimal);
  if (!unit.empty()) texts["unit"] = unit;
  return texts;
}

TableOptions TableOptions::fromTexts(const TextMap& texts) {
  TableOptions options;
  for (const auto& [name, text] : texts) {
    if (name == "decimal") options.decimal = enumNamed<DecimalMark>(text).value_or(DecimalMark::Automatic);
    if (name == "unit") options.unit = text;
    if (name.starts_with(roleOptionPrefix))
      options.roles[name.substr(roleOptionPrefix.size())] = enumNamed<ColumnRole>(text).value_or(ColumnRole::Other);
  }
  return options;
}

FigureTable readFigureTable(std::string_view text, const std::string& file, const TableOptions& options) {
  return FigureTableReader(readCsv(text, file), file, options).read();
}

}  // namespace pitwall
