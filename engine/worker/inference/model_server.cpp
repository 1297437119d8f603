#include "engine/worker/inference/model_server.h"

#include <numeric>

namespace pitwall {
ModelServer::ModelServer(const RunSpec& spec, const std::vector<int>& gpus) : lanes_(gpus.size()) {
  for (Lane& lane : lanes_) lane.thread = std::jthread([this, &lane] { work(lane); });
  try {
    onLanes(replicas(), [&](Lane& lane, std::int64_t number) { lane.replica.emplace(spec, gpus[number]); });
  } catch (...) {
    close();
    throw;
  }
}

ModelServer::~ModelServer() { close(); }

void ModelServer::close() {
  const std::scoped_lock lock(mutex_);
  isClosing_ = true;
  hasWork_.notify_all();
}

void ModelServer::onLanes(std::int64_t count, const std::function<void(Lane&, std::int64_t)>& task) {
  std::vector<std::future<void>> outcomes;
  for (std::int64_t number = 0; number < count; ++number) {
    const std::scoped_lock lock(mutex_);
    outcomes.push_back(lanes_[number].task.emplace([&, number] { task(lanes_[number], number); }).get_future());
    hasWork_.notify_all();
  }
  for (const std::future<void>& outcome : outcomes) outcome.wait();
  for (std::future<void>& outcome : outcomes) outcome.get();
}

void ModelServer::onReplicas(std::int64_t count, const std::function<void(Replica&)>& task) {
  onLanes(count, [&task](Lane& lane, std::int64_t) { task(*lane.replica); });
}

std::map<std::int64_t, double> ModelServer::prepare(Batch samples, const std::set<std::int64_t>& sizes) {
  samples_ = std::move(samples);
  sizes_ = sizes;
  sizes_.insert(1);
  std::map<std::int64_t, double> seconds;
  for (const std::int64_t size : sizes_) {
    std::vector<std::size_t> rows(size);
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = row % samples_.begin()->second.size(0);
    // cuDNN and oneDNN keep their kernels for each thread. TorchScript compiles on its second call.
    const auto answerFor = [&](int rounds) {
      const DeviceTime began = DeviceTime::now(at::kCPU);
      onReplicas(replicas(), [&](Replica& replica) {
        for (int round = 0; round < rounds; ++round) replica.answer(samples_, rows);
      });
      return DeviceTime::now(at::kCPU).secondsSince(began) / rounds;
    };
    const double first = answerFor(1);
    const double second = first > 2 ? first : answerFor(2);
    seconds[size] = answerFor(static_cast<int>(std::clamp(0.2 / second, 1.0, 50.0)));
  }
  return seconds;
}

void ModelServer::submit(std::span<const Request> requests) {
  const std::scoped_lock lock(mutex_);
  queue_.insert(queue_.end(), requests.begin(), requests.end());
  hasWork_.notify_one();
}

void ModelServer::requireNoFailure() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void ModelServer::work(Lane& lane) {
  at::init_num_threads();
  for (std::unique_lock lock(mutex_);;) {
    hasWork_.wait(lock, [&] { return isClosing_ || lane.task || !queue_.empty(); });
    if (isClosing_) return;
    if (!lane.task) {
      serve(lane, lock);
      continue;
    }
    std::packaged_task<void()> task = *std::exchange(lane.task, std::nullopt);
    lock.unlock();
    task();
    lock.lock();
  }
}

void ModelServer::serve(Lane& lane, std::unique_lock<std::mutex>& lock) {
  const auto end = queue_.begin() + *std::prev(sizes_.upper_bound(std::ssize(queue_)));
  const std::vector<Request> requests(queue_.begin(), end);
  queue_.erase(queue_.begin(), end);
  if (!queue_.empty()) hasWork_.notify_one();
  const bool hasFailed = failure_ != nullptr;
  lock.unlock();
  std::vector<std::size_t> rows;
  std::ranges::transform(requests, std::back_inserter(rows), &Request::row);
  try {
    if (!hasFailed) lane.replica->answer(samples_, rows);
  } catch (...) {
    const std::scoped_lock failing(mutex_);
    failure_ = std::current_exception();
  }
  completion_(requests);
  lock.lock();
}

}  // namespace pitwall
