#include <gmock/gmock.h>

#include <iostream>

#include "core/analysis/history.h"
#include "tests/app/history/history_samples.h"

namespace pitwall::test {
namespace {

/// Keeps the results alive that its history points to.
struct Judged {
  explicit Judged(const std::vector<double>& scores, const Metric& metric = Metric::throughput("images/s"),
                  double threshold = defaultThresholdPercent)
      : results(rerunsOf(scores, "gpu3", metric)), history(judgeSeries(pointersTo(results), threshold, source)) {}

  std::vector<Result> results;
  ResultSource source;
  History history;
};

Trend verdictOn(const std::vector<double>& scores) { return Judged(scores).history.verdict; }

constexpr int simulatedSeries = 4000;

/// The share of simulated series in which the last of `later` runs at `laterLevel`, after ten at 100, is called slower.
double shareCalledSlower(const Metric& metric, double noise, double laterLevel, int later = 1) {
  std::mt19937 random(20'261'209);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int slower = 0;
  for (int trial = 0; trial < simulatedSeries; ++trial) {
    std::vector<double> scores = scatterAround(100, noise, 10, random);
    std::ranges::copy(scatterAround(laterLevel, noise, later, random), std::back_inserter(scores));
    slower += Judged(scores, metric).history.verdict == Trend::Slower ? 1 : 0;
  }
  std::cout << metric.name << ", noise " << noise << ", " << later << " at " << laterLevel << ": "
            << 100.0 * slower / simulatedSeries << "% slower\n";
  return static_cast<double>(slower) / simulatedSeries;
}

TEST(HistorySimulation, FindsTenPercentSlowdownsInTwoPercentNoiseWithFewFalseAlarms) {
  for (const Metric& metric : {Metric::throughput("images/s"), Metric::timeToTrain()}) {
    const double slowLevel = metric.lowerIsBetter ? 110 : 90;
    EXPECT_GE(shareCalledSlower(metric, 0.02, slowLevel), 0.95);
    EXPECT_LE(shareCalledSlower(metric, 0.02, 100), 0.02);
    EXPECT_LE(shareCalledSlower(metric, 0.1, 100), 0.04);
    for (const int night : {2, 3, 10}) EXPECT_GE(shareCalledSlower(metric, 0.02, slowLevel, night), 0.93);
  }
}

TEST(HistorySimulation, ScatterAloneIsSeldomTakenForAShift) {
  std::mt19937 random(20'261'210);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (const double noise : {0.02, 0.1}) {
    for (const int runs : {12, 200}) {
      int shifted = 0;
      for (int trial = 0; trial < 1000; ++trial)
        shifted += Judged(scatterAround(100, noise, runs, random)).history.levels.size() > 1 ? 1 : 0;
      std::cout << runs << " runs, noise " << noise << ": a shift in " << shifted << " of 1000 series\n";
      EXPECT_LE(shifted, 10);
    }
  }
}

TEST(HistoryVerdict, WithOneEarlierRunOnlyALargeChangeIsCalled) {
  EXPECT_EQ(verdictOn({100}), Trend::Unknown);
  EXPECT_EQ(verdictOn({100, 98}), Trend::Same);
  EXPECT_EQ(verdictOn({100, 88}), Trend::Unknown);
  EXPECT_EQ(verdictOn({100, 150}), Trend::Faster);
  for (const Judged& half : {Judged({100, 50}), Judged({10, 15}, Metric::timeToTrain())}) {
    EXPECT_EQ(half.history.verdict, Trend::Slower);
    EXPECT_EQ(half.history.changePercent(), -50);
  }
}

TEST(HistoryVerdict, AChangeThatTheScatterExplainsIsUnknown) {
  EXPECT_EQ(verdictOn({100, 120, 85, 110, 90, 115, 80}), Trend::Unknown);
  std::vector<Result> results = rerunsOf({10, 15}, "gpu3", Metric::timeToTrain());
  for (Result& result : results) {
    for (const double factor : {0.7, 1.0, 1.3})
      result.runs.push_back({.outcome = Outcome::Succeeded, .value = *result.value * factor});
  }
  ResultSource source;
  EXPECT_EQ(judgeSeries(pointersTo(results), defaultThresholdPercent, source).verdict, Trend::Unknown);
}

TEST(HistoryVerdict, TheThresholdIsTheSmallestChangeThatCounts) {
  const std::vector<double> scores{100, 100.1, 99.9, 100, 97};
  EXPECT_EQ(verdictOn(scores), Trend::Same);
  EXPECT_EQ(Judged(scores, Metric::throughput("images/s"), 2).history.verdict, Trend::Slower);
  EXPECT_EQ(Judged({100, 100, 100, 100}, Metric::throughput("images/s"), 0).history.verdict, Trend::Same);
}

TEST(HistoryVerdict, EarlierOutliersAndMendedSlowdownsHideNothing) {
  EXPECT_EQ(verdictOn({100, 50, 100, 50}), Trend::Slower);
  EXPECT_EQ(verdictOn({100, 101, 40, 99, 100, 101, 55, 100, 99, 100, 90}), Trend::Slower);
  EXPECT_EQ(verdictOn({100, 101, 99, 100, 70, 71, 70, 100, 99, 101, 90}), Trend::Slower);
  EXPECT_EQ(verdictOn({100, 101, 99, 100, 70, 71, 70, 100}), Trend::Same);
}

TEST(HistoryVerdict, ALostGainIsASlowdownButOneLuckyRunSetsNoStandard) {
  EXPECT_EQ(verdictOn({100, 101, 99, 100, 130, 131, 129, 100}), Trend::Slower);
  EXPECT_EQ(verdictOn({100, 101, 99, 100, 130, 100}), Trend::Same);
}

TEST(HistoryVerdict, ASlowdownBecomesUsualOnlyAfterTenRunsAndAWeek) {
  for (std::vector<double> scores : {std::vector<double>{100}, {100, 101, 99, 100}}) {
    for (int night = 1; night <= 10; ++night) {
      scores.push_back(50 + night % 2);
      EXPECT_EQ(verdictOn(scores), Trend::Slower) << night;
    }
    scores.push_back(50);
    Judged judged(scores);
    EXPECT_EQ(judged.history.verdict, Trend::Same);
    EXPECT_NEAR(judged.history.formerLevel.value_or(0), 100, 0.1);
    for (Result& result : judged.results) result.measuredAtMs = *result.measuredAtMs / 24;
    EXPECT_EQ(judgeSeries(pointersTo(judged.results), defaultThresholdPercent, judged.source).verdict, Trend::Slower);
  }
}

TEST(HistorySeries, OtherWorkOrMachinesStartASeriesButOtherSoftwareOrHardwareDoesNot) {
  const auto countAfter = [](const std::function<void(Result&, System&)>& change) {
    std::vector<Result> results = rerunsOf({100, 50});
    System system = *results[1].system;
    change(results[1], system);
    results[1].system = std::make_shared<System>(system);
    return findSeriesOfReruns(pointersTo(results)).size();
  };
  EXPECT_EQ(countAfter([](Result&, System& system) { system.machine = "gpu4"; }), 2);
  EXPECT_EQ(countAfter([](Result&, System& system) { system.acceleratorsPerNode = 8; }), 2);
  EXPECT_EQ(countAfter([](Result& result, System&) { result.preset = "tiny"; }), 2);
  EXPECT_EQ(countAfter([](Result& result, System&) { result.parameters = {{"iodepth", "4"}}; }), 2);
  EXPECT_EQ(countAfter([](Result& result, System&) { result.key = "/runs/1/nvlink-off"; }), 2);
  EXPECT_EQ(countAfter([](Result& result, System& system) {
              result.globalBatch = 64;
              system.accelerator.model = "H200";
              system.interconnect = Interconnect::Pcie;
              system.description["framework"] = "LibTorch 3";
            }),
            1);
}

}  // namespace
}  // namespace pitwall::test
