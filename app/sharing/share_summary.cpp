// Says what a bundle holds, for the command and the dialog alike.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/sharing/share_plan.h"
#include "core/model/text.h"
#include "core/run/run_registry.h"

namespace pitwall {
namespace {

/// "a, b, c and 4 more"
std::string firstFewOf(std::vector<std::string> names, std::size_t most = 8) {
  const std::size_t count = names.size();
  names.resize(std::min(count, most));
  return join(names, ", ") + (count > most ? fmt::format(" and {} more", countOf(count - most, "")) : "");
}

std::string countUnlessZero(std::size_t count, std::string_view noun) { return count == 0 ? "" : countOf(count, noun); }

std::string describeResults(const std::vector<BundledResult>& results) {
  std::size_t runs = 0;
  std::size_t published = 0;
  for (const BundledResult& bundled : results) {
    if (bundled.result.isCatalogued()) {
      ++published;
    } else {
      runs += bundled.result.runs.size();
    }
  }
  const std::size_t own = results.size() - published;
  std::vector<std::string> parts;
  if (own > 0)
    parts.push_back(fmt::format("{} with {}, curves and settings", countOf(own, "result"), countOf(runs, "run")));
  if (published > 0) parts.push_back(countOf(published, "published result") + " by reference");
  return join(parts, "; ");
}

std::string describeSystems(const std::vector<BundledResult>& results) {
  std::set<std::string> names;
  for (const BundledResult& bundled : results) {
    const System& system = *bundled.result.system;
    if (!bundled.result.isCatalogued()) names.insert(printable(system.machine.empty() ? system.id : system.machine));
  }
  if (names.erase("") > 0) names.insert("(unnamed)");
  return firstFewOf({names.begin(), names.end()});
}

std::string describeEdits(const std::vector<BundledResult>& results) {
  std::size_t notes = 0;
  std::size_t resultIds = 0;
  std::set<std::string> tags;
  std::set<std::string> corrected;
  for (const BundledResult& bundled : results) {
    const Annotation& annotation = bundled.result.annotation;
    notes += annotation.note.empty() ? 0 : 1;
    resultIds += annotation.publishedId.empty() ? 0 : 1;
    tags.insert(annotation.tags.begin(), annotation.tags.end());
    if (!bundled.corrections.empty()) corrected.insert(bundled.result.system->key);
  }
  const std::string tagList = printable(firstFewOf({tags.begin(), tags.end()}));
  return joinNonEmpty({countUnlessZero(notes, "note"), countUnlessZero(resultIds, "result ID"),
                       countUnlessZero(corrected.size(), "corrected system"),
                       tags.empty() ? "" : fmt::format("{} ({})", countOf(tags.size(), "tag"), tagList)},
                      ", ");
}

std::string describeRunHistory(const std::vector<BundledRun>& runs) {
  const auto commands = std::ranges::count_if(runs, [](const BundledRun& run) { return run.launch.spec.isCommand(); });
  return joinNonEmpty(
      {countUnlessZero(runs.size(), "run"), commands == 0 ? "" : "with the text of " + countOf(commands, "command")},
      ", ");
}

std::string describeBrand(const BundleManifest& manifest) {
  return manifest.brandFiles.empty() && !manifest.posts.empty() ? "only each post's own"
                                                                : join(manifest.brandFiles, ", ");
}

std::string describeLogs(const SharePlan& plan) {
  const std::vector<std::string> secrets(plan.unknownSecrets.begin(), plan.unknownSecrets.end());
  return countUnlessZero(plan.logs.size(), "file") +
         (secrets.empty() ? "" : ", which may show the value of " + listedInProse(secrets));
}

}  // namespace

std::vector<ShareSummaryLine> summaryOf(const SharePlan& plan) {
  const BundleManifest& manifest = plan.manifest;
  std::vector<std::string> views;
  std::ranges::transform(manifest.views, std::back_inserter(views), &BundledView::name);
  std::vector<std::string> posts;
  posts.reserve(manifest.posts.size());
  for (const BundledPost& post : manifest.posts)
    posts.push_back(fmt::format("{} ({})", post.folder, firstFewOf(post.files)));
  std::vector<ShareSummaryLine> lines{{"Name", manifest.name},
                                      {"Results", describeResults(manifest.results)},
                                      {"Systems", describeSystems(manifest.results)},
                                      {"Edits", describeEdits(manifest.results)},
                                      {"Run history", describeRunHistory(manifest.runs)},
                                      {"Views", join(views, ", ")},
                                      {"Posts", join(posts, ", ")},
                                      {"Brand", describeBrand(manifest)},
                                      {"Logs", describeLogs(plan)},
                                      {"Left out", "node profiles, likely secrets and local paths"}};
  for (ShareSummaryLine& line : lines) {
    if (line.text.empty()) line.text = "none";
  }
  return lines;
}

}  // namespace pitwall
