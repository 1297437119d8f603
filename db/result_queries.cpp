#include "db/result_queries.h"

#include <algorithm>
#include <array>
#include <future>
#include <memory_resource>

#include "core/ingest/system_builder.h"
#include "core/model/description_fields.h"
#include "core/model/huge_pages.h"
#include "core/model/text.h"
#include "db/json_columns.h"

namespace pitwall {
namespace {

/// The fields of a system's description that filters and analyses read. The index systems_listed holds their values
/// in this order. Changing the list needs a new index, or every description has to be read and parsed.
constexpr std::array<std::string_view, 8> listedDescriptionFields{
    expectedLinkField,           topologyField, "accelerator_model_name", "framework", "host_memory_capacity",
    "host_processor_model_name", "hw_notes",    "total_accelerators"};

/// The SQL expression for a JSON array of those fields' values.
std::string listedDescriptionSql() {
  std::string paths;
  for (const std::string_view field : listedDescriptionFields) paths.append(", '$.").append(field).append("'");
  return "iif(json_valid(description), json_extract(description" + paths + "), NULL)";
}

TextMap parseListedDescription(std::string_view json) { return mapFromValuesColumn(json, listedDescriptionFields); }

/// A row of the table `systems`. The columns that are slow to parse are still text, and are not yet in the System.
struct SystemRow {
  std::int64_t id = 0;
  std::shared_ptr<System> system = std::make_shared<System>();
  std::pmr::string inferred;
  std::pmr::string description;
};

// To read another column of `systems`, add it to these two functions and to the index systems_listed.
std::string selectSystemsSql(const std::string& description, const std::string& condition) {
  return "SELECT id, key, system, name, platform, nodes, accelerators_per_node, accelerator_model, form_factor, "
         "memory_gb, interconnect, inferred, machine, " +
         description + " FROM systems " + condition + " ORDER BY id";
}

std::vector<SystemRow> readSystems(Statement query, std::pmr::memory_resource* textMemory) {
  std::vector<SystemRow> rows;
  while (query.step()) {
    SystemRow& row = rows.emplace_back(
        SystemRow{.inferred = std::pmr::string(textMemory), .description = std::pmr::string(textMemory)});
    System& system = *row.system;
    query.read(row.id, system.key, system.id, system.name, system.platform, system.nodes, system.acceleratorsPerNode,
               system.accelerator.model, system.accelerator.formFactor, system.accelerator.memoryGb,
               system.interconnect, row.inferred, system.machine, row.description);
  }
  return rows;
}

// To read another column of `results`, add it to these two functions. The caller of readResult takes system_id.
std::string selectResultsSql(const std::string& condition) {
  return "SELECT system_id, id, ref, results.key, provenance, fingerprint, origin, suite, results.round, division, "
         "category, submitter, benchmark, scenario, preset, dataset, precision, global_batch, measured_at_ms, metric, "
         "unit, lower_is_better, status, value, scaling_factor, energy_joules, samples, path, run_count, import_path, "
         "coalesce(nullif(published_id, ''), listed_id), note, tags, readings, parameters FROM results "
         "LEFT JOIN sources ON sources.key = source_key LEFT JOIN annotations ON result_key = results.key "
         "LEFT JOIN listed_ids ON listed_ids.result_id = results.id " +
         condition + " ORDER BY id";
}

void readResult(Statement& row, Result& r) {
  row.read(r.id, r.ref, r.key, r.provenance, r.fingerprint, r.origin, r.suite, r.round, r.division, r.category,
           r.submitter, r.benchmark, r.scenario, r.preset, r.dataset, r.precision, r.globalBatch, r.measuredAtMs,
           r.metric.name, r.metric.unit, r.metric.lowerIsBetter, r.status, r.value, r.scalingFactor, r.energyJoules,
           r.samples, r.path, r.listedRuns, r.importPath, r.annotation.publishedId, r.annotation.note);
  if (const auto tags = row.next<std::optional<std::string_view>>()) r.annotation.tags = listFromColumn(*tags);
  r.readings = readingsFromColumn(row.next<std::string_view>());
  r.parameters = parametersFromColumn(row.next<std::string_view>());
}

std::map<std::string, Corrections> loadCorrections(Database& database) {
  std::map<std::string, Corrections> bySystem;
  for (Statement row = database.query("SELECT system_key, field, value FROM corrections"); row.step();) {
    Corrections& corrections = bySystem[row.next<std::string>()];
    row.read(corrections[row.next<SystemField>()]);
  }
  return bySystem;
}

using DescriptionParser = TextMap (*)(std::string_view);

/// Parses the columns that readSystems left as text, and applies the user's corrections.
void completeSystems(const std::vector<SystemRow>& rows, DescriptionParser parseDescription,
                     const std::map<std::string, Corrections>& corrections) {
  for (const SystemRow& row : rows) {
    System& system = *row.system;
    for (const std::string& name : splitNonEmpty(row.inferred, ',')) {
      if (const auto field = enumNamed<SystemField>(name)) system.inferred.insert(*field);
    }
    system.description = parseDescription(row.description);
    if (const auto found = corrections.find(system.key); found != corrections.end())
      applyCorrections(system, found->second);
  }
}

/// Runs the queries for some results and for their systems. About half of the time goes into allocating and parsing,
/// which needs no connection, so a second thread does that while this one reads.
std::vector<Result> loadWithoutRuns(Database& database, Statement systemsQuery, DescriptionParser parseDescription,
                                    Statement resultsQuery, std::size_t expectedCount) {
  auto allocated = std::async([expectedCount] {
    std::vector<Result> blanks = reservedInHugePages<Result>(expectedCount);
    blanks.resize(expectedCount);
    return blanks;
  });
  const auto corrections = loadCorrections(database);
  // Freeing the texts one by one would fragment the heap, which slows down every allocation that follows.
  std::pmr::monotonic_buffer_resource textMemory;
  const std::vector<SystemRow> systems = readSystems(std::move(systemsQuery), &textMemory);
  auto completed = std::async([&] { completeSystems(systems, parseDescription, corrections); });

  std::vector<Result> results = allocated.get();
  std::size_t count = 0;
  auto found = systems.end();
  for (; resultsQuery.step(); ++count) {
    const auto systemId = resultsQuery.next<std::int64_t>();
    // Neighbouring results usually belong to the same system.
    if (found == systems.end() || found->id != systemId)
      found = std::ranges::lower_bound(systems, systemId, {}, &SystemRow::id);
    if (found == systems.end() || found->id != systemId) database.failAsDamaged("a result has no system");
    Result& result = count < results.size() ? results[count] : results.emplace_back();
    result.system = found->system;
    readResult(resultsQuery, result);
  }
  results.resize(count);
  completed.get();
  return results;
}

std::vector<Result> loadAllWithoutRuns(Database& database, const std::string& systemsSql,
                                       DescriptionParser parseDescription) {
  static const std::string resultsSql = selectResultsSql("");
  return loadWithoutRuns(database, database.query(systemsSql.c_str()), parseDescription,
                         database.query(resultsSql.c_str()),
                         database.single<std::size_t>("SELECT count(*) FROM results").value_or(0));
}

std::vector<ResultId> idsImportedFrom(Database& database, const std::string& folder) {
  std::vector<ResultId> ids;
  // "0" is the character after "/", so the range holds exactly the keys below the folder.
  Statement row = database.query(
      "SELECT id FROM results WHERE source_key = ?1 OR (source_key >= ?1 || '/' AND source_key < ?1 || '0')", folder);
  while (row.step()) ids.push_back(row.next<ResultId>());
  return ids;
}

std::vector<Run> loadRuns(Database& database, ResultId id) {
  std::vector<Run> runs;
  Statement row = database.query(
      "SELECT file, line, start_ms, duration_ms, outcome, role, value, reached_target, samples, convergence_point, "
      "evaluation_ms, energy_joules FROM runs WHERE result_id = ? ORDER BY number",
      id);
  while (row.step()) {
    Run& run = runs.emplace_back();
    row.read(run.file, run.line, run.startMs, run.durationMs, run.outcome, run.role, run.value, run.reachedTarget,
             run.samples, run.convergencePoint, run.evaluationMs, run.energyJoules);
  }
  return runs;
}

std::vector<Check> loadChecks(Database& database, ResultId id) {
  return checksFromColumn(
      database.single<std::string>("SELECT checks FROM result_details WHERE result_id = ?", id).value_or(""));
}

}  // namespace

// The SQL in this file is put together from literals only. It is static, because its address keys the statement cache.

std::vector<Result> loadResults(Database& database) {
  static const std::string systemsSql = selectSystemsSql("description", "");
  const auto transaction = database.reading();
  std::vector<Result> results = loadAllWithoutRuns(database, systemsSql, mapFromColumn);
  for (Result& result : results) {
    result.runs = loadRuns(database, result.id);
    result.checks = loadChecks(database, result.id);
  }
  return results;
}

std::vector<Result> listResults(Database& database, const std::string& folder) {
  static const std::string systemsSql = selectSystemsSql(listedDescriptionSql(), "");
  const auto transaction = database.reading();
  if (!folder.empty()) return listResultsById(database, idsImportedFrom(database, folder));
  return loadAllWithoutRuns(database, systemsSql, parseListedDescription);
}

std::vector<Result> listResultsById(Database& database, const std::vector<ResultId>& ids) {
  static const std::string isWanted = "results.id IN (SELECT value FROM json_each(?))";
  static const std::string resultsSql = selectResultsSql("WHERE " + isWanted);
  static const std::string systemsSql =
      selectSystemsSql(listedDescriptionSql(), "WHERE id IN (SELECT system_id FROM results WHERE " + isWanted + ")");
  const std::string idsJson = integersColumn(ids);
  const auto transaction = database.reading();
  return loadWithoutRuns(database, database.query(systemsSql.c_str(), idsJson), parseListedDescription,
                         database.query(resultsSql.c_str(), idsJson), 0);
}

ResultSource sourceOf(Database& database) {
  return {[&database](ResultId id) { return loadRuns(database, id); },
          [&database](FullResult& full) {
            full.detail = loadDetail(database, full.result.id);
            full.result.checks = loadChecks(database, full.result.id);
            const auto description =
                database.single<std::string>("SELECT description FROM systems WHERE key = ?", full.result.system->key);
            if (!description) return;
            auto system = std::make_shared<System>(*full.result.system);
            // Fields that are there already are kept, because they may be corrections.
            system->description.merge(mapFromColumn(*description));
            full.result.system = std::move(system);
          }};
}

std::int64_t resultsRevision(Database& database) {
  return database.single<std::int64_t>("SELECT number FROM revision").value_or(0);
}

ResultDetail loadDetail(Database& database, ResultId id) {
  const auto transaction = database.reading();
  ResultDetail detail;
  if (Statement row = database.query("SELECT settings, warnings, sweep FROM result_details WHERE result_id = ?", id);
      row.step()) {
    detail.settings = mapFromColumn(row.next<std::string_view>());
    detail.warnings = listFromColumn(row.next<std::string_view>());
    detail.sweep = sweepFromColumn(row.next<std::string_view>());
  }
  for (Statement row =
           database.query("SELECT settings, curve FROM run_details WHERE result_id = ? ORDER BY number", id);
       row.step();) {
    RunDetail& run = detail.runs.emplace_back();
    run.settings = mapFromColumn(row.next<std::string_view>());
    run.curve = curveFromColumn(row.next<std::string_view>());
  }
  return detail;
}

}  // namespace pitwall
