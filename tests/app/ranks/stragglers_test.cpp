// Judges simulated measurements, so that the machine's own noise cannot change a verdict.
#include <gmock/gmock.h>

#include "core/analysis/rank_report.h"
#include "tests/app/ranks/rank_samples.h"

namespace pitwall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

RankReport judge(const SimulatedRanks& run) {
  RankReport report{.ranks = run.measure()};
  report.verdict = findStragglers(report.ranks);
  return report;
}

std::vector<std::size_t> accusedIn(const SimulatedRanks& run) {
  std::vector<std::size_t> ranks;
  for (const Straggler& one : findStragglers(run.measure()).stragglers) ranks.push_back(one.rank);
  return ranks;
}

/// The share of the seeds with which exactly these ranks are accused.
double shareAccusing(const std::vector<std::size_t>& expected, SimulatedRanks run, unsigned seeds) {
  double count = 0;
  for (run.seed = 1; run.seed <= seeds; ++run.seed) count += accusedIn(run) == expected ? 1 : 0;
  return count / seeds;
}

TEST(Stragglers, TheSlowOneOfTwoNodesIsNamedAndNotTheOneThatWaits) {
  EXPECT_EQ(judge({.fault = slowCompute(1, 1, 2)}).finding(),
            "Straggler: rank 1 on n2 computes for 200 ms a step, against 100 ms on a typical rank.");
  EXPECT_THAT(accusedIn({.fault = slowCompute(0, 0, 2)}), ElementsAre(0));
}

TEST(Stragglers, AGpuIsNamedByItsNodeAndAWholeNodeOnce) {
  SimulatedRanks run{.ranks = 16, .ranksPerNode = 8, .hasGpus = true, .fault = slowCompute(11, 11, 1.3)};
  RankReport report = judge(run);
  report.ranks[11].pciBusId = "0000:3b:00.0";
  EXPECT_THAT(report.finding(), HasSubstr(": GPU 3 on n2 (rank 11, PCI 0000:3b:00.0) computes for 130 ms"));
  run.fault = slowCompute(8, 15, 2);
  EXPECT_EQ(judge(run).finding(),
            "Straggler: node n2 (all 8 GPUs) computes for up to 200 ms a step, against 100 ms on a typical rank.");
  EXPECT_EQ(judge(run).culprit(), "node n2");
}

TEST(Stragglers, ManyAreCountedAfterTheWorstThree) {
  const RankReport report = judge({.ranks = 20, .fault = [](std::size_t rank, std::int64_t, StepSplit& split) {
                                     if (rank < 5) split.compute += 0.1 * static_cast<double>(rank + 1);
                                   }});
  EXPECT_THAT(report.finding(), testing::MatchesRegex("Stragglers: rank 4 on n5 .*; rank 3 on n4 .*; rank 2 on n3 "
                                                      "[^;]*; and 2 more ranks\\."));
  EXPECT_EQ(report.culprit(), "5 ranks");
}

TEST(Stragglers, ALoaderThatDeliversInBurstsIsToldFromSlowCompute) {
  const RankReport report =
      judge({.ranks = 4, .steps = 100, .fault = [](std::size_t rank, auto step, StepSplit& split) {
               if (rank == 2 && step % 5 == 0) split.data += 0.4;
             }});
  ASSERT_EQ(report.verdict.stragglers.size(), 1);
  EXPECT_EQ(report.verdict.stragglers.front().cause, StragglerCause::Data);
  EXPECT_THAT(report.finding(), HasSubstr("rank 2 on n3 waits on its data loader for 81.0 ms a step, against 1.00 ms"));
}

