#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/model/text.h"
#include "core/rules/accelerator_specs.h"
#include "core/rules/names.h"
#include "core/table/table_spec.h"

namespace pitwall {
namespace {

using SpecPtrs = std::vector<const AcceleratorSpec*>;

/// Up to this many accelerators stand side by side, with a row for each figure. More have a row each.
constexpr std::size_t maxAcceleratorsSideBySide = 6;
/// The one improvement that is stated where each accelerator has a row.
constexpr const char* headlineFigure = "fp16_tflops";

/// Between which accelerators more of a figure is an improvement.
enum class Improves { Always, WithinMaker, Never };

struct SpecFigure {
  const char* name;
  const char* title;
  Improves improves = Improves::Always;
};

constexpr std::array<SpecFigure, 14> specFigures{{{"fp32_cores", "FP32 cores", Improves::WithinMaker},
                                                  {"tensor_cores", "Tensor cores", Improves::Never},
                                                  {"compute_units", "Compute units", Improves::WithinMaker},
                                                  {"boost_clock_mhz", "Boost clock (MHz)", Improves::WithinMaker},
                                                  {"memory_gb", "Memory (GB)"},
                                                  {"memory_gb_per_s", "Memory (GB/s)"},
                                                  {"fp64_tflops", "FP64 (TFLOPS)"},
                                                  {"fp32_tflops", "FP32 (TFLOPS)"},
                                                  {"tf32_tflops", "TF32 (TFLOPS)"},
                                                  {headlineFigure, "16-bit (TFLOPS)"},
                                                  {"fp8_tflops", "FP8 (TFLOPS)"},
                                                  {"link", "Link", Improves::Never},
                                                  {"link_gb_per_s", "Link (GB/s)"},
                                                  {"tdp_w", "TDP (W)", Improves::Never}}};
/// In CSV and JSON, the first few of those follow the columns that were released before them.
constexpr std::size_t laterFigures = 4;

SpecPtrs specsFor(const ResultPtrs& results, TableSpec& table) {
  const std::vector<ResultPtrs> groups =
      groupBy(results, [](const Result& result) { return acceleratorKey(*result.system); });
  const auto describes = [](const AcceleratorSpec& spec, const ResultPtrs& group) {
    return mayBeSame(group.front()->system->accelerator, spec.accelerator);
  };
  SpecPtrs specs;
  for (const AcceleratorSpec& spec : acceleratorSpecs()) {
    if (results.empty() || std::ranges::any_of(groups, [&](const ResultPtrs& group) { return describes(spec, group); }))
      specs.push_back(&spec);
  }
  std::vector<std::string> unknownNames;
  ResultPtrs unknown;
  ResultPtrs unnamed;
  for (const ResultPtrs& group : groups) {
    if (std::ranges::any_of(specs, [&](const AcceleratorSpec* spec) { return describes(*spec, group); })) continue;
    const std::string name = printable(group.front()->system->accelerator.name());
    std::ranges::copy(group, std::back_inserter(name.empty() ? unnamed : unknown));
    unknownNames.push_back(name);
  }
  if (!unknown.empty())
    table.author.leftOut.push_back(
        {joinNonEmpty(unknownNames, ", ") + ", for which Pitwall has no figures", idsOf(unknown)});
  if (!unnamed.empty()) table.author.leftOut.push_back(leftOutNote(unnamed, "with no known accelerator"));
  return specs;
}

/// Returns the variants of the pinned result's accelerator, and adds them to the table if it lacks them. Without such a
/// result, it returns those of the oldest model.
SpecPtrs chooseBaselineSpecs(const Result* pinned, SpecPtrs& specs) {
  SpecPtrs baselines;
  for (const AcceleratorSpec& spec : acceleratorSpecs()) {
    if (pinned == nullptr || !mayBeSame(pinned->system->accelerator, spec.accelerator)) continue;
    baselines.push_back(&spec);
    if (std::ranges::count(specs, &spec) == 0) specs.insert(specs.begin(), &spec);
  }
  if (!baselines.empty()) return baselines;
  const AcceleratorSpec* oldest = std::ranges::min(specs, {}, &AcceleratorSpec::year);
  std::ranges::copy_if(specs, std::back_inserter(baselines), [oldest](const AcceleratorSpec* spec) {
    return spec->accelerator.model == oldest->accelerator.model;
  });
  return baselines;
}

/// Prefers the baseline's variant of the same form factor. Returns null for a variant of the baseline itself.
const AcceleratorSpec* baselineSpecOf(const AcceleratorSpec* spec, const SpecPtrs& baselines) {
  if (std::ranges::count(baselines, spec) > 0) return nullptr;
  const auto sameForm = std::ranges::find_if(baselines, [spec](const AcceleratorSpec* baseline) {
    return baseline->accelerator.formFactor == spec->accelerator.formFactor;
  });
  return sameForm == baselines.end() ? baselines.front() : *sameForm;
}

std::optional<double> specFigureOf(const AcceleratorSpec& spec, const char* name) {
  const auto found = spec.figures.find(name);
  return found == spec.figures.end() ? std::nullopt : std::optional(found->second);
}

Cell specCell(const AcceleratorSpec& spec, const SpecFigure& figure) {
  if (std::string_view(figure.name) == "link") return spec.link;
  const std::optional<double> value = specFigureOf(spec, figure.name);
  if (const Count whole = asCount(value)) return Cell(value).shownAs(countOf(*whole, ""));
  return Cell(value).shownAs(value ? decimalText(*value) : "");
}

bool isKnownOfAny(const SpecPtrs& specs, const SpecFigure& figure) {
  return std::ranges::any_of(
      specs, [&figure](const AcceleratorSpec* spec) { return !specCell(*spec, figure).shown().empty(); });
}

Cell improvementCell(const AcceleratorSpec& spec, const AcceleratorSpec* baseline, const SpecFigure& figure) {
  const bool compares =
      baseline != nullptr && (figure.improves == Improves::Always ||
                              (figure.improves == Improves::WithinMaker && spec.maker == baseline->maker));
  const auto value = specFigureOf(spec, figure.name);
  const auto base = compares ? specFigureOf(*baseline, figure.name) : std::nullopt;
  return value && base ? std::optional(*value / *base) : std::nullopt;
}

/// Shows the numbers in the columns from `first` on as ratios in one format.
void showAsRatios(OutputTable& table, std::size_t first) {
  std::vector<Cell*> cells;
  std::vector<double> ratios;
  for (std::vector<Cell>& row : table.rows) {
    for (Cell& cell : std::span(row).subspan(first)) {
      if (!cell.number()) continue;
      cells.push_back(&cell);
      ratios.push_back(*cell.number());
    }
  }
  const RatioFormat format(ratios);
  for (Cell* cell : cells) *cell = cell->shownAs(format(*cell->number()) + "×");
}

std::string markedName(const AcceleratorSpec& spec) { return spec.accelerator.name() + (spec.isChecked ? "" : " †"); }

OutputTable rowForEachAccelerator(const SpecPtrs& specs, const SpecPtrs& baselines) {
  OutputTable table;
  table.rows.resize(specs.size());
  const auto add = [&](const char* name, const char* title, const auto& cellOf) {
    table.columns.emplace_back(name);
    table.titles.emplace_back(title);
    for (std::size_t row = 0; row < specs.size(); ++row) table.rows[row].push_back(Cell(cellOf(*specs[row])));
  };
  const auto addFigures = [&](std::span<const SpecFigure> figures) {
    for (const SpecFigure& figure : figures) {
      add(figure.name, isKnownOfAny(specs, figure) ? figure.title : "",
          [&figure](const AcceleratorSpec& one) { return specCell(one, figure); });
    }
  };
  add("maker", "Maker", [](const AcceleratorSpec& one) { return one.maker; });
  add("accelerator", "Accelerator",
      [](const AcceleratorSpec& one) { return Cell(one.accelerator.name()).shownAs(markedName(one)); });
  addFigures(std::span(specFigures).subspan(laterFigures));
  add("note", "", [](const AcceleratorSpec& one) { return one.note; });
  add("source", "", [](const AcceleratorSpec& one) { return one.source; });
  add("url", "", [](const AcceleratorSpec& one) { return one.url; });
  addFigures(std::span(specFigures).first(laterFigures));
  add("checked", "", [](const AcceleratorSpec& one) { return one.isChecked ? "yes" : "no"; });
  const bool compares = specs.size() > baselines.size();
  add("improvement", compares ? "Improvement (16-bit)" : "", [&baselines](const AcceleratorSpec& one) {
    return improvementCell(one, baselineSpecOf(&one, baselines), {.name = headlineFigure, .title = ""});
  });
  showAsRatios(table, table.columns.size() - 1);
  add("baseline", compares ? "Over" : "", [&baselines](const AcceleratorSpec& one) {
    const AcceleratorSpec* baseline = baselineSpecOf(&one, baselines);
    return baseline == nullptr ? "" : baseline->accelerator.name();
  });
  return table;
}

/// Returns the newest model besides the baseline, once in each of its form factors.
SpecPtrs improvedSpecs(const SpecPtrs& specs, const SpecPtrs& baselines) {
  SpecPtrs others = specs;
  std::erase_if(others,
                [&baselines](const AcceleratorSpec* spec) { return baselineSpecOf(spec, baselines) == nullptr; });
  if (others.empty()) return others;
  const std::string newest = std::ranges::max(others, {}, &AcceleratorSpec::year)->accelerator.model;
  std::set<std::string> forms;
  SpecPtrs improved;
  for (const AcceleratorSpec* spec : others) {
    if (spec->accelerator.model == newest && forms.insert(spec->accelerator.formFactor).second)
      improved.push_back(spec);
  }
  return improved;
}

OutputTable columnForEachAccelerator(const SpecPtrs& specs, const SpecPtrs& baselines) {
  const SpecPtrs improved = improvedSpecs(specs, baselines);
  OutputTable table{.columns = {"Figure"}};
  for (const AcceleratorSpec* spec : specs) table.columns.push_back(spec->maker + " " + markedName(*spec));
  for (const AcceleratorSpec* spec : improved)
    table.columns.push_back(fmt::format("Improvement: {} over {}", spec->accelerator.name(),
                                        baselineSpecOf(spec, baselines)->accelerator.name()));
  for (const SpecFigure& figure : specFigures) {
    if (!isKnownOfAny(specs, figure)) continue;
    std::vector<Cell>& row = table.rows.emplace_back();
    row.emplace_back(figure.title);
    // As a number without a value, the link's name keeps its column aligned to the right.
    for (const AcceleratorSpec* spec : specs)
      row.push_back(Cell(specFigureOf(*spec, figure.name)).shownAs(specCell(*spec, figure).shown()));
    for (const AcceleratorSpec* spec : improved)
      row.push_back(improvementCell(*spec, baselineSpecOf(spec, baselines), figure));
  }
  showAsRatios(table, 1 + specs.size());
  return table;
}

/// Cites only the makers' own documents. Second-hand sources are credited in the columns `source` and `url`.
std::string acceleratorFootnote(const SpecPtrs& specs) {
  std::vector<std::string> paragraphs{
      "The makers' peak figures for one chip: TFLOPS without sparsity, and links with both directions summed. They are "
      "ratings, not measurements. An empty cell is a figure that is unknown or does not apply."};
  if (!std::ranges::all_of(specs, &AcceleratorSpec::isChecked))
    paragraphs.emplace_back("† Not all of these figures have been checked against the maker's own documents.");
  for (const AcceleratorSpec* spec : specs) {
    const std::string source = spec->isChecked ? fmt::format("Source: {} ({}).", spec->source, spec->url) : "";
    if (const std::string text = joinNonEmpty({spec->note, source}, " "); !text.empty())
      paragraphs.push_back(spec->accelerator.name() + ": " + text);
  }
  return join(paragraphs, "\n");
}

}  // namespace

TableSpec buildAcceleratorTable(const ResultPtrs& results, const Result* pinned) {
  TableSpec spec{"Accelerator specifications"};
  SpecPtrs specs = specsFor(results, spec);
  if (specs.empty()) return {.whyEmpty = "Pitwall has no figures for these results' accelerators. Choose others."};
  const SpecPtrs baselines = chooseBaselineSpecs(pinned, specs);
  spec.options["baseline"].applies =
      pinned == nullptr || mayBeSame(pinned->system->accelerator, baselines.front()->accelerator);
  spec.table = rowForEachAccelerator(specs, baselines);
  if (specs.size() <= maxAcceleratorsSideBySide)
    spec.data = std::exchange(spec.table, columnForEachAccelerator(specs, baselines));
  spec.footnote = acceleratorFootnote(specs);
  return spec;
}

}  // namespace pitwall
