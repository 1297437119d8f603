// Follows the ranks' step times from a log to all that shows them.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "tests/app/ranks/rank_samples.h"
#include "tests/support/command_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* slowSecondNode = "rank 1 on n2 computes for 200 ms a step, against 100 ms on a typical rank.";

class RankTimesOfRuns : public CommandFixture {
 protected:
  std::string logOf(const std::vector<RankSteps>& ranks) {
    std::string text = record(start_ += 1000, "run_start");
    for (const auto& [key, value] :
         TextMap{{"pitwall_run_kind", R"("throughput")"},
                 {"submission_benchmark", R"("resnet")"},
                 {"pitwall_sample_unit", R"("images")"},
                 {"pitwall_step", R"({"step": 1, "seconds": 0.2, "samples": 100})"},
                 {"pitwall_time_split", R"({"compute": 0.5, "communication": 0.49, "data": 0.01})"}})
      text += record(start_, key, value);
    for (const RankSteps& rank : ranks) {
      nlohmann::json json{{"rank", rank.rank}, {"ranks", ranks.size()}, {"node", rank.node}, {"steps", rank.steps}};
      if (rank.gpu) json["gpu"] = *rank.gpu;
      for (const StepSplit& block : rank.blocks) {
        json["compute"].push_back(block.compute);
        json["communication"].push_back(block.communication);
        json["data"].push_back(block.data);
      }
      text += record(start_, "pitwall_rank_times", json.dump());
    }
    return text + record(start_ + 10, "run_stop", "null", R"({"status": "success"})");
  }

  void writeLog(const std::string& file, const SimulatedRanks& run) { scratch.write(file, logOf(run.measure())); }

  std::vector<Row> chartRows(const std::string& options = "") const {
    return rowsOf(output("pitwall chart ranks -o s.csv " + options + " >&2; cat s.csv"));
  }

 private:
  double start_ = 0;
};

TEST_F(RankTimesOfRuns, EveryRankOfARealRunReportsItsOwnTimes) {
  output("pitwall run bert --preset tiny --steps 12 --batch 2 --ranks-per-node 2");
  std::map<std::string, std::map<std::string, double>> percent;
  std::map<std::string, double> stepMs;
  for (const Row& row : chartRows()) {
    EXPECT_EQ(row.at("node"), "local");
    percent[row.at("rank")][row.at("series")] = std::stod(row.at("y"));
    stepMs[row.at("rank")] += std::stod(row.at("time_ms"));
  }
  ASSERT_THAT(percent, testing::ElementsAre(testing::Key("0"), testing::Key("1")));
  for (const auto& [rank, parts] : percent) {
    EXPECT_GT(parts.at("Compute"), 0) << rank;
    EXPECT_GT(parts.at("Exposed communication"), 0) << rank;
  }
  EXPECT_NE(percent["0"], percent["1"]);
  // The result's own readings are still those of the first rank.
  EXPECT_NEAR(percent["0"]["Exposed communication"], 100 * std::stod(column("communication_share", "").at(0)), 0.1);
  const double meanSeconds = std::stod(output(R"(grep -o '"mean":[^,]*' test-runs/*/result_0.txt | cut -d: -f2)"));
  EXPECT_NEAR(stepMs["0"], 1000 * meanSeconds, 0.01);
}

TEST_F(RankTimesOfRuns, ARunEndsByNamingItsStraggler) {
  writeLog("slow.log", {.fault = slowCompute(1, 1, 2)});
  writeLog("even.log", {});
  EXPECT_THAT(output("pitwall run command --repeats 1 -- cat \"$PWD/slow.log\""),
              HasSubstr(fmt::format("Run 1: succeeded. Straggler: {} Result 1", slowSecondNode)));
  EXPECT_THAT(output("pitwall run command --repeats 1 -- cat \"$PWD/even.log\""),
              HasSubstr("Run 2: succeeded. Result 2"));
  for (const char* command : {"pitwall runs --format csv", "pitwall follow 1"})
    EXPECT_THAT(output(command), HasSubstr(slowSecondNode)) << command;
}

TEST_F(RankTimesOfRuns, TheReportAndEveryChartNameTheStraggler) {
  writeLog("logs/a.log", {.fault = slowCompute(1, 1, 2)});
  writeLog("logs/b.log", {});
  output("pitwall import logs");
  EXPECT_THAT(output("pitwall show --id 1"),
              AllOf(HasSubstr(slowSecondNode), Not(HasSubstr("pitwall_rank_times")), ContainsRegex("Stragglers +1\n"),
                    ContainsRegex("Rank 0 on n1 +compute 100 ms, communication 105 ms, waiting for data 1.00 ms\n"),
                    ContainsRegex("Rank 1 on n2 +compute 200 ms, .*straggler")));
  EXPECT_THAT(output("pitwall show --id 2"), AllOf(HasSubstr("No rank was"), ContainsRegex("Stragglers +0\n")));
  EXPECT_THAT(output("pitwall chart throughput -o t.csv 2>&1"),
              HasSubstr(fmt::format("Straggler in the result of 500 images/s: {}", slowSecondNode)));
  EXPECT_THAT(output("pitwall chart throughput --id 2 -o t.csv 2>&1"), Not(HasSubstr("Straggler")));
  EXPECT_THAT(output("pitwall chart ranks --id 1 -o s.svg; cat s.svg"),
              HasSubstr("The other ranks wait for rank 1 on n2"));
  EXPECT_EQ(chartRows().front().at("id"), "1");
  EXPECT_EQ(rowsOf(output("pitwall chart step-time --id 1 -o s.csv; cat s.csv")).size(), 3);
}

