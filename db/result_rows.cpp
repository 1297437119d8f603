#include "db/result_rows.h"

#include "core/analysis/checks.h"
#include "core/model/text.h"
#include "db/json_columns.h"
#include "db/ref_store.h"

namespace pitwall {
namespace {

/// Copies to a result the edits that it had under other keys. They come from the row that it overwrites, or else from a
/// deleted result with the same runs.
void carryEditsOver(Database& database, std::optional<ResultId> overwritten, const Result& result) {
  std::string resultKey;
  std::string systemKey;
  {
    Statement former =
        overwritten ? database.query(
                          "SELECT results.key, systems.key FROM results "
                          "JOIN systems ON systems.id = system_id WHERE results.id = ?",
                          overwritten)
                    : database.query("DELETE FROM former_keys WHERE fingerprint = ? RETURNING result_key, system_key",
                                     result.fingerprint);
    if (!former.step()) return;
    former.read(resultKey, systemKey);
  }
  database.execute(
      "INSERT OR REPLACE INTO annotations SELECT ?, published_id, note, tags FROM annotations WHERE result_key = ?",
      result.key, resultKey);
  database.execute("INSERT OR IGNORE INTO corrections SELECT ?, field, value FROM corrections WHERE system_key = ?",
                   result.system->key, systemKey);
}

void writeRunsAndDetails(Database& database, ResultId id, const FullResult& full) {
  for (std::size_t number = 0; const Run& run : full.result.runs) {
    database.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, number++, run.file,
                     run.line, run.startMs, run.durationMs, run.outcome, run.role, run.value, run.reachedTarget,
                     run.samples, run.convergencePoint, run.evaluationMs, run.energyJoules);
  }
  database.execute("INSERT OR REPLACE INTO result_details VALUES (?, ?, ?, ?, ?)", id, mapColumn(full.detail.settings),
                   listColumn(full.detail.warnings), sweepColumn(full.detail.sweep),
                   checksColumn(checksOf(full.result)));
  for (std::size_t number = 0; const RunDetail& run : full.detail.runs) {
    database.execute("INSERT INTO run_details VALUES (?, ?, ?, ?)", id, number++, mapColumn(run.settings),
                     curveColumn(run.curve));
  }
}

}  // namespace

std::int64_t writeSystem(Database& database, const System& system) {
  std::vector<std::string> inferred;
  inferred.reserve(system.inferred.size());
  for (const SystemField field : system.inferred) inferred.push_back(nameOf(field));
  return *database.single<std::int64_t>(
      "INSERT INTO systems VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET "
      "(system, name, platform, nodes, accelerators_per_node, accelerator_model, form_factor, memory_gb, "
      "interconnect, inferred, description, machine) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13) "
      "RETURNING id",
      system.key, system.id, system.name, system.platform, system.nodes, system.acceleratorsPerNode,
      system.accelerator.model, system.accelerator.formFactor, system.accelerator.memoryGb, system.interconnect,
      join(inferred, ","), mapColumn(system.description), system.machine);
}

void writeListedId(Database& database, ResultId id, const Result& result) {
  if (result.isCatalogued() && !result.annotation.publishedId.empty()) {
    database.execute("INSERT OR REPLACE INTO listed_ids VALUES (?, ?)", id, result.annotation.publishedId);
  } else {
    database.execute("DELETE FROM listed_ids WHERE result_id = ?", id);
  }
}

ResultId writeResult(Database& database, const FullResult& full, std::optional<ResultId> overwritten,
                     const std::optional<std::string>& sourceKey, std::optional<std::int64_t> systemId) {
  const Result& r = full.result;
  carryEditsOver(database, overwritten, r);
  const std::string ref = claimRef(database, r.ref, overwritten, sourceKey, r.isCatalogued());
  if (overwritten) {
    database.execute("DELETE FROM runs WHERE result_id = ?", overwritten);
    database.execute("DELETE FROM run_details WHERE result_id = ?", overwritten);
  }
  if (!systemId) systemId = writeSystem(database, *r.system);
  const ResultId id = *database.single<ResultId>(
      "INSERT INTO results VALUES (?, ?, ?, ?, ?3 IS NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?, ?, "
      "?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET (key, source_key, system_id, catalogued, fingerprint, "
      "origin, suite, round, division, category, submitter, benchmark, scenario, preset, dataset, precision, "
      "global_batch, metric, unit, lower_is_better, status, value, scaling_factor, energy_joules, samples, path, "
      "run_count, readings, ref, provenance, measured_at_ms, parameters) = "
      "(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23, ?24, "
      "?25, ?26, ?27, ?28, ?29, ?30, ?31, ?32, ?33) RETURNING id",
      overwritten, r.key, sourceKey, systemId, r.isCatalogued(), r.fingerprint, r.origin, r.suite, r.round, r.division,
      r.category, r.submitter, r.benchmark, r.scenario, r.preset, r.dataset, r.precision, r.globalBatch, r.metric.name,
      r.metric.unit, r.metric.lowerIsBetter, r.status, r.value, r.scalingFactor, r.energyJoules, r.samples, r.path,
      r.runs.size(), readingsColumn(r.readings), ref, r.provenance, r.measuredAtMs, parametersColumn(r.parameters));
  writeRunsAndDetails(database, id, full);
  if (overwritten || !r.annotation.publishedId.empty()) writeListedId(database, id, r);
  return id;
}

void setResultAside(Database& database, ResultId id) {
  database.execute(
      "UPDATE annotations SET result_key = result_key || '@' || ?1 "
      "WHERE result_key = (SELECT key FROM results WHERE id = ?1)",
      id);
  // A system without a description file has the key of its result, so the new result's system would overwrite it.
  database.execute(
      "INSERT OR REPLACE INTO corrections SELECT system_key || '@' || ?1, field, value FROM corrections "
      "WHERE system_key = (SELECT key FROM results WHERE id = ?1)",
      id);
  database.execute("UPDATE systems SET key = key || '@' || ?1 WHERE key = (SELECT key FROM results WHERE id = ?1)", id);
  database.execute("UPDATE results SET key = key || '@' || id WHERE id = ?", id);
}

void releaseResult(Database& database, ResultId id) {
  database.execute(
      "INSERT OR REPLACE INTO former_keys SELECT fingerprint, results.key, systems.key FROM results "
      "JOIN systems ON systems.id = system_id WHERE results.id = ? AND fingerprint != '' AND NOT catalogued",
      id);
  if (database.execute("DELETE FROM results WHERE id = ? AND NOT from_catalog", id) > 0) return;
  database.execute("UPDATE results SET source_key = NULL, path = '' WHERE id = ?", id);
  database.execute("UPDATE runs SET file = '', line = 0 WHERE result_id = ?", id);
  database.execute("UPDATE result_details SET warnings = '[]' WHERE result_id = ?", id);
  database.execute("DELETE FROM run_details WHERE result_id = ?", id);
}

void commitResultChanges(Database& database, Database::Transaction& transaction) {
  database.execute("DELETE FROM systems WHERE NOT EXISTS (SELECT 1 FROM results WHERE system_id = systems.id)");
  database.execute("UPDATE revision SET number = number + 1");
  transaction.commit();
}

}  // namespace pitwall
