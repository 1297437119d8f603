#include "core/analysis/result_index.h"

#include <algorithm>
#include <future>
#include <optional>
#include <unordered_map>
#include <utility>

#include "core/model/huge_pages.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

// Each field except Id and Ref has the column with its own number. These extra columns are used only by globs and
// search.
enum ExtraColumn : std::size_t {
  AcceleratorName = static_cast<std::size_t>(Field::Id),
  AcceleratorAsDescribed,
  SystemName,
  Remarks,
  ColumnCount
};
/// A facet with at most this many values also lists those that match no result. That lets the user tick a second round
/// first, and then a system that exists only in that round.
constexpr std::size_t maxShortFacetValues = 16;
constexpr std::uint32_t searchBit = 1U << 31;

std::size_t columnOf(Field field) { return static_cast<std::size_t>(field); }
std::uint32_t bitOf(Field field) { return 1U << columnOf(field); }

std::string columnValue(const Result& result, std::size_t column) {
  switch (column) {
    case AcceleratorName: return result.system->accelerator.name();
    case AcceleratorAsDescribed: return result.system->described("accelerator_model_name");
    case SystemName: return result.system->name;
    case Remarks: return result.annotation.publishedId + " " + result.annotation.note;
    default: return valueOf(result, static_cast<Field>(column));
  }
}

bool describesSystem(std::size_t column) {
  constexpr std::array fields{Field::Accelerator, Field::Accelerators, Field::Nodes,  Field::Interconnect,
                              Field::Framework,   Field::System,       Field::Machine};
  return column >= AcceleratorName ? column != Remarks : std::ranges::count(fields, static_cast<Field>(column)) > 0;
}

bool isSearched(std::size_t column) {
  constexpr std::array fields{Field::Round, Field::Benchmark, Field::Submitter, Field::Interconnect, Field::Precision,
                              Field::Tag,   Field::System,    Field::Machine,   Field::Where};
  return column >= AcceleratorName ? column != AcceleratorAsDescribed
                                   : std::ranges::count(fields, static_cast<Field>(column)) > 0;
}

/// Search finds a round or a benchmark by its label as well: "v1.0", "ResNet-50".
std::string searchableText(std::size_t column, const std::string& value) {
  const auto field = static_cast<Field>(column);
  const bool hasOtherLabel = field == Field::Round || field == Field::Benchmark;
  return lowercase(hasOtherLabel && !value.empty() ? value + " " + valueLabel(field, value) : value);
}

TextColumnBuilder builderFor(std::size_t column, std::size_t rowCount) {
  if (!isSearched(column)) return TextColumnBuilder(rowCount);
  return TextColumnBuilder(rowCount, [column](const std::string& value) { return searchableText(column, value); });
}

/// A row of an updated index.
struct MergedRow {
  const Result* result = nullptr;
  std::optional<std::size_t> oldRow;  ///< Its row in the old index, unless it has changed.
};

/// Results of one system must share one System object, because analyses compare systems by address.
void shareSystems(const std::vector<MergedRow>& unchanged, std::vector<Result>& reloaded) {
  std::unordered_map<std::string, std::shared_ptr<const System>> byKey;
  for (const Result& result : reloaded) byKey.try_emplace(result.system->key, result.system);
  for (const MergedRow& row : unchanged) {
    if (const auto found = byKey.find(row.result->system->key); found != byKey.end())
      found->second = row.result->system;
  }
  for (Result& result : reloaded) result.system = byKey.at(result.system->key);
}

std::vector<MergedRow> mergeById(const std::vector<MergedRow>& unchanged, const std::vector<Result>& reloaded) {
  std::vector<MergedRow> changed;
  changed.reserve(reloaded.size());
  for (const Result& result : reloaded) changed.push_back({.result = &result});
  std::vector<MergedRow> rows(unchanged.size() + changed.size());
  const auto idOf = [](const MergedRow& row) { return row.result->id; };
  std::ranges::merge(unchanged, changed, rows.begin(), {}, idOf, idOf);
  return rows;
}

