#include "core/chart/chart_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/analysis/figures.h"
#include "core/chart/axes.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

template <typename Spec, typename Visit>
void forEachLabel(Spec& spec, Visit visit) {
  visit(spec.xAxis.title);
  visit(spec.valueAxis.title);
  for (auto& series : spec.series) {
    if (spec.showLegend && !series.hidden) visit(series.name);
  }
  for (auto& key : spec.colourKeys) visit(key.name);
  for (auto& line : spec.references) visit(line.label);
  for (auto& row : spec.rows) {
    visit(row.label);
    visit(row.sublabel);
  }
  for (auto& column : spec.columns) visit(column.label);
}

std::string marksNote(const ChartSpec& spec, bool showsRuns) {
  if (spec.layout != ChartSpec::Layout::Rows) return "";
  const bool hasRuns = showsRuns && spec.hasRuns();
  const char* ownAxes = spec.sectionAxes.empty() ? "" : "Each panel has its own axis.";
  if (spec.marks == Marks::Dots)
    return joinNonEmpty({hasRuns ? "Large dot: score. Small dots: single runs." : "", ownAxes}, " ");
  const std::string marks = nameOf(spec.marks);
  std::string start;
  if (spec.valueAxis.scale == Scale::Log) {
    start = spec.sectionAxes.empty() ? fmt::format("A log axis has no zero; {} start at {}.", marks,
                                                   formatValue(spec.valueAxis.min, Metric::throughput("")))
                                     : fmt::format("A log axis has no zero, so the {} are not in proportion.", marks);
  } else if (spec.valueAxis.min > 0) {
    start = fmt::format("{} start at {}.", capitalized(marks), formatValue(spec.valueAxis.min, Metric::throughput("")));
  }
  return joinNonEmpty({hasRuns ? "Bar: score. Dots: single runs." : "", ownAxes, start}, " ");
}

}  // namespace

double Axis::fractionOf(double value) const {
  return scale == Scale::Log ? std::log(value / min) / std::log(max / min) : (value - min) / (max - min);
}

double Axis::valueAt(double fraction) const {
  return scale == Scale::Log ? min * std::pow(max / min, fraction) : min + fraction * (max - min);
}

bool Axis::shows(double value) const { return std::abs(fractionOf(value) - 0.5) <= 0.5 + 1e-9; }

int ChartSeries::colourOf(const ChartPoint& point) const {
  if (point.tint == Tint::Highlight) return highlightColour;
  if (point.tint == Tint::Alert) return alertColour;
  return point.tint == Tint::Pale ? colour + paleShade : colour;
}

bool ChartSpec::hasRuns() const {
  if (layout != Layout::Rows || marks == Marks::Columns) return false;
  return std::ranges::any_of(series, [](const ChartSeries& one) {
    return std::ranges::any_of(one.points, [](const ChartPoint& point) { return !point.runs.empty(); });
  });
}

const Axis& ChartSpec::axisOfRow(std::size_t row) const {
  return sectionAxes.empty() ? valueAxis : sectionAxes.at(rows.at(row).axis);
}

bool ChartSpec::shows(const ChartPoint& point) const {
  if (layout == Layout::Rows) return axisOfRow(point.row).shows(point.value);
  return layout != Layout::Lines || (valueAxis.shows(point.value) && xAxis.shows(point.x));
}

int ChartSpec::colourOf(const std::string& seriesName) const {
  const auto owner = std::ranges::find(series, seriesName, &ChartSeries::name);
  return seriesName.empty() || owner == series.end() ? neutralColour : owner->colour;
}

void ChartSpec::renameReferences(const std::string& oldSeriesName, const std::string& newSeriesName) {
  for (ReferenceLine& line : references) {
    if (line.series == oldSeriesName) line.series = newSeriesName;
  }
  for (ReferenceBand& band : bands) {
    if (band.series == oldSeriesName) band.series = newSeriesName;
  }
}

std::string ChartSpec::notes(bool showsRuns) const {
  std::size_t outside = 0;
  std::vector<std::string> hidden;
  for (const ChartSeries& one : series) {
    outside += std::ranges::count_if(one.points, [this](const ChartPoint& point) { return !shows(point); });
    if (one.hidden) hidden.push_back(one.name);
  }
  const std::string method = joinNonEmpty(
      {marksNote(*this, showsRuns), methodNote, hidden.empty() ? "" : "Hidden: " + joinNonEmpty(hidden, "; ") + ".",
       outside == 0 ? "" : "Beyond the axes: " + countOf(outside, "point") + "."},
      " ");
  if (!brand) return joinNonEmpty({method, source}, " ");
  // Beside a company's name and logo, the true source must stand out too.
  return joinNonEmpty({method, source, brand->sourceLine}, "\n");
}

std::string ChartSpec::caption() const { return joinNonEmpty({footnote, join(author.paragraphs(), "\n")}, "\n"); }

void applyZoom(ChartSpec& spec, const Zoom& zoom) {
  if (zoom.x && spec.layout == ChartSpec::Layout::Lines) setRange(spec.xAxis, *zoom.x);
  if (!zoom.value) return;
  setRange(spec.valueAxis, *zoom.value);
  if (Range{spec.valueAxis.min, spec.valueAxis.max} == *zoom.value) spec.sectionAxes.clear();
}

std::vector<std::string> labelsOf(const ChartSpec& spec) {
  std::vector<std::string> labels;
  std::set<std::string> seen{""};
  forEachLabel(spec, [&](const std::string& label) {
    if (seen.insert(label).second) labels.push_back(label);
  });
  return labels;
}

void applyWording(ChartSpec& spec, const ChartRequest& request) {
  if (!request.title.empty()) spec.title = printable(request.title);
  if (!request.subtitle.empty()) spec.subtitle = printable(request.subtitle);
  const auto rename = [&request](std::string& label) {
    const auto found = request.renames.find(label);
    if (found == request.renames.end() || label.empty()) return;
    // The publishing rules require these words, so renaming a label must not remove them.
    std::vector<std::string> caveats{"unverified", "incomplete", "Not an MLPerf benchmark"};
    std::erase_if(caveats,
                  [&](const std::string& word) { return !contains(label, word) || contains(found->second, word); });
    label = printable(found->second) + (caveats.empty() ? "" : " (" + joinNonEmpty(caveats, ", ") + ")");
  };
  for (ChartRow& row : spec.rows) {
    if (request.renames.contains(row.label) || request.renames.contains(row.sublabel)) row.shortLabel.clear();
  }
  for (ChartSeries& series : spec.series) {
    if (request.renames.contains(series.name)) series.shortName.clear();
  }
  forEachLabel(spec, rename);
  if (!spec.showLegend) return;
  for (ReferenceLine& line : spec.references) rename(line.series);
  for (ReferenceBand& band : spec.bands) rename(band.series);
}

}  // namespace pitwall