TEST(Stragglers, NobodyIsAccusedOfAStallASmallLagOrWhatSlowsAllRanks) {
  EXPECT_THAT(accusedIn({.fault =
                             [](std::size_t rank, std::int64_t step, StepSplit& split) {
                               if (rank == 1 && step < 3) split.compute += 5;
                             }}),
              IsEmpty());
  EXPECT_THAT(accusedIn({.fault = slowCompute(1, 1, 1.08)}), IsEmpty());
  EXPECT_THAT(accusedIn({.allReduceSeconds = 1, .fault = slowCompute(1, 1, 1.3)}), IsEmpty());
  EXPECT_THAT(accusedIn({.ranks = 8, .fault = [](std::size_t, std::int64_t, StepSplit& split) { split.data = 0.3; }}),
              IsEmpty());
  // One fast rank does not make the others stragglers.
  EXPECT_THAT(accusedIn({.ranks = 8, .fault = slowCompute(3, 3, 0.5)}), IsEmpty());
}

TEST(Stragglers, AStallOfAnotherRankOrADriftOfAllDoesNotHideOne) {
  EXPECT_THAT(accusedIn({.fault =
                             [](std::size_t rank, std::int64_t step, StepSplit& split) {
                               split.compute += 0.02 * static_cast<double>(step) + (rank == 1 ? 0.05 : 0);
                               if (rank == 0 && step == 0) split.compute += 5;
                             }}),
              ElementsAre(1));
}

TEST(Stragglers, TooFewStepsOrOneRankAreNotJudged) {
  const RankReport report = judge({.steps = 7, .fault = slowCompute(1, 1, 5)});
  EXPECT_FALSE(report.verdict.isJudged);
  EXPECT_THAT(report.verdict.stragglers, IsEmpty());
  EXPECT_THAT(report.finding(), HasSubstr("at least 8 timed steps"));
  EXPECT_THAT(accusedIn({.steps = 8, .fault = slowCompute(1, 1, 5)}), ElementsAre(1));
  EXPECT_FALSE(judge({.ranks = 1}).verdict.isJudged);
}

TEST(Stragglers, ScatterAloneSeldomAccusesAnyone) {
  for (const std::size_t ranks : {2, 16}) {
    EXPECT_GE(shareAccusing({}, {.ranks = ranks, .scatter = 0.05}, 500), 0.998) << ranks;
    EXPECT_GE(shareAccusing({}, {.ranks = ranks, .scatter = 0.2}, 500), 0.98) << ranks;
  }
  EXPECT_EQ(shareAccusing({}, {.ranks = 1000, .scatter = 0.2}, 20), 1);
}

TEST(Stragglers, ASlowRankIsFoundThroughTheScatter) {
  for (const auto& [ranks, seeds] : {std::pair<std::size_t, unsigned>(2, 500), {16, 500}, {1000, 20}}) {
    EXPECT_GE(shareAccusing({1}, {.ranks = ranks, .scatter = 0.05, .fault = slowCompute(1, 1, 1.25)}, seeds), 0.95);
    EXPECT_GE(shareAccusing({1}, {.ranks = ranks, .scatter = 0.1, .fault = slowCompute(1, 1, 2)}, seeds), 0.99);
  }
}

TEST(Stragglers, TheMeanStepWeighsBlocksByTheirSteps) {
  const SimulatedRanks run{.steps = 15, .fault = [](std::size_t, std::int64_t step, StepSplit& split) {
                             split.compute = step == 0 ? 15 : 0;
                           }};
  EXPECT_NEAR(run.measure().front().meanStep().compute, 1, 1e-9);
}

TEST(Stragglers, OfManyRanksTheSlowestTheTypicalAndTheFastestAreShown) {
  const RankReport report = judge({.ranks = 500, .fault = [](std::size_t rank, std::int64_t, StepSplit& split) {
                                     split.compute += 1e-5 * static_cast<double>(rank);
                                   }});
  EXPECT_THAT(report.ranksToShow(5), ElementsAre(499, 498, 497, 249, 0));
  EXPECT_EQ(report.selectionText(5), "The slowest 3 of 500 ranks, the typical one and the fastest.");
  EXPECT_THAT(report.ranksToShow(1), ElementsAre(499));
  EXPECT_EQ(report.selectionText(1), "The slowest of 500 ranks.");
}

}  // namespace
}  // namespace pitwall::test
