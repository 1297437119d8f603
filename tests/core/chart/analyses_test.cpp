#include <gmock/gmock.h>

#include "core/chart/build_chart.h"
#include "core/chart/chart_text.h"
#include "core/ingest/legacy_parameters.h"
#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Result inRound(const std::string& round, const std::string& system, const std::string& benchmark, double minutes,
               int nodes = 1) {
  Result result = makeResult(system, benchmark, std::vector<double>(10, minutes), nodes);
  result.round = round;
  result.key = round + system + benchmark;
  return result;
}

std::vector<std::string> columnOf(const ChartSpec& spec, const std::string& name) {
  std::vector<std::string> values;
  for (const Row& row : rowsOf(chartCsv(spec))) values.push_back(row.at(name));
  return values;
}

TEST(ScalingChart, ShowsSpeedUpTwiceAndKeepsMinutesInItsData) {
  std::vector<Result> results{inRound("1.0", "box", "bert", 40), inRound("1.0", "4xbox", "bert", 20, 4)};
  results[0].samples = 100;
  results[1].samples = 150;
  const ChartSpec spec = buildChart({.kind = &scalingChart, .measure = ScalingMeasure::SpeedUp}, pointersTo(results));
  EXPECT_EQ(spec.series.at(0).points.at(1).value, 2);
  EXPECT_EQ(spec.series.at(1).points.at(1).value, 3);
  EXPECT_THAT(columnOf(spec, "y"), ElementsAre("40", "20"));

  const ChartSpec loss = buildChart({.kind = &scalingChart, .measure = ScalingMeasure::Loss}, pointersTo(results));
  EXPECT_EQ(loss.series.at(0).points.at(1).detailText, "lost: 25% samples, 25% throughput");
  EXPECT_EQ(loss.series.at(1).points.at(0).from, 50);
  EXPECT_EQ(loss.series.at(2).points.at(0).from, 75);

  results[1].samples.reset();
  const ChartSpec unsettled =
      buildChart({.kind = &scalingChart, .measure = ScalingMeasure::SpeedUp}, pointersTo(results));
  EXPECT_EQ(unsettled.series.size(), 1);
  EXPECT_THAT(unsettled.caption(), HasSubstr("do not settle"));
}

TEST(InterconnectChart, ListsEveryOtherDifferenceWithItsValues) {
  const std::vector<Result> results{
      makeResult("box", "bert", {60, 64, 66, 68, 70}, 1, "PCIe", "A100-PCIE-40GB (250W)"),
      makeResult("dgx", "bert", {29, 30, 33, 36, 37}, 1, "NVSwitch", "A100-SXM4-80GB (400W)")};
  ResultSource source({}, [](FullResult& full) {
    full.detail.settings = {{"opt_name", "lamb"},
                            {"opt_base_learning_rate", full.result.system->id == "box" ? "0.001" : "2e-3"}};
  });
  const ChartSpec spec = buildChart({.kind = &interconnectChart}, pointersTo(results), {.source = &source});
  EXPECT_THAT(
      spec.rows.at(0).sublabel,
      AllOf(HasSubstr("95% confidence interval"),
            HasSubstr("form factor (PCIe → SXM), accelerator memory (40 GB → 80 GB), power limit (250 W → 400 W)"),
            HasSubstr("hyperparameters (opt_base_learning_rate 0.001 → 0.002)")));
  EXPECT_THAT(columnOf(spec, "other_differences").at(0), HasSubstr("opt_base_learning_rate: 0.001 → 2e-3"));
  EXPECT_THAT(spec.author.remarks,
              testing::Contains(ResultNote{
                  "The two results also differ in form factor, accelerator memory, power limit and hyperparameters.",
                  {results[0].id, results[1].id}}));
}