/// Builds the same column as fillColumns would, but takes the values of unchanged rows from the old column.
TextColumn mergeColumn(std::size_t column, const TextColumn& old, const std::vector<MergedRow>& rows) {
  TextColumnBuilder builder = builderFor(column, rows.size());
  std::vector<std::optional<TextColumn::Code>> newCodes(old.values().size());
  for (const MergedRow& row : rows) {
    if (!row.oldRow) {
      builder.addRow(columnValue(*row.result, column));
      continue;
    }
    const TextColumn::Code oldCode = old.codes()[*row.oldRow];
    if (std::optional<TextColumn::Code>& newCode = newCodes[oldCode]) {
      builder.addRowWithCode(*newCode);
    } else {
      newCode = builder.addRow(old.values()[oldCode]);
    }
  }
  return std::move(builder).finish();
}

/// Keeps the chosen values and the commonest of the others.
void keepCommonest(Facet& facet, const std::set<std::string>& chosen) {
  const auto rest =
      std::ranges::partition(facet.values, [&](const FacetValue& one) { return chosen.contains(one.value); });
  if (rest.size() <= ResultIndex::maxFacetValues) return;
  std::ranges::stable_sort(rest, std::greater(), &FacetValue::count);
  facet.omitted = rest.size() - ResultIndex::maxFacetValues;
  facet.values.resize(facet.values.size() - facet.omitted);
}

