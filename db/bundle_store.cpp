#include "db/bundle_store.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/model/text.h"
#include "db/edit_store.h"
#include "db/json_columns.h"
#include "db/ref_store.h"
#include "db/result_rows.h"

namespace pitwall {
namespace {

/// A sender's ids are kept only up to here, so that no bundle can use up the receiver's.
constexpr std::int64_t highestKeptId = 10'000'000;

/// The highest id that a table has given out.
std::int64_t lastIdOf(Database& database, const char* table) {
  return database.single<std::int64_t>("SELECT seq FROM sqlite_sequence WHERE name = ?", table).value_or(0);
}

void setLastId(Database& database, const char* table, std::int64_t id) {
  if (database.execute("UPDATE sqlite_sequence SET seq = ? WHERE name = ?", id, table) == 0)
    database.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", table, id);
}

void addBundleSource(Database& database, const std::string& source, const std::string& key) {
  database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, '', '', '[]', '', '{}')", key, source);
}

TextMap textPairsIn(Statement rows) {
  TextMap pairs;
  while (rows.step()) rows.read(pairs[rows.next<std::string>()]);
  return pairs;
}

std::vector<std::string> textsIn(Statement rows) {
  std::vector<std::string> texts;
  while (rows.step()) texts.push_back(rows.next<std::string>());
  return texts;
}

}  // namespace

EditValues editValuesOf(const Annotation& annotation, const Corrections& corrections) {
  EditValues values{{"note", annotation.note}, {"result_id", annotation.publishedId}};
  for (const std::string& tag : annotation.tags) values[std::string(tagEditPrefix) + tag] = "1";
  for (const auto& [field, text] : corrections) values[std::string(systemEditPrefix) + nameOf(field)] = text;
  std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
  return values;
}

Annotation loadOwnAnnotation(Database& database, ResultId id) {
  return storedAnnotation(database, database.single<std::string>("SELECT key FROM results WHERE id = ?", id).value());
}

Corrections loadCorrectionsOf(Database& database, ResultId id) {
  Corrections corrections;
  Statement row = database.query(
      "SELECT field, corrections.value FROM results JOIN systems ON systems.id = system_id "
      "JOIN corrections ON system_key = systems.key WHERE results.id = ?",
      id);
  while (row.step()) row.read(corrections[row.next<SystemField>()]);
  return corrections;
}

System loadUncorrectedSystem(Database& database, ResultId id) {
  Statement row = database.query(
      "SELECT key, system, name, platform, nodes, accelerators_per_node, accelerator_model, form_factor, memory_gb, "
      "interconnect, machine, inferred, description FROM systems WHERE id = (SELECT system_id FROM results WHERE id = "
      "?)",
      id);
  if (!row.step()) database.failAsDamaged("a result has no system");
  System system;
  row.read(system.key, system.id, system.name, system.platform, system.nodes, system.acceleratorsPerNode,
           system.accelerator.model, system.accelerator.formFactor, system.accelerator.memoryGb, system.interconnect,
           system.machine);
  for (const std::string& name : splitNonEmpty(row.next<std::string_view>(), ',')) {
    if (const auto field = enumNamed<SystemField>(name)) system.inferred.insert(*field);
  }
  system.description = mapFromColumn(row.next<std::string_view>());
  return system;
}

std::vector<std::string> loadFormerRefs(Database& database, const std::string& ref) {
  return textsIn(database.query("SELECT ref FROM former_refs WHERE current_ref = ?1 AND ref != ?1 ORDER BY ref", ref));
}

std::set<ResultId> loadEditedResults(Database& database) {
  std::set<ResultId> ids;
  Statement row = database.query(
      "SELECT id FROM annotations JOIN results ON key = result_key WHERE (published_id, note, tags) != ('', '', '[]') "
      "UNION SELECT results.id FROM corrections JOIN systems ON systems.key = system_key "
      "JOIN results ON system_id = systems.id");
  while (row.step()) ids.insert(row.next<ResultId>());
  return ids;
}

std::optional<ResultId> firstIdOfCatalog(Database& database, Suite suite) {
  return database.single<ResultId>(
      "SELECT min(id) FROM results WHERE suite = ?1 AND source_key IS NULL AND ?1 IN (SELECT suite FROM catalogs)",
      suite);
}

