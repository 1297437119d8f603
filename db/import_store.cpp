#include "db/import_store.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/model/result_ref.h"
#include "db/json_columns.h"
#include "db/launch_facts.h"
#include "db/result_rows.h"

namespace pitwall {
namespace {

std::set<ResultId> idsIn(Statement rows) {
  std::set<ResultId> ids;
  while (rows.step()) ids.insert(rows.next<ResultId>());
  return ids;
}

/// A source that was skipped as a duplicate must be read again once any result has been deleted or changed.
void forgetDuplicates(Database& database) {
  database.execute("UPDATE sources SET stamp = '' WHERE duplicate_of != ''");
}

StoredResult loadStoredResult(Database& database, ResultId id, bool isOfSource) {
  StoredResult stored{.id = id};
  Statement row = database.query(
      "SELECT results.key, source_key, path, fingerprint, catalogued, from_catalog, unit, round, submitter, system, "
      "benchmark, scenario, preset, status, value, division, provenance FROM results JOIN systems ON systems.id = "
      "system_id "
      "WHERE results.id = ?",
      id);
  if (!row.step()) database.failAsDamaged("a result has no system");
  ResultNames& names = stored.names;
  row.read(stored.key, stored.sourceKey, stored.path, stored.fingerprint, stored.isCatalogued, stored.loadedWithCatalog,
           stored.unit, names.round, names.submitter, names.system, names.benchmark, names.scenario, names.preset,
           names.status, names.value, names.division);
  if (!isOfSource) return stored;
  for (Statement run = database.query("SELECT file FROM runs WHERE result_id = ? AND file != ''", id); run.step();)
    stored.files.insert(run.next<std::string>());
  if (row.next<Provenance>() == Provenance::Table) {
    stored.otherCells = mapFromColumn(
        database.single<std::string>("SELECT settings FROM result_details WHERE result_id = ?", id).value_or(""));
  }
  return stored;
}

/// The stored results that the plan for an update depends on.
std::vector<StoredResult> loadRelatedResults(Database& database, const SourceUpdate& update) {
  const std::set<ResultId> own =
      idsIn(database.query("SELECT id FROM results WHERE source_key = ?", update.source.key));
  std::set<ResultId> related = own;
  if (update.results) {
    std::set<std::string_view> fingerprints{""};
    for (const auto& [result, detail] : *update.results) {
      related.merge(idsIn(database.query("SELECT id FROM results WHERE key = ?", result.key)));
      if (!result.isCatalogued() && fingerprints.insert(result.fingerprint).second)
        related.merge(idsIn(database.query("SELECT id FROM results WHERE fingerprint = ?", result.fingerprint)));
    }
  }
  std::vector<StoredResult> stored;
  stored.reserve(related.size());
  for (const ResultId id : related) stored.push_back(loadStoredResult(database, id, own.contains(id)));
  return stored;
}

void markForRereading(Database& database, const std::string& sourceKey) {
  database.execute("UPDATE sources SET stamp = '' WHERE key = ?", sourceKey);
}

void writeSource(Database& database, const SourceRecord& source, const std::string& duplicateOf) {
  database.execute(
      "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
      "(import_path, stamp, round, logs, duplicate_of, table_options) = (?2, ?3, ?4, ?5, ?6, ?7)",
      source.key, source.importPath, source.stamp, source.round, listColumn(source.logs),
      duplicateOf.empty() ? source.duplicateOf : duplicateOf, mapColumn(source.tableOptions));
}

void writeResults(Database& database, const SourceUpdate& update, const std::vector<ResultWrite>& writes) {
  std::vector<ResultId> written;
  written.reserve(writes.size());
  for (const auto& [index, overwrites] : writes) {
    const bool isOfEarlierWrite = overwrites && *overwrites < 0;
    const std::optional<ResultId> id = isOfEarlierWrite ? written.at(-*overwrites - 1) : overwrites;
    written.push_back(writeResult(database, update.results->at(index), id, update.source.key));
  }
}

ImportTally storeSource(Database& database, const SourceUpdate& update, const PathExists& exists) {
  std::vector<StoredResult> stored = loadRelatedResults(database, update);
  const bool hadResults = std::ranges::count(stored, update.source.key, &StoredResult::sourceKey) > 0;
  ReimportPlan plan = planReimport(update, std::move(stored), exists);
  if (plan.keepsEverything) {
    markForRereading(database, update.source.key);
    return std::move(plan.tally);
  }
  if (update.results && hadResults) forgetDuplicates(database);
  writeSource(database, update.source, plan.duplicateOf);
  for (const ResultId id : plan.setAside) setResultAside(database, id);
  writeResults(database, update, plan.writes);
  for (const ResultId id : plan.released) releaseResult(database, id);
  for (const std::string& key : plan.staleSources) markForRereading(database, key);
  return std::move(plan.tally);
}

}  // namespace

std::map<std::string, SourceRecord> loadSources(Database& database) {
  std::map<std::string, SourceRecord> sources;
  Statement row = database.query(
      "SELECT key, import_path, stamp, round, duplicate_of, "
      "(SELECT count(*) FROM results WHERE source_key = sources.key), logs, table_options FROM sources");
  while (row.step()) {
    SourceRecord source;
    row.read(source.key, source.importPath, source.stamp, source.round, source.duplicateOf, source.results);
    source.logs = listFromColumn(row.next<std::string_view>());
    source.tableOptions = mapFromColumn(row.next<std::string_view>());
    sources[source.key] = source;
  }
  return sources;
}

TextMap loadTableOptions(Database& database, const std::string& sourceKey) {
  Statement row = database.query("SELECT table_options FROM sources WHERE key = ?", sourceKey);
  return row.step() ? mapFromColumn(row.next<std::string_view>()) : TextMap();
}

TextMap loadGivenRounds(Database& database) {
  TextMap rounds;
  Statement row = database.query(
      "SELECT fingerprint, sources.round FROM sources JOIN results ON source_key = sources.key "
      "WHERE sources.round != '' AND fingerprint != ''");
  while (row.step()) row.read(rounds[row.next<std::string>()]);
  return rounds;
}

ImportTally storeSources(Database& database, std::vector<SourceUpdate> updates, const PathExists& exists) {
  if (updates.empty()) return {};
  auto transaction = database.writing();
  const LaunchFacts launches(database);
  ImportTally total;
  for (SourceUpdate& update : updates) {
    if (update.results) {
      RefMaker refs;
      for (auto& [result, detail] : *update.results) {
        result.ref = refs.next(result);
        launches.addTo(result, update.source.key);
      }
    }
    ImportTally tally = storeSource(database, update, exists);
    total.added += tally.added;
    total.attached += tally.attached;
    total.updated += tally.updated;
    total.duplicates += tally.duplicates;
    std::ranges::move(tally.diagnostics, std::back_inserter(total.diagnostics));
  }
  commitResultChanges(database, transaction);
  return total;
}

std::vector<ImportSummary> listImports(Database& database) {
  std::vector<ImportSummary> imports;
  Statement row = database.query(
      "SELECT import_path, count(id) FROM sources LEFT JOIN results ON source_key = sources.key GROUP BY import_path "
      "HAVING count(id) > 0 OR import_path IN (SELECT source FROM bundles) ORDER BY 1");
  while (row.step()) {
    ImportSummary& summary = imports.emplace_back();
    row.read(summary.path, summary.results);
  }
  return imports;
}

std::optional<std::size_t> removeImport(Database& database, const std::string& path) {
  auto transaction = database.writing();
  // A path that is listed stands for its own results, and not for those of other imports that happen to lie below it.
  // "0" is the character after "/", so the range holds exactly the keys below the path.
  std::vector<std::string> keys;
  for (Statement row = database.query(
           "SELECT key FROM sources WHERE iif(EXISTS (SELECT 1 FROM sources WHERE import_path = ?1), import_path = ?1, "
           "key = ?1 OR (key >= ?1 || '/' AND key < ?1 || '0'))",
           path);
       row.step();)
    keys.push_back(row.next<std::string>());
  if (keys.empty()) return std::nullopt;
  std::size_t removed = 0;
  for (const std::string& key : keys) {
    const auto ids = idsIn(database.query("SELECT id FROM results WHERE source_key = ?", key));
    for (const ResultId id : ids) releaseResult(database, id);
    database.execute("DELETE FROM sources WHERE key = ?", key);
    removed += ids.size();
  }
  // An archive around the path no longer stands for all of its results.
  database.execute("UPDATE sources SET stamp = '' WHERE ?1 >= key || '/' AND ?1 < key || '0'", path);
  forgetDuplicates(database);
  commitResultChanges(database, transaction);
  return removed;
}

}  // namespace pitwall
