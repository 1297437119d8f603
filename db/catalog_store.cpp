#include "db/catalog_store.h"

#include <unordered_map>
#include <unordered_set>

#include "core/bundle/bundle_source.h"
#include "core/model/diagnostic.h"
#include "db/result_queries.h"
#include "db/result_rows.h"

namespace pitwall {
namespace {

/// Lets a large transaction stay in memory until it commits, which is faster and does not keep readers out meanwhile.
class LargePageCache {
 public:
  explicit LargePageCache(Database& database) : database_(database) { database.execute("PRAGMA cache_size = -65536"); }
  LargePageCache(const LargePageCache&) = delete;
  LargePageCache& operator=(const LargePageCache&) = delete;
  ~LargePageCache() {
    try {
      database_.execute("PRAGMA cache_size = -8192");  // As Database sets it.
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the connection still works, with more memory.
    }
  }

 private:
  Database& database_;
};

struct CatalogRow {
  ResultId id = 0;
  bool hasLogs = false;
};

std::optional<CatalogRow> rowWithKey(Database& database, const std::string& key) {
  Statement query = database.query("SELECT id, source_key IS NOT NULL FROM results WHERE key = ?", key);
  if (!query.step()) return std::nullopt;
  CatalogRow row;
  query.read(row.id, row.hasLogs);
  return row;
}

std::vector<ResultId> resultIdsOf(Statement rows) {
  std::vector<ResultId> ids;
  while (rows.step()) ids.push_back(rows.next<ResultId>());
  return ids;
}

/// A result with logs attached keeps the runs and details that the logs gave it, and takes the catalogue's verdict.
/// Its next import brings the rest up to date, since a new catalogue makes every source be read again.
void refreshAttachedResult(Database& database, ResultId id, const Result& result, std::int64_t systemId) {
  database.execute(
      "UPDATE results SET from_catalog = 1, catalogued = 1, provenance = ?, origin = ?, status = ?, value = ?, "
      "scaling_factor = "
      "coalesce(?, scaling_factor), system_id = ? WHERE id = ?",
      result.provenance, result.origin, result.status, result.value, result.scalingFactor, systemId, id);
  writeListedId(database, id, result);
}

std::size_t writePublishedResults(Database& database, const std::vector<FullResult>& results) {
  std::unordered_map<const System*, std::int64_t> systemIds;
  std::size_t added = 0;
  for (const FullResult& full : results) {
    const auto [system, isNewSystem] = systemIds.try_emplace(full.result.system.get());
    if (isNewSystem) system->second = writeSystem(database, *full.result.system);
    const std::optional<CatalogRow> row = rowWithKey(database, full.result.key);
    if (!row) {
      writeResult(database, full, std::nullopt, std::nullopt, system->second);
      ++added;
    } else if (row->hasLogs) {
      refreshAttachedResult(database, row->id, full.result, system->second);
    } else {
      writeResult(database, full, row->id, std::nullopt, system->second);
    }
  }
  return added;
}

/// An import recognizes published logs whether or not the catalogue is loaded, but only those that its release knew.
/// A result from a bundle is never adopted: its runs are only its sender's word, and must not become a published one's.
void adoptImportedResults(Database& database, const CatalogUpdate& update) {
  const std::vector<ResultId> ids = resultIdsOf(database.query(
      "SELECT id FROM results WHERE source_key > '' AND NOT catalogued AND origin != ?", Origin::NonMlperf));
  for (const Result& listed : listResultsById(database, ids)) {
    if (isFromBundle(listed.importPath) || !update.mayRecognize(listed)) continue;
    FullResult full = sourceOf(database).whole(listed);
    update.recognize(full);
    if (!full.result.isCatalogued()) continue;
    const std::optional<CatalogRow> twin = rowWithKey(database, full.result.key);
    if (twin && twin->id != listed.id) {
      if (twin->hasLogs) continue;
      database.execute("DELETE FROM results WHERE id = ?", twin->id);
    }
    writeResult(database, full, listed.id,
                database.single<std::string>("SELECT source_key FROM results WHERE id = ?", listed.id));
  }
}

/// The edits of a deleted result wait under its key, in case it comes back.
std::size_t removeWithdrawnResults(Database& database, const CatalogUpdate& update) {
  std::unordered_set<std::string_view> keys;
  for (const FullResult& full : update.results) keys.insert(full.result.key);
  std::vector<ResultId> withdrawn;
  for (Statement row = database.query("SELECT id, key FROM results WHERE catalogued AND suite = ?", update.suite);
       row.step();) {
    const auto id = row.next<ResultId>();
    if (!keys.contains(row.next<std::string_view>())) withdrawn.push_back(id);
  }
  for (const ResultId id : withdrawn) {
    if (database.execute("DELETE FROM results WHERE id = ? AND source_key IS NULL", id) > 0) continue;
    database.execute("UPDATE results SET from_catalog = 0, catalogued = 0, provenance = ?, origin = ? WHERE id = ?",
                     Provenance::Log, Origin::Unverified, id);
    database.execute("DELETE FROM listed_ids WHERE result_id = ?", id);
    database.execute("UPDATE sources SET stamp = '' WHERE key = (SELECT source_key FROM results WHERE id = ?)", id);
  }
  return withdrawn.size();
}

}  // namespace

CatalogTally replaceCatalog(Database& database, const CatalogUpdate& update) {
  const LargePageCache cache(database);
  auto transaction = database.writing();
  CatalogTally tally;
  // A result whose key has changed is withdrawn under the old one, and its logs are then adopted under the new.
  tally.withdrawn = removeWithdrawnResults(database, update);
  adoptImportedResults(database, update);
  tally.added = writePublishedResults(database, update.results);
  database.execute("INSERT OR REPLACE INTO catalogs VALUES (?, ?)", update.suite, update.stamp);
  commitResultChanges(database, transaction);
  return tally;
}

std::size_t storeCatalog(Database& database, const std::vector<FullResult>& results) {
  auto transaction = database.writing();
  const std::size_t added = writePublishedResults(database, results);
  commitResultChanges(database, transaction);
  return added;
}

std::optional<std::string> loadedCatalogStamp(Database& database, Suite suite) {
  return database.single<std::string>("SELECT stamp FROM catalogs WHERE suite = ?", suite);
}

}  // namespace pitwall
