#include "core/ingest/source_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/scoring.h"
#include "core/formats/system_file.h"
#include "core/ingest/energy.h"
#include "core/ingest/engine_results.h"
#include "core/ingest/grouping.h"
#include "core/ingest/inference_reader.h"
#include "core/ingest/system_builder.h"
#include "core/ingest/table_results.h"
#include "core/ingest/tool_results.h"
#include "core/model/text.h"
#include "core/rules/names.h"
#include "core/run/log_keys.h"

namespace pitwall {
namespace {

/// Moves the settings on which all runs agree out of the runs.
void takeDetail(std::vector<LoggedAttempt>& attempts, ResultDetail& detail) {
  // A log that is empty or died at start-up has no say.
  const auto speaks = [](const LoggedAttempt& logged) { return logged.attempt.startMs.has_value(); };
  const auto first = std::ranges::find_if(attempts, speaks);
  detail.settings = (first == attempts.end() ? attempts.front() : *first).attempt.settings;
  std::erase_if(detail.settings, [&](const auto& setting) {
    return std::ranges::any_of(attempts, [&](const LoggedAttempt& logged) {
      const auto found = logged.attempt.settings.find(setting.first);
      return speaks(logged) && (found == logged.attempt.settings.end() ? logged.attempt.stopMs.has_value()
                                                                       : found->second != setting.second);
    });
  });
  for (LoggedAttempt& logged : attempts) {
    std::erase_if(logged.attempt.settings,
                  [&](const auto& setting) { return detail.settings.contains(setting.first); });
    detail.runs.push_back({std::move(logged.attempt.settings), std::move(logged.attempt.curve)});
  }
}

class SourceReader {
 public:
  SourceReader(const FileTree& tree, const Source& source) : tree_(tree), source_(source) {}

  SourceContents read(const std::string& round) {
    std::vector<TrainingLog> logs = readLogs();
    if (!logs.empty() || !tools_.empty()) description_ = readDescription(tree_, source_, contents_.diagnostics);
    if (!logs.empty()) addTrainingResults(std::move(logs), round);
    addResultsOfTools(round);
    return std::move(contents_);
  }

 private:
  void addTrainingResults(std::vector<TrainingLog> logs, const std::string& round) {
    readScalingFactor();
    std::vector<RunGroup> groups = groupRuns(std::move(logs), source_, round, contents_.diagnostics);
    const Diagnostics shared = contents_.diagnostics;
    for (RunGroup& group : groups) {
      Diagnostics own;
      FullResult full = buildResult(group, groups.size(), own);
      contents_.add(std::move(full), shared, own);
    }
  }

  /// A topology describes the machine of the tests beside it, if it is the only one there.
  void addResultsOfTools(const std::string& round) {
    const bool isClear = topologies_.size() == 1 && !tools_.empty();
    const ToolSurroundings around{round, description_,
                                  isClear ? std::optional(topologies_.front().second) : std::nullopt};
    for (const auto& [file, output] : tools_) addToolResults(output, file, source_, around, contents_);
    for (const auto& [file, topology] : topologies_) {
      const bool isAttached = isClear && std::ranges::any_of(contents_.results, [&](const FullResult& full) {
                                return full.result.system->described(topologyField) == topology.text();
                              });
      if (isAttached) {
        contents_.logs.push_back(file);
      } else if (source_.named || contents_.results.empty()) {
        report({{Severity::Warning, file, 0,
                 fmt::format("This is the topology of {}, which belongs to a system and is no result.",
                             countOf(topology.gpus(), "GPU")),
                 "Select a result and choose Edit, Attach a topology; or run `pitwall correct --system ID --topology "
                 "FILE`."}});
      }
    }
  }
  void report(const Diagnostics& diagnostics) {
    std::ranges::copy(diagnostics, std::back_inserter(contents_.diagnostics));
  }

