#include "core/bundle/manifest_checks.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/bundle/bundle_limits.h"
#include "core/bundle/bundle_names.h"
#include "core/formats/limits.h"
#include "core/ingest/system_builder.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// The year 9999, beyond which a date cannot be printed.
constexpr std::int64_t latestDateMs = 253'402'300'799'000;

/// Checks one entry of the manifest, and names it in its failures.
class EntryCheck {
 public:
  EntryCheck(std::string_view list, std::size_t index) : list_(list), index_(index) {}

  void operator()(bool holds, std::string_view fault) const {
    if (!holds) throw malformedBundle(fmt::format("{}[{}] {}", list_, index_, fault));
  }

 private:
  std::string_view list_;
  std::size_t index_;
};

bool isWithinRange(Count count, std::int64_t least, std::int64_t most) {
  return !count || (*count >= least && *count <= most);
}

/// The readers of logs give names without control characters, and labels and terminals rely on that.
void makePrintable(std::initializer_list<std::string*> names) {
  for (std::string* name : names) *name = printable(*name);
}

void makePrintable(Parameters& parameters) {
  for (Parameter& parameter : parameters) makePrintable({&parameter.name, &parameter.value});
}

std::shared_ptr<const System> checkedSystem(System system, const EntryCheck& require) {
  require(isWithinRange(system.nodes, 1, limits::nodes) && isWithinRange(system.acceleratorsPerNode, 0, limits::nodes),
          "has a system of an impossible size");
  require(isPlainName(system.key), "has a system whose key is not a plain name");
  makePrintable({&system.id, &system.name, &system.platform, &system.machine, &system.accelerator.model,
                 &system.accelerator.formFactor});
  return std::make_shared<const System>(std::move(system));
}

void enforceMeasurementRules(BundledResult& bundled, const EntryCheck& require) {
  Result& result = bundled.result;
  bundled.claimedToBeVerified = result.origin == Origin::Verified || result.isCatalogued();
  if (result.origin == Origin::Verified) result.origin = Origin::Unverified;
  if (result.isCatalogued()) result.provenance = Provenance::Log;
  result.key.clear();
  require(!result.path.empty(), "has no path");
  require(result.value.value_or(0) >= 0 && result.scalingFactor.value_or(1) > 0, "has a negative score");
  require(result.value || result.status != Status::Valid, "is valid but has no score");
  for (const Run& run : result.runs) require(run.value.value_or(0) >= 0, "has a run with a negative figure");
  makePrintable({&result.fingerprint, &result.round, &result.division, &result.category, &result.submitter,
                 &result.benchmark, &result.scenario, &result.preset, &result.dataset, &result.precision,
                 &result.metric.name, &result.metric.unit});
  makePrintable(result.parameters);
}

void enforceEditRules(BundledResult& bundled, const EntryCheck& require) {
  Annotation& annotation = bundled.result.annotation;
  annotation.publishedId = printable(annotation.publishedId);
  annotation.tags = parseTags(printable(join(annotation.tags, ",")));
  for (auto& [field, text] : bundled.corrections) text = printable(text);
  std::erase_if(bundled.corrections, [](const auto& correction) { return correction.second.empty(); });
  try {
    validateCorrections(bundled.corrections);
  } catch (const Error& error) {
    require(false, "has a wrong correction: " + error.cause().substr(0, error.cause().size() - 1));
  }
}

void enforceResultRules(std::vector<BundledResult>& results) {
  std::map<std::string, std::shared_ptr<const System>> systems;
  std::set<std::string> identities;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const EntryCheck require("results", index);
    BundledResult& bundled = results[index];
    Result& result = bundled.result;
    require(result.id > (index == 0 ? 0 : results[index - 1].result.id), "is not in the order of the ids");
    require(looksLikeRef(result.ref) && std::ranges::all_of(bundled.formerRefs, looksLikeRef), "has a malformed ref");
    require(identities.insert(result.ref).second, "has the ref of an earlier result");
    require(result.path.empty() || isConfinedPath(result.path), "has a path that leads out of the bundle");
    for (const Run& run : result.runs)
      require(run.file.empty() || isConfinedPath(run.file), "has a log whose path leads out of the bundle");
    require(bundled.detail.runs.empty() || bundled.detail.runs.size() == result.runs.size(),
            "has details of runs that it lacks");
    require(isWithinRange(result.measuredAtMs, 0, latestDateMs), "has an impossible date");
    enforceEditRules(bundled, require);
    if (result.isCatalogued() && !result.key.empty()) {
      require(identities.insert("key " + result.key).second, "has the key of an earlier result");
      result.system = std::make_shared<const System>();
      continue;
    }
    require(result.system != nullptr, "has no system");
    auto& system = systems[result.system->key];
    if (!system) system = checkedSystem(*result.system, require);
    result.system = system;
    enforceMeasurementRules(bundled, require);
  }
}

