#include "engine/worker/runtime/device.h"

#include <ATen/Context.h>
#include <ATen/autocast_mode.h>
#include <c10/core/StreamGuard.h>
#include <dlfcn.h>
#include <torch/cuda.h>

#include <array>

#include "core/model/diagnostic.h"
#include "core/posix/files.h"
#include "core/run/run_status.h"

#ifdef PITWALL_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#endif

namespace pitwall {
namespace {

struct GpuFacts {
  std::string name = "CUDA GPU";
  int computeMajor = 0;
};

/// Asks the driver, loaded at run time, so that one source serves the CPU and the CUDA build of LibTorch.
GpuFacts factsOfGpu(int index) {
  constexpr int computeMajorAttribute = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
  GpuFacts facts;
  void* driver = ::dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return facts;
  const auto initialize = reinterpret_cast<int (*)(unsigned)>(::dlsym(driver, "cuInit"));
  const auto getName = reinterpret_cast<int (*)(char*, int, int)>(::dlsym(driver, "cuDeviceGetName"));
  const auto getAttribute = reinterpret_cast<int (*)(int*, int, int)>(::dlsym(driver, "cuDeviceGetAttribute"));
  if (initialize == nullptr || getName == nullptr || getAttribute == nullptr || initialize(0) != 0) return facts;
  std::array<char, 256> name{};
  if (getName(name.data(), static_cast<int>(name.size()), index) == 0) facts.name = name.data();
  getAttribute(&facts.computeMajor, computeMajorAttribute, index);
  return facts;
}

/// Hiding all GPUs is how a user asks for the CPU.
bool isGpuExpected() {
  const char* visible = ::secure_getenv("CUDA_VISIBLE_DEVICES");
  const bool areHidden = visible != nullptr && (*visible == '\0' || *visible == '-');
  return !environmentVariable(expectsGpuVariable).empty() && !areHidden;
}

}  // namespace

ComputeDevice::ComputeDevice(const std::string& precision, int localRank, bool usesGraphs)
    : device_(torch::cuda::is_available() ? c10::Device(c10::kCUDA, static_cast<c10::DeviceIndex>(localRank))
                                          : c10::Device(c10::kCPU)),
      lowerType_(precision == "bf16"   ? std::optional(at::kBFloat16)
                 : precision == "fp16" ? std::optional(at::kHalf)
                                       : std::nullopt) {
  const bool tf32 = precision == "tf32";
  if (!isGpu()) {
    if (isGpuExpected())
      throw Error("The node has GPUs, but CUDA can use none of them.",
                  "Check that the engine suits their driver, and that a container is given them. For a run on the CPU, "
                  "add --env CUDA_VISIBLE_DEVICES=.");
    if (tf32) throw Error("tf32 needs an NVIDIA GPU, and this run is on the CPU.", "Choose fp32 or bf16.");
    if (usesGraphs) throw Error("CUDA graphs need an NVIDIA GPU, and this run is on the CPU.", "Leave them out.");
    return;
  }
  if (const int visible = static_cast<unsigned char>(torch::cuda::device_count()); localRank >= visible) {
    throw Error("The node has " + std::to_string(visible) + " visible GPUs, and each rank needs its own.",
                "Start fewer ranks on each node, or let each see all of its node's GPUs.");
  }
  const GpuFacts gpu = factsOfGpu(localRank);
  name_ = gpu.name;
  if ((tf32 || precision == "bf16") && gpu.computeMajor < 8) {
    throw Error(precision + " needs an Ampere or later GPU, and this run is on " + name_ + ".", "Choose fp32 or fp16.");
  }
  // cuDNN uses tf32 unless told not to, which would pass for fp32.
  at::globalContext().setAllowTF32CuDNN(tf32);
  at::globalContext().setAllowTF32CuBLAS(tf32);
  at::globalContext().setBenchmarkCuDNN(true);
  c10::impl::VirtualGuardImpl(c10::kCUDA).setDevice(device_);
  if (usesGraphs) takeOwnStream();
}

void ComputeDevice::takeOwnStream() const {
  if (!isGpu()) return;
  const c10::impl::VirtualGuardImpl gpus(c10::kCUDA);
  gpus.exchangeStream(gpus.getStreamFromGlobalPool(device_));
}

ComputeDevice::Autocast::Autocast(const ComputeDevice& device) : type_(device.device_.type()) {
  // Nearly every weight is used once in a pass, and a graph could not keep its casts.
  at::autocast::set_autocast_cache_enabled(false);
  if (device.lowerType_) at::autocast::set_autocast_dtype(type_, *device.lowerType_);
  at::autocast::set_autocast_enabled(type_, device.lowerType_.has_value());
}

ComputeDevice::Autocast::~Autocast() { at::autocast::set_autocast_enabled(type_, false); }

DeviceTime DeviceTime::now(c10::Device device) {
  DeviceTime time;
  time.onHost_ = std::chrono::steady_clock::now();
  if (device.is_cpu()) return time;
  time.onGpu_ = std::make_shared<c10::Event>(device.type(), c10::EventFlag::BACKEND_DEFAULT);
  time.onGpu_->record(c10::impl::VirtualGuardImpl(device.type()).getStream(device));
  return time;
}

double DeviceTime::secondsSince(const DeviceTime& earlier) const {
  if (!onGpu_) return std::chrono::duration<double>(onHost_.value() - earlier.onHost_.value()).count();
  onGpu_->synchronize();
  return earlier.onGpu_->elapsedTime(*onGpu_) / 1000;
}

Batch copiedAside(Batch batch, c10::Device device) {
  if (device.is_cpu()) return batch;
  const c10::impl::VirtualGuardImpl gpus(device.type());
  // Of high priority, which has a pool of its own, so that it is never the stream that computes.
  static const c10::Stream copying = gpus.getStreamFromGlobalPool(device, true);
  const c10::Stream computing = gpus.getStream(device);
  const c10::StreamGuard aside(copying);
  for (auto& [name, tensor] : batch) {
    tensor = tensor.to(device, true);
    tensor.record_stream(computing);
  }
  c10::Event copied(device.type());
  copied.record(copying);
  copied.block(computing);
  return batch;
}

std::function<void()> captureGraph([[maybe_unused]] const std::function<void()>& work) {
#ifdef PITWALL_CUDA
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  c10::cuda::device_synchronize();
  c10::cuda::CUDACachingAllocator::emptyCache();  // The graph gets a pool of its own.
  // The loader's threads go on pinning memory meanwhile.
  graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
  work();
  graph->capture_end();
  return [graph] { graph->replay(); };
#else
  throw Error("This worker was built without CUDA's headers, so it has no graphs.", "Leave them out.");
#endif
}

}  // namespace pitwall
