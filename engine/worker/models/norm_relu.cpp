#include "engine/worker/models/norm_relu.h"

#include <ATen/TensorIterator.h>
#include <torch/autograd.h>

// The loader picks a clone before ThreadSanitizer has started, which would crash it.
#ifdef __SANITIZE_THREAD__
#define PITWALL_ALSO_FOR_AVX2
#else
#define PITWALL_ALSO_FOR_AVX2 [[gnu::target_clones("avx2", "default")]]
#endif

namespace pitwall {
namespace {

/// at::parallel_for is inline, and would need an OpenMP runtime beside LibTorch's own. Its iterators need none.
void onAllThreads(std::int64_t parts, const std::function<void(std::int64_t)>& work) {
  const at::Tensor numbers = at::arange(parts);
  const auto overSome = [&work](char** data, const std::int64_t* strides, std::int64_t count, std::int64_t /*one*/) {
    for (std::int64_t index = 0; index < count; ++index)
      work(*reinterpret_cast<const std::int64_t*>(data[0] + index * strides[0]));
  };
  at::TensorIteratorConfig().add_const_input(numbers).build().for_each(overSome, 1);
}

/// Pixels in channels-last order.
struct PixelRows {
  std::int64_t count = 0;
  std::int64_t channels = 0;
  const float* gradient = nullptr;
  const float* input = nullptr;
  const float* output = nullptr;
  const float* mean = nullptr;
};

/// Of the gradient where ReLU lets it through, and of that times the centred input.
PITWALL_ALSO_FOR_AVX2 void addSums(const PixelRows rows, float* plain, float* centred) {
  for (std::int64_t at = 0; at < rows.count * rows.channels; at += rows.channels) {
#pragma omp simd
    for (std::int64_t channel = 0; channel < rows.channels; ++channel) {
      const float gradient = rows.gradient[at + channel];
      const float passed = rows.output[at + channel] > 0 ? gradient : 0;
      plain[channel] += passed;
      centred[channel] += passed * (rows.input[at + channel] - rows.mean[channel]);
    }
  }
}

/// `terms` has three rows: the gain, and what is taken off as a constant and for each unit of centred input.
PITWALL_ALSO_FOR_AVX2 void writeGradients(const PixelRows rows, const float* terms, float* ofInput, float* ofShortcut) {
  for (std::int64_t at = 0; at < rows.count * rows.channels; at += rows.channels) {
#pragma omp simd
    for (std::int64_t channel = 0; channel < rows.channels; ++channel) {
      const float gradient = rows.gradient[at + channel];
      const float passed = rows.output[at + channel] > 0 ? gradient : 0;
      const float centred = rows.input[at + channel] - rows.mean[channel];
      ofShortcut[at + channel] = passed;
      ofInput[at + channel] =
          terms[channel] * (passed - terms[rows.channels + channel] - centred * terms[2 * rows.channels + channel]);
    }
  }
}

/// Its forward pass is LibTorch's own, so that each ReLU opens exactly where PyTorch's would.
struct NormAddRelu : torch::autograd::Function<NormAddRelu> {
  static torch::Tensor forward(torch::autograd::AutogradContext* context, const torch::Tensor& input,
                               const torch::Tensor& weight, const torch::Tensor& bias,
                               const std::optional<torch::Tensor>& shortcut, torch::nn::BatchNorm2dImpl* norm) {
    norm->num_batches_tracked.add_(1);
    auto [output, mean, inverseDeviation] =
        torch::native_batch_norm(input, weight, bias, norm->running_mean, norm->running_var, true,
                                 *norm->options.momentum(), norm->options.eps());
    if (shortcut) output.add_(*shortcut);
    context->save_for_backward({input, output.relu_(), weight, mean, inverseDeviation});
    context->saved_data["has shortcut"] = shortcut.has_value();
    return output;
  }

  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& gradients) {
    constexpr std::int64_t pixelsInAPart = 128;  // Few enough for sums in fp32.
    const torch::autograd::variable_list saved = context->get_saved_variables();
    const torch::Tensor& input = saved[0];
    const torch::Tensor& inverseDeviation = saved[4];
    const torch::Tensor gradient = gradients[0].contiguous(torch::MemoryFormat::ChannelsLast);
    const std::int64_t channels = input.size(1);
    const std::int64_t pixels = input.numel() / channels;
    const std::int64_t parts = (pixels - 1) / pixelsInAPart + 1;
    const auto startOf = [&](const torch::Tensor& tensor, std::int64_t part) {
      return static_cast<float*>(tensor.data_ptr()) + part * pixelsInAPart * channels;
    };
    const auto rowsOf = [&](std::int64_t part) {
      return PixelRows{std::min(pixelsInAPart, pixels - part * pixelsInAPart),
                       channels,
                       startOf(gradient, part),
                       startOf(input, part),
                       startOf(saved[1], part),
                       startOf(saved[3], 0)};
    };

    const torch::Tensor partSums = torch::zeros({parts, 2, channels});
    onAllThreads(parts, [&](std::int64_t part) {
      float* sums = startOf(partSums, 0) + 2 * part * channels;
      addSums(rowsOf(part), sums, sums + channels);
    });
    const torch::Tensor sums = partSums.sum(0);
    const torch::Tensor terms =
        torch::stack({saved[2] * inverseDeviation, sums[0] / pixels, sums[1] * inverseDeviation.square() / pixels});

    // Nothing else reads the convolution's output, so its gradient takes its place.
    const torch::Tensor ofInput = input.variable_data();
    const bool hasShortcut = context->saved_data["has shortcut"].toBool();
    const torch::Tensor ofShortcut = hasShortcut ? torch::empty_like(input) : ofInput;
    onAllThreads(parts, [&](std::int64_t part) {
      writeGradients(rowsOf(part), startOf(terms, 0), startOf(ofInput, part), startOf(ofShortcut, part));
    });
    return {ofInput, sums[1] * inverseDeviation, sums[0], hasShortcut ? ofShortcut : torch::Tensor(), {}};
  }
};

}  // namespace

torch::Tensor normAddRelu(torch::nn::BatchNorm2dImpl& norm, const torch::Tensor& input, const torch::Tensor& shortcut) {
  const bool isWide = input.size(2) * input.size(3) > 1 && input.size(1) > 1;  // Or its layout is ambiguous.
  if (input.is_cpu() && input.scalar_type() == torch::kFloat && norm.is_training() && isWide &&
      input.is_contiguous(torch::MemoryFormat::ChannelsLast))
    return NormAddRelu::apply(input, norm.weight, norm.bias,
                              shortcut.defined() ? std::optional(shortcut) : std::nullopt, &norm);
  torch::Tensor output = norm.forward(input);
  return (shortcut.defined() ? output.add_(shortcut) : output).relu_();
}

}  // namespace pitwall