void sortForDisplay(Facet& facet) {
  std::vector<std::pair<std::string, FacetValue>> keyed;
  keyed.reserve(facet.values.size());
  for (FacetValue& entry : facet.values)
    keyed.emplace_back(lowercase(valueLabel(facet.field, entry.value)), std::move(entry));
  std::ranges::stable_sort(keyed, naturalLess, [](const auto& entry) -> const std::string& { return entry.first; });
  if (facet.field == Field::Round) std::ranges::reverse(keyed);
  std::ranges::transform(keyed, facet.values.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

ResultIndex::ResultIndex(std::vector<Result> results) : results_(std::move(results)), columns_(ColumnCount) {
  // The systems' columns have the most distinct values, and take about as long as all the others together.
  auto systemColumns = std::async([this] { fillColumns(true); });
  fillColumns(false);
  systemColumns.get();
}

void ResultIndex::fillColumns(bool ofSystems) {
  std::vector<std::pair<std::size_t, TextColumnBuilder>> builders;
  for (std::size_t index = 0; index < ColumnCount; ++index) {
    if (describesSystem(index) == ofSystems) builders.emplace_back(index, builderFor(index, results_.size()));
  }
  const System* previous = nullptr;
  for (const Result& result : results_) {
    const bool isSameSystem = std::exchange(previous, result.system.get()) == result.system.get();
    for (auto& [index, builder] : builders) {
      if (ofSystems && isSameSystem) {
        builder.repeatLastRow();
      } else {
        builder.addRow(columnValue(result, index));
      }
    }
  }
  for (auto& [index, builder] : builders) columns_[index] = std::move(builder).finish();
}

ResultIndex ResultIndex::updated(const std::vector<ResultId>& changedIds, std::vector<Result> reloaded) const {
  std::vector<MergedRow> unchanged;
  unchanged.reserve(results_.size());
  for (std::size_t row = 0; row < results_.size(); ++row) {
    if (!std::ranges::binary_search(changedIds, results_[row].id)) unchanged.push_back({&results_[row], row});
  }
  shareSystems(unchanged, reloaded);
  const std::vector<MergedRow> rows = mergeById(unchanged, reloaded);

  ResultIndex index;
  auto columns = std::async([&] {
    for (std::size_t column = 0; column < ColumnCount; ++column)
      index.columns_.push_back(mergeColumn(column, columns_[column], rows));
  });
  index.results_ = reservedInHugePages<Result>(rows.size());
  for (const MergedRow& row : rows) index.results_.push_back(*row.result);
  columns.get();
  return index;
}

const Result* ResultIndex::find(ResultId id) const {
  const auto found = std::ranges::lower_bound(results_, id, {}, &Result::id);
  return found != results_.end() && found->id == id ? &*found : nullptr;
}

std::vector<char> ResultIndex::acceptedBy(Field field, const std::set<std::string>& wanted) const {
  std::vector<char> marks(results_.size());
  if (field == Field::Id) {
    for (const std::string& id : wanted) {
      if (const Result* result = find(asCount(parseNumber(id)).value_or(-1))) marks[result - results_.data()] = 1;
    }
    return marks;
  }
  if (field == Field::Ref) {
    for (std::size_t row = 0; row < results_.size(); ++row)
      marks[row] = static_cast<char>(wanted.contains(results_[row].ref));
    return marks;
  }
  const auto test = [&](const std::string& value) { return acceptsAny(field, wanted, value); };
  std::vector<std::size_t> indexes{columnOf(field)};
  if (field == Field::Accelerator) indexes.insert(indexes.end(), {AcceleratorName, AcceleratorAsDescribed});
  for (const std::size_t index : indexes) columns_[index].markMatching(test, marks);
  return marks;
}

std::vector<char> ResultIndex::containing(const std::string& word) const {
  std::vector<char> marks(results_.size());
  for (const TextColumn& column : columns_) column.markContaining(word, marks);
  return marks;
}

ResultIndex::Rejections ResultIndex::apply(const Filter& filter) const {
  Rejections rejections(results_.size());
  const auto rejectUnmarked = [&rejections](const std::vector<char>& marks, std::uint32_t bit) {
    for (std::size_t row = 0; row < marks.size(); ++row) rejections[row] |= marks[row] == 0 ? bit : 0;
  };
  for (const auto& [field, wanted] : filter.values) {
    if (!wanted.empty()) rejectUnmarked(acceptedBy(field, wanted), bitOf(field));
  }
  for (const std::string& word : splitNonEmpty(lowercase(filter.search), ' ')) {
    if (!word.empty()) rejectUnmarked(containing(word), searchBit);
  }
  return rejections;
}

ResultPtrs ResultIndex::passing(const Rejections& rejections) const {
  ResultPtrs passed;
  for (std::size_t row = 0; row < results_.size(); ++row) {
    if (rejections[row] == 0) passed.push_back(&results_[row]);
  }
  return passed;
}

std::size_t ResultIndex::countInSuites(const Rejections& rejections) {
  return std::ranges::count_if(rejections, [](std::uint32_t mask) { return (mask & bitOf(Field::Suite)) == 0; });
}

Facet ResultIndex::facet(Field field, const Filter& filter, const Rejections& rejections) const {
  const TextColumn& column = columns_.at(columnOf(field));
  std::vector<std::uint32_t> counts(column.values().size());
  const std::uint32_t others = ~bitOf(field);
  const std::uint32_t suiteBit = bitOf(Field::Suite) & others;
  std::vector<char> isInSuite(counts.size());
  for (std::size_t row = 0; row < rejections.size(); ++row) {
    if ((rejections[row] & suiteBit) != 0) continue;
    const TextColumn::Code code = column.codes()[row];
    isInSuite[code] = 1;
    if ((rejections[row] & others) == 0) ++counts[code];
  }
  const bool isShort = std::cmp_less_equal(std::ranges::count(isInSuite, 1), maxShortFacetValues);
  const std::set<std::string> chosen = filter.chosen(field);
  std::vector<std::uint32_t> present;
  for (std::uint32_t code = 0; code < counts.size(); ++code) {
    if ((counts[code] > 0 || (isShort && isInSuite[code] != 0)) && !column.values()[code].empty())
      present.push_back(code);
  }
  Facet facet{field};
  // A value that lists tags or parameters can only be counted once it has been split.
  const bool isList = field == Field::Tag || field == Field::Where;
  const auto rest =
      std::ranges::partition(present, [&](std::uint32_t code) { return chosen.contains(column.values()[code]); });
  if (rest.size() > maxFacetValues && !isList) {
    std::ranges::nth_element(rest, rest.begin() + maxFacetValues, std::greater(),
                             [&counts](std::uint32_t code) { return std::pair(counts[code], code); });
    facet.omitted = rest.size() - maxFacetValues;
    present.resize(present.size() - facet.omitted);
  }
  std::map<std::string, std::size_t> byValue;
  for (const std::string& value : chosen) byValue[value] = 0;
  for (const std::uint32_t code : present) {
    const std::string& value = column.values()[code];
    for (const std::string& part : listedValues(field, value)) byValue[part] += counts[code];
  }
  for (const auto& [value, count] : byValue) facet.values.push_back({value, count});
  if (field == Field::Where) keepCommonest(facet, chosen);
  sortForDisplay(facet);
  return facet;
}

}  // namespace pitwall
