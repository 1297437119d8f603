#include "engine/worker/training/rank_times_log.h"

#include <ATen/ATen.h>
#include <sys/utsname.h>

#include <cmath>

#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/run/rank_times_record.h"
#include "engine/worker/runtime/gpu_properties.h"

namespace pitwall {
namespace {

/// The name by which the user chose this node, or else its host name.
std::string nameOfOwnNode(const RankPlacement& placement) {
  const std::vector<std::string> names = splitNonEmpty(environmentVariable("PITWALL_NODE_NAMES"), ',');
  if (std::ssize(names) == placement.nodes()) return names[placement.rank / placement.ranksPerNode];
  utsname system{};
  return ::uname(&system) == 0 ? system.nodename : "";
}

/// A GPU's number among all of its node's, given its number among those that CUDA_VISIBLE_DEVICES leaves.
std::int64_t gpuIndexOnNode(std::size_t visibleIndex) {
  const std::vector<std::string> visible = splitNonEmpty(environmentVariable("CUDA_VISIBLE_DEVICES"), ',');
  const auto index =
      visibleIndex < visible.size() ? asCount(parseNumber(trimmed(visible[visibleIndex]))) : std::nullopt;
  return index.value_or(static_cast<std::int64_t>(visibleIndex));
}

nlohmann::json blockMeansOf(std::span<const StepMetrics> steps) {
  nlohmann::json means;
  const std::int64_t count = std::ssize(steps);
  for (std::int64_t block = 0; block < stepBlockCount(count); ++block) {
    const std::int64_t first = firstStepOfBlock(block, count);
    const std::int64_t size = firstStepOfBlock(block + 1, count) - first;
    StepMetrics total;
    for (const StepMetrics& step : steps.subspan(first, size)) {
      total.seconds += step.seconds;
      total.dataWaitSeconds += step.dataWaitSeconds;
      *total.communicationSeconds += *step.communicationSeconds;
    }
    const auto add = [&](const char* part, double seconds) {
      // Whole microseconds keep the record short.
      means[part].push_back(std::round(1e6 * std::max(seconds, 0.0) / static_cast<double>(size)) / 1e6);
    };
    add("compute", total.seconds - total.dataWaitSeconds - *total.communicationSeconds);
    add("communication", *total.communicationSeconds);
    add("data", total.dataWaitSeconds);
  }
  return means;
}

/// Returns each rank's line, in the order of the ranks.
std::vector<std::string> allGatherLines(std::string line, ProcessGroup& world) {
  line += '\n';
  const at::Tensor all = world.allGatherRows(at::from_blob(line.data(), {std::ssize(line), 1}, at::kByte));
  return splitNonEmpty({static_cast<const char*>(all.const_data_ptr()), static_cast<std::size_t>(all.numel())}, '\n');
}

}  // namespace

void logTimesOfAllRanks(std::span<const StepMetrics> steps, const RankPlacement& placement, ProcessGroup& world,
                        const MllogWriter& log) {
  const auto isSplit = [](const StepMetrics& step) { return step.communicationSeconds.has_value(); };
  if (!world.isDistributed() || steps.empty() || !std::ranges::all_of(steps, isSplit)) return;
  nlohmann::json own = blockMeansOf(steps);
  own.update({{"rank", placement.rank},
              {"ranks", placement.ranks},
              {"node", printable(nameOfOwnNode(placement))},
              {"steps", steps.size()}});
  if (const c10::Device device = world.device(); device.is_cuda()) {
    own["gpu"] = gpuIndexOnNode(static_cast<unsigned char>(device.index()));
    own["pci_bus_id"] = gpuProperties(device.index()).pciBusId;
  }
  const std::vector<std::string> records = allGatherLines(own.dump(), world);
  if (placement.rank != 0) return;
  for (const std::string& record : records) log.event(logkeys::rankTimes, nlohmann::json::parse(record));
}

}  // namespace pitwall
