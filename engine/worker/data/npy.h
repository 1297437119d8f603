#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>

namespace pitwall {

/// A NumPy array of numbers, in the file's own type and order. It borrows the file's mapping. Throws BadSample.
at::Tensor readNpy(const std::filesystem::path& path);

}  // namespace pitwall
