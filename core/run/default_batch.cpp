#include "core/run/default_batch.h"

#include <map>

namespace pitwall {

DefaultBatch defaultBatchOf(const RunSpec& spec) {
  struct ByPreset {
    DefaultBatch usual;
    DefaultBatch tiny;
  };
  static const std::map<std::string, ByPreset> batches{
      {"resnet50", {{8, 64}, {8, 64}}}, {"bert", {{2, 8}, {8, 8}}},        {"dlrm", {{2048, 8192}, {128, 128}}},
      {"unet3d", {{1, 2}, {2, 2}}},     {"ssd", {{4, 32}, {8, 32}}},       {"rnnt", {{2, 32}, {8, 32}}},
      {"maskrcnn", {{1, 4}, {2, 4}}},   {"minigo", {{64, 1024}, {64, 64}}}};
  if (spec.preset == "fashion") return {128, 128};
  const auto found = batches.find(spec.workload);
  if (found == batches.end()) return {};
  return spec.preset == "tiny" ? found->second.tiny : found->second.usual;
}

}  // namespace pitwall
