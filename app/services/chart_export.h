#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_spec.h"
#include "core/view/view.h"

namespace pitwall {

enum class ExportFormat { Png, Svg, Pdf, Csv };
template <>
struct EnumNames<ExportFormat> {
  static constexpr std::array<std::string_view, 4> names{"png", "svg", "pdf", "csv"};
};

/// By the file's ending, in any letter case.
std::optional<ExportFormat> exportFormatOf(const std::string& file);
std::optional<OutputFormat> tableFormatOf(const std::string& file);
/// The next step for a file whose name has none of these endings.
std::string adviceOnEnding(const std::string& file, const std::vector<std::string>& endings);
/// "md" for Markdown.
std::string endingOf(OutputFormat format);

struct ChartImage {
  std::string bytes;
  std::string warning;  ///< Where it could not be made quite as asked.
};

/// Draws a chart as an image file. The window's code provides it, since only that has Qt.
using ImageRenderer = std::function<ChartImage(const ChartSpec&, ExportFormat, const ImageStyle&)>;

struct Exported {
  std::vector<std::string> files;
  std::vector<std::string> warnings;  ///< What to look at before publishing.
};

/// Writes the chart and, beside an image, its caption files. Throws Error.
Exported exportChart(const ChartSpec& spec, const ImageStyle& style, const std::string& file,
                     const ImageRenderer& render);

/// Writes the table and, beside CSV or JSON, its footnote. Throws Error.
Exported exportTable(const TableSpec& spec, OutputFormat format, const std::string& file);

}  // namespace pitwall
