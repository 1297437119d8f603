#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/chart/chart_builder.h"
#include "core/model/text.h"
#include "core/model/topology.h"

namespace pitwall {
namespace {

/// Groups the link codes of `nvidia-smi topo -m` into series.
SeriesLook lookOfLink(const std::string& code) {
  const auto look = [](const char* name, int colour) { return SeriesLook{.name = name, .colour = colour}; };
  if (code.starts_with("NV")) return look("NVLink", 2);
  if (code == "PIX" || code == "PXB") return look("PCIe switch", 0);
  if (code == "PHB" || code == "NODE") return look("PCIe host bridge", 1);
  return code == "C2C" ? look("Chip to chip", 3) : look("Across sockets", neutralColour);
}

/// Returns the first result whose system has a matrix of two or more devices.
ResultPtrs::const_iterator findTopology(const ResultPtrs& results) {
  static const std::string field = topologyField;
  const System* examined = nullptr;
  return std::ranges::find_if(results, [&examined](const Result* result) {
    // Neighbouring results are usually of the same system.
    if (std::exchange(examined, result->system.get()) == result->system.get()) return false;
    const std::string text = examined->described(field);
    return !text.empty() && Topology::parse(text).value_or(Topology()).devices.size() > 1;
  });
}

std::string whyUnfitForTopology(const ResultPtrs& results) {
  return findTopology(results) != results.end() ? "" : "None of these systems has the output of nvidia-smi topo -m.";
}

void buildTopology(const ResultPtrs& results, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  const auto found = findTopology(results);
  if (found == results.end()) {
    spec.whyEmpty =
        "None of these systems has a topology. Attach the output of nvidia-smi topo -m to one; a run on two or more "
        "GPUs records its own.";
    return;
  }
  const Result& result = **found;
  const Topology topology = *Topology::parse(result.system->described(topologyField));
  ResultPtrs others = allExcept(results, {&result});
  chart.leaveOutIf(
      others, [&result](const Result* other) { return other->system->id != result.system->id; }, "on other systems");
  for (std::size_t row = 0; row < topology.devices.size(); ++row) {
    spec.rows.push_back({topology.devices[row]});
    for (std::size_t column = 0; column < topology.devices.size(); ++column) {
      if (column == row) continue;
      const std::string& code = topology.links[row][column];
      const SeriesLook look = lookOfLink(code);
      const double nvLinks = code.starts_with("NV") ? parseNumber(code.substr(2)).value_or(0) : 0;
      chart.add(result,
                {.result = result.id,
                 .row = row,
                 .x = static_cast<double>(column),
                 .value = nvLinks,
                 .valueText = code,
                 .tooltip =
                     fmt::format("{} to {}: {} ({})", topology.devices[row], topology.devices[column], look.name, code),
                 .data = DataRow{.label = topology.devices[row],
                                 .category = topology.devices[column],
                                 .y = nvLinks,
                                 .columns = {{"link", code}}}},
                look);
    }
  }
  spec.layout = ChartSpec::Layout::Matrix;
  spec.valueAxis.scale = spec.xAxis.scale = Scale::Linear;
  spec.marks = Marks::Bars;
  spec.showLegend = true;
  spec.title = "How the GPUs of " + systemTitle(result) + " are joined";
  spec.subtitle = fmt::format("{}. NVLink joins {} of {}", countOf(topology.gpus(), "GPU"), topology.nvLinkPairs(),
                              countOf(topology.gpuPairs(), "pair"));
  const bool isAttached = result.system->corrections.contains(SystemField::Topology);
  spec.methodNote = fmt::format("From {}nvidia-smi topo -m. The number after NV counts bonded links.",
                                isAttached ? "the author's own output of " : "");
}

}  // namespace

const ChartDescriptor topologyChart{
    .name = "topology",
    .title = "Topology",
    .question = "How are the GPUs of a node joined?",
    .build = buildTopology,
    .accepts = {.isMetBy = [](const Result& /*result*/) { return true; }},
    .needsScores = false,
    .whyUnfit = whyUnfitForTopology,
    .canZoom = false,
};

}  // namespace pitwall
