#include <gmock/gmock.h>

#include "app/services/saved_views.h"
#include "core/chart/chart_registry.h"
#include "core/posix/files.h"
#include "db/bundle_store.h"
#include "db/import_store.h"
#include "db/launch_store.h"
#include "db/node_store.h"
#include "db/result_queries.h"
#include "db/view_store.h"
#include "tests/db/raw_sql.h"
#include "tests/support/command_fixture.h"

namespace pitwall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A database as each format's release wrote it. A format without a fixture fails.
class ReleasedFormat : public testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    const std::string fixture = fmt::format("{}/tests/db/fixtures/format{}.sql", PITWALL_SOURCE_DIR, GetParam());
    const auto script = readFile(fixture);
    ASSERT_TRUE(script) << "Each format needs a fixture, and there is no " << fixture;
    runSql(path, *script);
  }

  static std::vector<std::string> columnsIn(const std::string& file) {
    return runSql(file,
                  "SELECT t.name, c.* FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' "
                  "ORDER BY 1, 2");
  }

  std::size_t rowsIn(const std::string& table) const { return runSql(path, "SELECT 1 FROM " + table).size(); }

  Scratch scratch;
  const std::string path = scratch.path("test.db");
};

TEST_P(ReleasedFormat, IsWhatItsScriptsMake) {
  const std::string fresh = scratch.path("fresh.db");
  EXPECT_TRUE(Database(fresh, schemaMigrations().first(GetParam())).isNew());
  EXPECT_EQ(columnsIn(path), columnsIn(fresh));
  EXPECT_EQ(runSql(path, "PRAGMA user_version"), runSql(fresh, "PRAGMA user_version"));
}

TEST_P(ReleasedFormat, KeepsEveryCellThroughItsMigration) {
  std::map<std::string, std::vector<std::string>> rowsByQuery;
  for (const std::string& query : runSql(path,
                                         "SELECT 'SELECT ' || group_concat('quote(' || c.name || ')') || ' FROM ' || "
                                         "t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
                                         "WHERE t.type = 'table' GROUP BY t.name")) {
    rowsByQuery[query] = runSql(path, query);
    EXPECT_FALSE(rowsByQuery[query].empty()) << "The fixture needs a row for " << query;
  }
  ASSERT_FALSE(rowsByQuery.empty());
  EXPECT_EQ(Database(path).single<std::size_t>("PRAGMA user_version"), schemaMigrations().size());
  for (const auto& [query, rows] : rowsByQuery)
    EXPECT_THAT(runSql(path, query), testing::UnorderedElementsAreArray(rows)) << query;
  EXPECT_THAT(runSql(path, "PRAGMA foreign_key_check; PRAGMA integrity_check"), testing::ElementsAre("ok"));
}

TEST_P(ReleasedFormat, GivesEveryRowToTheProduct) {
  Database database(path);
  std::map<std::string, std::size_t> read{{"launches", loadLaunches(database).size()},
                                          {"nodes", loadNodes(database).size()},
                                          {"sources", loadSources(database).size()},
                                          {"views", loadViews(database).size()}};
  std::set<std::string> systems;
  for (const Result& result : loadResults(database)) {
    ++read["results"];
    read["runs"] += result.runs.size();
    read["run_details"] += loadDetail(database, result.id).runs.size();
    read["annotations"] += result.annotation == Annotation() ? 0 : 1;
    systems.insert(result.system->key);
  }
  read["systems"] = systems.size();
  for (const auto& [table, count] : read) EXPECT_EQ(count, rowsIn(table)) << table;
  EXPECT_EQ(loadDetail(database, 2).settings.at("opt_name"), "sgd");
  EXPECT_EQ(resultsRevision(database), 4);

  // A former key shows only when its runs come back.
  FullResult returning{loadResults(database).at(1)};
  returning.result.key = "/back#";
  returning.result.fingerprint = "00000000deadbeef";
  storeSources(database, {{{"/back"}, std::vector{returning}}}, [](const std::string&) { return true; });
  EXPECT_EQ(loadResults(database).at(2).annotation.note, "new fans");
}

