#include "app/sharing/portable_results.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "app/services/log_excerpt.h"
#include "app/services/source_jobs.h"
#include "core/bundle/bundle_names.h"
#include "core/bundle/bundle_source.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/run/secrets.h"
#include "db/bundle_store.h"
#include "db/launch_store.h"
#include "db/node_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// The variables that tune a run. Any other may hold a secret under a name that does not suggest one.
bool isTuningVariable(const std::string& name) {
  constexpr std::array prefixes{"NCCL_", "RCCL_",    "CUDA_", "CUBLAS_", "CUDNN_", "NVTE_", "TORCH_",
                                "OMP_",  "PYTORCH_", "MKL_",  "GLOO_",   "UCX_",   "FI_",   "HIP_"};
  return !isLikelySecret(name) &&
         std::ranges::any_of(prefixes, [&name](const char* prefix) { return name.starts_with(prefix); });
}

TextMap variablesOfThisProcess() {
  TextMap variables;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::string withoutBundleSource(const std::string& path) { return path.substr(path.find('/') + 1); }

std::string shortHashOf(std::string_view text) { return stableHash(text).substr(0, 8); }

/// Results that agree in this are told apart in a chart by the names of their last two folders.
auto labelKeyOf(const Result& result) {
  return std::tuple(result.submitter, result.system->id, result.benchmark, result.globalBatch);
}

/// Keeps a path's last name, or its last two, and puts a hash in place of the folders above them.
std::string portablePathOf(const std::string& path, bool keepsParent) {
  if (isFromBundle(path)) return withoutBundleSource(path);
  const auto nameOfFolder = [home = environmentVariable("HOME")](const std::string& folder) {
    return folder == home || leafOf(parentOf(folder)) == "home" ? "home" : leafOf(folder);
  };
  const std::string parent = parentOf(path);
  if (!keepsParent) return shortHashOf(parent) + "/" + nameOfFolder(path);
  return fmt::format("{}/{}/{}", shortHashOf(parentOf(parent)), nameOfFolder(parent), nameOfFolder(path));
}

class ResultExporter {
 public:
  ResultExporter(SharePlan& plan, Database& database, bool withLogs)
      : plan_(plan),
        redactor_(plan.redactor),
        database_(database),
        withLogs_(withLogs),
        launches_(loadLaunches(database)),
        nodes_(loadNodes(database)) {}

  void add(const ResultPtrs& results) {
    redactor_ = redactorOfThisMachine(database_);
    for (const Result* result : results) load(*result);
    // Only now are all secrets known, since one result's settings may name a value that occurs in another's.
    std::map<ResultId, std::pair<std::string, std::string>> paths;
    for (BundledResult& bundled : plan_.manifest.results) {
      const std::string localPath = bundled.result.path;
      makePortable(bundled);
      paths[bundled.result.id] = {localPath, bundled.result.path};
    }
    for (const Launch& launch : launches_) {
      const auto found = paths.find(launch.result.value_or(0));
      if (found != paths.end() && hasEnded(launch.status.state))
        addRun(launch, found->second.first, found->second.second);
    }
    if (!missingLogs_.empty()) {
      plan_.warnings.push_back(fmt::format("{} cannot be found, such as {}. The results are shared without them.",
                                           countOf(missingLogs_.size(), "log"), *missingLogs_.begin()));
    }
    for (const std::string& name : plan_.unknownSecrets) {
      plan_.warnings.push_back(
          fmt::format("{} was passed to a run by name and is not set now, so its value stays in any log that prints "
                      "it alone. Set it and share again, or leave out the logs.",
                      printable(name)));
    }
  }

 private:
  void load(const Result& listed) {
    BundledResult& bundled = plan_.manifest.results.emplace_back(BundledResult{.result = listed});
    bundled.result.annotation = loadOwnAnnotation(database_, listed.id);
    bundled.corrections = listed.system->corrections;
    if (listed.isCatalogued() && listed.path.empty()) {
      bundled.result.measuredAtMs.reset();
      return;
    }
    bundled.result.runs = sourceOf(database_).withRuns(listed).runs;
    bundled.detail = loadDetail(database_, listed.id);
    redactor_.addSecretsAmong(bundled.detail.settings);
    for (const RunDetail& run : bundled.detail.runs) redactor_.addSecretsAmong(run.settings);
    ++labelCounts_[labelKeyOf(listed)];
    if (!listed.isCatalogued()) bundled.formerRefs = loadFormerRefs(database_, listed.ref);
  }

  void redact(std::initializer_list<std::string*> texts) const {
    for (std::string* text : texts) *text = redactor_.redact(std::move(*text));
  }

  void redact(Parameters& parameters) const {
    for (Parameter& parameter : parameters)
      std::tie(parameter.name, parameter.value) = *redactor_.redact(TextMap{{parameter.name, parameter.value}}).begin();
  }

  std::shared_ptr<const System> portableSystemOf(const Result& result) {
    std::shared_ptr<const System>& portable = systems_[result.system->key];
    if (portable) return portable;
    System system = loadUncorrectedSystem(database_, result.id);
    // Two senders may have one name and the same paths, so the key covers what the system is too.
    std::string identity = system.key + system.id;
    for (const auto& [name, value] : system.description) identity.append(name).append(value);
    system.key = stableHash(identity);
    system.description = redactor_.redact(system.description);
    redact({&system.id, &system.name, &system.platform, &system.machine, &system.accelerator.model});
    return portable = std::make_shared<const System>(std::move(system));
  }

  void makePortable(BundledResult& bundled) {
    Result& result = bundled.result;
    ResultDetail& detail = bundled.detail;
    redact({&result.annotation.note, &result.annotation.publishedId});
    for (std::string& tag : result.annotation.tags) redact({&tag});
    for (auto& [field, text] : bundled.corrections) redact({&text});
    const std::string localPath = result.path;
    if (!localPath.empty()) {
      const bool keepsParent = localPath != result.importPath || labelCounts_[labelKeyOf(result)] > 1;
      result.path = toConfinedPath(redactor_.redact(portablePathOf(localPath, keepsParent)));
    }
    for (Run& run : result.runs) run.file = portableLogOf(run.file, localPath, result);
    detail.settings = redactor_.redact(detail.settings);
    for (RunDetail& run : detail.runs) run.settings = redactor_.redact(run.settings);
    for (std::string& warning : detail.warnings) {
      if (warning.starts_with(localPath + "/")) warning.erase(0, localPath.size() + 1);
      redact({&warning});
    }
    result.importPath.clear();
    if (result.isCatalogued()) return;
    result.key.clear();
    result.system = portableSystemOf(result);
    redact({&result.submitter, &result.benchmark, &result.scenario, &result.preset, &result.dataset, &result.precision,
            &result.division, &result.category});
    redact(result.parameters);
  }

  std::string portableLogOf(const std::string& file, const std::string& localPath, const Result& result) {
    if (file.empty()) return "";
    const std::string below = isWithin(file, localPath) ? file.substr(localPath.size()) : "/" + leafOf(file);
    std::string portable = toConfinedPath(redactor_.redact(result.path + below));
    if (logOwners_.try_emplace(portable, file).first->second != file)
      portable = toConfinedPath(fmt::format("{}/{}/{}", result.path, shortHashOf(file), leafOf(portable)));
    // A table is no log, and has the rows of other results too.
    if (!withLogs_ || result.isFromTable()) return portable;
    if (isFromBundle(file) || (isKnownAbsent(file) && !archiveAround(file))) {
      missingLogs_.insert(file);
    } else {
      plan_.logs[logMember(portable)] = file;
    }
    return portable;
  }

  RunSpec portableSpecOf(RunSpec spec) const {
    spec.workdir.clear();
    spec.placement.account.clear();
    spec.placement.partition.clear();
    std::erase_if(spec.environment, [&spec](const auto& variable) {
      if (!isTuningVariable(variable.first)) spec.passedVariables.push_back(variable.first);
      return !isTuningVariable(variable.first);
    });
    RunOptions options = optionsOf(spec);
    for (auto& [key, value] : options.values) {
      if (auto* text = std::get_if<std::string>(&value)) redact({text});
      if (auto* table = std::get_if<TextMap>(&value)) *table = redactor_.redact(*table);
      // The items are redacted together, since an argument may name the secret that the next one is.
      if (auto* list = std::get_if<std::vector<std::string>>(&value)) {
        const bool isArguments = key == "script_arguments";
        *list = splitNonEmpty(redactor_.redact(join(*list, isArguments ? " " : "\n")), isArguments ? ' ' : '\n');
      }
    }
    return runSpecOf(options);
  }

  /// A failure's message may say how a node was reached.
  std::string withoutLogins(std::string text) const {
    for (const auto& [profile, description] : nodes_) {
      if (profile.isLocal()) continue;
      for (const std::string& login : {profile.user + "@" + profile.host, profile.host}) {
        for (std::size_t at = 0; (at = text.find(login, at)) != std::string::npos; at += profile.name.size())
          text.replace(at, login.size(), profile.name);
      }
    }
    return text;
  }

  /// The value of a variable that was passed by name is stored nowhere, so only this process can know it.
  void noteUnknownSecrets(const Launch& launch) {
    if (plan_.logs.empty() || isFromBundle(launch.folder)) return;
    for (const std::string& name : launch.spec.passedVariables) {
      if (isLikelySecret(name) && environmentVariable(name.c_str()).empty()) plan_.unknownSecrets.insert(name);
    }
  }

  void addRun(Launch launch, const std::string& localPath, const std::string& portablePath) {
    noteUnknownSecrets(launch);
    const std::string notice = recordOnlyNotice(bundleNameOf(launch.folder));
    if (launch.status.message.starts_with(notice)) launch.status.message.erase(0, notice.size() + 1);
    launch.folder = parentOf(localPath) == launch.folder ? parentOf(portablePath) : portablePath;
    launch.status.message = withoutLogins(launch.status.message);
    launch.status.warning = withoutLogins(launch.status.warning);
    redact({&launch.label, &launch.status.message, &launch.status.warning});
    redact(launch.coordinates);
    launch.spec = portableSpecOf(launch.spec);
    plan_.manifest.runs.push_back({.launch = launch, .specJson = toJson(launch.spec)});
  }

  SharePlan& plan_;
  Redactor& redactor_;
  Database& database_;
  bool withLogs_;
  const std::vector<Launch> launches_;
  const std::vector<StoredNode> nodes_;
  std::map<decltype(labelKeyOf(Result())), int> labelCounts_;
  std::map<std::string, std::shared_ptr<const System>> systems_;
  TextMap logOwners_;  ///< The local file that has each portable path.
  std::set<std::string> missingLogs_;
};

}  // namespace

