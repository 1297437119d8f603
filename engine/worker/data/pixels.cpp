#include "engine/worker/data/pixels.h"

#include <ATen/ATen.h>

#include <cstring>

namespace pitwall {

void copyPixels(const at::Tensor& image, bool mirrored, std::uint8_t* target, std::int64_t targetWidth) {
  const std::int64_t width = image.size(1);
  const std::int64_t step = image.stride(1);
  for (std::int64_t line = 0; line < image.size(0); ++line, target += 3 * targetWidth) {
    const auto* source = static_cast<const std::uint8_t*>(image.data_ptr()) + line * image.stride(0);
    if (step == 3 && !mirrored) {
      std::memcpy(target, source, 3 * width);
      continue;
    }
    for (std::int64_t x = 0; x < width; ++x)
      std::memcpy(target + 3 * (mirrored ? width - 1 - x : x), source + step * x, 3);
  }
}

at::Tensor resized(const at::Tensor& image, std::int64_t height, std::int64_t width) {
  const at::Tensor dense = at::empty({1, image.size(0), image.size(1), 3}, at::kByte);
  copyPixels(image, false, static_cast<std::uint8_t*>(dense.data_ptr()), image.size(1));
  return at::_upsample_bilinear2d_aa(dense.permute({0, 3, 1, 2}), {height, width}, false)[0]
      .permute({1, 2, 0})
      .contiguous();
}

}  // namespace pitwall