TEST(InterconnectChart, SaysWhatTellsItsPairsApartInOneFormatOfRatios) {
  std::vector<Result> results;
  for (const auto& [framework, link, minutes] :
       {std::tuple("MXNet", "PCIe", 11.0), {"MXNet", "NVLink", 10}, {"Caffe", "PCIe", 20}, {"Caffe", "NVLink", 10}}) {
    Result& result = results.emplace_back(makeResult("box", "bert", {minutes}, 1, link));
    auto system = std::make_shared<System>(*result.system);
    system->description["framework"] = framework;
    result.system = std::move(system);
    result.origin = Origin::NonMlperf;
  }
  const ChartSpec spec = buildChart({.kind = &interconnectChart}, pointersTo(results));
  EXPECT_THAT(spec.rows.at(0).label, HasSubstr("A100, MXNet: with NVLink 1.10× as fast"));
  EXPECT_THAT(spec.rows.at(3).label, HasSubstr("A100, Caffe: with NVLink 2.00× as fast"));
  EXPECT_EQ(spec.title, "NVLink against PCIe: 1.10× to 2.00× as fast, in 2 pairs");
  EXPECT_THAT(columnOf(spec, "label").at(0), HasSubstr("MXNet"));
}

TEST(RoundsChart, LeavesOutRoundsThatOnlyResubmitRuns) {
  std::vector<Result> results{inRound("1.0", "box", "bert", 60), inRound("1.1", "box", "bert", 60.1),
                              inRound("2.0", "box", "bert", 40), inRound("1.0", "box", "resnet", 30),
                              inRound("1.1", "box", "resnet", 30)};
  results[0].fingerprint = results[1].fingerprint = "a";
  results[3].fingerprint = results[4].fingerprint = "b";
  const ChartSpec spec = buildChart({.kind = &roundsChart}, pointersTo(results));
  EXPECT_THAT(columnOf(spec, "gain_over_previous"), ElementsAre("", "1.5"));
  ASSERT_EQ(spec.author.leftOut.size(), 1);
  EXPECT_THAT(spec.author.leftOut[0].results, ElementsAre(results[1].id, results[3].id, results[4].id));
}

TEST(Charts, AScalingFactorIsNeitherThroughputNorAHiddenDifference) {
  std::vector<Result> results{inRound("1.0", "box", "bert", 40), inRound("1.0", "4xbox", "bert", 12, 4)};
  results[0].samples = results[1].samples = 100;
  results[1].scalingFactor = 1.2;
  EXPECT_THAT(columnOf(buildChart({.kind = &scalingChart}, pointersTo(results)), "sample_adjusted_speed_up"),
              ElementsAre("1", "4"));
  results[1] = makeResult("box-NVBRIDGE", "bert", {30}, 1, "NVLink");
  results[0].scalingFactor = 1.1;
  EXPECT_THAT(altText(buildChart({.kind = &interconnectChart}, pointersTo(results))),
              HasSubstr("scaling factor (1.1 → 1)"));
}

TEST(Charts, RunsThatWereSubmittedTwiceAreOneMeasurement) {
  std::vector<Result> results{inRound("1.0", "box", "bert", 60), inRound("1.1", "box", "bert", 61),
                              inRound("1.0", "rival", "bert", 50), inRound("1.1", "rival", "bert", 50)};
  results[0].fingerprint = results[1].fingerprint = "a";
  results[2].fingerprint = results[3].fingerprint = "b";
  const ChartSpec rounds = buildChart({.kind = &roundsChart}, {results.data(), &results[1]});
  EXPECT_THAT(rounds.rows.at(0).label, HasSubstr("the same runs, submitted again"));
  EXPECT_THAT(columnOf(rounds, "gain"), ElementsAre("", ""));
  EXPECT_THAT(
      buildChart({.kind = &standingChart}, {results.data()}, {.published = [&results] { return pointersTo(results); }})
          .title,
      HasSubstr("2nd of 2"));
}

TEST(RoundsChart, AChangeOfHardwareIsInTheHeadline) {
  const std::vector<Result> results{inRound("1.0", "box", "bert", 60), inRound("1.1", "pod", "bert", 6, 16)};
  EXPECT_EQ(buildChart({.kind = &roundsChart}, pointersTo(results)).title,
            "BERT trains 10.0× as fast in v1.1 (128 × A100-PCIe-40GB) as in v1.0 (8 × A100-PCIe-40GB)");
}

