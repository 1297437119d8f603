#pragma once

#include <QObject>
#include <QTimer>
#include <vector>

#include "app/runs/cleanup.h"
#include "app/runs/node_check.h"
#include "app/runs/recipe.h"
#include "app/runs/run_follower.h"
#include "app/runs/run_forecast.h"
#include "app/runs/run_standing.h"
#include "app/runs/run_tail.h"
#include "app/runs/run_views.h"
#include "db/node_store.h"
#include "ui/database_thread.h"
#include "ui/runs/login_prompter.h"

namespace pitwall {

/// What the watched run has logged since the previous update, and the state of its nodes.
struct RunUpdate {
  LaunchId id = 0;
  std::vector<RunTail::Chunk> chunks;
  std::vector<NodeReading> nodes;
  RunStanding standing{};
};

/// The window's access to runs, nodes and recipes. Calls return at once, and answers come as signals.
class RunsClient : public QObject {
  Q_OBJECT

 public:
  RunsClient(const std::string& databasePath, QWidget& window);
  ~RunsClient() override;

  /// Starts following all runs, those of other processes included.
  void follow();
  /// Makes `runUpdated` report on this run, from the start of its latest repeat.
  void watch(LaunchId id);
  void start(Recipe recipe);
  /// Makes `forecasted` report on a valid recipe. The nodes' answers are kept until forgetForecasts() is called.
  void forecast(Recipe recipe);
  void forgetForecasts() { hasStaleForecasts_ = true; }
  /// True if a run has not reached its nodes yet, so that closing the window would cancel it.
  bool isStarting() const { return starting_.use_count() > 1; }
  void stop(std::vector<Launch> launches);
  void reconnect(Launch launch);
  void abandon(Launch launch);
  void deleteRuns(std::vector<LaunchId> ids, bool withResults);

  void addNode(NodeProfile profile, bool replaces);
  void removeNode(std::string name);
  void checkNodes(std::vector<std::string> names);
  void cleanNode(CleanRequest request);

  /// Where the window keeps its recipes.
  const std::string& recipeFolder() const { return recipeFolder_; }
  /// The path that a copied command passes to --db. Empty for the default database.
  std::string databaseForCommands() const;
  const std::vector<StoredNode>& nodes() const { return nodes_; }
  const Checklists& checklists() const { return checklists_; }

 signals:
  /// Comes before the `runsLoaded` that it belongs to, and only if the results may have changed.
  void runResultsLoaded(const pitwall::RunResults& results);
  void runsLoaded(const std::vector<pitwall::Launch>& launches);
  void runStarted(pitwall::LaunchId id);
  void runUpdated(const pitwall::RunUpdate& runUpdate);
  void forecasted(const pitwall::Recipe& recipe, const pitwall::RunForecast& forecast);
  void nodesChanged();
  void checklistsChanged();
  void checked(const pitwall::CheckLine& line);
  void checkEnded(const std::vector<std::string>& names);
  /// If cleaning failed, the list is empty and `problem` has the cause.
  void nodeCleaned(const pitwall::CleanRequest& request, const std::vector<pitwall::CleanedItem>& items,
                   const QString& problem);
  void failed(const QString& message);

 private:
  void poll();
  void refresh(Database& database);
  void publishResults(Database& database, const std::vector<Launch>& launches);
  void publishNodes(Database& database);

  std::string databasePath_;
  std::string recipeFolder_;
  std::vector<StoredNode> nodes_;
  Checklists checklists_;
  bool hasStaleForecasts_ = false;
  QTimer timer_;
  std::stop_source closing_;
  std::shared_ptr<void> starting_ = std::make_shared<char>();  ///< Each task that starts runs holds a copy.
  LoginPrompter prompter_;
  NodeLinks links_;
  // These belong to the polling thread.
  RunFollower follower_;
  LaunchId watched_ = 0;
  std::optional<RunTail> tail_;
  std::optional<RunStanding> standing_;  ///< Of the watched run, once it has ended.
  /// The database's revision and the runs' results, as of the last `runResultsLoaded`.
  std::pair<std::int64_t, std::vector<ResultId>> publishedResults_;
  RunForecaster forecaster_;  ///< Belongs to the thread for forecasts.
  // An upload may take minutes, and must hold up neither following nor a stop.
  DatabaseThread polls_;
  DatabaseThread starts_;
  DatabaseThread requests_;
  DatabaseThread forecasts_;
};

}  // namespace pitwall
