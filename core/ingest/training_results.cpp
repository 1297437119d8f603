#include "core/ingest/training_results.h"

#include <algorithm>

#include "core/analysis/scoring.h"
#include "core/formats/json_value.h"
#include "core/formats/system_file.h"
#include "core/ingest/energy.h"
#include "core/ingest/engine_results.h"
#include "core/ingest/grouping.h"
#include "core/ingest/hyperparameters.h"
#include "core/ingest/rank_steps.h"
#include "core/ingest/system_builder.h"
#include "core/ingest/weak_scaling.h"
#include "core/model/description_fields.h"
#include "core/model/text.h"
#include "core/rules/names.h"
#include "core/run/log_keys.h"

namespace pitwall {
namespace {

/// Moves the runs' settings and curves into the detail. Settings on which all runs agree are stored only once.
void moveSettingsAndCurves(std::vector<LoggedAttempt>& attempts, ResultDetail& detail) {
  // A log that is empty, or whose job died at start-up, is left out of the comparison.
  const auto hasStarted = [](const LoggedAttempt& logged) { return logged.attempt.startMs.has_value(); };
  const auto first = std::ranges::find_if(attempts, hasStarted);
  detail.settings = (first == attempts.end() ? attempts.front() : *first).attempt.settings;
  std::erase_if(detail.settings, [&](const auto& setting) {
    return std::ranges::any_of(attempts, [&](const LoggedAttempt& logged) {
      if (!hasStarted(logged)) return false;
      const auto found = logged.attempt.settings.find(setting.first);
      // A run that never stopped may not have got as far as logging the setting.
      if (found == logged.attempt.settings.end()) return logged.attempt.stopMs.has_value();
      return found->second != setting.second;
    });
  });
  for (LoggedAttempt& logged : attempts) {
    std::erase_if(logged.attempt.settings,
                  [&](const auto& setting) { return detail.settings.contains(setting.first); });
    detail.runs.push_back({std::move(logged.attempt.settings), std::move(logged.attempt.curve)});
  }
}

/// Older run folders give the node's own link, or "PCIe via host", even where NCCL went over the network.
void relabelIfOverNetwork(TextMap& description) {
  const System described{.description = description};
  if (described.described("number_of_nodes") != "1" || !contains(described.described(transportField), "NET")) return;
  description.try_emplace(expectedLinkField, firstGiven({described.described("accelerator_interconnect"), "unknown"}));
  description["accelerator_interconnect"] = networkWithinNode;
}

/// Turns the warning fields in a run's system file into diagnostics, and removes them from the description.
void takeWarnings(TextMap& description, const std::string& file, Diagnostics& diagnostics) {
  const auto isWarning = [](const auto& field) { return field.first.starts_with(warningFieldPrefix); };
  for (const auto& field : description) {
    if (isWarning(field)) diagnostics.push_back({Severity::Warning, file, 0, field.second});
  }
  std::erase_if(description, isWarning);
  if (description.contains(expectedLinkField)) {
    diagnostics.push_back(
        {Severity::Warning, file, 0,
         "NCCL joined GPUs of one node over the network, so the result is of neither NVLink nor PCIe.",
         "To use the node's own link, run it again with NCCL_NET_DISABLE_INTRA=1, and check that "
         "the ranks share /dev/shm."});
  }
}

/// Reads the run's place in its sweep from its system file, and removes it from the description.
Parameters takeSweepCoordinates(TextMap& description) {
  const auto field = description.extract(sweepField);
  if (!field) return {};
  Parameters coordinates;
  LenientJsonParser parser;
  for (const JsonValue& pair : itemsOf(parser.parse(field.mapped()).value))
    coordinates.push_back({.name = printable(textOf(itemOf(pair, 0))), .value = printable(textOf(itemOf(pair, 1)))});
  return coordinates;
}

/// A description of the system, and the file that gives it.
struct DescribedSystem {
  TextMap fields;
  std::string file;  ///< Empty if nothing describes the system.
  bool isFromLog = false;

