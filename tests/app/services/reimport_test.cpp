#include "app/services/library.h"
#include "app/services/result_ids.h"
#include "core/catalog/catalog.h"
#include "db/edit_store.h"
#include "db/import_store.h"
#include "tests/support/import_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Reimport = ImportFixture;

TEST_F(Reimport, TwiceGivesWhatOnceGivesAndWritesNothing) {
  writeSubmission(scratch);
  import({"v1.0"});
  const std::string once = scratch.read("test.db");
  import({"v1.0", "v1.0/Acme/../Acme/results/box"});
  EXPECT_EQ(report.unchanged, 5);
  EXPECT_TRUE(scratch.read("test.db") == once);
}

TEST_F(Reimport, EditsSurviveChangingMovingAndRemoving) {
  writeSubmission(scratch);
  const Result first = importOne("v1.0/Acme/results/box/resnet");
  const Annotation annotation{"1.0-7", "a'; DROP TABLE results; --", {"<b>x</b>", "blog"}};
  storeAnnotations(database, {{first.key, annotation}});
  storeCorrections(database, {first.system->key}, {{SystemField::AcceleratorsPerNode, "1"}});
  const auto expectEdits = [&](const Result& result) {
    EXPECT_EQ(result.annotation, annotation);
    EXPECT_EQ(result.system->accelerators(), 1);
    EXPECT_EQ(result.system->described("accelerators_per_node"), "8");
    EXPECT_EQ(result.value, 50);
  };

  writeRuns(scratch, "v1.0/Acme/results/box/resnet", {50, 50, 50, 50, 50});
  expectEdits(importOne("v1.0/Acme/results/box/resnet"));
  run("mkdir moved && mv v1.0 moved");
  const Result moved = importOne("moved/v1.0/Acme/results/box/resnet");
  expectEdits(moved);
  EXPECT_EQ(moved.id, first.id);
  EXPECT_EQ(removeImport(database, scratch.path("moved")), 1);
  EXPECT_TRUE(loadResults(database).empty());
  expectEdits(importOne("moved/v1.0/Acme/results/box/resnet"));

  storeCorrections(database, {moved.system->key}, {{SystemField::AcceleratorsPerNode, ""}});
  EXPECT_EQ(loadResults(database).at(0).system->accelerators(), 8);
}

TEST_F(Reimport, ACopyAddsNoTwinUntilTheOriginalIsRemoved) {
  writeRuns(scratch, "a/resnet", {10, 11});
  run("cp -r a b");
  importOne("a");
  EXPECT_EQ(importOne("b").path, scratch.path("a/resnet"));
  EXPECT_THAT(messages(), HasSubstr("no second result was added"));
  removeImport(database, scratch.path("a"));
  EXPECT_EQ(importOne("b").path, scratch.path("b/resnet"));
}

TEST_F(Reimport, SingleFilesAddToThoseImportedBefore) {
  scratch.write("logs/slurm-1.out", LogSample{}.text());
  scratch.write("logs/slurm-2.out", LogSample{.minutes = 20, .startSeconds = 9000}.text());
  EXPECT_EQ(importOne("logs/slurm-1.out").value, 10);
  EXPECT_EQ(importOne("logs/slurm-2.out").value, 15);
  EXPECT_EQ(importOne("logs").value, 15);
  EXPECT_EQ(importOne("logs/slurm-1.out").value, 15);
}

TEST_F(Reimport, LogsThatHaveGoneOrGoneBadTakeNoResultWithThem) {
  writeRuns(scratch, "resnet", {10});
  importOne("resnet");
  scratch.write("resnet/result_0.txt", "overwritten");
  EXPECT_EQ(importOne("resnet").value, 10);
  run("rm resnet/*");
  EXPECT_EQ(importOne("resnet").value, 10);
}

TEST_F(Reimport, EditsAndTheRoundFollowTheRunsToAnyPlace) {
  scratch.write("first/slurm-1.out", LogSample{.platform = ""}.text());
  const Result first = importOne("first", "3.0");
  storeAnnotations(database, {{first.key, {.note = "mine"}}});
  storeCorrections(database, {first.system->key}, {{SystemField::Nodes, "2"}});
  run("mv first second");
  const Result moved = importOne("second");
  EXPECT_EQ(std::tie(moved.id, moved.round, moved.annotation.note), std::tuple(first.id, "3.0", "mine"));

  removeImport(database, scratch.path("second"));
  run("tar czf third.tgz second");
  const Result archived = importOne("third.tgz");
  EXPECT_EQ(archived.annotation.note, "mine");
  EXPECT_EQ(archived.system->nodes, 2);
}

TEST_F(Reimport, ResultsWhoseLogsWereCleanedUpStayBesideNewOnes) {
  scratch.write("logs/slurm-1.out", LogSample{}.text());
  scratch.write("logs/slurm-2.out", LogSample{.minutes = 60, .benchmark = "bert"}.text());
  storeAnnotations(database, {{import({"logs"}).at(0).key, {.note = "old"}}});
  run("rm logs/*");
  scratch.write("logs/slurm-3.out", LogSample{.minutes = 8, .startSeconds = 1e5}.text());
  std::vector<std::pair<double, std::string>> found;
  for (const Result& result : import({"logs"})) found.emplace_back(result.value.value(), result.annotation.note);
  EXPECT_THAT(found, testing::ElementsAre(std::pair(10.0, "old"), std::pair(60.0, ""), std::pair(8.0, "")));
}

