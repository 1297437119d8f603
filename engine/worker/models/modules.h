#pragma once

#include <torch/nn/module.h>

#include <span>

#include "core/model/text.h"

namespace pitwall {
/// Registers a module under a dotted name, making the empty modules on the way.
template <typename Part>
Part registerAt(torch::nn::Module& root, const std::string& name, Part part) {
  const std::vector<std::string> path = split(name, '.');
  torch::nn::Module* parent = &root;
  for (const std::string& step : std::span(path).first(path.size() - 1)) {
    if (!parent->named_children().contains(step)) parent->register_module(step, std::make_shared<torch::nn::Module>());
    parent = parent->named_children()[step].get();
  }
  return parent->register_module(path.back(), std::move(part));
}

}  // namespace pitwall