TEST_F(RankTimesOfRuns, AThousandRanksAreKeptAndTheChartShowsTheSlowestFirst) {
  writeLog("big.log",
           {.ranks = 1024, .ranksPerNode = 8, .hasGpus = true, .scatter = 0.02, .fault = slowCompute(803, 803, 1.5)});
  EXPECT_THAT(output("pitwall import big.log 2>&1"), Not(HasSubstr("limit")));
  const std::vector<Row> rows = chartRows("--limit 10");
  ASSERT_EQ(rows.size(), 3 * 10);
  EXPECT_EQ(rows[0].at("label") + "|" + rows[0].at("rank") + "|" + rows[0].at("straggler"), "GPU 3 on n101|803|true");
  EXPECT_EQ(rows[1].at("straggler"), "false");
  EXPECT_EQ(chartRows().size(), 3 * 1024);
  EXPECT_THAT(output("pitwall chart ranks -o s.svg; cat s.svg"), HasSubstr("The slowest 30 of 1,024 ranks"));
}

TEST_F(RankTimesOfRuns, AStragglerInSomeRepeatsIsCalledThat) {
  writeLog("run/result_0.txt", {});
  writeLog("run/result_1.txt", {.fault = slowCompute(1, 1, 2)});
  writeLog("run/result_2.txt", {});
  EXPECT_THAT(output("pitwall import run; pitwall show --id 1"),
              AllOf(HasSubstr(fmt::format("Straggler in 1 of 3 repeats: {}", slowSecondNode)),
                    HasSubstr("Means of 10 steps in repeat 2 of 3.")));
}

TEST_F(RankTimesOfRuns, ALogWithoutRanksTimesShowsWhatItDidBefore) {
  // The second run of this log must not inherit the first one's ranks.
  const std::string first = logOf(SimulatedRanks{.fault = slowCompute(1, 1, 2)}.measure());
  scratch.write("two.log", first + logOf({}));
  EXPECT_THAT(output("pitwall import two.log; pitwall show --id 2"),
              AllOf(Not(HasSubstr("\nRanks\n")), Not(HasSubstr("Straggler"))));
  const std::vector<Row> rows = rowsOf(output("pitwall chart step-time --id 2 -o s.csv; cat s.csv"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows.front().at("y"), "50");
}

TEST_F(RankTimesOfRuns, DamagedRecordsAccuseNobodyAndKeepTheScore) {
  int id = 0;
  for (const char* edit : {R"(/"rank":0/d)", R"(/"rank":2/d)", R"(/"rank":1/p)", R"(/"rank":1/s/"data":\[/&-/)",
                           R"(/"rank":1/s/"data":\[/&1,/)", R"(/"rank":1/s/"steps":10/"steps":11/)"}) {
    const std::string file = fmt::format("{}.log", ++id);
    writeLog(file, {.ranks = 3, .fault = slowCompute(1, 1, 2)});
    EXPECT_THAT(output(fmt::format("sed -i '{}' {}; pitwall import {} 2>&1", edit, file, file)),
                HasSubstr(file + ":1: warning: The run that starts here has missing or damaged records"))
        << edit;
    EXPECT_THAT(output(fmt::format("pitwall show --id {}", id)),
                AllOf(HasSubstr("500 images/s"), Not(HasSubstr("Straggler"))));
  }
}

TEST_F(RankTimesOfRuns, ANodesNameStaysText) {
  std::vector<RankSteps> ranks = SimulatedRanks{.fault = slowCompute(1, 1, 2)}.measure();
  ranks[1].node = "=<b>{0}\x1b,";
  scratch.write("odd.log", logOf(ranks));
  EXPECT_THAT(output("pitwall import odd.log; pitwall show --id 1"), HasSubstr("rank 1 on =<b>{0} , computes"));
  EXPECT_THAT(output("pitwall chart ranks -o s.svg; cat s.svg"), AllOf(HasSubstr("&lt;b"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(output("pitwall chart ranks -o s.csv; cat s.csv"), HasSubstr(R"(,"'=<b>{0} ,",)"));
}

}  // namespace
}  // namespace pitwall::test
