#include "app/runs/cleanup.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/runs/nodes.h"
#include "app/runs/run_fetch.h"
#include "app/runs/run_follower.h"
#include "core/analysis/figures.h"
#include "core/bundle/bundle_source.h"
#include "core/model/text.h"
#include "core/run/users_files.h"
#include "db/import_store.h"
#include "db/launch_store.h"
#include "db/moved_folders.h"
#include "db/result_queries.h"
#include "engine/launch/engines.h"

namespace pitwall {
namespace {

std::string folderNameOf(const Launch& launch) { return std::filesystem::path(launch.folder).filename(); }

std::vector<CleanedItem> askToClean(NodeConnection& node, Message request) {
  request["type"] = "clean";
  request["root"] = node.facts().root;
  const Message answer = node.request(request);
  std::vector<CleanedItem> items;
  for (const Message& item : answer.at("items"))
    items.push_back({printable(item.at("path").get<std::string>()), item.at("kind"), item.at("bytes"),
                     printable(item.at("why_kept").get<std::string>())});
  return items;
}

Message requestForRuns(const std::set<std::string>& names, bool isDryRun) {
  return {{"runs", names}, {"other_runs", false}, {"uploads", false}, {"dry_run", isDryRun}};
}

/// The digests of every engine that this Pitwall could upload. Another node may share the folder and use another one.
std::vector<std::string> currentDigests() {
  std::vector<std::string> digests;
  const auto add = [&digests](const auto& bundleOf) {
    try {
      digests.push_back(bundleOf().digest);
    } catch (const Error&) {
      return;  // It is not installed here.
    }
  };
  add(sourceBundle);
  for (const EngineBuild& build : engineBuilds()) add([&build]() -> const Bundle& { return engineBundle(build); });
  return digests;
}

std::vector<CleanedItem> cleanOnNode(NodeConnection& node, const CleanRequest& request,
                                     const std::map<std::string, std::string>& endedRuns) {
  std::set<std::string> names;
  for (const auto& [name, folder] : endedRuns) names.insert(name);
  if (!request.isDryRun) {
    // A run that failed or was given up may have files that were never copied to the desktop.
    for (const CleanedItem& item : askToClean(node, requestForRuns(names, true))) {
      const auto run = endedRuns.find(std::filesystem::path(item.path).filename());
      if (run != endedRuns.end()) copyRemainingFiles(node, RunFolder(run->second));
    }
  }
  Message all = requestForRuns(names, request.isDryRun);
  all["other_runs"] = request.includesOtherRuns;
  all["uploads"] = true;
  all["keep"] = currentDigests();
  return askToClean(node, all);
}

void deleteFromNodes(Database& database, NodeLinks& links, const std::vector<Launch>& launches,
                     std::vector<std::string>& remarks) {
  std::map<std::string, std::set<std::string>> runsByNode;
  for (const Launch& launch : launches) {
    if (isFromBundle(launch.folder)) continue;  // Its nodes are the sender's, whatever they are called.
    for (const std::string& node : launch.spec.placement.nodesUsed()) runsByNode[node].insert(folderNameOf(launch));
  }
  runsByNode.erase(std::string(localNode));
  std::map<std::string, std::future<std::vector<CleanedItem>>> answers;
  for (const StoredNode& stored : loadNodes(database)) {
    const auto runs = runsByNode.find(stored.profile.name);
    if (runs == runsByNode.end()) continue;
    answers[runs->first] = links.on(
        stored.profile, NodeLinks::Use::ForUser,
        [names = runs->second](NodeConnection& node) { return askToClean(node, requestForRuns(names, false)); });
  }
  for (auto& [node, answer] : answers) {
    try {
      for (const CleanedItem& item : answer.get()) {
        if (!item.whyKept.empty()) remarks.push_back(fmt::format("{} stays on {}. {}", item.path, node, item.whyKept));
      }
    } catch (const Error& error) {
      remarks.push_back(
          fmt::format("The files on {0} stay until `pitwall node clean {0} --all`. {1}", node, error.cause()));
    }
  }
}

void deleteFolderHere(Database& database, const Launch& launch, std::vector<std::string>& remarks) {
  const std::filesystem::path folder = launch.folder;
  std::error_code failure;
  // A copy of a database file still names the original's folders.
  if (!equivalent(folder.parent_path(), runsFolderOf(database.path()), failure)) return;
  if (const auto file = usersFileIn(RunFolder(folder))) {
    remarks.push_back(fmt::format("{} stays. It holds {}, which is not one of Pitwall's files.", launch.folder, *file));
    return;
  }
  remove_all(folder, failure);
  if (failure) remarks.push_back(fmt::format("{} cannot be deleted: {}.", launch.folder, failure.message()));
}

}  // namespace

std::vector<CleanedItem> cleanNode(Database& database, NodeLinks& links, const CleanRequest& request) {
  const NodeProfile profile = profilesNamed(database, {request.node}).front();
  if (profile.isLocal())
    throw Error("Runs on this machine have no copy but the one beside the database.",
                "Delete them with `pitwall delete-run`, or on the Runs page.");
  // This logs in first, which may have to prompt the user. The refresh below never prompts.
  links.on(profile, NodeLinks::Use::ForUser, [](NodeConnection& node) { return node.request({{"type", "ping"}}); })
      .get();
  std::map<std::string, std::string> endedRuns;
  bool awaitsRun = false;
  for (const Launch& launch : RunFollower(links).refresh(database, std::chrono::seconds(20))) {
    if (hasEnded(launch.status.state) && !isFromBundle(launch.folder)) endedRuns[folderNameOf(launch)] = launch.folder;
    awaitsRun =
        awaitsRun || (launch.isAsLastSeen && std::ranges::count(launch.spec.placement.nodesUsed(), profile.name) > 0);
  }
  // The run may have ended on the node, and would then be mistaken for one of another database.
  if (awaitsRun && request.includesOtherRuns)
    throw Error("A run on " + profile.name + " has not been collected yet.",
                "See `pitwall runs` for the cause, or clean without --all.");
  return links
      .on(profile, NodeLinks::Use::ForUser,
          [request, endedRuns](NodeConnection& node) { return cleanOnNode(node, request, endedRuns); })
      .get();
}

std::string summaryOfCleaning(const CleanRequest& request, const std::vector<CleanedItem>& items) {
  double freed = 0;
  double kept = 0;
  for (const CleanedItem& item : items) (item.whyKept.empty() ? freed : kept) += static_cast<double>(item.bytes);
  const bool deletesAny = std::ranges::any_of(items, [](const CleanedItem& item) { return item.whyKept.empty(); });
  const char* verb = request.isDryRun ? "This would free" : "Freed";
  const std::string outcome = deletesAny ? fmt::format("{} {} on {}.", verb, formatBytes(freed), request.node)
                                         : fmt::format("There is nothing to delete on {}.", request.node);
  return fmt::format("{} Pitwall keeps {} there.", outcome, formatBytes(kept));
}

std::vector<std::string> deleteRuns(Database& database, NodeLinks& links, const std::vector<LaunchId>& ids,
                                    bool withResults) {
  std::vector<Launch> deleted;
  std::vector<Launch> withFolders;
  {
    auto transaction = database.writing();
    const std::vector<Launch> launches = loadLaunches(database);
    for (const LaunchId id : std::set(ids.begin(), ids.end())) {
      const auto launch = std::ranges::find(launches, id, &Launch::id);
      if (launch == launches.end()) throw Error(fmt::format("There is no run {}.", id), "`pitwall runs` lists them.");
      if (!hasEnded(launch->status.state)) throw Error(fmt::format("Run {} has not ended.", id), "Stop it first.");
      deleteLaunch(database, id);
      if (withResults) removeImport(database, launch->folder);
      if (listResults(database, launch->folder).empty()) withFolders.push_back(*launch);
      deleted.push_back(*launch);
    }
    transaction.commit();
  }
  std::vector<std::string> remarks;
  for (const Launch& launch : withFolders) deleteFolderHere(database, launch, remarks);
  deleteFromNodes(database, links, deleted, remarks);
  return remarks;
}

}  // namespace pitwall