TEST_P(ReleasedFormat, MeansWhatItMeant) {
  Database database(path);
  const std::vector<Result> results = loadResults(database);
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0].value, 11.55);
  EXPECT_EQ(results[0].runs.size(), 2);
  EXPECT_EQ(results[0].annotation, (Annotation{"1.0-7", "new fans", {"blog"}}));
  EXPECT_EQ(results[0].system->accelerators(), 4);
  EXPECT_EQ(loadDetail(database, results[0].id).runs.at(0).curve.at(0).value, 0.76);
  EXPECT_EQ(loadLaunches(database).at(0).result, results[1].id);
  EXPECT_EQ(loadLaunches(database).at(0).stepsDone, 2);
  EXPECT_EQ(loadLaunches(database).at(0).status.state, RunState::Succeeded);
  EXPECT_EQ(loadNodes(database).at(0).profile, (NodeProfile{.name = "gpu1", .host = "gpu1", .port = 2222}));
  const Checklists checked{{"gpu1", {1798184300000, {{"gpu1", "Login", CheckState::Passed, "ada@gpu1:2222"}}}}};
  EXPECT_EQ(loadChecklists(database), GetParam() > 2 ? checked : Checklists());
  EXPECT_EQ(listResults(database).at(0).runCount(), 2);
  std::map<std::string, SourceRecord> sources = loadSources(database);
  EXPECT_THAT(sources.at("/data/resnet").logs, testing::ElementsAre("result_0.txt", "result_1.txt"));
  EXPECT_EQ(results[1].readings.size(), GetParam() > 1 ? 1 : 0);
  EXPECT_EQ(loadDetail(database, results[1].id).sweep.size(), GetParam() > 1 ? 1 : 0);
  EXPECT_EQ(sources["/data/t.csv"].tableOptions.size(), GetParam() > 1 ? 1 : 0);
  EXPECT_EQ(loadReceivedEdits(database, "Bundle: Ada", 1), (GetParam() > 3 ? TextMap{{"tag:blog", "1"}} : TextMap()));
  EXPECT_EQ(savedView(database, "For the blog"),
            (View{.filter = {{{Field::Round, {"1.0"}}}},
                  .chart = {.kind = &scalingChart, .measure = ScalingMeasure::SpeedUp, .title = "a=b"}}));
}

INSTANTIATE_TEST_SUITE_P(Database, ReleasedFormat, testing::Range<std::size_t>(1, schemaMigrations().size() + 1),
                         testing::PrintToStringParamName());

class Format3Migration : public CommandFixture {
 protected:
  /// Takes the database back to format 2, by dropping all that later formats have added.
  void downgrade() const {
    runSql(scratch.path("test.db"), R"sql(
      DROP TABLE bundle_archives; DROP TABLE bundle_items; DROP TABLE bundle_edits; DROP TABLE bundles;
      DROP TABLE findings; DROP TABLE checked_logs; DROP TABLE checker_reports; DROP TABLE catalogs; DROP TABLE listed_ids;
      DROP TABLE former_refs; DROP TABLE node_checks; DROP INDEX results_by_ref; DROP INDEX systems_listed;
      ALTER TABLE results DROP ref; ALTER TABLE results DROP provenance; ALTER TABLE results DROP measured_at_ms;
      ALTER TABLE results DROP parameters; ALTER TABLE result_details DROP checks; ALTER TABLE systems DROP machine;
      ALTER TABLE launches DROP coordinates; PRAGMA user_version = 2)sql");
  }

  void loadFormat2(const std::string& changes) const {
    runSql(scratch.path("test.db"), readFile(PITWALL_SOURCE_DIR "/tests/db/fixtures/format2.sql").value() + changes);
  }
};

