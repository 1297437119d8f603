#include <fmt/format.h>

#include "db/import_store.h"
#include "tests/support/import_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Import = ImportFixture;

TEST_F(Import, ReadsASubmission) {
  writeSubmission(scratch);
  const std::vector<Result> results = import({"v1.0"});
  ASSERT_EQ(results.size(), 5);
  const Result& result = results.front();
  EXPECT_EQ(result.path, scratch.path("v1.0/Acme/results/2xbox/resnet"));
  EXPECT_EQ(
      std::tie(result.round, result.submitter, result.division, result.category, result.benchmark, result.system->id),
      std::tuple("1.0", "Acme", "closed", "available", "resnet", "2xbox"));
  EXPECT_EQ(result.origin, Origin::Unverified);
  EXPECT_EQ(result.value, 25);
  EXPECT_EQ(result.system->accelerators(), 16);
  EXPECT_EQ(result.runs.at(0).reachedTarget, true);
  const ResultDetail detail = loadDetail(database, result.id);
  EXPECT_EQ(detail.settings.at("global_batch_size"), "256");
  EXPECT_EQ(detail.runs.at(1).curve.back(), (Evaluation{.seconds = 1500, .epoch = 40, .value = 0.76}));
  EXPECT_EQ(messages(), "");
}

TEST_F(Import, OneBenchmarksFolderFindsItsSystemFile) {
  writeSubmission(scratch);
  EXPECT_EQ(importOne("v1.0/Acme/results/4xbox/resnet/").system->accelerators(), 32);
}

TEST_F(Import, AnAbortedOrUnfinishedRunCountsAsTheSlowest) {
  writeRuns(scratch, "resnet", {10, 11, 12, 13});
  for (const char* status : {"aborted", ""}) {
    scratch.write("resnet/result_4.txt", LogSample{.minutes = 2, .status = status}.text());
    const Result result = importOne("resnet");
    EXPECT_EQ(result.value, 12);
    EXPECT_EQ(result.status, Status::Valid);
  }
  EXPECT_THAT(messages(), HasSubstr("result_4.txt:6: warning: The run that starts here has no run_stop"));
}

TEST_F(Import, TwoAttemptsInOneLogAreTwoRuns) {
  scratch.write("job.out", LogSample{.startSeconds = 10, .status = ""}.text() + LogSample{}.text());
  const Result result = importOne("job.out");
  EXPECT_EQ(result.runs.size(), 2);
  EXPECT_EQ(result.value, 10);
  EXPECT_EQ(result.status, Status::Incomplete);
  EXPECT_EQ(result.path, scratch.path("job.out"));
}

TEST_F(Import, AScalingFactorAppliesOnceAndTheInputStaysUntouched) {
  writeRuns(scratch, "resnet", {9, 10, 10, 10, 11});
  scratch.write("resnet/scaling.json", R"({"scaling_factor": 1.05})");
  const std::string listing = "find resnet -printf '%p %s %T@ %C@\\n' | sort";
  const std::string before = scratch.shell(listing).output;
  importOne("resnet");
  const Result result = importOne("resnet");
  EXPECT_EQ(result.value, 10.5);
  EXPECT_EQ(result.rawValue(), 10);
  EXPECT_EQ(scratch.shell(listing).output, before);
}

TEST_F(Import, AnUnusableScalingFileWithholdsTheScore) {
  writeRuns(scratch, "resnet", {9, 10, 10, 10, 11});
  scratch.write("resnet/scaling.json", R"({"scaling_factor": 1,05})");
  EXPECT_FALSE(importOne("resnet").value);
  EXPECT_THAT(messages(), HasSubstr("scaling.json:1: error"));
}

TEST_F(Import, NestedAndStrayLogsAreNotMixedIntoAScore) {
  writeRuns(scratch, "resnet", {9, 10, 10, 10, 11});
  writeRuns(scratch, "resnet/raw_logs", {1, 1, 1});
  writeRuns(scratch, "resnet/bert", {60}, {.benchmark = "bert"});
  scratch.write("resnet/slurm-1.out", LogSample{.minutes = 1}.text());
  scratch.write("resnet/result_9.txt", LogSample{.minutes = 2, .benchmark = "ssd"}.text());
  std::map<std::string, double> scores;
  for (const Result& result : import({"resnet"})) scores[result.benchmark] += result.value.value();
  EXPECT_EQ(scores, (std::map<std::string, double>{{"resnet", 10}, {"bert", 60}, {"ssd", 2}}));
  EXPECT_THAT(messages(), HasSubstr("result_9.txt: warning: This is a ssd log"));
}

