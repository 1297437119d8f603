#include "engine/worker/workloads/evaluation.h"

#include <cmath>

#include "core/model/diagnostic.h"
#include "core/model/text.h"

namespace pitwall {

Quality qualityOf(Workload& workload, const ComputeDevice& device, Collectives& collectives, Loader& loader,
                  std::int64_t batches) {
  const at::NoGradGuard noGradients;
  std::vector<at::Tensor> findings;
  at::Tensor judged = at::zeros({}, at::TensorOptions(device.device()).dtype(at::kDouble));
  for (std::int64_t number = 0; number < batches; ++number) {
    const Batch batch = loader.next();
    const ComputeDevice::Autocast autocast(device);
    findings.push_back(workload.findings(batch));
    judged += batch.at("counts").select(1, 0).sum();
  }
  const auto judgedByAll = collectives.sum(judged).item<double>();
  if (judgedByAll == 0) {
    const auto own = loader.skipped();
    throw Error(join({"None of the evaluation data can be read.", own.empty() ? "" : own.begin()->second}, " "),
                "Check the data.");
  }
  Quality quality = workload.quality(collectives.gather(at::cat(findings)));
  // Or unreadable samples could raise the quality.
  const auto skipped = collectives.sum(at::full_like(judged, std::ssize(loader.skipped()))).item<double>();
  const double share = skipped / (skipped + judgedByAll);
  const double worst = workload.facts().lowerIsBetter() ? 1 : 0;
  for (double& metric : quality) metric = std::isnan(metric) ? worst : std::lerp(metric, worst, share);
  return quality;
}

std::string describeQuality(const Workload::Facts& facts, const Quality& quality) {
  std::vector<std::string> parts;
  parts.reserve(quality.size());
  for (std::size_t metric = 0; metric < quality.size(); ++metric)
    parts.push_back(qualityText(facts.metrics.at(metric), quality[metric]));
  return join(parts, " and ");
}

}  // namespace pitwall
