#pragma once

#include <ATen/core/Tensor.h>

// For RGB bytes of shape [height, width, 3].

namespace pitwall {

/// Into lines that start `targetWidth` pixels apart. By hand, as a tensor's copy would start a team of threads.
void copyPixels(const at::Tensor& image, bool mirrored, std::uint8_t* target, std::int64_t targetWidth);
/// Bilinear with antialiasing, as Pillow does it.
at::Tensor resized(const at::Tensor& image, std::int64_t height, std::int64_t width);

}  // namespace pitwall
