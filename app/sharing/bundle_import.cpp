#include "app/sharing/bundle_import.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/services/library.h"
#include "app/sharing/bundle_merge.h"
#include "app/sharing/handover.h"
#include "core/bundle/bundle_source.h"
#include "core/catalog/catalog.h"
#include "core/ingest/file_tree.h"
#include "core/model/text.h"
#include "core/run/run_registry.h"
#include "db/bundle_store.h"
#include "db/import_store.h"
#include "db/moved_folders.h"
#include "db/result_queries.h"
#include "db/result_rows.h"

namespace pitwall {
namespace {

/// A copy of a database file still names the original's folders, which are not its to clean.
void deleteArchives(Database& database, const std::vector<std::string>& archives) {
  for (const std::filesystem::path archive : archives) {
    std::error_code error;
    if (equivalent(archive.parent_path(), bundlesFolderOf(database.path()), error)) remove(archive, error);
  }
}

/// The logs stay packed in a copy of the bundle, from which the log viewer reads them as from any other archive.
void keepArchive(BundleMerge& merge, std::string_view bytes) {
  if (!merge.needsArchive) return;
  merge.files.write(parentOf(merge.archive), leafOf(merge.archive), bytes);
  recordBundleArchive(merge.database, merge.source, merge.archive);
}

std::string describeMerge(const BundleMerge& merge) {
  std::vector<std::string> sentences{
      merge.brought.empty() ? fmt::format("It is listed as \"{}\".", merge.source)
                            : fmt::format("\"{}\" brought {}.", merge.source, listedInProse(merge.brought))};
  if (!merge.isNewest) sentences.emplace_back("You have imported a newer bundle of that name, so nothing was updated.");
  sentences.insert(sentences.end(), merge.remarks.begin(), merge.remarks.end());
  return join(sentences, " ");
}

/// Throws Error, and then has changed nothing.
ImportReport importBundle(Database& database, const std::string& file, const std::stop_token& stop) {
  const std::string bytes = readBundleBytes(file);
  const BundleFile bundle = readBundleFile(bytes, stop);
  auto transaction = database.writing();
  BundleMerge merge{
      .database = database,
      .bundle = bundle,
      .file = file,
      .source = bundleSourceNamed(bundle.manifest.name),
      .archive = fmt::format("{}/{}.zip", storedPath(bundlesFolderOf(database.path())), stableHash(bytes))};
  merge.isNewest = recordBundle(database, merge.source, bundle.manifest.createdMs);
  for (const auto step : {mergeResults, mergeRunHistory, mergeEdits, mergeViews, mergePosts, mergeBrand}) {
    step(merge);
    if (stop.stop_requested()) throw Error("The import was cancelled.", "");
  }
  keepArchive(merge, bytes);
  const std::vector<std::string> unusedArchives = releaseUnusedArchives(database);
  commitResultChanges(database, transaction);
  merge.files.commit();
  deleteArchives(database, unusedArchives);
  merge.report.importPaths = {merge.source};
  merge.report.bundles = {describeMerge(merge)};
  return std::move(merge.report);
}

void addToReport(ImportReport& total, ImportReport report) {
  total.added += report.added;
  total.attached += report.attached;
  total.updated += report.updated;
  total.unchanged += report.unchanged;
  total.importPaths.merge(report.importPaths);
  std::ranges::move(report.diagnostics, std::back_inserter(total.diagnostics));
  std::ranges::move(report.bundles, std::back_inserter(total.bundles));
}

void deleteUntouchedViews(Database& database, const std::string& source) {
  TextMap received = loadReceivedItems(database, source, viewItemName(""));
  for (const auto& [name, options] : loadViews(database)) {
    if (received[viewItemName(name)] == digestOfView(options)) deleteView(database, name);
  }
}

/// Published results outlive an import, and must not keep the settings that a bundle has added to them.
void restorePublishedResults(Database& database, const std::vector<Result>& removed) {
  std::map<Suite, std::set<std::string>> keys;
  for (const Result& result : removed) {
    if (result.isCatalogued() && idOfKey(database, result.key)) keys[result.suite].insert(result.key);
  }
  for (const auto& [suite, ofSuite] : keys) {
    std::vector<FullResult> published = Catalog::bundled(suite).all();
    std::erase_if(published, [&ofSuite](const FullResult& full) { return !ofSuite.contains(full.result.key); });
    storeCatalog(database, published);
  }
}

}  // namespace

ImportReport importPathsAndBundles(Database& database, ImportRequest request) {
  std::vector<std::string> bundles;
  std::ranges::copy_if(request.paths, std::back_inserter(bundles), isBundleFile);
  std::erase_if(request.paths, [&bundles](const std::string& path) { return std::ranges::count(bundles, path) > 0; });
  // Logs come first, so that a result that both have is the user's own.
  ImportReport report = request.paths.empty() ? ImportReport() : importPaths(database, request);
  for (const std::string& file : bundles) {
    if (report.cancelled) break;
    try {
      addToReport(report, importBundle(database, file, request.stop));
    } catch (const Error& error) {
      report.cancelled = request.stop.stop_requested();
      if (!report.cancelled) report.diagnostics.push_back({Severity::Error, file, 0, error.cause(), error.nextStep()});
    }
  }
  return report;
}

std::optional<std::size_t> removeImportOrBundle(Database& database, const std::string& path) {
  const std::string stored =
      isBundleFile(path) ? bundleSourceNamed(readBundleFile(readBundleBytes(path)).manifest.name) : storedPath(path);
  auto transaction = database.writing();
  std::vector<Result> ofBundle;
  if (hasBundle(database, stored)) {
    handOverToOtherBundles(database, stored);
    ofBundle = listResults(database, stored);
    deleteUntouchedViews(database, stored);
    forgetBundle(database, stored);
  }
  const std::optional<std::size_t> removed = removeImport(database, stored);
  restorePublishedResults(database, ofBundle);
  const std::vector<std::string> unusedArchives = releaseUnusedArchives(database);
  transaction.commit();
  deleteArchives(database, unusedArchives);
  return removed;
}

}  // namespace pitwall
