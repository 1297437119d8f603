#include "core/view/view_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/chart/chart_registry.h"
#include "core/model/diagnostic.h"
#include "core/view/option_makers.h"

namespace pitwall {
namespace {

ChartKind chartFrom(const std::string& name) {
  const ChartKind kind = findChart(name);
  if (kind == nullptr) refuseValue(name, "one of " + join(allChartNames(), ", "), allChartNames());
  return kind;
}

std::vector<ViewOption> makeViewOptions() {
  std::vector<ViewOption> options;
  addSelectionOptions(options);
  addFigureOptions(options);
  addPresentationOptions(options);
  return options;
}

}  // namespace

const std::vector<ViewOption>& viewOptions() {
  static const std::vector<ViewOption> options = makeViewOptions();
  return options;
}

OptionValues optionsOf(const View& view) {
  OptionValues values{{"chart", nameOf(view.chart.kind)}};
  if (view.table) values.emplace_back("table", nameOf(*view.table));
  for (const ViewOption& option : viewOptions()) {
    for (std::string& value : option.get(view)) values.emplace_back(option.name, std::move(value));
  }
  return values;
}

View viewFrom(const OptionValues& options) {
  View view;
  for (const auto& [name, value] : options) {
    if (const auto option = std::ranges::find(viewOptions(), name, &ViewOption::name); option != viewOptions().end()) {
      option->set(view, value);
    } else if (name == "chart") {
      view.chart.kind = chartFrom(value);
    } else if (name == "table") {
      view.table = choiceFrom<TableKind>(value);
    } else {
      throw Error("The view uses the option \"" + printable(name) + "\", which this Pitwall lacks.",
                  "Open it with a newer Pitwall.");
    }
  }
  return view;
}

View withOption(const View& view, const std::string& name, const std::string& value) {
  OptionValues options = optionsOf(view);
  std::erase_if(options, [&name](const auto& option) { return option.first == name; });
  if (!value.empty()) options.emplace_back(name, value);
  return viewFrom(options);
}

std::string flagText(const std::string& flag, const std::string& value) {
  // Apart, a value that starts with a dash would be read as a flag.
  return flag + (value.starts_with('-') && flag.starts_with("--") ? "=" : " ") + shellWord(value);
}

std::string commandFor(const View& view, const std::string& file, const std::string& database) {
  std::vector<std::string> words{"pitwall", view.table ? "table" : "chart", view.kindName()};
  for (const ViewOption& option : viewOptions()) {
    if (option.use == (view.table ? ViewOption::Use::Chart : ViewOption::Use::Table)) continue;
    for (const std::string& value : option.get(view)) words.push_back(flagText("--" + option.name, value));
  }
  if (!database.empty()) words.push_back(flagText("--db", database));
  words.push_back(flagText("-o", file));
  return join(words, " ");
}

}  // namespace pitwall