TEST_F(Format3Migration, RecoversWhatAFreshImportGives) {
  writeSubmission(scratch);
  writeRuns(scratch, "dated/resnet", {9, 10, 10, 10, 11}, {.startSeconds = 1'700'000'000});
  scratch.write("t.csv",
                "Model,GPU,Sequence length,Remark,Images/sec\nBERT,V100,128,warm,300\nBERT,V100,128,warm,300\n");
  output(R"(cp t.csv u.csv; pitwall import v1.0 dated t.csv u.csv; pitwall catalog
            pitwall run bert --preset tiny --steps 2 --warmup 1 --packing --sweep sequence_length=32,64
            pitwall run all_reduce --preset tiny --ranks-per-node 2 --max-bytes 2048
            pitwall annotate --tag sweep-1 --note 'a new note')");
  const std::string query = "SELECT provenance, parameters, checks FROM results JOIN result_details ON result_id = id";
  const std::vector<std::string> stored = runSql(scratch.path("test.db"), query);
  const std::vector<Row> fresh = rowsOf(output("pitwall results --format csv"));
  downgrade();
  const std::vector<Row> migrated = rowsOf(output("pitwall results --format csv"));
  ASSERT_EQ(migrated.size(), fresh.size());
  for (std::size_t row = 0; row < fresh.size(); ++row) {
    // The catalogue's result IDs come with its next load.
    for (const auto& [name, cell] : fresh[row])
      ASSERT_TRUE(name == "result_id" || migrated[row].at(name) == cell) << name << " of row " << row;
  }
  EXPECT_TRUE(runSql(scratch.path("test.db"), query) == stored);
}

TEST_F(Format3Migration, TakesTheMachineAndTheSweepFromTheRecordOfTheRun) {
  loadFormat2(R"sql(UPDATE launches SET sweep = 1, label = 'nodes=2, NCCL_ALGO=Ring',
                    spec = json_set(spec, '$.nodes', json('["gpu2", "gpu1", "gpu3"]'), '$.node_count', 2))sql");
  EXPECT_THAT(column("machine", ""), ElementsAre("", "gpu1,gpu2"));
  EXPECT_THAT(column("parameters", ""), ElementsAre("", "preset=tiny, nodes=2, NCCL_ALGO=Ring"));
  EXPECT_THAT(column("measured_at", ""), ElementsAre("", "2026-12-25T07:38:28Z"));
  EXPECT_THAT(column("runs_check", ""), ElementsAre("fail", ""));
}

TEST_F(Format3Migration, DoesNotTakeAClustersNameForItsNodes) {
  loadFormat2(R"sql(UPDATE launches SET spec = json_set(spec, '$.nodes', json('["gpu1"]'));
                    UPDATE nodes SET profile = json_set(profile, '$.slurm', json('true')))sql");
  EXPECT_THAT(column("machine", ""), ElementsAre("", ""));
}

TEST_F(Format3Migration, TakesTheSweepFromTheNoteIfTheRunWasDeleted) {
  loadFormat2(R"sql(DELETE FROM launches;
      INSERT INTO annotations SELECT key, '', 'batch=8' || char(10) || 'a=b', '["sweep-1"]' FROM results WHERE id = 2)sql");
  EXPECT_THAT(column("parameters", "--id 2"), ElementsAre("preset=tiny, batch=8"));
}

TEST_F(Format3Migration, AReadOnlyOldDatabaseOpensAndStaysAsItIs) {
  loadFormat2("");
  const std::string before = scratch.read("test.db");
  // Root can write any file, unless it gives up that capability.
  const std::string unprivileged =
      "chmod a-w test.db; drop=; ((EUID)) || drop='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'; "
      "$drop ";
  EXPECT_EQ(rowsOf(output(unprivileged + "pitwall results --format csv")).at(1).at("parameters"), "preset=tiny");
  EXPECT_THAT(failure(unprivileged + "pitwall annotate --id 1 --note lost"), HasSubstr("cannot be written"));
  EXPECT_TRUE(scratch.read("test.db") == before);
}

}  // namespace
}  // namespace pitwall::test
