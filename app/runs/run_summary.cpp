#include "app/runs/run_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/runs/field_wording.h"
#include "app/runs/nodes.h"
#include "app/runs/run_fields.h"
#include "app/runs/run_views.h"
#include "core/chart/chart_descriptor.h"
#include "core/model/text.h"
#include "core/run/kinds/inference.h"
#include "core/run/kinds/training.h"
#include "core/run/run_registry.h"

namespace pitwall {
namespace {

std::string describeAxis(const SweepAxis& axis) {
  static const TextMap nouns{{"nodes", "size"},       {"workload", "workload"},       {"precision", "precision"},
                             {"batch", "batch size"}, {"global_batch", "batch size"}, {"ranks", "rank count"}};
  if (nouns.contains(axis.name)) return countOf(axis.values.size(), nouns.at(axis.name));
  const std::size_t start = axis.name.starts_with(variableAxis) ? variableAxis.size() : 0;
  return countOf(axis.values.size(), "value") + " of " + printable(axis.name.substr(start));
}

/// "3 sizes × 3 repeats"
std::string describeFactors(const Recipe& recipe, const RunSpec& spec) {
  std::vector<std::string> factors;
  std::ranges::transform(recipe.sweep, std::back_inserter(factors), describeAxis);
  if (spec.comparesNvLink()) factors.emplace_back("NVLink on and off");
  if (factors.empty()) factors.emplace_back("1 run");
  const Count repeats = plannedRepeatsOf(spec);
  factors.push_back(repeats ? countOf(*repeats, "repeat") : "the repeats that its benchmark requires");
  return join(factors, " × ");
}

/// The ranks on each node. A run that has one process on its node gives each GPU a rank unless it is told otherwise.
std::int64_t plannedRanksOf(const RunSpec& spec, Count gpus) {
  if (spec.placement.ranksPerNode || spec.kind().hasProcessPerRank) return spec.placement.ranksOnEachNode();
  return std::max<std::int64_t>(gpus.value_or(1), 1);
}

/// "on up to 32 GPUs". It counts ranks or nodes where it is not known that each rank gets a GPU.
std::string describeSize(const RunSpec& largest, bool sizesDiffer, Count gpus) {
  const RunPlacement& placement = largest.placement;
  const std::string upTo = sizesDiffer ? "up to " : "";
  if (largest.isBatchScript() && !placement.nodeCount) return "on the nodes that the script asks for";
  const bool knowsRanks = largest.kind().hasProcessPerRank || placement.ranksPerNode || gpus;
  if (!largest.needsWorker() || !knowsRanks) return "on " + upTo + countOf(placement.nodeTotal(), "node");
  const std::int64_t ranks = plannedRanksOf(largest, gpus);
  const std::int64_t total = ranks * placement.nodeTotal();
  if (gpus >= ranks) return "on " + upTo + countOf(total, "GPU");
  return "with " + upTo + countOf(total, "rank") + (gpus == 0 ? " on CPUs" : "");
}

std::string warnOfRanks(const RunSpec& largest, const std::vector<StoredNode>& nodes) {
  if (!largest.needsWorker()) return "";
  std::vector<std::string> unchecked;
  for (const std::string& name : largest.placement.nodesUsed()) {
    const StoredNode* node = findNode(nodes, name);
    if (node == nullptr) continue;
    const Count gpus = usableGpusOf(*node);
    if (!gpus) unchecked.push_back(name);
    if (gpus > 0 && *gpus < largest.placement.ranksOnEachNode())
      return fmt::format("{} has only {} for {}.", name, countOf(*gpus, "GPU"),
                         countOf(largest.placement.ranksOnEachNode(), "rank"));
  }
  if (unchecked.empty()) return "";
  return fmt::format("The GPUs of {} are not known until the node is checked.", describeNodeNames(unchecked));
}

}  // namespace

Count plannedRepeatsOf(const RunSpec& spec) {
  if (spec.repeats) return spec.repeats;
  if (spec.isCommand() && !spec.isBatchScript()) return std::nullopt;
  return spec.comparesNvLink() ? defaultNvLinkRepeats : 1;
}

std::string warnOfLastChecks(const Recipe& recipe, const Checklists& checklists) {
  for (const CheckState verdict : {CheckState::Failed, CheckState::Warning}) {
    for (const std::string& name : recipe.options.list("nodes")) {
      if (!checklists.contains(name)) continue;
      const std::vector<CheckLine>& lines = checklists.at(name).lines;
      const auto line = std::ranges::find(lines, verdict, &CheckLine::verdict);
      if (line == lines.end()) continue;
      return fmt::format("The last check of {} {}: {}", name, verdict == CheckState::Failed ? "failed" : "warned",
                         printable(line->text));
    }
  }
  return "";
}

std::string describeWork(const Recipe& recipe) {
  Recipe fixed = recipe;
  std::vector<std::string> workloads;
  for (const SweepAxis& axis : recipe.sweep) {
    if (axis.name == "workload") workloads = axis.values;
    if (axis.name == "batch" || axis.name == "global_batch") {
      fixed.options.erase("batch");
      fixed.options.erase("global_batch");
    } else if (axis.values.empty() || axis.name == "precision") {
      fixed.options.erase(axis.name);
    } else if (!declarationsOf(axis.name).empty()) {
      // A default that the sweep overrides, such as synthetic data, must not be stated.
      fixed.options.set(axis.name, join(axis.values, " or "));
    }
  }
  std::string description = describeRun({.spec = fixed.spec()});
  const bool hasModel = fixed.spec().is<TrainingSpec>() || fixed.spec().is<InferenceSpec>();
  if (hasModel && fixed.spec().preset() == fullPreset) description += ", at full size";
  if (fixed.spec().isCommand()) return description;
  const std::string subject = workloads.empty() ? workloadChoices({fixed.spec().workload()}).front().label
                                                : countOf(workloads.size(), "workload");
  return subject + description.substr(std::min(description.find(','), description.size()));
}

RunSummary summarizeRuns(const Recipe& recipe, const std::vector<StoredNode>& nodes) {
  const std::vector<Launch> runs = runsOf(recipe);
  const auto [smallest, largest] =
      std::ranges::minmax_element(runs, {}, [](const Launch& run) { return run.spec.placement.rankTotal(); });
  const RunSpec& spec = largest->spec;
  const bool sizesDiffer = smallest->spec.placement.rankTotal() != spec.placement.rankTotal();
  const Count gpus = gpusOnEachOf(nodes, spec.placement.nodesUsed());
  const bool lacksGpus = spec.comparesNvLink() && gpus < 2;
  return {
      .extent = fmt::format("{}, {}.", describeFactors(recipe, spec), describeSize(spec, sizesDiffer, gpus)),
      .work = fmt::format("{}, on {}.", describeWork(recipe), describePlace(spec)),
      .chart = fmt::format("Ends in the chart “{}”.", chartOfRuns(runs)->title),
      .warning =
          lacksGpus
              ? "This comparison needs two GPUs that NVLink joins, and the chosen machine is not known to have them."
              : warnOfRanks(spec, nodes)};
}

}  // namespace pitwall
