#include "core/table/list_columns.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/catalog/catalog_notes.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

Cell energyCell(const Result& result, const Baseline& /*baseline*/) {
  return result.energyJoules ? std::optional(*result.energyJoules / 1000) : std::nullopt;
}

Cell runsCell(const Result& result, const Baseline& /*baseline*/) {
  const Cell cell(static_cast<std::int64_t>(result.runCount()));
  return isOnlyListed(result) ? cell.shownAs("table only") : cell;
}

// Names for the two flags of a ListColumn, and short types that keep each entry of the table on one line.
constexpr bool numberColumn = true;
constexpr bool textColumn = false;
constexpr bool shownAtFirst = true;
constexpr bool onRequest = false;
using R = const Result&;
using B = const Baseline&;
constexpr std::array<ListColumn, 36> listColumns{{
    {"round", "Round", textColumn, shownAtFirst, [](R r, B) -> Cell { return r.round; }},
    {"submitter", "Submitter", textColumn, shownAtFirst, [](R r, B) -> Cell { return r.submitter; }},
    {"system", "System", textColumn, shownAtFirst, [](R r, B) -> Cell { return r.system->id; }},
    {"benchmark", "Benchmark", textColumn, shownAtFirst,
     [](R r, B) { return Cell(r.benchmark).shownAs(workloadTitle(r, false)); }},
    {"varied", "Varied", textColumn, onRequest, [](R r, B) -> Cell { return sweepLabelOf(r); }},
    {"value", "Score", numberColumn, shownAtFirst, [](R r, B) { return Cell(r.value).shownAs(formatScore(r)); }},
    {"ratio", "As fast as baseline", numberColumn, onRequest,
     [](R r, B b) {
       return Cell(b.ratioOf(r)).shownAs(b.counterpartOf(r) == nullptr ? "no counterpart" : b.ratioText(r));
     }},
    {"accelerators", "Chips", numberColumn, shownAtFirst, [](R r, B) -> Cell { return r.system->accelerators(); }},
    {"accelerator", "Accelerator", textColumn, shownAtFirst,
     [](R r, B) -> Cell { return r.system->accelerator.name(); }},
    {"nodes", "Nodes", numberColumn, shownAtFirst, [](R r, B) -> Cell { return r.system->nodes; }},
    {"interconnect", "Interconnect", textColumn, shownAtFirst,
     [](R r, B) { return Cell(nameOf(r.system->interconnect)).shownAs(linkLabel(*r.system)); }},
    {"global_batch", "Batch", numberColumn, shownAtFirst, [](R r, B) -> Cell { return r.globalBatch; }},
    {"runs", "Runs", numberColumn, shownAtFirst, runsCell},
    {"status", "Status", textColumn, shownAtFirst, [](R r, B) -> Cell { return nameOf(r.status); }},
    {"origin", "Origin", textColumn, shownAtFirst, [](R r, B) -> Cell { return nameOf(r.origin); }},
    {"tags", "Tags", textColumn, shownAtFirst, [](R r, B) -> Cell { return join(r.annotation.tags, ", "); }},
    {"division", "Division", textColumn, onRequest, [](R r, B) -> Cell { return r.division; }},
    {"category", "Category", textColumn, onRequest, [](R r, B) -> Cell { return r.category; }},
    {"system_name", "System name", textColumn, onRequest, [](R r, B) -> Cell { return r.system->name; }},
    {"framework", "Framework", textColumn, onRequest, [](R r, B) -> Cell { return r.system->described("framework"); }},
    {"processor", "Processor", textColumn, onRequest,
     [](R r, B) -> Cell { return r.system->described("host_processor_model_name"); }},
    {"precision", "Precision", textColumn, onRequest, [](R r, B) -> Cell { return r.precision; }},
    {"samples", "Samples", numberColumn, onRequest, [](R r, B) -> Cell { return r.samples; }},
    {"energy_kj", "Energy (kJ)", numberColumn, onRequest, energyCell},
    {"scenario", "Scenario", textColumn, onRequest, [](R r, B) -> Cell { return r.scenario; }},
    {"latency_ms", "Latency (ms)", numberColumn, onRequest,
     [](R r, B) -> Cell { return readingOf(r.readings, reading::latency); }},
    {"accuracy", "Accuracy", numberColumn, onRequest,
     [](R r, B) -> Cell { return readingOf(r.readings, reading::accuracy); }},
    {"power_w", "Power (W)", numberColumn, onRequest,
     [](R r, B) -> Cell { return readingOf(r.readings, reading::watts); }},
    {"result_id", "Result ID", textColumn, onRequest, [](R r, B) -> Cell { return r.annotation.publishedId; }},
    {"note", "Note", textColumn, onRequest, [](R r, B) -> Cell { return r.annotation.note; }},
    {"path", "Path", textColumn, onRequest, [](R r, B) -> Cell { return r.path; }},
    {"id", "Id", numberColumn, onRequest, [](R r, B) -> Cell { return r.id; }},
    {"ref", "Ref", false, false, [](R r, B) -> Cell { return r.ref; }},
    {"measured_at", "Measured", false, false, [](R r, B) -> Cell { return measuredAtText(r); }},
    {"machine", "Machine", false, false, [](R r, B) -> Cell { return r.system->machine; }},
    {"parameters", "Parameters", false, false, [](R r, B) -> Cell { return parametersText(r.parameters); }},
}};

