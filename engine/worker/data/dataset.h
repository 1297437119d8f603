#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace pitwall {

using NamedTensors = std::map<std::string, at::Tensor>;
/// Its tensors' first dimension is the row. "counts" says how many terms each row adds to each part of the loss; the
/// first part has one for each sample.
using Batch = NamedTensors;

/// The label of what counts towards neither loss nor accuracy.
inline constexpr std::int64_t noLabel = -100;

enum class Split { Training, Evaluation };

/// SplitMix64's finalizer, from which seeds for each sample, epoch and rank are derived.
constexpr std::uint64_t mixed(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed + (value + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// Numbers that depend on the seed alone, whatever the standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t bits() { return mixed(seed_, thrown_++); }
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(bits() % limit); }
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  std::uint64_t seed_;
  std::uint64_t thrown_ = 0;
};

/// What is wrong with one sample, which is then skipped.
struct BadSample : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Rows for batches. Many threads may call it at once.
class Dataset {
 public:
  virtual ~Dataset() = default;

  virtual std::int64_t rows() const = 0;
  /// Of rows that count for nothing.
  virtual Batch emptyBatch(std::int64_t rows, const at::TensorOptions& options) const = 0;
  /// What is random in it follows from the index and the epoch's seed. Returns the bytes that the row takes in
  /// storage. Throws BadSample, and leaves the row empty.
  virtual std::int64_t fill(const Batch& batch, std::int64_t row, std::int64_t index, std::uint64_t seed) const = 0;
  /// One step's batches stay on the device and serve every step, since any others would be the same work.
  virtual bool isResident() const { return false; }
};

/// As at::zeros, which would start a team of threads.
at::Tensor zeroed(at::IntArrayRef shape, const at::TensorOptions& options);

/// Its folders or its files, in order, without hidden ones such as those that macOS leaves. Throws Error.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder, bool folders,
                                             const std::string& expectedLayout);

/// Where a row of a batch's tensor starts.
template <typename Value>
Value* rowOf(const Batch& batch, const std::string& name, std::int64_t row) {
  const at::Tensor& tensor = batch.at(name);
  return static_cast<Value*>(tensor.data_ptr()) + row * tensor.stride(0);
}

}  // namespace pitwall
