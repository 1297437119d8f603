#include "ui/runs/runs_client.h"

#include <QScopeGuard>
#include <algorithm>
#include <utility>

#include "app/runs/nodes.h"
#include "app/runs/run_starter.h"
#include "app/services/library.h"
#include "core/model/text.h"
#include "db/result_queries.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

// Seldom enough that watching a run on the CPU does not slow it.
constexpr int pollMs = 500;
constexpr auto nodeTimeout = std::chrono::milliseconds(150);
constexpr int pollAfterFailureMs = 30'000;
constexpr std::size_t maxChunksPerPoll = 4;

}  // namespace

RunsClient::RunsClient(const std::string& databasePath, QWidget& window)
    : databasePath_(databasePath),
      recipeFolder_(std::filesystem::path(databasePath).replace_extension().string() + "-recipes"),
      prompter_(window),
      links_([this](const Question& question) { return prompter_.ask(question); }),
      follower_(links_),
      forecaster_(links_),
      polls_(databasePath,
             [this](const std::string& message) {
               QMetaObject::invokeMethod(this, [this] { timer_.start(pollAfterFailureMs); });
               emit failed(qtText(message));
             }),
      starts_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }),
      requests_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }),
      forecasts_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }) {
  connect(&timer_, &QTimer::timeout, this, &RunsClient::poll);
  connect(this, &RunsClient::runsLoaded, this, [this] { timer_.start(pollMs); });
}

RunsClient::~RunsClient() {
  closing_.request_stop();
  prompter_.close();
}

void RunsClient::follow() {
  if (!timer_.isActive()) poll();
}

void RunsClient::poll() {
  if (polls_.isIdle()) polls_.post([this](Database& database) { refresh(database); });
}

void RunsClient::publishNodes(Database& database) {
  const auto oneState = database.reading();
  QMetaObject::invokeMethod(this, [this, nodes = loadNodes(database), checklists = loadChecklists(database)] {
    const bool hasOtherChecklists = std::exchange(checklists_, checklists) != checklists;
    if (std::exchange(nodes_, nodes) != nodes) emit nodesChanged();
    if (hasOtherChecklists) emit checklistsChanged();
  });
}

void RunsClient::publishResults(Database& database, const std::vector<Launch>& launches) {
  std::pair current(resultsRevision(database), std::vector<ResultId>());
  for (const Launch& launch : launches) {
    if (launch.result) current.second.push_back(*launch.result);
  }
  if (current == publishedResults_) return;
  emit runResultsLoaded(loadResultsOfRuns(database, launches));
  publishedResults_ = std::move(current);
  standing_.reset();
}

std::string RunsClient::databaseForCommands() const {
  return isUsualDatabase(databasePath_) ? "" : storedPath(databasePath_);
}

void RunsClient::refresh(Database& database) {
  const std::vector<Launch> launches = follower_.refresh(database, nodeTimeout);
  publishResults(database, launches);
  emit runsLoaded(launches);
  publishNodes(database);
  const auto watched = std::ranges::find(launches, watched_, &Launch::id);
  if (watched == launches.end()) return;
  if (!tail_) tail_.emplace(*watched, latestRepeatOf(*watched));
  if (!standing_ && hasEnded(watched->status.state)) standing_ = standingOfRun(database, *watched);
  RunUpdate runUpdate{watched_, {}, readNodes(*watched), standing_.value_or(RunStanding())};
  while (auto chunk = runUpdate.chunks.size() < maxChunksPerPoll ? tail_->next(*watched) : std::nullopt)
    runUpdate.chunks.push_back(std::move(*chunk));
  emit runUpdated(runUpdate);
}

void RunsClient::watch(LaunchId id) {
  polls_.post([this, id](Database& database) {
    watched_ = id;
    tail_.reset();
    standing_.reset();
    emit runUpdated({id});  // An update without nodes makes the monitor reset.
    refresh(database);
  });
}

void RunsClient::start(Recipe recipe) {
  const auto onRecorded = [this](const std::vector<Launch>& launches) {
    polls_.post([this, id = launches.front().id](Database& database) {
      refresh(database);
      emit runStarted(id);
    });
  };
  const auto onWarning = [this](const std::string& warning) { emit failed(qtText(warning)); };
  starts_.post([this, starting = starting_,
                request = StartRequest{.recipe = std::move(recipe),
                                       .onRecorded = onRecorded,
                                       .onWarning = onWarning,
                                       .stop = closing_.get_token()}](Database& database) {
    startRuns(database, links_, request);
    QMetaObject::invokeMethod(this, &RunsClient::poll);
  });
}

void RunsClient::forecast(Recipe recipe) {
  // Until runs are followed the database may not exist, and it is not for this client to create it.
  if (!timer_.isActive()) return emit forecasted(recipe, {.isComplete = false});
  forecasts_.post(
      [this, recipe = std::move(recipe), isStale = std::exchange(hasStaleForecasts_, false)](Database& database) {
        if (isStale) forecaster_.forgetNodes();
        emit forecasted(recipe, forecaster_.forecast(database, recipe));
      });
}

void RunsClient::stop(std::vector<Launch> launches) {
  requests_.post([this, launches = std::move(launches)](Database& database) {
    for (const Launch& launch : launches) stopRun(database, links_, launch);
  });
}

void RunsClient::reconnect(Launch launch) {
  requests_.post(
      [this, launch = std::move(launch)](Database& database) { RunFollower(links_).reconnect(database, launch); });
}

void RunsClient::abandon(Launch launch) {
  requests_.post([launch = std::move(launch)](Database& database) { abandonRun(database, launch); });
}

void RunsClient::deleteRuns(std::vector<LaunchId> ids, bool withResults) {
  // An unreachable node makes this slow, so it must not run on the thread that stops runs.
  starts_.post([this, ids = std::move(ids), withResults](Database& database) {
    const std::vector<std::string> remarks = pitwall::deleteRuns(database, links_, ids, withResults);
    if (!remarks.empty()) emit failed(qtText(printable(joinNonEmpty(remarks, " "))));
  });
}

void RunsClient::cleanNode(CleanRequest request) {
  starts_.post([this, request = std::move(request)](Database& database) {
    try {
      emit nodeCleaned(request, pitwall::cleanNode(database, links_, request), {});
    } catch (const Error& error) {
      emit nodeCleaned(request, {}, qtText(printable(error.what())));
    }
  });
}

void RunsClient::addNode(NodeProfile profile, bool replaces) {
  requests_.post([this, profile = std::move(profile), replaces](Database& database) {
    pitwall::addNode(database, profile, replaces);
    publishNodes(database);
    QMetaObject::invokeMethod(this, [this, name = profile.name] { checkNodes({name}); });
  });
}

void RunsClient::removeNode(std::string name) {
  requests_.post([this, name = std::move(name)](Database& database) {
    pitwall::removeNode(database, name);
    publishNodes(database);
  });
}

void RunsClient::checkNodes(std::vector<std::string> names) {
  starts_.post([this, names = std::move(names)](Database& database) {
    const auto end = qScopeGuard([this, &names] { emit checkEnded(names); });
    pitwall::checkNodes(database, links_, names, [this](const CheckLine& line) {
      if (closing_.stop_requested() && line.verdict == CheckState::Checking)
        throw LinkError("The window was closed during the check.", "Check the node again.");
      emit checked(line);
    });
    publishNodes(database);
  });
}

}  // namespace pitwall
