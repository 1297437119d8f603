#include "engine/agent/supervisor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "core/model/diagnostic.h"
#include "core/posix/file_lock.h"
#include "core/posix/files.h"
#include "core/posix/network.h"
#include "engine/agent/coordinator.h"
#include "engine/agent/machine_lock.h"
#include "engine/agent/machine_probe.h"
#include "engine/agent/peer.h"
#include "engine/agent/ranks.h"
#include "engine/agent/scratch.h"

namespace pitwall {
namespace {

volatile std::sig_atomic_t terminated = 0;

pid_t forkOrThrow() {
  const pid_t child = ::fork();
  if (child < 0)
    throw Error("The run cannot be started: " + systemMessage(errno) + ".", "Check the limit on processes.");
  return child;
}

/// Carries out the coordinator's orders on this node.
class Follower {
 public:
  Follower(const Job& job, FileDescriptor link, pid_t coordinator)
      : job_(job), folder_(job.folder), coordinator_(std::move(link)), helpers_{coordinator} {
    status_.node = job.names.size() == 1 ? job.names.front() : job.names.at(job.node);
    status_.warning = job.engine.warning;
  }

  RunStatus follow() {
    try {
      const MachineLock machine;
      coordinator_.send(
          {{"token", job_.token}, {"node", job_.node}, {"name", status_.node}, {"machine", machine.identity()}});
      machine_ = describeMachine();
      replaceFile(folder_.system(job_.node),
                  nlohmann::json(machine_).dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
      while (!hasEnded(status_.state)) step(machine);
      endRanks();
    } catch (const std::exception& error) {
      coordinator_.send({{"type", "failed"}, {"cause", error.what()}});
      adopt({RunState::Failed, "On " + status_.node + ": " + error.what(), "", "", status_.finished, status_.repeats});
      endRanks();
    }
    return status_;
  }

 private:
  void step(const MachineLock& machine) {
    isReadable(coordinator_.descriptor(), std::chrono::milliseconds(ranks_ ? 50 : 200));
    // Before the ranks are looked at, since whatever stops the run may have signalled them too.
    const bool asked = exists(folder_.stopRequest());
    if ((asked || terminated != 0) && !std::exchange(isStopping_, true)) {
      coordinator_.send(
          {{"type", asked ? "stop" : "failed"},
           {"cause", "The run was told to end, as by a shutdown, a logout, scancel or Slurm's time limit."}});
    }
    while (const auto order = hasEnded(status_.state) ? std::nullopt : coordinator_.receive()) obey(*order);
    if (wantsMachine_ && machine.tryToTake()) {
      wantsMachine_ = false;
      coordinator_.send({{"type", "ready"}});
    }
    if (!ranks_) return;
    while (const auto failure = ranks_->nextFailure())
      coordinator_.send({{"type", "failed"}, {"cause", failure->cause}, {"secondary", failure->isSecondary}});
    if (!ranks_->allSucceeded()) return;
    const std::string benchmark = status_.repeats == 0 ? ranks_->loggedBenchmark() : "";
    endRanks();
    coordinator_.send({{"type", "ready"}, {"benchmark", benchmark}});
  }

  void obey(const Message& order) {
    const std::string type = order.at("type");
    if (type == "lock") wantsMachine_ = true;
    if (type == "end") adopt(order.at("status"));
    if (type == "gone")
      adopt({RunState::Failed, "The run's first node has gone, as after a reboot, a kill or a loss of the network.", "",
             "", status_.finished, status_.repeats});
    if (type == "waiting") adopt({RunState::Pending, order.at("why")});
    if (type == "go") {
      adopt(order.at("status"));
      requireNvLinkIfAsked();
      if (job_.spec.kind() == RunKind::Storage && !scratch_) scratch_.emplace(job_);
      watchGpus();
      ranks_.emplace(job_, status_.finished, Rendezvous{order.at("address"), order.at("port"), order.at("names")});
    }
    if (type == "waiting" || type == "go") folder_.publish(job_.node, status_);
  }

  void adopt(RunStatus status) {
    status.node = status_.node;
    status.warning = status_.warning;
    status.hadBusyGpu = status_.hadBusyGpu;
    status_ = std::move(status);
  }

  bool hasGpus() const { return machine_.at("accelerators_installed") != "0"; }

  void requireNvLinkIfAsked() const {
    const auto link = machine_.find("accelerator_interconnect");
    if (!job_.spec.settings.contains("nvlink") || (link != machine_.end() && link->second.starts_with("NVLink")))
      return;
    throw Error(std::string("The machine has no NVLink to turn on or off: ") +
                    (!hasGpus()               ? "it has no NVIDIA GPUs."
                     : link == machine_.end() ? "nvidia-smi shows no two GPUs with a link."
                                              : "its GPUs are joined by PCIe alone."),
                "Run without the setting nvlink.");
  }

  void watchGpus() {
    if (!hasGpus()) return;
    if (const std::string work = job_.engine.warning.empty() ? otherWorkOnGpus() : ""; !work.empty()) {
      status_.warning =
          "A GPU of " + status_.node + " was busy with other work (" + work + "), which may spoil the figures.";
      status_.hadBusyGpu = true;
    }
    if (helpers_.size() == 1)
      helpers_.push_back(spawnInGroup(gpuSamplingCommand(), {}, "", "/dev/null", folder_.gpuSamples(job_.node)));
  }

  void endRanks() {
    ranks_.reset();
    if (hasEnded(status_.state) && helpers_.size() > 1) ::kill(-helpers_.back(), SIGKILL);
    killOrphans(helpers_);
  }

  const Job& job_;
  RunFolder folder_;
  Peer coordinator_;
  std::vector<pid_t> helpers_;  ///< The coordinator, and then the sampler of GPUs.
  TextMap machine_;
  RunStatus status_;
  std::optional<Scratch> scratch_;  ///< It outlives the ranks, however they end.
  std::optional<Ranks> ranks_;
  bool wantsMachine_ = false;
  bool isStopping_ = false;
};

}  // namespace

Supervisor::Supervisor(Job job) : job_(std::move(job)) {
  validate(job_.spec);
  const RunFolder folder(job_.folder);
  std::error_code ignored;  // The lock says what is wrong.
  create_directories(folder.path(), ignored);
  permissions(folder.path(), std::filesystem::perms::owner_all, ignored);  // The run's environment may hold secrets.
  alive_ = createLocked(folder.lock(job_.node));
  if (!exists(folder.spec())) replaceFile(folder.spec(), toJson(job_.spec) + "\n");
  if (job_.node > 0) {
    link_ = connectTo(job_.address, job_.port, std::chrono::seconds(10));
  } else if (job_.spec.nodeTotal() > 1) {
    listener_ = listenOn(job_.address, 0);
    job_.port = portOf(listener_);
  }
}

void Supervisor::detach() {
  // Twice, so that the supervisor is nobody's child and leaves no zombie.
  if (const pid_t child = forkOrThrow(); child > 0) {
    TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
    return;
  }
  ::setsid();
  if (::fork() != 0) ::_exit(0);
  const FileDescriptor nowhere(::open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(nowhere.get(), descriptor);
  try {
    run();
  } catch (const std::exception&) {
    ::_exit(1);  // With no final status, the run shows as lost.
  }
  ::_exit(0);
}

void Supervisor::run() {
  std::filesystem::current_path(job_.folder);
  ::signal(SIGTERM, [](int) { terminated = 1; });
  ::signal(SIGCHLD, SIG_DFL);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t coordinator = 0;
  if (std::array<int, 2> ends{};
      job_.node == 0 && ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) {
    link_ = FileDescriptor(ends[0]);
    FileDescriptor far(ends[1]);
    coordinator = forkOrThrow();
    if (coordinator == 0) {
      link_.close();
      alive_.close();
      coordinate(job_, std::move(far), std::move(listener_));
      ::_exit(0);
    }
    listener_.close();
  }
  const RunStatus status = Follower(job_, std::move(link_), coordinator).follow();
  RunFolder(job_.folder).publish(job_.node, status);
  if (coordinator > 0) TEMP_FAILURE_RETRY(::waitpid(coordinator, nullptr, 0));
}

RunStatus statusOfRun(const RunFolder& folder, int node) {
  // In this order, because a supervisor publishes its final status before it ends.
  const bool alive = isLocked(folder.lock(node));
  RunStatus status = folder.status(node).value_or(RunStatus{RunState::Pending, "Starting."});
  if (!alive && !hasEnded(status.state)) {
    status.state = RunState::Lost;
    status.message =
        "The run's supervisor is gone and left no final status, as after a reboot, a kill, a full disk or a logout "
        "that ends a user's processes. Check the node, and run it again.";
  }
  return status;
}

}  // namespace pitwall
