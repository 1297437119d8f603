// Merges a bundle's results by their refs, and the records of their runs.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

#include "app/services/library.h"
#include "app/sharing/bundle_merge.h"
#include "app/sharing/portable_results.h"
#include "core/analysis/figures.h"
#include "core/bundle/bundle_source.h"
#include "core/catalog/catalog.h"
#include "core/model/text.h"
#include "db/bundle_store.h"
#include "db/launch_store.h"
#include "db/ref_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

bool hasSameScore(const Result& one, const Result& other) {
  return std::tie(one.value, one.metric, one.status, one.round) ==
         std::tie(other.value, other.metric, other.status, other.round);
}

std::string describeScore(const Result& result) {
  return joinNonEmpty({formatScore(result), nameOf(result.status), result.round.empty() ? "" : "v" + result.round},
                      ", ");
}

class ResultMerger {
 public:
  explicit ResultMerger(BundleMerge& merge)
      : merge_(merge), database_(merge.database), catalogs_(merge.bundle.manifest.catalogs) {
    std::ranges::sort(catalogs_, std::greater(), &BundledCatalog::firstId);
  }

  /// Results and catalogues are added in the sender's order, and with the sender's ids where those are free, since
  /// charts break ties by id.
  void run() {
    std::size_t claims = 0;
    for (const BundledResult& bundled : merge_.bundle.manifest.results) {
      loadCatalogsUpTo(bundled.result.id);
      const auto id = bundled.result.isCatalogued() ? mergePublished(bundled) : mergeMeasured(bundled);
      if (id) merge_.resultIds[bundled.result.id] = *id;
      claims += bundled.claimedToBeVerified ? 1 : 0;
    }
    loadCatalogsUpTo(std::numeric_limits<ResultId>::max());
    compareWithListedResults();
    if (claims > 0) {
      merge_.warn(
          fmt::format("It calls {} verified or published without a reference to the catalogue. A bundle "
                      "cannot make a result verified, so each is stored as unverified.",
                      countOf(claims, "result")));
    }
    if (!unknown_.empty()) {
      merge_.warn(fmt::format("It refers to {} that your catalogue lacks, such as {}. Figures that draw on those "
                              "will differ.",
                              countOf(unknown_.size(), "published result"), printable(unknown_.front())),
                  "Update Pitwall, and import the bundle again.");
    }
  }

 private:
  /// Explains why the list of imports may count more or fewer results than the bundle has.
  void compareWithListedResults() {
    std::set<ResultId> merged;
    std::set<ResultId> published;
    for (const BundledResult& bundled : merge_.bundle.manifest.results) {
      const auto id = merge_.resultIds.find(bundled.result.id);
      if (id != merge_.resultIds.end()) (bundled.result.isCatalogued() ? published : merged).insert(id->second);
    }
    std::vector<std::string> dropped;
    for (const Result& listed : listResults(database_, merge_.source)) {
      published.erase(listed.id);
      if (!listed.isCatalogued() && !merged.contains(listed.id)) dropped.push_back(listed.ref);
    }
    if (!published.empty()) {
      merge_.remarks.push_back(fmt::format("The count includes {}, which the list of imports leaves to the catalogue.",
                                           countOf(published.size(), "published result")));
    }
    if (dropped.empty() || !merge_.isNewest) return;
    merge_.warn(fmt::format("It no longer has {} that an earlier bundle of its name brought, such as {}. Nothing was "
                            "deleted, so a result that its sender has renamed now appears twice.",
                            countOf(dropped.size(), "result"), dropped.front()),
                fmt::format("To keep only what this bundle has, use File ▸ Delete an import or `pitwall remove {}`, "
                            "and import it again.",
                            shellWord(merge_.source)));
  }

  void loadCatalogsUpTo(ResultId id) {
    for (; !catalogs_.empty() && catalogs_.back().firstId <= id; catalogs_.pop_back()) {
      const auto [suite, firstId] = catalogs_.back();
      if (bundledCatalogAbout(suite).results == 0 || catalogState(database_, suite) != CatalogState::NotLoaded)
        continue;
      preferNextResultId(database_, firstId);
      const CatalogLoad load = loadCatalog(database_, suite);
      justLoaded_.insert(suite);
      merge_.remarks.push_back(fmt::format("Loaded {} of MLPerf {} from your catalogue.",
                                           countOf(load.total, "published result"), traitsOf(suite).title));
    }
  }

  const FullResult* findInCatalog(const Result& reference) {
    const auto [entry, isNew] = published_.try_emplace(reference.suite);
    if (isNew) {
      for (FullResult& full : Catalog::bundled(reference.suite).all()) {
        std::string key = full.result.key;
        entry->second.emplace(std::move(key), std::move(full));
      }
    }
    const auto found = entry->second.find(reference.key);
    return found == entry->second.end() ? nullptr : &found->second;
  }

