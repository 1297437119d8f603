#include "engine/worker/training/optimizer.h"

#include <ATen/ATen.h>

namespace pitwall {
namespace {

constexpr double varianceDecay = 0.999;
constexpr double lambEpsilon = 1e-6;
constexpr double larsTrust = 0.001;
// As in PyTorch's GradScaler.
constexpr double firstLossScale = 65'536;
constexpr int stepsBeforeDoubling = 2000;

at::Tensor normsOf(const std::vector<at::Tensor>& tensors) { return at::stack(at::_foreach_norm(tensors)); }

}  // namespace

std::vector<at::Tensor> Optimizer::Group::gradients() const {
  std::vector<at::Tensor> all;
  std::ranges::transform(weights, std::back_inserter(all), [](const at::Tensor& weight) { return weight.grad(); });
  return all;
}

Optimizer::Optimizer(const NamedTensors& parameters, OptimizerSettings settings) : settings_(std::move(settings)) {
  const at::NoGradGuard noGradients;
  // One optimizer's momentum means nothing to another, so a checkpoint names its own.
  const std::string momentumOf = "optimizer." + settings_.name + "_momentum.";
  for (const auto& [name, weight] : parameters) {
    Group& group = weight.dim() > 1 ? matrices_ : vectors_;
    group.weights.push_back(weight);
    if (settings_.momentum > 0) group.momenta.push_back(state_[momentumOf + name] = at::zeros_like(weight));
    if (settings_.name == "lamb")
      group.variances.push_back(state_["optimizer.variance." + name] = at::zeros_like(weight));
  }
  rate_ = at::zeros({}, parameters.begin()->second.options());
  scale_ = at::full_like(rate_, settings_.scalesLoss ? firstLossScale : 1);
  steps_ = state_["optimizer.steps"] = at::zeros_like(rate_);
  if (!settings_.scalesLoss) return;
  state_["optimizer.loss_scale"] = scale_;
  goodSteps_ = state_["optimizer.good_steps"] = at::zeros_like(rate_);
}

void Optimizer::step() {
  const at::NoGradGuard noGradients;
  if (settings_.scalesLoss || settings_.longestGradient > 0) measureGradients();
  overflowed_ ? steps_.add_(1 - *overflowed_) : steps_.add_(1);
  if (settings_.name == "lamb") return stepLamb();
  if (settings_.name == "lars") return stepLars();
  for (const Group* group : {&matrices_, &vectors_}) stepSgd(*group, rate_, settings_.weightDecay, divisor_);
}

at::Tensor Optimizer::plainStepSize() const {
  if (!divisor_) return rate_;
  return overflowed_ ? at::where(*overflowed_ > 0, 0, rate_ / *divisor_) : rate_ / *divisor_;
}

void Optimizer::measureGradients() {
  const at::Tensor length = at::cat({normsOf(matrices_.gradients()), normsOf(vectors_.gradients())}).norm() / scale_;
  divisor_ =
      settings_.longestGradient > 0 ? scale_ * (length / settings_.longestGradient).clamp_min(1) : scale_.clone();
  if (!settings_.scalesLoss) return;
  const at::Tensor isGood = length.isfinite();
  overflowed_ = isGood.logical_not().to(at::kFloat);
  goodSteps_.add_(1).mul_(isGood);
  const at::Tensor doubles = goodSteps_ >= stepsBeforeDoubling;
  scale_.mul_(1 + doubles - *overflowed_ / 2);
  goodSteps_.masked_fill_(doubles, 0);
}

void Optimizer::stepSgd(const Group& group, const at::Tensor& rate, double weightDecay,
                        const std::optional<at::Tensor>& divisor) const {
  at::_fused_sgd_(group.weights, group.gradients(), group.momenta, weightDecay, settings_.momentum, rate, 0.0,
                  settings_.isNesterov, false, false, divisor, overflowed_);
}

/// As MLPerf has it, with the learning rate inside the momentum.
void Optimizer::stepLars() const {
  const std::vector<at::Tensor> gradients = matrices_.gradients();
  if (divisor_) at::_foreach_div_(gradients, *divisor_);
  const at::Tensor weightNorms = normsOf(matrices_.weights);
  const at::Tensor gradientNorms = normsOf(gradients);
  const at::Tensor trust = larsTrust * weightNorms / (gradientNorms + settings_.weightDecay * weightNorms);
  at::_foreach_add_(gradients, matrices_.weights, settings_.weightDecay);
  at::_foreach_mul_(gradients, (rate_ * at::where(weightNorms * gradientNorms > 0, trust, 1)).unbind());
  at::_foreach_mul_(vectors_.gradients(), divisor_ ? rate_ / *divisor_ : rate_);
  for (const Group* group : {&matrices_, &vectors_}) stepSgd(*group, at::ones_like(rate_), 0, {});
}

void Optimizer::stepLamb() const {
  const auto adam = [this](const Group& group, const std::vector<at::Tensor>& moved, const auto& rate) {
    at::_fused_adam_(moved, group.gradients(), group.momenta, group.variances, {}, std::vector(moved.size(), steps_),
                     rate, settings_.momentum, varianceDecay, 0.0, lambEpsilon, false, false, divisor_, overflowed_);
  };
  adam(vectors_, vectors_.weights, rate_);
  // At a rate of -1, Adam's kernel adds its direction to the decay.
  const std::vector<at::Tensor> updates = at::_foreach_mul(matrices_.weights, settings_.weightDecay);
  adam(matrices_, updates, -1.0);
  const at::Tensor weightNorms = normsOf(matrices_.weights);
  const at::Tensor updateNorms = normsOf(updates);
  at::Tensor rates = rate_ * at::where(weightNorms * updateNorms > 0, weightNorms / updateNorms, 1);
  if (overflowed_) rates *= 1 - *overflowed_;
  at::_foreach_addcmul_(matrices_.weights, updates, rates.unbind(), -1);
}

}  // namespace pitwall