TEST_F(Import, ResultsSurviveASystemFileThatIsNotJson) {
  writeSubmission(scratch);
  scratch.write("v1.0/Acme/systems/box.json", "to be filled in");
  const Result result = importOne("v1.0/Acme/results/box/resnet");
  EXPECT_EQ(result.value, 40);
  EXPECT_FALSE(result.system->accelerators());
  EXPECT_THAT(messages(), HasSubstr("systems/box.json:1: warning"));
  EXPECT_THAT(loadDetail(database, result.id).warnings.at(0), HasSubstr("box.json"));
}

TEST_F(Import, LooseLogsAreGroupedByWhatTheySayOfThemselves) {
  int job = 0;
  const auto add = [&](LogSample sample) {
    sample.startSeconds = 1e4 * ++job;
    scratch.write(fmt::format("logs/slurm-{}.out", job), sample.text());
  };
  for (const double minutes : {9, 10, 10, 10, 11}) add({.minutes = minutes});
  add({.minutes = 5, .platform = "2xbox"});
  add({.minutes = 7, .batch = 512});
  add({.minutes = 60, .benchmark = "bert"});
  scratch.write("logs/notes.txt", "not a log");
  run("cp logs/slurm-1.out logs/copy.out && gzip logs/slurm-2.out");
  std::vector<std::string> found;
  for (const Result& r : import({"logs"}))
    found.push_back(fmt::format("{} {} {} {}", r.system->id, r.benchmark, r.runs.size(), r.value.value()));
  EXPECT_THAT(found,
              testing::UnorderedElementsAre("box resnet 5 10", "2xbox resnet 1 5", "box resnet 1 7", "box bert 1 60"));
}

TEST_F(Import, FoldersOfOneRunEachAreOneResultButFoldersOfSizesAreNot) {
  for (const int number : {1, 2}) {
    const std::string log = LogSample{.minutes = 10.0 * number, .startSeconds = 1e4 * number}.text();
    scratch.write(fmt::format("repeats/run{}/train.log", number), log);
    scratch.write(fmt::format("sizes/{}node/train.log", number), log);
  }
  EXPECT_EQ(importOne("repeats").value, 15);
  EXPECT_EQ(import({"sizes"}).size(), 3);
}

TEST_F(Import, ALogForEachRankIsStillOneRun) {
  for (int job = 0; const double minutes : {10, 11, 12, 13, 30}) {
    ++job;
    for (int rank = 0; rank < 4; ++rank) {
      const LogSample log{.minutes = minutes - rank / 30.0,
                          .startSeconds = 1e4 * job + 2 * rank,
                          .status = job == 5 && rank == 2 ? "aborted" : "success"};
      scratch.write(fmt::format("logs/run{}/rank{}.log", job, rank), log.text());
    }
  }
  const Result result = importOne("logs");
  EXPECT_EQ(result.runs.size(), 5);
  EXPECT_EQ(result.value, 12);
  EXPECT_EQ(result.runs.back().outcome, Outcome::Failed);
}

TEST_F(Import, LogsNamedLikeRanksStayApartIfTheyAreOfDifferentJobs) {
  scratch.write("logs/gpu4.log", LogSample{.minutes = 60, .batch = 1024}.text());
  scratch.write("logs/gpu8.log", LogSample{.minutes = 32, .startSeconds = 1020, .batch = 2048}.text());
  EXPECT_EQ(import({"logs"}).size(), 2);
}

TEST_F(Import, RunsThatAJobArrayStartedTogetherStayApart) {
  for (int job = 0; job < 5; ++job)
    scratch.write(fmt::format("logs/slurm-7_{}.out", job), LogSample{.minutes = 10 + job / 10.0}.text());
  EXPECT_EQ(importOne("logs").runs.size(), 5);
}

TEST_F(Import, LogsThatArePassedOverAreMentioned) {
  writeSubmission(scratch);
  writeRuns(scratch, "v1.0/Acme/results/box/bert/rerun", {60});
  writeRuns(scratch, "resnet", {10});
  writeRuns(scratch, "resnet/tuned", {9});
  scratch.write("resnet/slurm-1.out", LogSample{}.text());
  for (const std::string name : {"fio.json", "all_reduce_perf.txt", "mlperf.json", "notes.txt"})
    scratch.write("resnet/" + name, "");
  EXPECT_EQ(import({"v1.0", "resnet"}).size(), 7);
  EXPECT_THAT(messages(), AllOf(HasSubstr("bert/rerun: warning: Passed over 1 log"),
                                HasSubstr("/resnet: warning: Passed over 3 logs")));
}

