#include "app/services/chart_export.h"

#include <algorithm>

#include "core/chart/chart_text.h"
#include "core/ingest/file_tree.h"
#include "core/model/spelling.h"
#include "core/model/text.h"
#include "core/posix/files.h"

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
  return enumNamed<OutputFormat>(ending == "md"    ? "markdown"
                                 : ending == "txt" ? "table"
                                 : ending == "htm" ? "html"
                                                   : ending);
}

std::string adviceOnEnding(const std::string& file, const std::vector<std::string>& endings) {
  const auto nearest = nearestName(lowercaseEnding(file), endings);
  const std::string meant = file.substr(0, file.rfind('.')) + "." + nearest.value_or("");
  return join({nearest ? "Did you mean \"" + printable(meant) + "\"?" : "",
               "End the name in one of ." + join(endings, ", .") + "."},
              " ");
}

std::string endingOf(OutputFormat format) {
  return format == OutputFormat::Markdown ? "md" : format == OutputFormat::Table ? "txt" : nameOf(format);
}

Exported exportChart(const ChartSpec& spec, const ImageStyle& style, const std::string& file,
                     const ImageRenderer& render) {
  const auto format = exportFormatOf(file);
  if (!format)
    throw Error("The name " + file + " does not say which format to write.",
                adviceOnEnding(file, allNames<ExportFormat>()));
  if (spec.isEmpty()) throw Error(spec.whyEmpty, "");
  if (std::ranges::all_of(spec.series, &ChartSeries::hidden))
    throw Error("Every series is hidden.", "Show at least one.");
  Exported exported{.warnings = spec.notices};
  const auto write = [&](const std::string& suffix, const std::string& contents) {
    replaceFile(exported.files.emplace_back(file + suffix), contents);
  };
  if (format == ExportFormat::Csv) {
    write("", chartCsv(spec));
    return exported;
  }
  const ChartImage image = render(spec, *format, style);
  if (!image.warning.empty()) exported.warnings.push_back(image.warning);
  write("", image.bytes);
  // The image's whole name is the stem, so that a chart named like a blog post never overwrites the post.
  write(".caption.txt", spec.footnote + "\n");
  write(".caption.md", markdownSnippet(spec, leafOf(file)));
  write(".caption.html", htmlSnippet(spec, leafOf(file)));
  write(".alt.txt", altText(spec) + "\n");
  write(".data.csv", chartCsv(spec));
  return exported;
}

Exported exportTable(const TableSpec& spec, OutputFormat format, const std::string& file) {
  if (!spec.whyEmpty.empty()) throw Error(spec.whyEmpty, "");
  Exported exported{{file}, spec.notices};
  replaceFile(file, spec.text(format));
  if (isDataFormat(format))
    replaceFile(exported.files.emplace_back(file + ".caption.txt"), join(spec.paragraphs(), "\n") + "\n");
  return exported;
}

}  // namespace pitwall
