#include <torch/csrc/jit/serialization/import.h>

#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "engine/worker/workloads/workload.h"

namespace pitwall {
namespace {

torch::jit::Module loadScript(const std::filesystem::path& file, const ComputeDevice& device) try {
  torch::jit::Module script = torch::jit::load(file, device.device());
  if (!script.hasattr("training")) return script;  // It is frozen already.
  script.eval();
  for (const at::Tensor& parameter : script.parameters()) {
    if (parameter.is_floating_point()) parameter.set_data(parameter.detach().to(device.computeType()));
  }
  for (const at::Tensor& buffer : script.buffers()) {
    if (buffer.is_floating_point()) buffer.set_data(buffer.to(device.computeType()));
  }
  return torch::jit::freeze(script);
} catch (const c10::Error& error) {
  const std::string cause = error.what_without_backtrace();
  throw Error(file.string() + " cannot be loaded as TorchScript: " + cause.substr(0, cause.find('\n')),
              "Save the model with torch.jit.save.");
}

class ScriptedWorkload : public Workload {
 public:
  ScriptedWorkload(Settings& settings, std::unique_ptr<Workload> host, const ComputeDevice& device)
      : host_(std::move(host)),
        file_(settings.path("model")),
        script_(loadScript(file_, device)),
        type_(device.computeType()) {
    for (at::Tensor& parameter : host_->model().parameters()) parameter.set_data(at::empty({0}, parameter.options()));
    takeFacts();
  }

  torch::nn::Module& model() override { return nothing_; }

  std::unique_ptr<Dataset> open(Split split) override {
    auto data = host_->open(split);
    takeFacts();
    return data;
  }

  TrainingPlan plan(const std::string& optimizer, double globalBatch, double rows) const override {
    return host_->plan(optimizer, globalBatch, rows);
  }

  NamedTensors forward(const Batch& batch) override {
    return host_->forwardWith([this](const std::vector<at::Tensor>& inputs) { return run(inputs); }, batch);
  }

  at::Tensor lossSums(const NamedTensors& outputs, const Batch& batch) const override {
    return host_->lossSums(outputs, batch);
  }

  at::Tensor hits(const NamedTensors& outputs, const Batch& batch) const override {
    return host_->hits(outputs, batch);
  }

 private:
  /// It must not pass for the model whose data it takes.
  void takeFacts() {
    facts_ = host_->facts();
    facts_.benchmark = "torchscript";
    facts_.variant.insert(facts_.variant.begin(), printable(file_.filename().string()));
  }

  at::Tensor run(const std::vector<at::Tensor>& inputs) {
    const std::size_t wanted = script_.get_method("forward").num_inputs() - 1;
    std::vector<c10::IValue> arguments;
    for (const at::Tensor& input : std::span(inputs).first(std::min(wanted, inputs.size())))
      arguments.emplace_back(input.is_floating_point() ? input.to(type_) : input);
    try {
      c10::IValue output = script_.forward(arguments);
      if (output.isGenericDict()) output = c10::IValue(output.toGenericDict().begin()->value());
      return (output.isTuple() ? output.toTupleRef().elements().at(0) : output).toTensor();
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const c10::Error*>(&error);
      const std::vector<std::string> lines =
          split(known != nullptr ? known->what_without_backtrace() : error.what(), '\n');
      throw Error(c10::str(file_.string(), " fails on an input of the shape ", inputs.front().sizes(), ": ",
                           lines.empty() ? "" : lines.back()),
                  "See docs/inference.md for what it is given.");
    }
  }

  std::unique_ptr<Workload> host_;
  std::filesystem::path file_;
  torch::jit::Module script_;
  at::ScalarType type_;
  torch::nn::Module nothing_;
};

}  // namespace

std::unique_ptr<Workload> newScriptedWorkload(Settings& settings, std::unique_ptr<Workload> host,
                                              const ComputeDevice& device) {
  return std::make_unique<ScriptedWorkload>(settings, std::move(host), device);
}

}  // namespace pitwall
