#pragma once

#include <c10/core/Event.h>

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "engine/worker/data/dataset.h"

namespace pitwall {

/// The rank's own GPU if this build can use one, else the CPU, set up for a precision.
class ComputeDevice {
 public:
  /// Throws Error if the device does not have the precision, or graphs: a result must not carry a label that is untrue.
  ComputeDevice(const std::string& precision, int localRank, bool usesGraphs);

  /// Moves this thread's work off the default stream, which waits for others and cannot be captured.
  void takeOwnStream() const;

  c10::Device device() const { return device_; }
  bool isGpu() const { return device_.is_cuda(); }
  const std::string& name() const { return name_; }
  at::ScalarType computeType() const { return lowerType_.value_or(at::kFloat); }
  bool scalesLoss() const { return lowerType_ == at::kHalf; }

  /// While one lives, operations run in the chosen precision, with the weights kept in fp32.
  class Autocast {
   public:
    explicit Autocast(const ComputeDevice& device);
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;
    ~Autocast();

   private:
    c10::DeviceType type_;
  };

 private:
  c10::Device device_;
  std::string name_ = "CPU";
  std::optional<at::ScalarType> lowerType_;
};

/// The moment at which a device gets to this point in its work. Taking it waits for nothing.
class DeviceTime {
 public:
  static DeviceTime now(c10::Device device);

  explicit operator bool() const { return onHost_.has_value(); }
  /// Waits for this moment.
  double secondsSince(const DeviceTime& earlier) const;

 private:
  std::optional<std::chrono::steady_clock::time_point> onHost_;
  std::shared_ptr<c10::Event> onGpu_;
};

/// Copies pinned tensors to a GPU on a stream of their own, for which the current stream then waits.
Batch copiedAside(Batch batch, c10::Device device);
/// Records the GPU's part of `work`, without doing it. The function that is returned does it.
std::function<void()> captureGraph(const std::function<void()>& work);

}  // namespace pitwall
