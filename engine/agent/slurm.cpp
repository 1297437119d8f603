#include "engine/agent/slurm.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "core/posix/files.h"
#include "core/posix/network.h"
#include "core/posix/process.h"
#include "engine/agent/supervisor.h"

namespace pitwall {
namespace {

/// Clusters ask that their controller not be polled more often.
constexpr std::int64_t askSlurmEveryMs = 5000;
/// NFS may show a file this long after another machine wrote it.
constexpr std::int64_t sharedFolderLagMs = 60'000;

std::filesystem::path jobFile(const RunFolder& folder) { return folder.path() / ".job.json"; }
std::filesystem::path jobIdFile(const RunFolder& folder) { return folder.path() / "slurm-job.id"; }
std::filesystem::path slurmOutput(const RunFolder& folder) { return folder.path() / "node0.slurm.output"; }
std::string jobIdOf(const RunFolder& folder) { return std::string(trimmed(readFile(jobIdFile(folder)).value_or(""))); }

/// Listing a folder makes an NFS client look again at what it holds.
void refreshListing(const RunFolder& folder) {
  std::error_code ignored;
  [[maybe_unused]] const std::filesystem::directory_iterator listing(folder.path(), ignored);
}

struct QueueState {
  std::string state;  ///< As squeue words it; empty once Slurm has forgotten the job.
  std::string reason;
  std::int64_t askedAtMs = 0;

  bool isOver() const {
    constexpr std::array over{"",          "COMPLETED", "CANCELLED", "FAILED",   "TIMEOUT",
                              "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY"};
    return std::ranges::count(over, state) > 0;
  }
};

/// Empty if Slurm has forgotten the job.
std::string askQueue(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"squeue", "--noheader"});
  const ProcessOutcome answer = runProcess(arguments);
  if (answer.exitCode != 0 && !contains(answer.errors, "Invalid job id"))
    throw Error("Slurm does not answer: " + std::string(trimmed(answer.errors)), "");
  return std::string(trimmed(answer.output));
}

const QueueState& queueStateOf(const RunFolder& folder) {
  static std::map<std::string, QueueState> known;
  QueueState& queue = known[jobIdOf(folder)];
  if (unixTimeMs() - queue.askedAtMs < (exists(folder.stopRequest()) ? 500 : askSlurmEveryMs)) return queue;
  const std::string line = askQueue({"--states=all", "--format=%T %r", "--jobs=" + jobIdOf(folder)});
  const std::size_t space = std::min(line.find(' '), line.size());
  return queue = {line.substr(0, space), std::string(trimmed(line.substr(space))), unixTimeMs()};
}

/// The job is over, and this node has not said how the run ended.
void endWithoutWord(const RunFolder& folder, const QueueState& queue, RunStatus& status) {
  std::vector<std::string> said = split(readFile(slurmOutput(folder), 0, 4096).value_or(""), '\n');
  std::ranges::stable_partition(said, [](const std::string& line) { return !line.starts_with("srun: "); });
  const bool cancelled = exists(folder.stopRequest()) || queue.state == "CANCELLED";
  status.state = cancelled ? RunState::Cancelled : queue.state.empty() ? RunState::Lost : RunState::Failed;
  status.message =
      cancelled
          ? "Stopped on request."
          : join({"Slurm's job " + jobIdOf(folder) +
                      (queue.state.empty() ? " is gone." : " ended as " + queue.state + "."),
                  said.empty() ? "Check that the node's folder lies on a file system that the compute nodes share."
                               : said.front()},
                 " ");
}

/// The jobs of a sweep's earlier runs that have not ended. All of them count, since the one before may be cancelled.
std::vector<std::string> unfinishedJobsBefore(const Job& job) {
  std::vector<std::string> ids;
  for (RunFolder earlier(job.after); !earlier.path().empty() && isSlurmRun(earlier);) {
    ids.push_back(jobIdOf(earlier));
    earlier = RunFolder(nlohmann::json::parse(readFile(jobFile(earlier)).value_or("{}")).value("after", ""));
  }
  return ids.empty() ? ids : split(askQueue({"--format=%i", "--jobs=" + join(ids, ",")}), '\n');
}

std::string addressForOthers(const std::string& interface) {
  std::vector<NetworkAddress> addresses = localAddresses();
  if (!interface.empty()) {
    const auto named = std::ranges::find(addresses, interface, &NetworkAddress::interface);
    if (named == addresses.end())
      throw Error("The first node has no interface " + interface + " with an IPv4 address.",
                  "Name another in the node's profile.");
    return named->address;
  }
  // The network over which srun reaches this node reaches the others too.
  const std::string launcher = environmentVariable("SLURM_LAUNCH_NODE_IPADDR");
  std::erase_if(addresses, [](const NetworkAddress& one) {
    return one.isLoopback() || one.interface.starts_with("docker") || one.interface.starts_with("virbr");
  });
  if (launcher.empty() || launcher.starts_with("127."))
    return addresses.empty() ? "127.0.0.1" : addresses.front().address;
  return addressTowards(launcher).address;
}

}  // namespace