TEST(ConvergenceChart, EarlyEvaluationsCountSamplesAsTheLastOneDoes) {
  Result result = makeResult("box", "bert", {10});
  result.path = "/logs";
  ResultSource source({}, [](FullResult& full) {
    full.detail.runs = {{{}, {{.epoch = 150'080, .value = 0.4}, {.epoch = 3'001'600, .value = 0.72}}}};
  });
  EXPECT_THAT(
      columnOf(buildChart({.kind = &convergenceChart, .progress = Progress::Samples}, {&result}, {.source = &source}),
               "x"),
      ElementsAre("150080", "3001600"));
}

TEST(RoundsChart, FollowsAPlatformOnlyAcrossComparableRounds) {
  const std::vector<Result> results{inRound("0.7", "box", "bert", 200), inRound("1.0", "box", "bert", 80),
                                    inRound("1.1", "box", "bert", 64), inRound("2.0", "box", "bert", 40)};
  const ChartSpec spec = buildChart({.kind = &roundsChart, .track = Track::Platform}, pointersTo(results));
  EXPECT_EQ(spec.title, "BERT trains 2.00× as fast in v2.0 as in v1.0");
  EXPECT_THAT(columnOf(spec, "gain_over_previous"), ElementsAre("", "1.25", "1.6"));
  EXPECT_TRUE(spec.author.notices.empty());
}

TEST(RoundsChart, PickedResultsAcrossABreakAreDrawnWithANoticeAndNoGain) {
  const std::vector<Result> results{inRound("0.7", "old", "bert", 200), inRound("1.0", "new", "bert", 80)};
  const ChartSpec spec = buildChart({.kind = &roundsChart}, pointersTo(results));
  EXPECT_THAT(columnOf(spec, "gain"), ElementsAre("", ""));
  EXPECT_THAT(spec.author.notices, ElementsAre(HasSubstr("Compatible rounds")));
}

TEST(RoundsChart, TheBestIsTakenAtOneSizeAndWarnsOfAnAbsentRivalOfThatSize) {
  const std::vector<Result> results{inRound("1.0", "a", "bert", 80), inRound("1.0", "b", "bert", 60),
                                    inRound("1.0", "2xb", "bert", 31, 2), inRound("1.1", "c", "bert", 30)};
  const ChartSpec spec =
      buildChart({.kind = &roundsChart, .track = Track::Best}, pointersTo(results),
                 {.absent = {{"1.0", "Big", "pod_n128_x", "bert"}, {"1.1", "Small", "tower", "bert"}}});
  EXPECT_THAT(columnOf(spec, "system"), ElementsAre("b", "c"));
  EXPECT_THAT(spec.author.notices, ElementsAre(HasSubstr("1 published result (Small tower)")));
}

TEST(ConvergenceChart, DrawsEachRunAgainstTimeOrSamplesWithTheTarget) {
  Result result = makeResult("box", "resnet", {10, 11, 12});
  result.path = "/logs";
  ResultSource source({}, [](FullResult& full) {
    full.detail.runs.assign(
        3, {{}, {{.seconds = 120, .epoch = 4, .value = 0.4}, {.seconds = 600, .epoch = 8, .value = 0.76}}});
  });
  const ChartSpec spec = buildChart({.kind = &convergenceChart}, {&result}, {.source = &source});
  EXPECT_THAT(columnOf(spec, "x"), ElementsAre("2", "10", "2", "10", "2", "10"));
  EXPECT_EQ(spec.references.at(0).label, "Target 0.759");
  const ChartSpec bySamples =
      buildChart({.kind = &convergenceChart, .progress = Progress::Samples}, {&result}, {.source = &source});
  EXPECT_EQ(bySamples.series.at(0).points.at(0).x, 4 * 1'281'167);
  result.path = "";
  EXPECT_THAT(buildChart({.kind = &convergenceChart}, {&result}).whyEmpty, HasSubstr("Import these results' logs"));
}

TEST(ConvergenceChart, SplitsTimeOnlyWhereEvaluationIsOnTheClock) {
  Result result = makeResult("box", "resnet", {10, 20});
  result.runs[0].durationMs = 600'000;
  result.runs[0].evaluationMs = 60'000;
  const ChartRequest split{.kind = &convergenceChart, .progress = Progress::Split};
  const ChartSpec spec = buildChart(split, {&result});
  EXPECT_THAT(columnOf(spec, "y"), ElementsAre("9", "1"));
  EXPECT_THAT(textsOf(spec.author.leftOut), ElementsAre("1 run with no timed evaluations"));
  result.benchmark = "stable_diffusion";
  EXPECT_TRUE(buildChart(split, {&result}).isEmpty());
}

TEST(EnergyChart, DrawsOnlyMeasuredPower) {
  std::vector<Result> results{inRound("4.0", "a", "bert", 10), inRound("4.0", "b", "bert", 5)};
  EXPECT_THAT(buildChart({.kind = &energyChart}, pointersTo(results)).whyEmpty, HasSubstr("TDP"));
  results[0].energyJoules = 3'600'000;
  const ChartSpec spec = buildChart({.kind = &energyChart}, pointersTo(results));
  EXPECT_THAT(columnOf(spec, "y"), ElementsAre("3600"));
  EXPECT_EQ(spec.title, "BERT takes 3,600 kJ to train on Acme a");
  EXPECT_THAT(spec.series.at(0).points.at(0).tooltip, HasSubstr("1.00 kWh, at a mean of 6.00 kW"));
  EXPECT_THAT(textsOf(spec.author.leftOut), ElementsAre("1 result with no measured power"));
}

TEST(StandingChart, RanksAmongVerifiedResultsOnTheSameHardwareOnly) {
  std::vector<Result> published{inRound("1.0", "a", "bert", 50),
                                inRound("1.1", "b", "bert", 80),
                                inRound("2.0", "c", "bert", 90),
                                inRound("0.7", "incomparable", "bert", 1),
                                inRound("1.0", "larger", "bert", 1, 2),
                                inRound("1.0", "open", "bert", 1),
                                inRound("1.0", "unverified", "bert", 1),
                                makeResult("module", "bert", {1}, 1, "NVLink", "A100-SXM4-40GB"),
                                makeResult("unstated", "bert", {1}, 1, "", "A100")};
  published[5].division = "open";
  published[6].origin = Origin::Unverified;
  Result mine = inRound("", "mine", "bert", 60);
  mine.origin = Origin::Unverified;
  const ChartSpec spec =
      buildChart({.kind = &standingChart}, {&mine}, {.published = [&published] { return pointersTo(published); }});
  EXPECT_EQ(spec.title, "Acme mine ranks 2nd of 4 on BERT, among results on 8 × A100-PCIe-40GB in v1.0 to v2.0");
  EXPECT_THAT(spec.rows.at(0).sublabel, AllOf(HasSubstr("the best of the 3 others (50.00 min): 20.0% more time"),
                                              HasSubstr("their median (80.00 min): 25.0% less time")));
  EXPECT_THAT(spec.author.notices, ElementsAre(HasSubstr("round is unknown")));
}

TEST(StandingChart, KeepsToTheFiltersRoundsIfAnyOfThemIsPublished) {
  const std::vector<Result> published{inRound("1.0", "a", "bert", 50), inRound("1.1", "b", "bert", 80),
                                      inRound("2.0", "c", "bert", 60), inRound("2.1", "d", "bert", 40)};
  const auto titleWithin = [&published](const Result& subject, const std::set<std::string>& rounds) {
    return buildChart({.kind = &standingChart}, {&subject},
                      {.published = [&published] { return pointersTo(published); }, .rounds = rounds})
        .title;
  };
  EXPECT_THAT(titleWithin(published[2], {}), AllOf(HasSubstr("3rd of 4"), testing::EndsWith(" in v1.0 to v2.1")));
  EXPECT_THAT(titleWithin(published[2], {"1.1", "2.0"}),
              AllOf(HasSubstr("1st of 2"), testing::EndsWith(" in v1.1 and v2.0")));
  EXPECT_THAT(titleWithin(published[2], {"1.0", "2.0", "2.1"}), testing::EndsWith(" in v1.0, v2.0 and v2.1"));
  EXPECT_THAT(titleWithin(inRound("3.0", "mine", "bert", 40), {"3.0"}),
              AllOf(HasSubstr("joint 1st of 5"), testing::EndsWith(" in v1.0 to v2.1")));
}

Result served(const std::string& system, const std::string& scenario, double rate, Readings readings) {
  Result result = makeResult(system, "resnet", {1});
  result.suite = Suite::Inference;
  result.scenario = scenario;
  result.metric = Metric::throughput("samples/s");
  result.value = rate;
  result.readings = std::move(readings);
  return result;
}

TEST(LatencyChart, ALineJoinsOnlyTrialsThatPassedAndNeverTurnsBack) {
  const Result result = served("a", "Server", 30, {{reading::latency, 5}, {reading::load, 30}});
  ResultSource source({}, [](FullResult& full) {
    for (const auto [load, latency, passed] : {std::array{10.0, 4.0, 1.0}, {20, 2, 1}, {30, 5, 1}, {40, 90, 0}})
      full.detail.sweep.push_back(
          {{reading::load, load}, {reading::throughput, load}, {reading::latency, latency}, {reading::passed, passed}});
  });
  const ChartSpec spec = buildChart({.kind = &latencyChart}, {&result}, {.source = &source});
  ASSERT_EQ(spec.series.size(), 2);
  EXPECT_THAT(columnOf(spec, "x"), ElementsAre("2", "4", "5", "90"));
  EXPECT_EQ(std::tuple(spec.series[1].name, spec.series[1].style, spec.series[1].points.size()),
            std::tuple("Trials that failed", SeriesStyle::Dots, 1));
}

TEST(LatencyChart, ABoundIsALineOnlyIfItBindsEveryPoint) {
  Result server = served("a", "Server", 30, {{reading::latency, 5}, {reading::latencyBound, 15}});
  Result stream = served("b", "MultiStream", 20, {{reading::latency, 45}});
  server.origin = stream.origin = Origin::NonMlperf;  // A plot of MLPerf results holds only one scenario.
  EXPECT_EQ(buildChart({.kind = &latencyChart}, {&server}, {}).references.size(), 1);
  const ChartSpec spec = buildChart({.kind = &latencyChart}, {&server, &stream}, {});
  EXPECT_TRUE(spec.references.empty());
  EXPECT_THAT(spec.series.at(0).points.at(0).detailText, HasSubstr("bound 15 ms"));
}

TEST(ThroughputChart, TrainingIsCalledThatBesideInference) {
  const Result offline = served("a", "Offline", 30, {});
  Result training = served("b", "", 10, {});
  training.suite = Suite::Throughput;
  training.provenance = Provenance::Engine;
  training.origin = Origin::NonMlperf;
  training.preset = "tiny";
  EXPECT_THAT(buildChart({.kind = &throughputChart}, {&training, &offline}, {}).rows,
              testing::Contains(testing::Field(&ChartRow::label, HasSubstr(", training, in samples/s"))));
}

Result trained(const std::string& system, const std::string& benchmark, double rate, const std::string& variant = "") {
  Result result = served(system, "", rate,
                         {{reading::dataShare, 0.25}, {reading::computeShare, 0.75}, {reading::communicationShare, 0}});
  result.suite = Suite::Throughput;
  result.benchmark = benchmark;
  if (!variant.empty()) addSweepCoordinates(result.parameters, coordinatesOfSweepLabel(variant));
  return result;
}

std::vector<std::string> rowLabelsOf(const ChartSpec& spec) {
  std::vector<std::string> labels;
  std::ranges::transform(spec.rows, std::back_inserter(labels), &ChartRow::label);
  return labels;
}

TEST(SweepCharts, OneSystemsModelsNameItsRows) {
  const Result resnet = trained("a", "resnet", 10);
  const Result bert = trained("a", "bert", 20);
  const ChartSpec spec = buildChart({.kind = &throughputChart}, {&resnet, &bert});
  EXPECT_THAT(rowLabelsOf(spec), ElementsAre("ResNet-50", "BERT"));
  EXPECT_THAT(spec.title, testing::EndsWith(" on Acme a"));
  EXPECT_THAT(spec.series.at(0).points.at(0).detailText, testing::StartsWith("samples/s"));
  EXPECT_THAT(altText(spec), HasSubstr("BERT, Acme a"));
  EXPECT_THAT(rowLabelsOf(buildChart({.kind = &stepTimeChart}, {&resnet, &bert})), ElementsAre("ResNet-50", "BERT"));
}

TEST(ThroughputChart, AHeadingNamesItsBenchmarkOnce) {
  const Result resnet = trained("a", "resnet", 10);
  const Result bert = trained("a", "bert", 20);
  EXPECT_THAT(rowLabelsOf(buildChart({.kind = &throughputChart, .groupBy = Field::Benchmark}, {&resnet, &bert})),
              ElementsAre("ResNet-50, in samples/s", "Acme a", "BERT, in samples/s", "Acme a"));
}

TEST(SweepCharts, WhatWasVariedNamesTheRowsOfOneSystem) {
  const Result two = trained("a", "resnet", 20, "ranks=2");
  const Result one = trained("a", "resnet", 10, "ranks=1");
  const Result elsewhere = trained("b", "resnet", 5, "ranks=4");
  for (const ChartKind kind : {&throughputChart, &stepTimeChart}) {
    const ChartSpec spec = buildChart({.kind = kind}, {&two, &one});
    EXPECT_THAT(rowLabelsOf(spec), ElementsAre("ranks=2", "ranks=1"));
    EXPECT_THAT(spec.rows.at(0).sublabel, testing::StartsWith("Acme a, "));
    EXPECT_THAT(rowLabelsOf(buildChart({.kind = kind}, {&two, &elsewhere})), ElementsAre("Acme a", "Acme b"));
  }
}

TEST(EmptyChart, NamesTheKindThatFitsItsResults) {
  const Result result = trained("a", "resnet", 10);
  EXPECT_EQ(buildChart({}, {&result}).whyEmpty, "This result does not have a time to train. Try Throughput.");
  const Result scored = inRound("1.0", "a", "bert", 60);
  const Result unscored = inRound("1.0", "b", "bert", -1);
  EXPECT_EQ(buildChart({.kind = &throughputChart}, {&scored, &unscored}).whyEmpty,
            "None of these 2 results has a throughput. Try Time to train.");
  EXPECT_EQ(buildChart({}, {&result, &unscored}).whyEmpty,
            "None of these 2 results can be drawn. Left out: 1 result with no time to train; 1 result with no score. "
            "Choose other results, or another chart.");
  EXPECT_EQ(chartInsteadOf(&stepTimeChart, {&result}), std::nullopt);
  EXPECT_EQ(chartInsteadOf(&latencyChart, {}), std::nullopt);
}

TEST(StepTimeChart, StatesTheShareOfComputeAndOnlyTheOverheadsThatThereAre) {
  Result result = trained("a", "resnet", 10);
  result.readings = {{reading::computeShare, 0.64}, {reading::communicationShare, 0.36}, {reading::dataShare, 0}};
  const ChartPoint point = buildChart({.kind = &stepTimeChart}, {&result}).series.at(0).points.at(0);
  EXPECT_EQ(point.valueText, "64.0% compute");
  EXPECT_EQ(point.detailText, "36.0% communication, 10 samples/s");
}

TEST(ConvergenceChart, TheSplitRanksNoBenchmarkAgainstAnother) {
  std::vector<Result> results{makeResult("a", "resnet", {10, 10, 10}), makeResult("b", "bert", {20, 20, 20}),
                              makeResult("b", "resnet", {30, 30, 30})};
  for (Result& result : results) {
    for (pitwall::Run& run : result.runs) {
      run.durationMs = *run.value * 60'000;
      run.evaluationMs = 60'000;
    }
  }
  const ChartSpec spec = buildChart({.kind = &convergenceChart, .progress = Progress::Split}, pointersTo(results));
  EXPECT_THAT(rowLabelsOf(spec), ElementsAre("ResNet-50", "Acme a", "Acme b", "BERT", "Acme b"));
  EXPECT_EQ(spec.sectionAxes.size(), 2);
}

TEST(StorageChart, CautionsAgainstRankingUnlikeTests) {
  std::vector<Result> results{trained("a", "fio", 2e9), trained("b", "fio", 1e9)};
  for (Result& result : results) {
    result.suite = Suite::Storage;
    result.origin = Origin::NonMlperf;
    result.metric = Metric::storageBandwidth();
    result.readings.clear();
    result.scenario = "read";
  }
  EXPECT_EQ(buildChart({.kind = &storageChart}, pointersTo(results)).caution, "");
  results[1].scenario = "randread";
  EXPECT_THAT(buildChart({.kind = &storageChart}, pointersTo(results)).caution, HasSubstr("does not rank"));
}

}  // namespace
}  // namespace pitwall::test