  std::string field(const std::string& name) const { return fields.contains(name) ? fields.at(name) : ""; }
};

void warnOfContradictions(const System& system, const TextMap& settings, const DescribedSystem& described,
                          Diagnostics& diagnostics) {
  constexpr std::string_view systemFile = "The system file";
  for (Diagnostic& warning : contradictionsIn(system, settings, described.file)) {
    if (described.isFromLog && warning.cause.starts_with(systemFile))
      warning.cause.replace(0, systemFile.size(), "The :::SYSJSON line");
    diagnostics.push_back(std::move(warning));
  }
}

class TrainingResults {
 public:
  TrainingResults(const FileTree& tree, const Source& source, const TrainingContext& context, SourceContents& contents)
      : tree_(tree), source_(source), context_(context), contents_(contents) {}

  void add(std::vector<TrainingLog> logs) {
    readScalingFactor();
    std::vector<RunGroup> groups = groupRuns(std::move(logs), source_, context_.round, contents_.diagnostics);
    const Diagnostics shared = contents_.diagnostics;
    for (RunGroup& group : groups) {
      Diagnostics own;
      FullResult full = buildResult(group, groups.size(), own);
      contents_.add(std::move(full), shared, own);
    }
  }

 private:
  void readScalingFactor() {
    if (const std::string& file = source_.scalingFile; !file.empty()) {
      if (auto read =
              readOrReport(file, contents_.diagnostics, [&] { return readScalingFile(tree_.text(file), file); })) {
        scalingFactor_ = read->factor;
        std::ranges::copy(read->diagnostics, std::back_inserter(contents_.diagnostics));
      }
    }
  }

  /// A system file takes precedence over what the logs say of their system.
  DescribedSystem describedSystemOf(const RunGroup& group) const {
    for (const LoggedAttempt& logged : group.attempts) {
      if (source_.systemFile.empty() && logged.attempt.system)
        return {.fields = *logged.attempt.system, .file = logged.file, .isFromLog = true};
    }
    return {.fields = context_.description, .file = source_.systemFile};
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
      warnOfDifferingHyperparameters(group, result.path, diagnostics);
    }
    result.fingerprint = fingerprintOf(result.runs);
    result.measuredAtMs = firstStartOf(result.runs);
    moveSettingsAndCurves(group.attempts, full.detail);
    if (group.byEngine) addRankSteps(group.attempts, full, diagnostics);
    identify(full, describedSystemOf(group), group.byEngine, diagnostics);
    if (isWeakScaling(result)) describeWeakScaling(full, diagnostics);
    if (!group.byEngine) addDisclosedParameters(full);
    addSweepCoordinates(result.parameters, group.swept);
    return full;
  }

  void scoreRuns(RunGroup& group, std::size_t groupCount, Result& result, Diagnostics& diagnostics) const {
    const BenchmarkRules& rules = rulesOf(result.benchmark);
    result.suite = rules.suite;
    result.metric = Metric::timeToTrain();
    result.dataset = rules.dataset;
    for (LoggedAttempt& logged : group.attempts) {
      if (rules.loggedNegated) restoreNegatedErrors(logged.attempt.curve);
      result.runs.push_back(buildTrainingRun(logged, result, diagnostics));
    }
    addEnergy(result.runs, tree_, source_, diagnostics);
    const bool scaled = !source_.scalingFile.empty() && (groupCount == 1 || group.isFolderResult);
    if (scaled) {
      result.scalingFactor = scalingFactor_;
    } else if (!source_.scalingFile.empty()) {
      diagnostics.push_back(
          {Severity::Warning, source_.scalingFile, 0,
           "The logs beside this file belong to several results, so it was not applied to " + result.benchmark + ".",
           "Put each result's logs and scaling.json in a folder of their own."});
    }
    const bool mayBeWeak = traitsOf(rules.suite).hasWeakScaling;
    if (mayBeWeak && source_.placement.scaling == "weak") {
      scoreWeakScaling(result, rules);
    } else {
      scoreTraining(result, rules);
      if (mayBeWeak && source_.placement.scaling.empty()) warnIfLikeWeakScaling(result, diagnostics);
    }
    if (scaled && !scalingFactor_) withholdScore(result);
    if (context_.hasUnreadableLog && !source_.loose && result.status == Status::Valid)
      result.status = Status::Incomplete;
  }