TEST_F(Import, AnUnknownRoundAndBenchmarkImport) {
  scratch.write("training_results_v9.0/Acme/systems/box.json", systemJson("box"));
  writeRuns(scratch, "training_results_v9.0/Acme/results/box/newnet", std::vector<double>(10, 7),
            {.benchmark = "newnet"});
  const Result result = importOne("training_results_v9.0");
  EXPECT_EQ(std::tie(result.round, result.benchmark, result.status), std::tuple("9.0", "newnet", Status::Valid));
  EXPECT_EQ(result.value, 7);
}

TEST_F(Import, TheRoundOptionRenamesSsdAndIsRemembered) {
  writeRuns(scratch, "ssd", {10}, {.benchmark = "ssd"});
  const Result unknown = importOne("ssd");
  EXPECT_EQ(unknown.benchmark, "ssd");
  EXPECT_EQ(importOne("ssd", "3.0").benchmark, "retinanet");
  writeRuns(scratch, "ssd", {10, 12}, {.benchmark = "ssd"});
  const Result later = importOne("ssd");
  EXPECT_EQ(later.round, "3.0");
  EXPECT_EQ(later.id, unknown.id);
}

TEST_F(Import, InV05TheLastEvaluationJudgesARunWithNoStatus) {
  for (const char* accuracy : {"0.75", "0.74"}) {
    scratch.write("old.log",
                  fmt::format(":::MLPv0.5.0 resnet 100 (a:1) run_start\n:::MLPv0.5.0 resnet 150 (a:2) eval_accuracy: "
                              "{{\"epoch\": 1, \"value\": {}}}\n:::MLPv0.5.0 resnet 160 (a:3) run_stop\n",
                              accuracy));
    EXPECT_EQ(importOne("old.log").value, accuracy == std::string("0.75") ? std::optional(1.0) : std::nullopt);
  }
}

TEST_F(Import, EnergyAveragesTheKeptRunsAndTakesTheScalingFactor) {
  writeRuns(scratch, "resnet", {1, 10, 10, 10, 99});
  scratch.write("resnet/scaling.json", R"({"scaling_factor": 2})");
  for (int index = 0; index < 5; ++index) {
    scratch.write(
        fmt::format("resnet/power/result_{}/node_0.txt", index),
        record(0, "power_measurement_start") + record(0, "conversion_eff", "0.5") + record(1, "power_reading", "1000"));
    scratch.write(fmt::format("resnet/power/result_{}/sw_0.txt", index), record(0, "interconnect_power_est", "100"));
  }
  EXPECT_EQ(importOne("resnet").energyJoules, (500 + 100) * 600 * 2);
  run("rm resnet/power/result_2/node_0.txt");
  EXPECT_FALSE(importOne("resnet").energyJoules);
  EXPECT_THAT(messages(), HasSubstr("no energy figure"));
}

TEST_F(Import, ABadPathIsReportedAndTheRestImports) {
  writeRuns(scratch, "resnet", {10});
  scratch.write("notes.txt", "no records");
  run("mkdir empty && mkfifo pipe");
  EXPECT_EQ(import({"missing", "notes.txt", "empty", "pipe", "resnet"}).size(), 1);
  EXPECT_THAT(messages(),
              AllOf(HasSubstr("missing: error: It cannot be opened"),
                    HasSubstr("notes.txt: error: The file has no MLPerf log records"),
                    HasSubstr("empty: error: No MLPerf runs"), HasSubstr("pipe: error: This is not a regular file")));
}

TEST_F(Import, AnUnreadableLogLeavesTheResultIncomplete) {
  writeRuns(scratch, "resnet", {9, 10, 10, 10, 11, 12});
  run("gzip resnet/result_5.txt && truncate --size=-30 resnet/result_5.txt.gz");
  EXPECT_EQ(importOne("resnet").status, Status::Incomplete);
  EXPECT_THAT(messages(), HasSubstr("result_5.txt.gz: error: It cannot be unpacked"));
}

TEST_F(Import, SymlinkLoopsDoNoHarm) {
  writeSubmission(scratch);
  run("ln -s .. v1.0/Acme/results/up && ln -s self v1.0/self && ln -s . v1.0/here");
  EXPECT_EQ(import({"v1.0"}).size(), 5);
}

TEST_F(Import, ACancelledImportStoresOnlyWholeResultsAndCanBeResumed) {
  writeSubmission(scratch);
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(importPaths(database, {.paths = {scratch.path("v1.0")}, .stop = stop.get_token()}).cancelled);
  EXPECT_TRUE(loadResults(database).empty());
  EXPECT_EQ(import({"v1.0"}).size(), 5);
}

}  // namespace
}  // namespace pitwall::test
