#include "core/post/figure_record.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/analysis/figures.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr int recordFormat = 1;

/// A label that is taken gets a number.
void addShown(const std::string& label, const std::string& text, ShownFigures& shown) {
  const std::string name = printable(label);
  for (int number = 1;
       !shown.emplace(number == 1 ? name : fmt::format("{} ({})", name, number), printable(text)).second;)
    ++number;
}

}  // namespace

ShownFigures figuresShownBy(const ChartSpec& chart) {
  ShownFigures shown{{"Title", printable(chart.title)}};
  for (const ChartSeries& series : chart.series) {
    // A curve has thousands of points, which change together.
    std::string unlabelled;
    for (const ChartPoint& point : series.points) {
      if (!point.data || point.valueText.empty()) {
        unlabelled += fmt::format("{:.6g} {:.6g}\n", point.x, point.value);
        continue;
      }
      const bool isOnLine = chart.layout == ChartSpec::Layout::Lines;
      const std::string label =
          isOnLine ? fmt::format("{} at {}", series.name, decimalText(point.x, 6)) : point.data->label;
      const std::string details = join(splitNonEmpty(point.detailText, '\n'), ", ");
      addShown(label, point.valueText + (details.empty() ? "" : " (" + details + ")"), shown);
    }
    if (!unlabelled.empty()) addShown("Curve of " + series.name, "shape " + stableHash(unlabelled).substr(0, 6), shown);
  }
  return shown;
}

ShownFigures figuresShownBy(const TableSpec& table) {
  const OutputTable& cells = table.table;
  const std::vector<std::string>& titles = cells.titles.empty() ? cells.columns : cells.titles;
  ShownFigures shown{{"Title", printable(table.title)}};
  for (const std::vector<Cell>& row : cells.rows) {
    // The first two texts name the row.
    std::vector<std::string> name;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (titles[column].empty()) continue;
      if (name.size() < 2 && row[column].isText()) {
        name.push_back(row[column].shown());
      } else if (!row[column].shown().empty()) {
        addShown(joinNonEmpty({joinNonEmpty(name, ", "), titles[column]}, ", "), row[column].shown(), shown);
      }
    }
  }
  return shown;
}

std::string describeChanges(const ShownFigures& before, const ShownFigures& after) {
  constexpr std::size_t mostNamed = 4;
  std::vector<std::string> changes;
  const auto note = [&changes](const std::string& label, const std::string& change) {
    changes.push_back(printable(joinNonEmpty({label, change}, ": ")));
  };
  for (const auto& [label, text] : after) {
    if (const auto old = before.find(label); old != before.end() && old->second != text)
      note(label, fmt::format("{} → {}", old->second, text));
  }
  for (const auto& [label, text] : after) {
    if (!before.contains(label)) note(label, text + " is new");
  }
  for (const auto& [label, text] : before) {
    if (!after.contains(label)) note(label, text + " is gone");
  }
  if (const std::size_t count = changes.size(); count > mostNamed + 1) {
    changes.resize(mostNamed);
    changes.push_back(fmt::format("and {} more", count - mostNamed));
  }
  return join(changes, "; ");
}

std::string recordJson(const FigureRecord& record) {
  const nlohmann::json json{{"format", recordFormat}, {"shown", record}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

FigureRecord parseFigureRecord(std::string_view json) {
  const char* nextStep = "Restore it, or accept the post's figures to write it anew.";
  try {
    const nlohmann::json parsed = nlohmann::json::parse(json);
    if (parsed.at("format") != recordFormat) throw Error("The record of figures is of a newer Pitwall.", nextStep);
    return parsed.at("shown").get<FigureRecord>();
  } catch (const nlohmann::json::exception&) {
    throw Error("The record of figures is damaged, so changes cannot be shown.", nextStep);
  }
}

}  // namespace pitwall