/// Sorts by a key that is computed once for each result. Those that have none come last.
template <typename KeyOf, typename Less>
void sortByKey(ResultPtrs& results, bool descending, KeyOf keyOf, Less less) {
  std::vector<std::pair<typename std::invoke_result_t<KeyOf, const Result&>::value_type, const Result*>> known;
  known.reserve(results.size());
  ResultPtrs unknown;
  for (const Result* result : results) {
    if (auto key = keyOf(*result)) {
      known.emplace_back(std::move(*key), result);
    } else {
      unknown.push_back(result);
    }
  }
  std::stable_sort(known.begin(), known.end(), [&](const auto& a, const auto& b) {
    return descending ? less(b.first, a.first) : less(a.first, b.first);
  });
  results.clear();
  for (const auto& [key, result] : known) results.push_back(result);
  results.insert(results.end(), unknown.begin(), unknown.end());
}

/// Sorts inference scores within each scenario and unit, so that the order is no ranking across them. Other results
/// come first, and those with no score last.
void sortByScore(ResultPtrs& results, bool descending) {
  const auto sectionOf = [](const Result& result) {
    const bool isApart = isMlperfInference(result) && result.value;
    return std::tuple(!result.value, isApart ? std::string_view(result.scenario) : "",
                      isApart ? std::string_view(result.metric.unit) : "");
  };
  std::vector<ResultPtrs> sections = groupBy(results, sectionOf);
  std::ranges::sort(sections, {}, [&sectionOf](const ResultPtrs& section) { return sectionOf(*section.front()); });
  results.clear();
  for (ResultPtrs& section : sections) {
    sortByKey(section, descending, [](const Result& result) { return result.value; }, std::less());
    results.insert(results.end(), section.begin(), section.end());
  }
}

}  // namespace

std::span<const ListColumn> allListColumns() { return listColumns; }

const ListColumn* findListColumn(std::string_view name) {
  const auto* found = std::ranges::find(listColumns, name, &ListColumn::name);
  return found == listColumns.end() ? nullptr : found;
}

ListColumns chooseListColumns(const std::vector<std::string>& names, const Baseline& baseline, const ResultPtrs& rows) {
  ListColumns columns;
  for (const ListColumn& column : listColumns) {
    if (names.empty() && column.shownByDefault) columns.push_back(&column);
  }
  constexpr std::size_t rowsExamined = 200;
  const auto isOfSweep = [](const Result* result) {
    return std::ranges::any_of(result->parameters, &Parameter::isSwept);
  };
  if (names.empty() && std::ranges::any_of(rows | std::views::take(rowsExamined), isOfSweep))
    columns.insert(std::ranges::find(columns, findListColumn("value")), findListColumn("varied"));
  for (const std::string& name : names) {
    if (std::ranges::count(columns, findListColumn(name)) == 0) columns.push_back(findListColumn(name));
  }
  std::erase(columns, nullptr);
  std::erase(columns, findListColumn("ratio"));
  if (baseline.pinned() != nullptr) {
    const auto score = std::ranges::find(columns, findListColumn("value"));
    columns.insert(score == columns.end() ? score : score + 1, findListColumn("ratio"));
  }
  return columns;
}

void sortResults(ResultPtrs& results, const SortOrder& order, const Baseline& baseline) {
  const ListColumn* column = findListColumn(order.column);
  if (column == nullptr) return;
  if (column->name == "value") return sortByScore(results, order.descending);
  const auto numberOf = [&](const Result& result) { return column->cell(result, baseline).number(); };
  const auto textOf = [&](const Result& result) {
    std::string text = lowercase(column->cell(result, baseline).shown());
    return text.empty() ? std::nullopt : std::optional(std::move(text));
  };
  if (column->numeric) {
    sortByKey(results, order.descending, numberOf, std::less());
  } else {
    sortByKey(results, order.descending, textOf, naturalLess);
  }
}

OutputTable listTable(const ResultPtrs& results, const ListColumns& columns, const Baseline& baseline) {
  OutputTable table;
  table.rows.resize(results.size());
  const auto add = [&](std::string_view name, std::string_view title, const auto& cellOf) {
    table.columns.emplace_back(name);
    table.titles.emplace_back(title);
    for (std::size_t row = 0; row < results.size(); ++row) table.rows[row].push_back(cellOf(*results[row]));
  };
  const RatioFormat format = baseline.formatFor(results);
  for (const ListColumn* column : columns) {
    const bool isScore = column->name == "value";
    add(column->name, column->title, [&](const Result& result) {
      const Cell cell = column->cell(result, baseline);
      if (column->name == "ratio" && cell.number()) return cell.shownAs(baseline.ratioText(result, format));
      return isScore && result.value && !caveatOf(result).empty()
                 ? cell.shownAs(cell.shown() + " (" + caveatOf(result) + ")")
                 : cell;
    });
    if (isScore) add("unit", "", [](const Result& result) { return Cell(result.metric.unit); });
  }
  return table;
}

}  // namespace pitwall