  /// Points a result's runs at the bundle's logs. A log that an earlier bundle brought is kept if this one has none.
  void placeLogs(Result& result, const Result& sent, std::optional<ResultId> overwritten) {
    std::vector<Run> earlier;
    if (overwritten) {
      const Result listed{.id = *overwritten, .listedRuns = 1};
      earlier = sourceOf(database_).withRuns(listed).runs;
    }
    result.path = merge_.source + "/" + sent.path;
    for (std::size_t index = 0; index < result.runs.size(); ++index) {
      Run& run = result.runs[index];
      const std::string& file = sent.runs[index].file;
      run.line = sent.runs[index].line;
      run.file = file.empty() ? "" : merge_.source + "/" + file;
      if (merge_.bundle.logs.contains(logMember(file))) {
        run.file = merge_.archive + "/" + logMember(file);
        merge_.needsArchive = true;
      } else if (index < earlier.size() && earlier[index].file.ends_with("/" + logMember(file)) &&
                 earlier[index].startMs == run.startMs) {
        run.file = earlier[index].file;
      }
    }
  }

  /// Every figure comes from the receiver's catalogue. The bundle adds only what the catalogue lacks of the logs.
  std::optional<ResultId> mergePublished(const BundledResult& bundled) {
    const Result& reference = bundled.result;
    const std::optional<ResultPlace> place = placeOfResult(database_, idOfKey(database_, reference.key));
    if (place && !place->isCatalogued) return skipUnknown(reference);
    const bool mayAttach =
        !place || place->importPath.empty() || (place->importPath == merge_.source && merge_.isNewest);
    const bool hasLogs = !reference.path.empty() && !reference.runs.empty();
    const FullResult* published = !place || (hasLogs && mayAttach) ? findInCatalog(reference) : nullptr;
    const bool attaches = hasLogs && published != nullptr && published->result.runs.size() == reference.runs.size();
    if (place && !attaches) {
      ++(justLoaded_.contains(reference.suite) ? merge_.report.added : merge_.report.unchanged);
      return place->id;
    }
    if (published == nullptr) return skipUnknown(reference);

    FullResult full = *published;
    const std::optional<ResultId> overwritten = place ? std::optional(place->id) : std::nullopt;
    if (attaches) {
      placeLogs(full.result, reference, overwritten);
      if (!full.result.measuredAtMs) full.result.measuredAtMs = reference.measuredAtMs;
      full.detail.runs = bundled.detail.runs;
      full.detail.warnings = bundled.detail.warnings;
      full.detail.settings.insert(bundled.detail.settings.begin(), bundled.detail.settings.end());
    }
    if (!place || justLoaded_.contains(reference.suite)) {
      ++merge_.report.added;
    } else {
      ++(place->importPath.empty() ? merge_.report.attached : merge_.report.unchanged);
    }
    if (!place) preferNextResultId(database_, reference.id);
    return writeBundledResult(database_, merge_.source, full, overwritten);
  }

  std::nullopt_t skipUnknown(const Result& reference) {
    unknown_.push_back(reference.key);
    return std::nullopt;
  }

  /// The stored result that has the ref, or else the one that this sender shared before its ref changed.
  std::optional<ResultPlace> counterpartOf(const BundledResult& bundled) {
    std::optional<ResultPlace> place = placeOfResult(database_, idOfRef(database_, bundled.result.ref));
    if (place && !written_.contains(place->id)) return place;
    for (const std::string& former : bundled.formerRefs) {
      place = placeOfResult(database_, idOfRef(database_, former));
      const bool isEarlierVersion = place && place->importPath == merge_.source && !place->isCatalogued;
      if (isEarlierVersion && !written_.contains(place->id) && !currentRefs().contains(former)) return place;
    }
    return std::nullopt;
  }

  const std::set<std::string>& currentRefs() {
    if (currentRefs_.empty()) {
      for (const BundledResult& bundled : merge_.bundle.manifest.results) currentRefs_.insert(bundled.result.ref);
    }
    return currentRefs_;
  }