void enforceRunRules(Launch& launch, const EntryCheck& require) {
  constexpr std::int64_t mostRepeats = 2 * RunLimits::maxRepeats;  // A comparison of NVLink has two sides.
  require(launch.id > 0 && launch.sweep.value_or(1) > 0 && launch.result, "has no id or no result");
  require(hasEnded(launch.status.state), "has not ended");
  require(isConfinedPath(launch.folder), "has a folder that leads out of the bundle");
  require(isWithinRange(launch.createdMs, 0, latestDateMs), "has an impossible date");
  require(isWithinRange(launch.status.repeats, 0, mostRepeats) && isWithinRange(launch.status.finished, 0, mostRepeats),
          "has an impossible number of repeats");
  makePrintable({&launch.label, &launch.device, &launch.loggedPrecision});
  makePrintable(launch.coordinates);
}

void enforceFileRules(const std::vector<std::string>& files, const EntryCheck& require) {
  const std::set<std::string> names(files.begin(), files.end());
  require(names.size() == files.size(), "names a file twice");
  for (const std::string& file : files) {
    require(isDocumentPath(file), "names a file that leads out of its folder, or is not text, an image or a font");
    const auto below = names.lower_bound(file + "/");
    require(below == names.end() || !below->starts_with(file + "/"), "names a file that is also a folder");
  }
}

}  // namespace

Error malformedBundle(const std::string& fault) {
  return {"The bundle is malformed: " + printable(fault) + ". Nothing was imported from it.",
          "Ask its sender to write it again with `pitwall share`."};
}

void requireManifestWithinLimits(std::string_view json) {
  if (json.size() > bundle_limits::manifestBytes)
    throw bundleOverLimit(fmt::format("{} MiB in its manifest", bundle_limits::manifestBytes >> 20));
  std::size_t values = 0;
  std::ptrdiff_t depth = 0;
  bool isInString = false;
  for (std::size_t index = 0; index < json.size(); ++index) {
    const char letter = json[index];
    if (letter == '"') isInString = !isInString;
    if (isInString) {
      if (letter == '\\') ++index;
      continue;
    }
    const bool opens = letter == '[' || letter == '{';
    if (letter == ']' || letter == '}') --depth;
    if (opens && std::cmp_greater(++depth, bundle_limits::manifestDepth))
      throw malformedBundle(fmt::format("its manifest is nested more than {} deep", bundle_limits::manifestDepth));
    if ((opens || letter == ',') && ++values > bundle_limits::manifestValues)
      throw bundleOverLimit(countOf(bundle_limits::manifestValues, "value") + " in its manifest");
  }
}

void enforceManifestRules(BundleManifest& manifest) {
  if (!isPlainName(manifest.name)) throw malformedBundle("its name is not a plain one");
  if (!isWithinRange(manifest.createdMs, 0, latestDateMs)) throw malformedBundle("it has an impossible date");
  if (manifest.views.size() > bundle_limits::views) throw bundleOverLimit(countOf(bundle_limits::views, "view"));
  if (manifest.posts.size() > bundle_limits::posts) throw bundleOverLimit(countOf(bundle_limits::posts, "post"));
  enforceResultRules(manifest.results);
  for (std::size_t index = 0; BundledRun& run : manifest.runs) enforceRunRules(run.launch, {"runs", index++});
  std::set<std::string> names;
  for (std::size_t index = 0; BundledView& view : manifest.views) {
    view.name = std::string(trimmed(printable(view.name)));
    EntryCheck("views", index++)(!view.name.empty() && names.insert(view.name).second, "has no name of its own");
  }
  names.clear();
  std::set<std::string> postIds;
  for (std::size_t index = 0; const BundledPost& post : manifest.posts) {
    const EntryCheck require("posts", index++);
    require(isPlainName(post.folder) && names.insert(post.folder).second, "has no plain folder name of its own");
    require(post.id.empty() || postIds.insert(post.id).second, "has the id of an earlier post");
    require(!post.files.empty(), "has no files");
    enforceFileRules(post.files, require);
  }
  enforceFileRules(manifest.brandFiles, {"brand", 0});
}

}  // namespace pitwall
