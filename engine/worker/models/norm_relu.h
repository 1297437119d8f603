#pragma once

#include <torch/nn.h>

namespace pitwall {
/// relu(norm(input) + shortcut); the shortcut may be undefined. On a CPU, where these layers wait for memory, the
/// backward pass goes over the activations twice instead of three times, and allocates none.
torch::Tensor normAddRelu(torch::nn::BatchNorm2dImpl& norm, const torch::Tensor& input, const torch::Tensor& shortcut);

}  // namespace pitwall