bool recordBundle(Database& database, const std::string& source, std::int64_t createdMs) {
  addBundleSource(database, source, source);
  return database.single<std::int64_t>(
             "INSERT INTO bundles VALUES (?, ?) ON CONFLICT DO UPDATE SET created_ms = max(created_ms, ?2) "
             "RETURNING created_ms",
             source, createdMs) == createdMs;
}

bool hasBundle(Database& database, const std::string& source) {
  return database.single<int>("SELECT 1 FROM bundles WHERE source = ?", source).has_value();
}

std::vector<std::string> otherBundles(Database& database, const std::string& source) {
  return textsIn(database.query("SELECT source FROM bundles WHERE source != ? ORDER BY source", source));
}

std::optional<ResultPlace> placeOfResult(Database& database, std::optional<ResultId> id) {
  Statement row = database.query(
      "SELECT results.id, results.key, systems.key, import_path, catalogued FROM results "
      "JOIN systems ON systems.id = system_id LEFT JOIN sources ON sources.key = source_key WHERE results.id = ?",
      id);
  if (!row.step()) return std::nullopt;
  ResultPlace place;
  row.read(place.id, place.key, place.systemKey, place.importPath, place.isCatalogued);
  return place;
}

std::optional<ResultId> idOfKey(Database& database, const std::string& key) {
  return database.single<ResultId>("SELECT id FROM results WHERE key = ?", key);
}

void preferNextResultId(Database& database, ResultId id) {
  if (id <= highestKeptId && id - 1 > lastIdOf(database, "results")) setLastId(database, "results", id - 1);
}

ResultId writeBundledResult(Database& database, const std::string& source, const FullResult& full,
                            std::optional<ResultId> overwritten) {
  const std::string& sourceKey = full.result.path.empty() ? source : full.result.path;
  addBundleSource(database, source, sourceKey);
  return writeResult(database, full, overwritten, sourceKey);
}

void addFormerRef(Database& database, const std::string& former, ResultId id) {
  if (!idOfRef(database, former))
    database.execute("INSERT OR REPLACE INTO former_refs SELECT ?, ref FROM results WHERE id = ?", former, id);
}

void storeEditValues(Database& database, ResultId id, const EditValues& changes) {
  if (changes.empty()) return;
  const ResultPlace place = placeOfResult(database, id).value();
  const Annotation stored = storedAnnotation(database, place.key);
  Annotation annotation = stored;
  for (const auto& [name, value] : changes) {
    if (name.starts_with(systemEditPrefix)) {
      const std::string field = name.substr(systemEditPrefix.size());
      database.execute("DELETE FROM corrections WHERE system_key = ? AND field = ?", place.systemKey, field);
      if (!value.empty()) database.execute("INSERT INTO corrections VALUES (?, ?, ?)", place.systemKey, field, value);
    } else if (name.starts_with(tagEditPrefix)) {
      const std::string tag = name.substr(tagEditPrefix.size());
      std::erase(annotation.tags, tag);
      if (!value.empty()) annotation.tags.push_back(tag);
      std::ranges::sort(annotation.tags);
    } else {
      (name == "note" ? annotation.note : annotation.publishedId) = value;
    }
  }
  if (annotation == stored) return;
  database.execute("INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?)", place.key, annotation.publishedId,
                   annotation.note, listColumn(annotation.tags));
}

EditValues loadReceivedEdits(Database& database, const std::string& source, ResultId id) {
  return textPairsIn(database.query(
      "SELECT field, value FROM bundle_edits WHERE source = ?1 AND result_id = ?2 UNION ALL "
      "SELECT field, value FROM bundle_edits WHERE source = ?1 AND field GLOB 'system:*' AND result_id IN "
      "(SELECT id FROM results WHERE system_id = (SELECT system_id FROM results WHERE id = ?2))",
      source, id));
}

void recordReceivedEdits(Database& database, const std::string& source, ResultId id, const EditValues& changes) {
  for (const auto& [field, value] : changes) {
    // A correction is recorded with only one of its system's results.
    if (field.starts_with(systemEditPrefix)) {
      database.execute(
          "DELETE FROM bundle_edits WHERE source = ? AND field = ? AND result_id IN "
          "(SELECT id FROM results WHERE system_id = (SELECT system_id FROM results WHERE id = ?))",
          source, field, id);
    }
    database.execute("DELETE FROM bundle_edits WHERE source = ? AND result_id = ? AND field = ?", source, id, field);
    if (!value.empty()) database.execute("INSERT INTO bundle_edits VALUES (?, ?, ?, ?)", source, id, field, value);
  }
}