  /// Sets the submitter and the system. Folder names take precedence, then the system file, then the logs.
  void identify(FullResult& full, const DescribedSystem& described, bool byEngine, Diagnostics& diagnostics) const {
    Result& result = full.result;
    const Placement& place = source_.placement;
    // A weak-scaling log gives the size of one model's share of the system.
    const TextMap settings = isWeakScaling(result) ? withoutJobSize(full.detail.settings) : full.detail.settings;
    const auto logged = [&](std::string_view key) {
      const auto found = settings.find(std::string(key));
      return found == settings.end() ? "" : found->second;
    };
    result.submitter =
        canonicalSubmitter(firstGiven({place.submitterIsCertain ? place.submitter : "", described.field("submitter"),
                                       logged("submission_org"), byEngine ? "" : place.submitter}));
    result.division = canonicalDivision(firstGiven({described.field("division"), logged("submission_division")}));
    result.category = canonicalCategory(firstGiven({described.field("status"), logged("submission_status")}));

    TextMap description = described.fields;
    if (description.contains(transportField)) relabelIfOverNetwork(description);
    takeWarnings(description, source_.systemFile, diagnostics);
    addSweepCoordinates(result.parameters, takeSweepCoordinates(description));
    if (byEngine) {
      // The system consists of the devices that the run used, which may be fewer than the machine has.
      description["accelerators_per_node"] = logged(logkeys::acceleratorsUsed);
      description["framework"] = logged(logkeys::framework);
      // The log names only the first rank's device, so it cannot replace a mix of models.
      std::string& model = description["accelerator_model_name"];
      if (model != mixedAccelerators) model = logged(logkeys::deviceName);
      if (logged(logkeys::acceleratorsUsed) == "0" || result.measures(Measurement::StorageBandwidth)) model = "N/A";
      if (logged(logkeys::acceleratorsUsed) == "0") {
        for (const char* field : {"accelerator_interconnect", topologyField}) description.erase(field);
      }
      description["number_of_nodes"] = firstGiven({logged(logkeys::nodes), "1"});
    }
    const bool folderNamesSystem = !place.system.empty() && !byEngine && (place.submitterIsCertain || !source_.loose);
    const std::string folderName = leafOf(place.benchmarksFolder(source_.folder));
    std::string id = folderNamesSystem
                         ? printable(place.system)
                         : firstGiven({described.field("system_name"), logged("submission_platform"), folderName});
    if (id.empty()) id = "unknown";
    // A system without a file is described by its logs, which differ from result to result.
    std::string key = source_.systemFile.empty() || byEngine ? result.key : source_.systemFile;
    result.system =
        std::make_shared<System>(buildSystem(std::move(key), std::move(id), std::move(description), settings));
    if (!described.file.empty() && !byEngine) warnOfContradictions(*result.system, settings, described, diagnostics);
  }

  const FileTree& tree_;
  const Source& source_;
  const TrainingContext& context_;
  SourceContents& contents_;
  std::optional<double> scalingFactor_;
};

}  // namespace

void addTrainingResults(std::vector<TrainingLog> logs, const FileTree& tree, const Source& source,
                        const TrainingContext& context, SourceContents& contents) {
  TrainingResults(tree, source, context, contents).add(std::move(logs));
}

}  // namespace pitwall
