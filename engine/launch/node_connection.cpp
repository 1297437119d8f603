#include "engine/launch/node_connection.h"

#include "core/model/text.h"
#include "core/posix/files.h"
#include "engine/launch/engines.h"
#include "engine/launch/ssh_host.h"

namespace pitwall {

NodeConnection::NodeConnection(NodeProfile profile, const Prompter& prompter)
    : profile_(std::move(profile)),
      host_(profile_.isLocal() ? newLocalHost() : newSshHost(profile_, prompter, destination_)) {}

const NodeFacts& NodeConnection::facts() {
  if (!facts_) facts_ = gatherFacts(*host_, profile_);
  return *facts_;
}

bool NodeConnection::isAlive() {
  try {
    agent_ ? request({{"type", "ping"}}) : Message(host_->run("true", std::chrono::seconds(10)).status);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Message NodeConnection::request(const Message& message, const ProgressReport& progress) {
  if (!agent_) {
    if (!profile_.isLocal()) requireSupportedSystem(facts());
    const std::string folder =
        profile_.isLocal() ? programFolder().string() : deploy(*host_, facts().root, agentBundle(), progress);
    agent_ = host_->open(shellWord(folder + "/pitwall-agent") + " serve");
  }
  agent_->write(framed(message));
  const auto patience = std::chrono::seconds(message.at("type") == "ping" ? 5 : message.at("type") == "poll" ? 30 : 90);
  std::optional<Message> answer;
  try {
    while (!(answer = takeMessage(received_))) {
      if (!agent_->readInto(received_, patience))
        throw LinkError(join({"The connection was closed.", printable(received_)}, " "), "");
    }
  } catch (const Error& error) {
    throw LinkError(error.cause(), error.nextStep());
  }
  if (answer->contains("error")) throw Error(printable((*answer)["error"].get<std::string>()), "");
  return std::move(*answer);
}

void NodeConnection::chooseLocalWorker(EngineSetup& setup) {
  if (const std::string chosen = environmentVariable("PITWALL_WORKER"); !chosen.empty()) {
    setup.worker = std::filesystem::absolute(chosen);
    return;
  }
  try {
    setup.worker = engineFor(gatherGpuFacts(*host_), profile_).installedWorker().value_or("");
  } catch (const Error& error) {
    // A desktop's GPU is often just its display's, so here the CPU is a fair choice, as long as that is said.
    setup.warning = std::string("Runs on this machine use its CPU. ") + error.what();
  }
}

EngineSetup NodeConnection::prepareEngine(bool needsWorker, const ProgressReport& progress) {
  EngineSetup setup{.prefix = profile_.prefix, .data = profile_.data};
  if (profile_.isLocal()) {
    if (needsWorker) chooseLocalWorker(setup);
    return setup;
  }
  requireSupportedSystem(facts());
  requireUsableFolder(facts());
  if (!needsWorker) return setup;
  if (!profile_.buildWith.empty()) {
    setup.worker = buildOnNode(*host_, facts().root, profile_.buildWith, progress);
  } else if (contains(profile_.engine, "/")) {
    setup.worker = profile_.engine;
  } else {
    const std::string folder = deploy(*host_, facts().root, engineBundle(engineFor(facts(), profile_)), progress);
    setup.worker = folder + "/pitwall-worker";
  }
  return setup;
}

std::string NodeConnection::folderOfRun(const std::string& homeFolder) {
  return profile_.isLocal() ? homeFolder
                            : facts().root + "/runs/" + std::filesystem::path(homeFolder).filename().string();
}

}  // namespace pitwall