TextMap loadReceivedItems(Database& database, const std::string& source, const std::string& prefix) {
  // No name in UTF-8 has the byte 0xFF, so the range holds exactly those with the prefix.
  return textPairsIn(database.query("SELECT name, digest FROM bundle_items WHERE source = ? AND name >= ? AND name < ?",
                                    source, prefix, prefix + "\xFF"));
}

void recordReceivedItem(Database& database, const std::string& source, const std::string& name,
                        const std::string& digest) {
  database.execute("DELETE FROM bundle_items WHERE source = ? AND name = ?", source, name);
  if (!digest.empty()) database.execute("INSERT INTO bundle_items VALUES (?, ?, ?)", source, name, digest);
}

LaunchId reserveLaunchId(Database& database, LaunchId wanted) {
  const LaunchId id = std::max(lastIdOf(database, "launches") + 1, wanted <= highestKeptId ? wanted : 0);
  setLastId(database, "launches", id);
  return id;
}

void addRecordedLaunch(Database& database, const Launch& launch) {
  nlohmann::json status = launch.status;
  if (!launch.loggedPrecision.empty()) status["precision"] = launch.loggedPrecision;
  database.execute(
      "INSERT INTO launches (id, spec, folder, created_ms, sweep, label, coordinates, state, status, planned_steps, "
      "steps_done, device, result_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      launch.id, toJson(launch.spec), launch.folder, launch.createdMs, launch.sweep, launch.label,
      parametersColumn(launch.coordinates), launch.status.state, status.dump(), launch.plannedSteps, launch.stepsDone,
      launch.device, launch.result);
}

void recordBundleArchive(Database& database, const std::string& source, const std::string& path) {
  database.execute("INSERT OR REPLACE INTO bundle_archives VALUES (?, ?)", path, source);
}

std::vector<std::string> releaseUnusedArchives(Database& database) {
  // "0" is the character after "/", so the range holds exactly the files in the archive.
  return textsIn(database.query(
      "DELETE FROM bundle_archives WHERE NOT EXISTS (SELECT 1 FROM runs WHERE file >= path || '/' AND file < path || "
      "'0') RETURNING path"));
}

void moveResultToBundle(Database& database, ResultId id, const std::string& source, const std::string& heir) {
  const std::string key =
      heir +
      database.single<std::string>("SELECT source_key FROM results WHERE id = ?", id).value().substr(source.size());
  addBundleSource(database, heir, key);
  database.execute("UPDATE results SET source_key = ?1, path = iif(path = '', '', ?1) WHERE id = ?2", key, id);
  database.execute(
      "UPDATE runs SET file = ?2 || substr(file, length(?1) + 1) WHERE result_id = ?3 AND instr(file, ?1 || '/') = 1",
      source, heir, id);
  database.execute(
      "UPDATE launches SET folder = ?2 || substr(folder, length(?1) + 1) "
      "WHERE result_id = ?3 AND instr(folder, ?1 || '/') = 1",
      source, heir, id);
}

void forgetBundle(Database& database, const std::string& source) {
  std::map<ResultId, EditValues> received;
  for (Statement row = database.query("SELECT result_id, field, value FROM bundle_edits WHERE source = ?", source);
       row.step();) {
    EditValues& values = received[row.next<ResultId>()];
    row.read(values[row.next<std::string>()]);
  }
  for (const auto& [id, values] : received) {
    EditValues current = editValuesOf(loadOwnAnnotation(database, id), loadCorrectionsOf(database, id));
    EditValues withdrawn;
    for (const auto& [field, value] : values) {
      if (current[field] == value) withdrawn[field] = "";
    }
    storeEditValues(database, id, withdrawn);
  }
  database.execute("DELETE FROM launches WHERE folder >= ?1 || '/' AND folder < ?1 || '0'", source);
  database.execute("DELETE FROM bundles WHERE source = ?", source);
}

}  // namespace pitwall
