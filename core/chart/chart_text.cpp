#include "core/chart/chart_text.h"

#include <fmt/format.h>

#include <cctype>

#include "core/formats/csv.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t maxFiguresInAltText = 12;

std::string encodeUrl(std::string_view name) {
  std::string url;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte < 0x80 && (std::isalnum(byte) != 0 || c == '.' || c == '-' || c == '_');
    url += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return url;
}

/// Says which point a figure belongs to.
std::string pointName(const ChartSpec& spec, const ChartSeries& series, const ChartPoint& point) {
  if (spec.layout == ChartSpec::Layout::Rows) return point.from ? spec.rows[point.row].label : point.data->label;
  if (spec.layout == ChartSpec::Layout::Grid || spec.xAxis.isOfDates) return point.data->label;
  if (spec.xAxis.ticksAreData) return fmt::format("{} ({}: {})", series.name, lowercase(spec.xAxis.title), point.x);
  return series.name;
}

std::string describePoint(const ChartSpec& spec, const ChartSeries& series, const ChartPoint& point) {
  if (spec.layout == ChartSpec::Layout::Matrix) return point.tooltip;
  const std::string details = join(splitNonEmpty(point.detailText, '\n'), ", ");
  return fmt::format("{}: {}{}", pointName(spec, series, point), point.valueText,
                     details.empty() ? "" : " (" + details + ")");
}

}  // namespace

std::string chartCsv(const ChartSpec& spec) {
  std::vector<std::string> header{"series", "label", "x", "y", "low", "high"};
  std::string csv;
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      if (!point.data) continue;
      const DataRow& data = *point.data;
      std::vector<std::string> fields{
          csvText(series.name),
          csvText(data.label),
          spec.layout == ChartSpec::Layout::Lines ? exactText(point.x) : csvText(data.category),
          exactText(data.y),
          data.range ? exactText(data.range->min) : "",
          data.range ? exactText(data.range->max) : ""};
      for (const auto& [name, value] : data.columns) {
        if (csv.empty()) header.push_back(name);
        fields.push_back(value);
      }
      csv += csvLine(fields);
    }
  }
  return csvLine(header) + csv;
}

std::string altText(const ChartSpec& spec) {
  std::vector<std::string> figures;
  for (const ChartRow& row : spec.rows) {
    if (row.isHeading && contains(row.label, ": "))
      figures.push_back(
          joinNonEmpty({row.label, row.sublabel.substr(0, row.sublabel.find_last_not_of('.') + 1)}, ". "));
  }
  for (const ChartSeries& series : spec.series) {
    if (series.style == SeriesStyle::Curves && !series.hidden) figures.push_back("Runs of " + series.name);
    if (!series.summary.empty()) figures.push_back(series.summary);
    for (const ChartPoint& point : series.points) {
      const bool isMirrored = spec.layout == ChartSpec::Layout::Matrix && point.x <= static_cast<double>(point.row);
      if (!point.valueText.empty() && !isMirrored) figures.push_back(describePoint(spec, series, point));
    }
  }
  for (const ReferenceLine& line : spec.references) {
    if (!line.label.empty()) figures.push_back("Dashed line: " + printable(line.label));
  }
  if (const std::size_t count = figures.size(); count > maxFiguresInAltText + 1) {
    figures.resize(maxFiguresInAltText);
    figures.push_back(fmt::format("and {} more", count - maxFiguresInAltText));
  }
  return joinNonEmpty({fmt::format("Chart: {}. {}. {}.", spec.title, spec.subtitle, join(figures, "; ")),
                       spec.highlighted.empty() ? "" : "Highlighted: " + spec.highlighted + ".", spec.caution},
                      " ");
}

std::string markdownSnippet(const ChartSpec& spec, const std::string& imageName) {
  std::string markdown = fmt::format("![{}]({})\n", escapeMarkdown(altText(spec)), encodeUrl(imageName));
  for (const std::string& paragraph : splitNonEmpty(spec.caption(), '\n'))
    markdown += "\n" + escapeMarkdown(paragraph) + "\n";
  return markdown;
}

std::string htmlSnippet(const ChartSpec& spec, const std::string& imageName) {
  std::string html = fmt::format("<figure>\n  <img src=\"{}\" alt=\"{}\">\n  <figcaption>\n", encodeUrl(imageName),
                                 escapeHtml(altText(spec)));
  for (const std::string& paragraph : splitNonEmpty(spec.caption(), '\n'))
    html += "    <p>" + escapeHtml(paragraph) + "</p>\n";
  return html + "  </figcaption>\n</figure>\n";
}

}  // namespace pitwall
