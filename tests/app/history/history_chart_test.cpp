#include <gmock/gmock.h>

#include "core/chart/build_chart.h"
#include "core/chart/chart_text.h"
#include "core/run/log_keys.h"
#include "tests/app/history/history_samples.h"
#include "tests/support/published.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

const std::vector<double> slowedScores{101, 100, 102, 99, 101, 100, 101, 102, 100, 88, 87, 88, 87};

std::string historyTitleOf(const std::vector<double>& scores, const Metric& metric = Metric::throughput("images/s")) {
  const std::vector<Result> results = rerunsOf(scores, "gpu3", metric);
  return buildChart({.kind = &historyChart}, pointersTo(results)).title;
}

TEST(HistoryChart, MarksTheShiftAndNamesOnlyWhatChangedThen) {
  const std::vector<Result> results = rerunsOf(slowedScores);
  ResultSource source({}, [](FullResult& full) {
    const bool isLate = full.result.value < 90;
    System system = *full.result.system;
    system.description["other_software_stack.cuda_driver_version"] = isLate ? "580.95" : "580.65";
    full.result.system = std::make_shared<System>(system);
    full.detail.settings = {
        {"job", std::to_string(full.result.id)},
        {"seed", isLate ? "2" : "1"},
        {std::string(logkeys::effective), isLate ? R"({"cuda_graphs": false})" : R"({"cuda_graphs": true})"}};
  });
  const ChartSpec spec = buildChart({.kind = &historyChart}, pointersTo(results), {.source = &source});
  EXPECT_EQ(spec.title, "gpu3: ResNet-50 has been 13% slower since 9 December 2026");
  EXPECT_THAT(spec.subtitle, testing::StartsWith(
                                 "What changed then: CUDA driver version 580.65 → 580.95; cuda_graphs true → false. "));
  ASSERT_EQ(spec.bands.size(), 1);
  for (const ChartPoint& point : spec.series.at(0).points) {
    EXPECT_TRUE(spec.shows(point));
    EXPECT_EQ(spec.bands[0].value.holds(point.value), point.x < 9);
    EXPECT_EQ(point.tint == Tint::Alert, point.x >= 9);
  }
  EXPECT_EQ(spec.xAxis.ticks.back().label, "9 Dec");
  EXPECT_THAT(chartColumn(spec, "shift_percent").at(9), testing::StartsWith("-13.0"));
  EXPECT_THAT(altText(spec), HasSubstr("gpu3, 12 Dec: 87;"));
}

TEST(HistoryChart, TheTitleClaimsNoMoreThanTheRunsShow) {
  EXPECT_THAT(historyTitleOf({100}), HasSubstr("has been run only once"));
  EXPECT_THAT(historyTitleOf({100, 90}), HasSubstr("too few runs"));
  EXPECT_THAT(historyTitleOf({100, 120, 85, 110, 90, 115, 88, 84}), HasSubstr("shows no shift in 8 runs"));
  EXPECT_THAT(historyTitleOf({10, 15}, Metric::timeToTrain()),
              HasSubstr("was 50% slower in its latest run than on 30 November 2026"));
  EXPECT_THAT(historyTitleOf({10, 10.1, 9.9, 10, 8, 8.1, 7.9}, Metric::timeToTrain()),
              HasSubstr("has been 20% faster since 4 December"));
  EXPECT_THAT(historyTitleOf({100, 101, 99, 100, 70, 71, 70, 100, 99, 101}),
              HasSubstr("back at its usual speed since 7 December"));
  EXPECT_THAT(historyTitleOf({100, 101, 99, 100, 50, 51, 50, 80, 81, 80}),
              HasSubstr("was 20% slower in its latest run than usual"));
}

TEST(HistoryChart, OfSeveralSeriesTheSlowedOneLeadsAndAPickChoosesAnother) {
  std::vector<Result> results = rerunsOf(std::vector<double>(200, 100), "gpu1");
  std::ranges::move(rerunsOf(slowedScores), std::back_inserter(results));
  std::ranges::move(rerunsOf({10, 10}, "gpu1", Metric::timeToTrain()), std::back_inserter(results));
  const ChartSpec spec = buildChart({.kind = &historyChart}, pointersTo(results));
  EXPECT_THAT(spec.title, testing::StartsWith("gpu3: ResNet-50 has been 13% slower"));
  EXPECT_EQ(spec.series.size(), 2);
  EXPECT_THAT(textsOf(spec.author.leftOut), testing::ElementsAre("2 results in another unit"));
  EXPECT_EQ(buildChart({.kind = &historyChart}, pointersTo(results), {.focus = results.data()}).title,
            "gpu1: ResNet-50 shows no shift in 200 runs");
}

}  // namespace
}  // namespace pitwall::test