  std::optional<ResultId> mergeMeasured(const BundledResult& bundled) {
    const Result& sent = bundled.result;
    const std::optional<ResultPlace> place = counterpartOf(bundled);
    if (place) {
      const Result stored = listResultsById(database_, {place->id}).front();
      const bool isTheirs = place->importPath == merge_.source && !place->isCatalogued;
      if (!isTheirs && !hasSameScore(stored, sent)) {
        merge_.warn(fmt::format("You have {} as {}, and the bundle has it as {}. Yours was kept.", sent.ref,
                                describeScore(stored), describeScore(sent)));
      }
      const bool isUpdated = isTheirs && merge_.isNewest && (stored.ref != sent.ref || !hasSameScore(stored, sent));
      ++(isUpdated ? merge_.report.updated : merge_.report.unchanged);
      if (!isTheirs || !merge_.isNewest) return place->id;
    } else {
      ++merge_.report.added;
      preferNextResultId(database_, sent.id);
    }
    const std::optional<ResultId> overwritten = place ? std::optional(place->id) : std::nullopt;
    FullResult full{.result = sent, .detail = bundled.detail};
    placeLogs(full.result, sent, overwritten);
    full.result.key = place ? place->key : freeKeyFor(full.result);
    full.result.annotation = {};
    auto system = std::make_shared<System>(*sent.system);
    system->key = merge_.source + "/#" + system->key;
    full.result.system = std::move(system);
    const ResultId id = writeBundledResult(database_, merge_.source, full, overwritten);
    for (const std::string& former : bundled.formerRefs) {
      if (!currentRefs().contains(former)) addFormerRef(database_, former, id);
    }
    written_.insert(id);
    if (!place) merge_.addedResults.insert(id);
    return id;
  }

  std::string freeKeyFor(const Result& result) {
    std::string key = result.path + "#" + result.ref;
    while (idOfKey(database_, key)) key += "+";
    return key;
  }

  BundleMerge& merge_;
  Database& database_;
  std::vector<BundledCatalog> catalogs_;  ///< Those that are still to be loaded. The next one is at the back.
  std::set<Suite> justLoaded_;
  std::map<Suite, std::map<std::string, FullResult>> published_;
  std::set<std::string> currentRefs_;
  std::set<ResultId> written_;
  std::vector<std::string> unknown_;
};

/// Returns a run as the receiver stores it, but with the sender's ids. Throws Error if its settings cannot be read.
Launch recordOfRun(const BundleMerge& merge, const BundledRun& run) {
  Launch launch = run.launch;
  launch.spec = runSpecFromJson(run.specJson);
  validate(launch.spec);
  launch.result = merge.resultIds.at(*launch.result);
  launch.folder = merge.source + "/" + launch.folder;
  launch.status.message = joinNonEmpty({recordOnlyNotice(merge.name()), launch.status.message}, " ");
  // The sender's own machine is not this one.
  std::vector<std::string>& nodes = launch.spec.placement.nodes;
  if (nodes.empty()) nodes.emplace_back(localNode);
  std::ranges::replace(nodes, std::string(localNode), "the machine of " + merge.name());
  return launch;
}

}  // namespace

void mergeResults(BundleMerge& merge) { ResultMerger(merge).run(); }

void mergeRunHistory(BundleMerge& merge) {
  std::map<std::pair<std::int64_t, std::optional<ResultId>>, Launch> known;
  for (const Launch& launch : loadLaunches(merge.database)) known[{launch.createdMs, launch.result}] = launch;
  std::map<LaunchId, Launch> added;
  for (const BundledRun& run : merge.bundle.manifest.runs) {
    const Launch& sent = run.launch;
    if (!merge.resultIds.contains(*sent.result)) continue;
    if (const auto found = known.find({sent.createdMs, merge.resultIds.at(*sent.result)}); found != known.end()) {
      if (sent.sweep && found->second.sweep) merge.sweepIds[*sent.sweep] = *found->second.sweep;
      continue;
    }
    try {
      added.try_emplace(sent.id, recordOfRun(merge, run));
    } catch (const Error& error) {
      merge.warn(
          fmt::format("The record of run {} was skipped, and its result was imported. {}", sent.id, error.cause()),
          "A newer Pitwall may be able to read it.");
    }
  }
  for (auto& [sentId, launch] : added) {
    // A sweep has the number of its first run, which may not be in the bundle.
    const bool isFirstOfSweep = launch.sweep && !merge.sweepIds.contains(*launch.sweep);
    if (isFirstOfSweep) merge.sweepIds[*launch.sweep] = reserveLaunchId(merge.database, *launch.sweep);
    launch.id =
        isFirstOfSweep && launch.sweep == sentId ? merge.sweepIds.at(sentId) : reserveLaunchId(merge.database, sentId);
    if (launch.sweep) launch.sweep = merge.sweepIds.at(*launch.sweep);
    addRecordedLaunch(merge.database, launch);
  }
  if (!added.empty()) merge.brought.push_back("the records of " + countOf(added.size(), "run"));
}

}  // namespace pitwall