Redactor redactorOfThisMachine(Database& database) {
  Redactor redactor;
  redactor.addLocalPath(environmentVariable("HOME"));
  redactor.addLocalPath(parentOf(database.path()));
  redactor.addSecretsAmong(variablesOfThisProcess());
  for (const ImportSummary& summary : listImports(database)) redactor.addLocalPath(summary.path);
  for (const Launch& launch : loadLaunches(database)) {
    redactor.addLocalPath(launch.spec.workdir);
    for (const auto& [name, value] : launch.spec.environment) {
      if (isLikelySecret(name)) redactor.addSecret(value);
    }
    for (const std::string& name : launch.spec.passedVariables) {
      if (isLikelySecret(name)) redactor.addSecret(environmentVariable(name.c_str()));
    }
  }
  for (const auto& [profile, description] : loadNodes(database)) {
    for (const std::string& path : {profile.folder, profile.data, profile.identity}) redactor.addLocalPath(path);
  }
  return redactor;
}

void addResultsToPlan(SharePlan& plan, Database& database, const ResultPtrs& results, bool withLogs) {
  ResultExporter(plan, database, withLogs).add(results);
}

std::string recordOnlyNotice(const std::string& bundleName) {
  return "A record from the bundle \"" + bundleName + "\".";
}

}  // namespace pitwall