  std::vector<TrainingLog> readLogs() {
    std::vector<TrainingLog> logs;
    for (const std::string& file : source_.logs) {
      auto log = readOrReport(file, contents_.diagnostics, [&] { return tree_.anyLog(file); });
      lostALog_ = lostALog_ || !log;
      if (!log) continue;
      report(log->training.diagnostics);
      // In a submission, an empty result file is a run that failed. Elsewhere it is just not a log.
      if (log->training.markers > 0 || (!source_.loose && !source_.systemFile.empty() && !isToolsOwn(log->tool))) {
        contents_.logs.push_back(file);
        logs.push_back(std::move(log->training));
      } else {
        takeOtherFile(file, std::move(log->tool));
      }
    }
    return logs;
  }

  /// Submissions' scripts run nccl-tests before they train, into the same log.
  bool isToolsOwn(const ToolOutput& tool) const { return tool.hasResults() && source_.placement.system.empty(); }

  void takeOtherFile(const std::string& file, ToolOutput tool) {
    if (!source_.named && source_.placement.submitterIsCertain) return;
    report(tool.diagnostics);
    if (tool.topology) topologies_.emplace_back(file, *tool.topology);
    if (tool.hasResults()) {
      contents_.logs.push_back(file);
      tools_.emplace_back(file, std::move(tool));
    } else if (!tool.topology && tool.diagnostics.empty() && (source_.named || !source_.loose)) {
      contents_.diagnostics.push_back(
          {Severity::Error, file, 0,
           "The file has no MLPerf log records (:::MLLOG), and is no output of LoadGen, nccl-tests or fio.",
           "Check that it is the right file. If it is a table, import it with --table or name it .csv."});
    }
  }

  void readScalingFactor() {
    if (const std::string& file = source_.scalingFile; !file.empty()) {
      if (auto read =
              readOrReport(file, contents_.diagnostics, [&] { return readScalingFile(tree_.text(file), file); })) {
        scalingFactor_ = read->factor;
        report(read->diagnostics);
      }
    }
  }

  std::string described(const std::string& field) const {
    return description_.contains(field) ? description_.at(field) : "";
  }

  FullResult buildResult(RunGroup& group, std::size_t groupCount, Diagnostics& diagnostics) {
    FullResult full;
    Result& result = full.result;
    const std::string firstFile = group.attempts.front().file;
    const bool oneFile =
        std::ranges::all_of(group.attempts, [&](const auto& logged) { return logged.file == firstFile; });
    result.key = source_.key() + "#" + group.key;
    result.path = source_.loose && oneFile && (source_.named || groupCount > 1) ? firstFile : source_.folder;
    result.benchmark = group.benchmark;
    result.globalBatch = agreedGlobalBatch(group, result.path, diagnostics);
    if (group.byEngine) {
      describeEngineRuns(group.attempts, full, diagnostics);
    } else {
      result.round = group.round;
      scoreRuns(group, groupCount, result, diagnostics);
    }
    result.fingerprint = fingerprintOf(result.runs);
    takeDetail(group.attempts, full.detail);
    identify(full, group.byEngine, diagnostics);
    return full;
  }

  void scoreRuns(const RunGroup& group, std::size_t groupCount, Result& result, Diagnostics& diagnostics) const {
    const BenchmarkRules& rules = rulesOf(result.benchmark);
    result.metric = Metric::timeToTrain();
    result.dataset = rules.dataset;
    for (const LoggedAttempt& logged : group.attempts) {
      result.runs.push_back(buildTrainingRun(logged, result, diagnostics));
    }
    addEnergy(result.runs, tree_, source_, diagnostics);
    const bool scaled = !source_.scalingFile.empty() && (groupCount == 1 || group.isFoldersOwn);
    if (scaled) {
      result.scalingFactor = scalingFactor_;
    } else if (!source_.scalingFile.empty()) {
      diagnostics.push_back(
          {Severity::Warning, source_.scalingFile, 0,
           "The logs beside this file belong to several results, so it was not applied to " + result.benchmark + ".",
           "Put each result's logs and scaling.json in a folder of their own."});
    }
    scoreTraining(result, rules);
    if (scaled && !scalingFactor_) withholdScore(result);
    if (lostALog_ && !source_.loose && result.status == Status::Valid) result.status = Status::Incomplete;
  }

