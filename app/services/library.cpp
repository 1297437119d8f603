#include "app/services/library.h"

#include <algorithm>
#include <filesystem>

#include "core/analysis/scoring.h"
#include "core/bundle/bundle_source.h"
#include "core/catalog/catalog.h"
#include "core/ingest/hardware_names.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/posix/user_folders.h"
#include "db/catalog_store.h"

namespace pitwall {
namespace {

/// The release counts too, since its rules decide the checks that are stored with each result.
std::string catalogStampOf(const Catalog& catalog) { return PITWALL_VERSION " " + catalog.about().digest; }

void recognizeStored(const Catalog& catalog, FullResult& full) {
  // The published factor stands, and not one that Pitwall has worked out for a result that it took for unpublished.
  if (isNormalisedByRcp(full.result)) full.result.scalingFactor.reset();
  Diagnostics unreported;  // They are also among the result's warnings.
  catalog.recognize(full, unreported);
}

}  // namespace

std::string defaultDatabasePath() {
  if (std::string chosen = environmentVariable("PITWALL_DB"); !chosen.empty()) return chosen;
  if (const auto folder = userDataFolder()) return *folder / "pitwall.db";
  throw Error("HOME is not set, so the database has no default place.", "Name one with --db or PITWALL_DB.");
}

bool isUsualDatabase(const std::string& path) {
  return environmentVariable("PITWALL_DB").empty() && !environmentVariable("HOME").empty() &&
         path == defaultDatabasePath();
}

CatalogState catalogState(Database& database, Suite suite) {
  const std::optional<std::string> stamp = loadedCatalogStamp(database, suite);
  if (!stamp) return CatalogState::NotLoaded;
  return stamp == catalogStampOf(Catalog::bundled(suite)) ? CatalogState::Current : CatalogState::Outdated;
}

CatalogLoad loadCatalog(Database& database, Suite suite) { return loadCatalog(database, Catalog::bundled(suite)); }

CatalogLoad loadCatalog(Database& database, const Catalog& catalog) {
  const CatalogUpdate update{.suite = catalog.suite(),
                             .stamp = catalogStampOf(catalog),
                             .results = catalog.all(),
                             .mayRecognize = [&catalog](const Result& result) { return catalog.mayRecognize(result); },
                             .recognize = [&catalog](FullResult& full) { recognizeStored(catalog, full); }};
  const CatalogTally tally = replaceCatalog(database, update);
  return {.total = update.results.size(), .added = tally.added, .withdrawn = tally.withdrawn};
}

std::vector<AbsentResult> absentResults(const Filter& filter, const ResultPtrs& shown, Suite suite) {
  const auto sizes = filter.chosen(Field::Accelerators);
  const bool bySource = !filter.chosen(Field::Source).empty();
  std::set<std::string_view> submitters;
  for (const Result* result : bySource ? shown : ResultPtrs()) submitters.insert(result->submitter);
  const bool byAccelerator = !filter.chosen(Field::Accelerator).empty();
  std::set<std::string_view> models{""};
  for (const Result* result : byAccelerator ? shown : ResultPtrs()) models.insert(result->system->accelerator.model);
  std::vector<AbsentResult> absent = bundledCatalogAbout(suite).absent;
  std::erase_if(absent, [&](const AbsentResult& result) {
    if (!filter.mightMatch(result)) return true;
    if (bySource && !submitters.contains(result.submitter)) return true;
    if (byAccelerator && !models.contains(acceleratorMentionedIn(result.system).model)) return true;
    return !sizes.empty() && std::ranges::none_of(sizes, [&](const std::string& size) {
      return mayHaveAccelerators(result.system, asCount(parseNumber(size)));
    });
  });
  return absent;
}

std::string storedPath(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (isFromBundle(path) && !fs::exists(path, error)) return path;
  const fs::path absolute = fs::absolute(path, error);
  // A symbolic link to a file is not resolved, because a log is recognized by the link's name, such as result_0.txt.
  const bool isFile = fs::is_regular_file(absolute, error);
  const fs::path resolved = fs::weakly_canonical(isFile ? absolute.parent_path() : absolute, error);
  std::string stored = isFile ? resolved / absolute.filename() : resolved;
  if (error) stored = absolute.lexically_normal();
  while (stored.size() > 1 && stored.ends_with('/')) stored.pop_back();
  return stored;
}

}  // namespace pitwall
