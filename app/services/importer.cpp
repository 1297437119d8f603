#include "app/services/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "app/services/library.h"
#include "app/services/ordered_pool.h"
#include "app/services/source_jobs.h"
#include "core/model/text.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto progressInterval = std::chrono::milliseconds(100);
/// Each commit waits for the disk, so results are stored in batches.
constexpr auto commitInterval = std::chrono::milliseconds(500);
constexpr std::size_t batchResults = 64;

/// Unwinds a reader when the user cancels. It is not an Error, so that nothing reports it as a bad file.
struct Cancelled : std::exception {};

using SourceRecords = std::map<std::string, SourceRecord>;

SourceRecord recordOf(const std::string& key, const SourceRecords& records) {
  const auto found = records.find(key);
  return found == records.end() ? SourceRecord() : found->second;
}

class Importer {
 public:
  Importer(Database& database, const ImportRequest& request)
      : database_(database),
        request_(request),
        revision_(resultsRevision(database)),
        known_(loadSources(database)),
        disk_([this](std::size_t bytes) { onRead(bytes); }) {}

  ImportReport run() {
    try {
      discover();
      readAndStore();
    } catch (const Cancelled&) {
      report_.cancelled = true;
    }
    store();
    return std::move(report_);
  }

 private:
  void onRead(std::size_t bytes) {
    bytesRead_ += bytes;
    if (request_.stop.stop_requested() || abandoned_) throw Cancelled();
  }

  void checkProgress() {
    if (request_.stop.stop_requested()) throw Cancelled();
    if (!request_.onProgress || Clock::now() < nextProgress_) return;
    nextProgress_ = Clock::now() + progressInterval;
    request_.onProgress({done_, discovered_ ? jobs_.size() : 0, bytesRead_});
  }

  void discover() {
    std::vector<std::string> files;
    for (const std::string& typed : request_.paths) {
      const std::string path = storedPath(typed);
      std::error_code error;
      const auto status = std::filesystem::status(path, error);
      if (error) {
        report({Severity::Error, typed, 0, "It cannot be opened: " + whyCannotOpen(path, error.value()) + ".",
                "Check the path and its permissions."});
      } else if (is_directory(status)) {
        addJobs(discoverFolder(disk_, path, [this] { checkProgress(); }), path);
        roots_.push_back(path);
      } else {
        files.push_back(path);
      }
    }
    addJobs(discoverFiles(disk_, files, request_.table.has_value()), "");
    discovered_ = true;
  }

  void addJobs(Discovery found, const std::string& root) {
    for (const Diagnostic& diagnostic : found.diagnostics) report(diagnostic);
    noteUnreadable(found.diagnostics);
    const auto listedAs = [&](const std::string& own) {
      if (!request_.listedAs.empty()) return request_.listedAs;
      return root.empty() || !isWithin(own, root) ? own : root;
    };
    for (Source& source : found.sources) {
      const auto [entry, isNew] = jobIndexes_.try_emplace(source.key(), jobs_.size());
      if (isNew) {
        chooseTableOptions(source, known_);
        jobs_.push_back({source.key(), listedAs(source.isTable() ? source.key() : source.folder), std::move(source)});
      } else {  // Two of the paths overlap, or are parts of one folder.
        Source& earlier = *jobs_[entry->second].source;
        earlier.addLogs(source.logs);
        earlier.partial = earlier.partial && source.partial;
      }
    }
    for (const std::string& archive : found.archives) {
      if (jobIndexes_.try_emplace(archive, jobs_.size()).second)
        jobs_.push_back({archive, listedAs(archive), std::nullopt});
    }
  }

  void chooseTableOptions(Source& source, const SourceRecords& records) const {
    if (!source.isTable()) return;
    source.table = request_.table.value_or(TableOptions::fromTexts(recordOf(source.key(), records).tableOptions));
  }

  void readAndStore() {
    givenRounds_ = loadGivenRounds(database_);
    const JobContext context{disk_, known_, givenRounds_, request_.round, [this](std::size_t bytes) { onRead(bytes); }};
    OrderedPool<JobOutcome> pool(jobs_.size(), [&](std::size_t index) { return runSourceJob(jobs_[index], context); });
    try {
      std::set<std::string> keysWithResults;
      while (done_ < jobs_.size()) {
        checkProgress();
        std::optional<JobOutcome> outcome = pool.next(progressInterval);
        if (!outcome) continue;
        if (outcome->foundLogs) keysWithResults.insert(jobs_[done_].key);
        if (outcome->hasUnreadableInput) noteUnreadable(outcome->diagnostics);
        take(done_++, std::move(*outcome));
      }
      reportRootsWithoutResults(keysWithResults);
    } catch (...) {
      abandoned_ = true;  // Otherwise the pool would finish its files before it ends.
      throw;
    }
  }

  void take(std::size_t job, JobOutcome outcome) {
    for (const SourceUpdate& update : outcome.updates) batchedResults_ += update.results ? update.results->size() : 0;
    batch_.emplace_back(job, std::move(outcome));
    if (batchedResults_ >= batchResults || Clock::now() > nextCommit_) store();
  }