void submitToSlurm(const Job& job, const std::vector<std::string>& options) {
  const RunFolder folder(job.folder);
  create_directories(folder.path());
  ::chmod(folder.path().c_str(), 0700);  // It holds the run's token.
  replaceFile(jobFile(folder), nlohmann::json(job).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  replaceFile(folder.spec(), toJson(job.spec) + "\n");
  std::vector<std::string> arguments{"sbatch",
                                     "--parsable",
                                     "--job-name=pitwall",
                                     "--exclusive",
                                     "--no-requeue",
                                     "--ntasks-per-node=1",
                                     "--nodes=" + std::to_string(job.spec.nodeTotal()),
                                     "--chdir=" + job.folder,
                                     "--output=" + slurmOutput(folder).filename().string()};
  if (const std::vector<std::string> earlier = unfinishedJobsBefore(job); !earlier.empty())
    arguments.push_back("--dependency=afterany:" + join(earlier, ":"));
  arguments.insert(arguments.end(), options.begin(), options.end());
  const std::string script = "#!/bin/sh\nexec srun --kill-on-bad-exit=0 --wait=0 --cpu-bind=none " +
                             shellWord((programFolder() / "pitwall-agent").string()) + " slurm-task .\n";
  const ProcessOutcome answer = runProcess(arguments, script);
  if (answer.exitCode != 0)
    throw Error("Slurm refused the job: " + join(split(answer.errors, '\n'), "; ") + ".",
                "Check the partition, account, time limit and number of nodes.");
  replaceFile(jobIdFile(folder), answer.output.substr(0, answer.output.find_first_of(";\n")) + "\n");
}

bool isSlurmRun(const RunFolder& folder) { return exists(jobIdFile(folder)); }

std::vector<RunStatus> statusOfSlurmRun(const RunFolder& folder, int nodes) {
  const auto published = [&] {
    refreshListing(folder);
    std::vector<RunStatus> statuses;
    statuses.reserve(nodes);
    for (int node = 0; node < nodes; ++node) statuses.push_back(folder.status(node).value_or(RunStatus()));
    return statuses;
  };
  std::vector<RunStatus> statuses = published();
  if (std::ranges::all_of(statuses, [](const RunStatus& status) { return status.state == RunState::Succeeded; }))
    return statuses;
  const QueueState& queue = queueStateOf(folder);
  // Again, because a supervisor publishes its final status before its job ends.
  if (queue.isOver()) statuses = published();
  for (RunStatus& status : statuses) {
    if (status.state == RunState::Failed && queue.state == "TIMEOUT")
      status.message = "The job reached Slurm's time limit. Give it longer.";
    if (!hasEnded(status.state) && queue.isOver()) endWithoutWord(folder, queue, status);
    if (status.state == RunState::Pending && status.message.empty())
      status.message = "Slurm's job " + jobIdOf(folder) + " is " + lowercase(queue.state) +
                       (queue.reason == "None" ? "." : " (" + queue.reason + ").");
  }
  return statuses;
}

void cancelSlurmRun(const RunFolder& folder) {
  const ProcessOutcome answer = runProcess({"scancel", jobIdOf(folder)});
  if (answer.exitCode != 0) throw Error("scancel failed: " + std::string(trimmed(answer.errors)), "");
}

void superviseSlurmTask(const RunFolder& folder) {
  Job job = nlohmann::json::parse(readFile(jobFile(folder)).value_or(""));
  job.node = static_cast<int>(asCount(parseNumber(environmentVariable("SLURM_NODEID"))).value_or(0));
  job.after.clear();
  job.names.assign(job.spec.nodeTotal(), "");
  for (int node = 0; std::string& name : job.names)
    name = node++ == job.node ? environmentVariable("SLURMD_NODENAME") : "node " + std::to_string(node - 1);
  const std::filesystem::path meetingFile = folder.path() / ".coordinator";
  for (const std::int64_t until = unixTimeMs() + sharedFolderLagMs; job.node > 0 && job.port == 0;
       refreshListing(folder)) {
    if (const auto first = folder.status(0); first && hasEnded(first->state)) return folder.publish(job.node, *first);
    if (unixTimeMs() > until)
      throw Error("The first node did not open the run within a minute.",
                  "Check that the nodes share " + job.folder + ".");
    const std::vector<std::string> words = split(readFile(meetingFile).value_or(""), ' ');
    if (words.size() == 2) std::tie(job.address, job.port) = std::pair(words[0], std::stoi(words[1]));
    std::this_thread::sleep_for(std::chrono::milliseconds(job.port == 0 ? 100 : 0));
  }
  try {
    if (job.node == 0 && job.spec.nodeTotal() > 1) job.address = addressForOthers(job.interface);
  } catch (const Error& error) {
    return folder.publish(0, {RunState::Failed, "On " + job.names.front() + ": " + error.what()});
  }
  Supervisor supervisor(job);
  if (job.node == 0) replaceFile(meetingFile, job.address + " " + std::to_string(supervisor.port()));
  supervisor.run();
}

}  // namespace pitwall