TEST_F(Reimport, OneFileNeverReplacesAResultOfMany) {
  writeRuns(scratch, "resnet", {10, 11, 12, 13, 14});
  importOne("resnet");
  run("gzip resnet/*");
  EXPECT_EQ(importOne("resnet/result_0.txt.gz").value, 12);
  EXPECT_THAT(messages(), HasSubstr("Import the whole folder"));
  EXPECT_THAT(importOne("resnet").runs.at(0).file, testing::EndsWith(".gz"));
}

TEST_F(Reimport, RemovingAFolderSparesItsNamesakes) {
  writeRuns(scratch, "logs/resnet", {10});
  writeRuns(scratch, "logs-2/resnet", {20});
  import({"logs", "logs-2"});
  EXPECT_EQ(removeImport(database, scratch.path("logs")), 1);
  EXPECT_FALSE(removeImport(database, scratch.path("log%")));
  EXPECT_EQ(loadResults(database).at(0).value, 20);
}

TEST_F(Reimport, ResultIdsComeFromATableAsSpreadsheetsSaveIt) {
  writeSubmission(scratch);
  import({"v1.0"});
  const std::string table = scratch.write("ids.csv",
                                          "\xEF\xBB\xBFOur results\r\n\r\nPublic ID;System "
                                          "Name;Round\r\n1.0-7;BOX;1,0\r\n1.0-8;nowhere;\r\n1.0-9;box;\r\n");
  const ResultIdReport entered = importResultIds(database, table);
  EXPECT_EQ(entered.assigned, 2);
  ASSERT_EQ(entered.diagnostics.size(), 2);
  EXPECT_THAT(entered.diagnostics[0].toText(), HasSubstr("ids.csv:5: error: No result matches"));
  EXPECT_THAT(entered.diagnostics[1].toText(), HasSubstr("ids.csv:6: error: An earlier row"));
  for (const Result& result : loadResults(database))
    EXPECT_EQ(result.annotation.publishedId, result.system->id == "box" ? "1.0-7" : "");
}

/// Logs of our own with the timestamps of a catalogued result that has a scaling factor.
class Recognition : public ImportFixture {
 protected:
  void SetUp() override {
    const std::vector<FullResult> all = Catalog::bundled().all();
    published = std::ranges::find_if(all, [&all](const FullResult& full) {
                  const Result& r = full.result;
                  const auto twins = std::ranges::count(
                      all, r.fingerprint, [](const FullResult& other) { return other.result.fingerprint; });
                  return twins == 1 && r.benchmark == "resnet" && r.scalingFactor.value_or(1) > 1 &&
                         r.scaledRunValues().size() == r.runs.size();
                })->result;
  }

  void writeLogs(const std::string& folder, double shiftSeconds = 0) const {
    for (int index = 0; const pitwall::Run& run : published.runs) {
      scratch.write(
          folder + "/slurm-" + std::to_string(index++) + ".out",
          LogSample{.minutes = *run.durationMs / 60'000, .startSeconds = *run.startMs / 1000 + shiftSeconds}.text());
    }
  }

  Result published;
};

TEST_F(Recognition, RunsAreRecognizedUnderAnyNameWithOrWithoutTheCatalogue) {
  writeLogs("mine");
  const Result result = importOne("mine");
  EXPECT_EQ(result.origin, Origin::Verified);
  EXPECT_EQ(result.system->id, published.system->id);
  EXPECT_EQ(result.value, published.value);
  EXPECT_THAT(messages(), HasSubstr("published scaling factor"));

  const CatalogLoad load = loadCatalog(database);
  EXPECT_EQ(load.added, load.total - 1);
  EXPECT_EQ(loadCatalog(database).added, 0);
  EXPECT_EQ(loadResults(database).at(0).path, scratch.path("mine"));
}

TEST_F(Recognition, LogsAttachToTheCatalogueAndComeOffAgain) {
  const std::size_t total = loadCatalog(database).total;
  writeLogs("mine");
  const auto find = [this](const std::vector<Result>& results) {
    return *std::ranges::find(results, published.key, &Result::key);
  };
  const std::vector<Result> attached = import({"mine"});
  EXPECT_EQ(attached.size(), total);
  EXPECT_THAT(find(attached).runs.at(0).file, HasSubstr("mine/slurm-"));
  EXPECT_EQ(loadDetail(database, find(attached).id).runs.at(0).curve.size(), 2);

  removeImport(database, scratch.path("mine"));
  const Result detached = find(loadResults(database));
  EXPECT_EQ(detached.path, "");
  EXPECT_EQ(detached.value, published.value);
}

TEST_F(Recognition, FolderNamesAloneVerifyNothing) {
  const std::string folder = "training_results_v" + published.round + "/" + published.submitter + "/results/" +
                             published.system->id + "/resnet";
  writeLogs(folder, 1);
  EXPECT_EQ(importOne(folder).origin, Origin::Unverified);
}

TEST_F(Recognition, AnotherScalingFactorMakesAnotherResult) {
  writeLogs("mine");
  scratch.write("mine/scaling.json", R"({"scaling_factor": 0.5})");
  const Result result = importOne("mine");
  EXPECT_EQ(result.origin, Origin::Unverified);
  EXPECT_NEAR(result.value.value(), published.rawValue().value() / 2, 1e-9);
}

}  // namespace
}  // namespace pitwall::test