  /// Says whose result it is and on what system: from the folders, else the system file, else the logs.
  void identify(FullResult& full, bool byEngine, Diagnostics& diagnostics) const {
    Result& result = full.result;
    const Placement& place = source_.placement;
    const TextMap& settings = full.detail.settings;
    const auto logged = [&](std::string_view key) {
      const auto found = settings.find(std::string(key));
      return found == settings.end() ? "" : found->second;
    };
    result.submitter =
        canonicalSubmitter(firstGiven({place.submitterIsCertain ? place.submitter : "", described("submitter"),
                                       logged("submission_org"), byEngine ? "" : place.submitter}));
    result.division = canonicalDivision(firstGiven({described("division"), logged("submission_division")}));
    result.category = canonicalCategory(firstGiven({described("status"), logged("submission_status")}));

    TextMap description = description_;
    if (byEngine) {
      // The result is that of the devices that the run used, not of all that the machine has.
      description["accelerators_per_node"] = logged(logkeys::acceleratorsUsed);
      description["framework"] = logged(logkeys::framework);
      // The log names the first rank's alone.
      std::string& model = description["accelerator_model_name"];
      if (model != mixedAccelerators) model = logged(logkeys::deviceName);
      if (logged(logkeys::acceleratorsUsed) == "0" || result.suite == Suite::Storage) model = "N/A";
      description["number_of_nodes"] = firstGiven({logged(logkeys::nodes), "1"});
    }
    const bool folderNamesSystem = !place.system.empty() && !byEngine && (place.submitterIsCertain || !source_.loose);
    const std::string folderName = leafOf(place.benchmark.empty() ? source_.folder : parentOf(source_.folder));
    std::string id = folderNamesSystem
                         ? printable(place.system)
                         : firstGiven({described("system_name"), logged("submission_platform"), folderName});
    if (id.empty()) id = "unknown";
    // A system without a file is described by its logs, which differ from result to result.
    std::string key = source_.systemFile.empty() || byEngine ? result.key : source_.systemFile;
    result.system =
        std::make_shared<System>(buildSystem(std::move(key), std::move(id), std::move(description), settings));
    if (!source_.systemFile.empty() && !byEngine) {
      std::ranges::move(contradictionsIn(*result.system, settings, source_.systemFile),
                        std::back_inserter(diagnostics));
    }
  }

  const FileTree& tree_;
  const Source& source_;
  SourceContents contents_;
  std::vector<std::pair<std::string, ToolOutput>> tools_;
  std::vector<std::pair<std::string, Topology>> topologies_;
  TextMap description_;
  std::optional<double> scalingFactor_;
  bool lostALog_ = false;
};

}  // namespace

void SourceContents::add(FullResult full, const Diagnostics& shared, const Diagnostics& own) {
  for (const Diagnostics* list : {&shared, &own}) {
    for (const Diagnostic& diagnostic : *list) full.detail.warnings.push_back(diagnostic.toText());
  }
  diagnostics.insert(diagnostics.end(), own.begin(), own.end());
  results.push_back(std::move(full));
}

TextMap readDescription(const FileTree& tree, const Source& source, Diagnostics& diagnostics) {
  const std::string& file = source.systemFile;
  if (file.empty() && source.placement.submitterIsCertain) {
    diagnostics.push_back({Severity::Warning, source.placement.systemFolder, 0,
                           "There is no system file for these results, so their hardware is unknown.",
                           "Add systems/" + source.placement.system + ".json, or correct the system in Pitwall."});
  }
  if (file.empty()) return {};
  SystemFile read =
      readOrReport(file, diagnostics, [&] { return readSystemFile(tree.text(file), file); }).value_or(SystemFile());
  std::ranges::copy(read.diagnostics, std::back_inserter(diagnostics));
  return std::move(read.fields);
}

SourceContents readSource(const FileTree& tree, const Source& source, const std::string& round) {
  if (source.kind == Source::Kind::Inference) return readInferenceSource(tree, source, round);
  if (source.kind == Source::Kind::Table) return readTableSource(tree, source);
  return SourceReader(tree, source).read(round);
}

}  // namespace pitwall
