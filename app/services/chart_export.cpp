#include "app/services/chart_export.h"

#include <algorithm>

#include "core/chart/chart_text.h"
#include "core/ingest/file_tree.h"
#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

std::string lowercaseEnding(const std::string& file) {
  const std::size_t dot = file.rfind('.');
  return dot == std::string::npos ? "" : lowercase(file.substr(dot + 1));
}

}  // namespace

std::optional<ExportFormat> exportFormatOf(const std::string& file) {
  return enumNamed<ExportFormat>(lowercaseEnding(file));
}

std::optional<OutputFormat> tableFormatOf(const std::string& file) {
  const std::string ending = lowercaseEnding(file);
  if (ending == "md") return OutputFormat::Markdown;
  if (ending == "txt") return OutputFormat::Table;
  if (ending == "htm") return OutputFormat::Html;
  return enumNamed<OutputFormat>(ending);
}

std::string adviceOnEnding(const std::string& file, const std::vector<std::string>& endings) {
  const auto nearest = nearestName(lowercaseEnding(file), endings);
  const std::string meant = file.substr(0, file.rfind('.')) + "." + nearest.value_or("");
  return joinNonEmpty({nearest ? "Did you mean \"" + printable(meant) + "\"?" : "",
                       "End the name in one of ." + joinNonEmpty(endings, ", .") + "."},
                      " ");
}

std::string endingOf(OutputFormat format) {
  if (format == OutputFormat::Markdown) return "md";
  if (format == OutputFormat::Table) return "txt";
  return nameOf(format);
}

Exported PreparedExport::write() const {
  writeOutputFiles(files);
  Exported exported{.warnings = warnings};
  for (const OutputFile& file : files) exported.files.push_back(file.path);
  return exported;
}

PreparedExport prepareChartExport(const ChartSpec& spec, const ImageStyle& style, const std::string& file,
                                  const ImageRenderer& render) {
  const auto format = exportFormatOf(file);
  if (!format)
    throw Error("The name " + file + " does not say which format to write.",
                adviceOnEnding(file, allNames<ExportFormat>()));
  if (spec.isEmpty()) throw Error(spec.whyEmpty, "");
  if (std::ranges::all_of(spec.series, &ChartSeries::hidden))
    throw Error("Every series is hidden.", "Show at least one.");
  if (format == ExportFormat::Csv) return {.files = {{file, chartCsv(spec)}}, .warnings = spec.author.notices};
  const ChartImage image = render(spec, *format, style);
  PreparedExport prepared{.files = {{file, image.bytes}}, .warnings = spec.author.notices};
  if (!image.warning.empty()) prepared.warnings.push_back(image.warning);
  if (isOutputStream(file)) return prepared;
  // The names keep the image's extension, so that exporting post.png never overwrites the user's post.md.
  prepared.files.insert(prepared.files.end(), {{file + ".caption.txt", spec.caption() + "\n"},
                                               {file + ".caption.md", markdownSnippet(spec, leafOf(file))},
                                               {file + ".caption.html", htmlSnippet(spec, leafOf(file))},
                                               {file + ".alt.txt", altText(spec) + "\n"},
                                               {file + ".data.csv", chartCsv(spec)}});
  return prepared;
}

PreparedExport prepareTableExport(const TableSpec& spec, OutputFormat format, const std::string& file) {
  if (!spec.whyEmpty.empty()) throw Error(spec.whyEmpty, "");
  PreparedExport prepared{.files = {{file, spec.text(format)}}, .warnings = spec.author.notices};
  if (isDataFormat(format) && !isOutputStream(file))
    prepared.files.push_back(
        {file + ".caption.txt", joinNonEmpty({join(spec.paragraphs(), "\n"), spec.source}, "\n") + "\n"});
  return prepared;
}

Exported exportChart(const ChartSpec& spec, const ImageStyle& style, const std::string& file,
                     const ImageRenderer& render) {
  return prepareChartExport(spec, style, file, render).write();
}

Exported exportTable(const TableSpec& spec, OutputFormat format, const std::string& file) {
  return prepareTableExport(spec, format, file).write();
}

}  // namespace pitwall
