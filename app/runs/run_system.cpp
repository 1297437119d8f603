#include "app/runs/run_system.h"

#include <fmt/format.h>

#include <fstream>

#include "core/model/text.h"
#include "core/model/topology.h"
#include "core/posix/files.h"

namespace pitwall {
namespace {

constexpr const char* linkField = "accelerator_interconnect";

TextMap descriptionOfNode(const RunFolder& folder, int node) {
  const auto json = nlohmann::json::parse(readFile(folder.system(node)).value_or(""), nullptr, false);
  return json.is_object() ? json.get<TextMap>() : TextMap();
}

/// From lines such as "NCCL INFO Channel 00/0 : 0[0] -> 1[1] via P2P/CUMEM/read": "P2P/CUMEM".
std::set<std::string> transportsReportedIn(const Launch& launch, const std::vector<int>& repeats) {
  std::set<std::string> transports;
  for (const int repeat : repeats) {
    for (const std::filesystem::path& output : RunFolder(launch.folder).outputs(launch.spec, repeat)) {
      std::ifstream log(output);
      for (std::string line; std::getline(log, line);) {
        const std::size_t via = line.find(" via ");
        // NCCL's output is buffered, so a record may land in the middle of its line.
        if (via == std::string::npos || contains(line, ":::MLL") || !contains(line, "NCCL INFO") ||
            !contains(line, "->"))
          continue;
        std::vector<std::string> parts =
            split(line.substr(via + 5, std::min(line.find(" comm 0x"), via + 60) - via - 5), '/');
        parts.resize(std::min<std::size_t>(parts.size(), 2));
        // Before NCCL 2.13, shared memory had no abbreviation.
        transports.insert(contains(line, "shared memory") ? "SHM" : printable(trimmed(join(parts, "/"))));
      }
    }
  }
  return transports;
}

/// The engine's ranks take the first GPUs, which may be joined otherwise than all of them are.
void narrowToGpusUsed(const RunSpec& spec, TextMap& system) {
  const auto topology = Topology::parse(system[topologyField]);
  if (!topology || !spec.needsWorker() || !(spec.ranksPerNode > 1) || spec.environment.contains("CUDA_VISIBLE_DEVICES"))
    return;
  if (topology->firstDevices(*spec.ranksPerNode).nvLinkPairs() == 0) system[linkField] = nameOf(Interconnect::Pcie);
}

/// A workstation often has a card for its display too. CUDA counts the fastest GPUs first, and the log names the first.
void narrowToModelUsed(const Launch& launch, TextMap& system) {
  const std::vector<std::string> models = split(system[installedModelsField], ',');
  if (launch.spec.needsWorker() && std::ranges::count(models, launch.device) >= launch.spec.ranksPerNode.value_or(1))
    system["accelerator_model_name"] = launch.device;
}

/// A result is labelled by the path that its traffic took, whatever was asked for.
void labelByTransport(const Launch& launch, const std::vector<int>& repeats, TextMap& system,
                      std::vector<std::string>& remarks) {
  const std::set<std::string> transports = transportsReportedIn(launch, repeats);
  system[transportField] = join({transports.begin(), transports.end()}, ", ");
  const auto used = [&transports](const char* kind) {
    return std::ranges::any_of(transports,
                               [kind](const std::string& transport) { return transport.starts_with(kind); });
  };
  const bool wasOff = launch.spec.turnsNvLinkOff(repeats.front());
  if (!system[linkField].starts_with("NVLink")) return;
  if (used("P2P")) {
    if (wasOff)
      remarks.emplace_back(
          "NVLink was to be off, but NCCL reports peer-to-peer traffic, so the result is labelled NVLink.");
  } else if (used("SHM")) {
    system[linkField] = nameOf(Interconnect::HostMemory);
    if (!wasOff)
      remarks.emplace_back("NCCL reports that it used host memory and not NVLink, and the result is labelled so.");
  } else if (wasOff || (launch.spec.ranksPerNode > 1 && used("NET"))) {
    system[linkField] = "not the GPUs' own";
    if (transports.empty()) system[linkField] = "not reported";
    remarks.emplace_back(transports.empty() ? "NCCL reported no transport, so the result's link is not known."
                                            : "NCCL reports that it joined a node's GPUs over the network.");
  }
}

}  // namespace

TextMap systemOfRun(const Launch& launch, const std::vector<int>& repeats, std::vector<std::string>& remarks) {
  const RunFolder folder(launch.folder);
  const std::int64_t nodes = launch.spec.nodeTotal();
  TextMap system = descriptionOfNode(folder, 0);
  // The engine logs what it used. A command is taken to use all that its nodes have.
  system["accelerators_per_node"] = system["accelerators_installed"];
  system["accelerator_model_name"] = system["accelerator_installed_model"];
  // Only NVIDIA's GPUs are counted, and only where their driver answers, so finding none does not mean that there are
  // none.
  if (launch.spec.isCommand() && system["accelerators_installed"] == "0") system["accelerators_per_node"].clear();
  narrowToModelUsed(launch, system);
  for (int node = 1; node < nodes; ++node) {
    TextMap other = descriptionOfNode(folder, node);
    const auto differs = [&](const char* field) {
      if (other.empty() || other[field] == system[field]) return false;
      system["hw_notes"] = "The nodes differ from each other, and the system's description is the first's.";
      return true;
    };
    differs("host_processor_model_name");
    if (differs("accelerators_installed")) system["accelerators_per_node"].clear();
    if (differs("accelerator_installed_model")) system["accelerator_model_name"] = mixedAccelerators;
  }
  if (system.contains("hw_notes")) remarks.push_back(system["hw_notes"]);
  narrowToGpusUsed(launch.spec, system);
  labelByTransport(launch, repeats, system, remarks);
  const std::string first = launch.spec.nodesUsed().front();
  if (first != localNode) system["system_name"] = first;
  if (nodes > 1) system["system_name"] += fmt::format(" x{}", nodes);
  system["number_of_nodes"] = std::to_string(nodes);
  std::erase_if(system, [](const auto& field) { return field.second.empty(); });
  return system;
}

}  // namespace pitwall