  /// A job builds on what was stored of its source when the import began: the logs that single files add to, the round
  /// and the table's options. If another process has changed that since, the job is done again under the write lock.
  void redoOutdatedJobs() {
    if (resultsRevision(database_) != revision_) latest_ = loadSources(database_);
    if (!latest_) return;
    const DiskTree disk;
    const JobContext context{disk, *latest_, givenRounds_, request_.round, [](std::size_t /*bytes*/) {}};
    for (auto& [index, outcome] : batch_) {
      SourceJob job = jobs_[index];
      if (outcome.updates.empty() || recordOf(job.key, *latest_) == recordOf(job.key, known_)) continue;
      if (job.source) chooseTableOptions(*job.source, *latest_);
      outcome = runSourceJob(job, context);
    }
  }

  /// Counts and reports the batch's outcomes, and returns their updates.
  std::vector<SourceUpdate> takeBatch() {
    std::vector<SourceUpdate> updates;
    for (auto& [index, outcome] : std::exchange(batch_, {})) {
      for (const Diagnostic& diagnostic : outcome.diagnostics) report(diagnostic);
      report_.unchanged += outcome.unchanged;
      if (outcome.foundLogs) report_.importPaths.insert(outcome.importPath);
      std::ranges::move(outcome.updates, std::back_inserter(updates));
    }
    return updates;
  }

  void store() {
    ImportTally tally;
    if (std::ranges::all_of(batch_, [](const auto& entry) { return entry.second.updates.empty(); })) {
      takeBatch();
    } else {
      auto transaction = database_.writing();
      redoOutdatedJobs();
      tally = storeSources(database_, takeBatch(), placeStillExists);
      revision_ = resultsRevision(database_);
      transaction.commit();
    }
    batchedResults_ = 0;
    nextCommit_ = Clock::now() + commitInterval;
    report_.added += tally.added;
    report_.attached += tally.attached;
    report_.updated += tally.updated;
    report_.unchanged += tally.duplicates;
    for (const Diagnostic& diagnostic : tally.diagnostics) report(diagnostic);
  }

  /// Records what could not be read, so that the folder around it is not also reported as having no logs.
  void noteUnreadable(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (diagnostic.severity == Severity::Error) unreadable_.insert(diagnostic.file);
    }
  }

  void reportRootsWithoutResults(const std::set<std::string>& keysWithResults) {
    for (const std::string& root : roots_) {
      const auto below = [&root](const std::string& key) {
        // Naming one run of an Inference or Storage result imports the whole result, whose folder is above it.
        return isWithin(key, root) || key == parentOf(root) + "/*" ||
               (key.ends_with("/performance") && isWithin(lowercase(root), lowercase(key))) ||
               (key.ends_with("/mlperf_storage") && isWithin(root, parentOf(key)));
      };
      const auto inside = [&root](const std::string& path) { return isWithin(path, root); };
      if (std::ranges::none_of(keysWithResults, below) && std::ranges::none_of(unreadable_, inside))
        report(noLogsIn(root));
    }
  }

  /// Drops repeated diagnostics. A system file, for example, is read once for each of its results.
  void report(const Diagnostic& diagnostic) {
    if (reported_.insert(diagnostic.toText()).second) report_.diagnostics.push_back(diagnostic);
  }

  Database& database_;
  const ImportRequest& request_;
  std::int64_t revision_;  ///< The database's revision when this import last read or wrote it.
  const SourceRecords known_;
  std::optional<SourceRecords> latest_;  ///< Loaded once another process has written.
  TextMap givenRounds_;
  const DiskTree disk_;
  std::vector<std::string> roots_;
  std::vector<SourceJob> jobs_;
  std::map<std::string, std::size_t> jobIndexes_;
  bool discovered_ = false;
  std::size_t done_ = 0;
  std::atomic<std::uint64_t> bytesRead_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::set<std::string> unreadable_;
  std::vector<std::pair<std::size_t, JobOutcome>> batch_;  ///< Each with the index of its job.
  std::size_t batchedResults_ = 0;
  Clock::time_point nextProgress_ = Clock::now() + progressInterval;
  Clock::time_point nextCommit_ = Clock::now() + commitInterval;
  std::set<std::string> reported_;
  ImportReport report_;
};

}  // namespace

std::string ImportReport::summary() const {
  const auto part = [](std::size_t count, const char* what) {
    return count == 0 ? "" : countOf(count, "") + " " + what;
  };
  const auto errors = static_cast<std::size_t>(std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity));
  const std::size_t warnings = diagnostics.size() - errors;
  const char* nothing = bundles.empty() ? "Nothing was imported" : "No result was imported";
  const std::string stored =
      results() == 0 ? nothing
                     : fmt::format("Imported {} ({})", countOf(results(), "result"),
                                   joinNonEmpty({part(added, "new"), part(attached, "attached to the catalogue's"),
                                                 part(updated, "updated"), part(unchanged, "unchanged")},
                                                ", "));
  const std::string faults = joinNonEmpty(
      {errors > 0 ? countOf(errors, "error") : "", warnings > 0 ? countOf(warnings, "warning") : ""}, ", ");
  return joinNonEmpty({cancelled ? "Cancelled." : "", joinNonEmpty({stored, faults}, "; ") + ".", join(bundles, " ")},
                      " ");
}

ImportReport importPaths(Database& database, const ImportRequest& request) { return Importer(database, request).run(); }

}  // namespace pitwall
