#include "app/cli/follow.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <ranges>
#include <thread>
#include <utility>

#include "app/runs/run_follower.h"
#include "app/runs/run_notices.h"
#include "app/runs/run_standing.h"
#include "app/runs/run_starter.h"
#include "app/runs/run_tail.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "core/run/quality_text.h"
#include "db/launch_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

constexpr auto followInterval = std::chrono::milliseconds(200);

void printOutcome(Session& session, const Launch& launch) {
  // This comes first, so that the outcome stays the last line.
  if (const RunStanding standing = standingOfRun(session.database(), launch); !standing.text.empty())
    std::cout << printable(standing.text) << '\n';
  std::string text =
      joinNonEmpty({fmt::format("Run {}{}: {}.", launch.id, launch.label.empty() ? "" : " (" + launch.label + ")",
                                nameOf(launch.status.state)),
                    launch.status.message},
                   " ");
  for (const Result& result : launch.result ? listResults(session.database(), launch.folder) : std::vector<Result>()) {
    text += fmt::format(" Result {}: {}{}.", result.id,
                        joinNonEmpty({formatScore(result), caveatOf(result), workloadTitle(result, true),
                                      launch.spec.hasSetting("nvlink") ? linkLabel(*result.system) : ""},
                                     ", "),
                        launch.device.empty() ? "" : " on " + launch.device);
  }
  const bool succeeded = launch.status.state == RunState::Succeeded;
  (succeeded ? std::cout : std::cerr) << printable(text) << '\n';
  if (!succeeded) session.exitStatus = 1;
}

class RunPrinter {
 public:
  explicit RunPrinter(const Launch& launch) : tail_(launch) {}

  void print(const Launch& launch) {
    while (const auto chunk = tail_.next(launch)) {
      if (std::exchange(repeat_, chunk->repeat) != chunk->repeat)
        std::cout << fmt::format("repeat {} of {}\n", repeat_ + 1, launch.status.repeats);
      if (launch.spec.isCommand()) {
        for (const std::string& line : splitNonEmpty(chunk->lines, '\n'))
          std::cout << printable(withoutColours(line)) << '\n';
      } else {
        printFigures(chunk->update, launch.spec.timesToTrain());
      }
    }
    std::cout.flush();
    printIfChanged(warning_, launch.status.warning.empty() ? "" : "warning: " + launch.status.warning);
    for (const auto& [topic, notice] : noticesOf(launch)) printWithBackoff(topic, notice);
    if (hasEnded(launch.status.state)) return;
    if (::isatty(STDERR_FILENO) != 0) {
      printIfChanged(message_, launch.stepsDone == 0 && launch.plannedSteps ? "Warming up on " + launch.device + "."
                                                                            : launch.status.message);
    } else if (launch.status.state == RunState::Pending && launch.status.message != "Starting.") {
      printIfChanged(message_, launch.status.message);
    }
  }

 private:
  void printFigures(const LiveUpdate& update, bool timesToTrain) {
    constexpr int shownOfLongRun = 100;
    if (update.plannedSteps) planned_ = *update.plannedSteps;
    if (update.startMs) startMs_ = *update.startMs;
    if (!update.sampleUnit.empty()) unit_ = update.sampleUnit;
    for (const TrainingStep& step : update.steps) {
      if (timesToTrain && step.number % std::max<std::int64_t>(planned_ / shownOfLongRun, 1) != 0) continue;
      std::cout << fmt::format("step {}/{}  loss {}  {} {}/s\n", step.number, planned_,
                               step.loss ? fmt::format("{:.4f}", *step.loss) : "not finite",
                               formatFigure(step.samplesPerSecond), unit_);
    }
    for (const LivePoint& point : update.points)
      std::cout << fmt::format("{} after {:.2f} min\n", qualityText(point.metric, point.value),
                               (point.timeMs - startMs_) / 60'000);
    for (const std::string& notice : update.notices) std::cout << notice << '\n';
  }

  static void printIfChanged(std::string& last, const std::string& text) {
    if (std::exchange(last, text) != text && !text.empty()) std::cerr << printable(text) << '\n';
  }

  /// Repeats a notice after pauses that double. A benchmark that prints only every few minutes would otherwise fill the
  /// screen with them.
  void printWithBackoff(const std::string& topic, const std::string& notice) {
    Reminder& reminder = reminders_[topic];
    if (steadyTimeMs() < reminder.dueMs) return;
    reminder = {steadyTimeMs() + reminder.pauseMs, 2 * reminder.pauseMs};
    std::cerr << "warning: " << printable(notice) << '\n';
  }

  struct Reminder {
    std::int64_t dueMs = 0;
    std::int64_t pauseMs = 60'000;
  };

  RunTail tail_;
  int repeat_ = 0;
  std::int64_t planned_ = 0;
  double startMs_ = 0;
  std::string unit_;
  std::string message_;
  std::string warning_;
  std::map<std::string, Reminder> reminders_;
};

}  // namespace

void printNotices(const Launch& launch) {
  const std::string notices = noticesText(launch, " ");
  if (notices.empty()) return;
  std::cerr << printable(fmt::format("warning: run {}{} {}", launch.id, launch.isAsLastSeen ? " is as last seen." : ":",
                                     notices))
            << '\n';
}

Launch launchAmong(const std::vector<Launch>& launches, LaunchId id) {
  const auto found = std::ranges::find(launches, id, &Launch::id);
  if (found == launches.end()) throw Error(fmt::format("There is no run {}.", id), "`pitwall runs` lists them.");
  return *found;
}

void followRuns(Session& session, const std::vector<LaunchId>& ids, const std::function<bool()>& wantsStop) {
  Database& database = session.database();
  RunFollower follower(session.links());
  bool hasStopped = false;
  for (const LaunchId id : ids) {
    Launch launch = launchAmong(loadLaunches(database), id);
    if (!hasEnded(launch.status.state)) follower.reconnect(database, launch);
    for (RunPrinter printer(launch);; std::this_thread::sleep_for(followInterval)) {
      const std::vector<Launch> launches = follower.refresh(database, followInterval);
      printer.print(launch = launchAmong(launches, id));
      if (hasEnded(launch.status.state)) break;
      if (!wantsStop() || std::exchange(hasStopped, true)) continue;
      // The runs are stopped in reverse order, because stopping an earlier one would start the next in the queue.
      for (const Launch& other : launches | std::views::reverse) {
        if (std::ranges::count(ids, other.id) > 0 && !hasEnded(other.status.state))
          stopRun(database, session.links(), other);
      }
    }
    printOutcome(session, launch);
  }
}

}  // namespace pitwall
