#include "app/runs/run_result.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/runs/batch_logs.h"
#include "app/runs/run_logs.h"
#include "app/runs/run_system.h"
#include "app/runs/run_views.h"
#include "app/services/importer.h"
#include "app/services/output_file.h"
#include "core/ingest/file_tree.h"
#include "core/ingest/rank_steps.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/run/log_keys.h"
#include "db/edit_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// The logs of one result: the run's, or those of one side of a comparison.
struct ResultLogs {
  std::string folder;
  std::map<int, RunLog> byNumber;
  std::vector<int> repeats;
};

std::vector<ResultLogs> logsOfRepeats(const Launch& launch) {
  const int sides = launch.spec.comparesNvLink() ? 2 : 1;
  std::vector<ResultLogs> results;
  for (int side = 0; side < sides; ++side) {
    ResultLogs& result = results.emplace_back(
        sides == 1 ? launch.folder : fmt::format("{}/{}", launch.folder, nvLinkSideFolders.at(side)));
    for (int repeat = side; repeat < launch.status.finished; repeat += sides) {
      RunLog log = logOfRepeat(launch, repeat);
      if (log.empty()) continue;
      result.byNumber[repeat / sides] = std::move(log);
      result.repeats.push_back(repeat);
    }
  }
  return results;
}

ResultLogs logsOfJobs(const Launch& launch, std::vector<std::string>& remarks) {
  ResultLogs result{launch.folder, {}, {0}};
  for (int number = 0; RunLog& log : logsOfBatchRun(launch, remarks)) result.byNumber[number++] = std::move(log);
  return result;
}

/// Returns the folders that then hold a result.
std::vector<std::string> writeResultFolders(Launch& launch) {
  std::vector<std::string> folders;
  std::vector<std::string> remarks;
  const bool isBatch = launch.spec.isBatchScript();
  if (!isBatch) launch.status.finished = repeatsToScore(launch);
  for (const ResultLogs& result : isBatch ? std::vector{logsOfJobs(launch, remarks)} : logsOfRepeats(launch)) {
    if (result.byNumber.empty()) continue;
    createOutputFolder(result.folder);
    for (const auto& [number, log] : result.byNumber)
      writeRunLog(log, fmt::format("{}/result_{}.txt", result.folder, number));
    const TextMap system = isBatch ? systemOfBatchRun(launch, remarks) : systemOfRun(launch, result.repeats, remarks);
    if (!std::filesystem::exists(result.folder + "/system.json"))
      replaceFile(result.folder + "/system.json", nlohmann::json(system).dump(1) + "\n");
    folders.push_back(result.folder);
  }
  for (const std::string& remark : remarks) {
    if (!contains(launch.status.message, remark))
      launch.status.message = joinNonEmpty({launch.status.message, remark}, " ");
  }
  return folders;
}

void annotateResults(Database& database, const Launch& launch, const std::vector<Result>& results) {
  const std::string busyGpu = launch.status.hadBusyGpu ? launch.status.warning : "";
  if (results.empty() || (!launch.sweep && busyGpu.empty())) return;
  editAnnotations(database, results, [&](Annotation& annotation) {
    if (annotation != Annotation()) return;
    annotation.note = joinNonEmpty({launch.label, busyGpu}, "\n");
    if (launch.sweep) annotation.tags.push_back(sweepTag(*launch.sweep));
    if (!busyGpu.empty()) annotation.tags.emplace_back("busy-gpu");
  });
}

void addStragglersToMessage(Database& database, const std::vector<Result>& results, RunStatus& status) {
  for (const Result& result : results) {
    const auto report = hasStraggler(result) ? rankReportOf(loadDetail(database, result.id)) : std::nullopt;
    if (!report) continue;
    const std::string finding = report->finding(results.size() > 1 ? fmt::format("result {}", result.id) : "");
    if (!contains(status.message, finding)) status.message = joinNonEmpty({status.message, finding}, " ");
  }
}

/// Why a command or a script that ended well has no result.
std::string reasonForNoLog(const RunSpec& spec) {
  if (!spec.isBatchScript()) return "The command logged no MLLOG records, so it has no result.";
  const std::string& logFiles = spec.as<CommandSpec>().logFiles;
  if (!logFiles.empty()) return "No run was logged in the job's output or in " + logFiles + ", so it has no result.";
  return "No run was found in the job's output, its working folder or $LOGDIR, so it has no result. If the script "
         "logs elsewhere, name the files with --log-files.";
}

}  // namespace

void importFinishedRepeats(Database& database, Launch& launch) {
  RunStatus& status = launch.status;
  const std::vector<std::string> folders = writeResultFolders(launch);
  const bool logged = !folders.empty();
  ImportReport report;
  std::vector<Result> results;
  if (logged) {
    report = importPaths(database, {.paths = folders, .listedAs = parentOf(launch.folder)});
    // What is said of the system does not explain a missing score.
    std::erase_if(report.diagnostics, [](const Diagnostic& one) { return one.file.ends_with("/system.json"); });
    results = listResults(database, launch.folder);
    annotateResults(database, launch, results);
  }
  if (status.state != RunState::Succeeded) {
    const std::string kept = launch.spec.isBatchScript() ? "runs" : countOf(status.finished, "repeat");
    if (!results.empty()) status.message += fmt::format(" Its result holds the {} that had ended.", kept);
  } else if (launch.spec.isCommand() && !logged) {
    if (status.message.empty()) status.message = reasonForNoLog(launch.spec);
  } else if (results.empty() && report.results() > 0) {
    status.message = "Its runs have the very times of a result that is here already, so it has none of its own.";
  } else if (results.empty() ||
             (!launch.spec.isCommand() && !results.front().value && !launch.spec.hasSetting("resume"))) {
    status.state = RunState::Failed;
    status.message = joinNonEmpty({results.empty() ? "The run ended without a result." : "The run has no score.",
                                   report.diagnostics.empty() ? "" : report.diagnostics.back().cause},
                                  " ");
  } else if (!results.front().value && !report.diagnostics.empty()) {
    status.message = joinNonEmpty({status.message, report.diagnostics.front().cause}, " ");
  }
  addStragglersToMessage(database, results, status);
}

}  // namespace pitwall
