#include "core/analysis/gains.h"

#include <gmock/gmock.h>

#include "core/analysis/figures.h"
#include "core/analysis/pairing.h"
#include "core/analysis/rounds.h"
#include "core/catalog/catalog.h"
#include "core/chart/axes.h"
#include "core/table/table_spec.h"
#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Result submitted(const std::string& round, double minutes, const std::string& link = "NVLink",
                 const std::string& accelerator = "H200-SXM-141GB") {
  Result result = makeResult("box", "dlrm_dcnv2", std::vector<double>(10, minutes), 1, link, accelerator);
  result.round = round;
  return result;
}

Result rerunOn(int day, double minutes) {
  Result result = submitted("5.1", minutes);
  result.provenance = Provenance::Log;
  result.origin = Origin::Unverified;
  result.measuredAtMs = 1'700'000'000'000 + day * std::int64_t{86'400'000};
  return result;
}

TableSpec gainsTableOf(const std::vector<Result>& results, const std::optional<Dimension>& compared = {}) {
  return buildGainsTable({.kind = TableKind::Gains, .compare = compared}, pointersTo(results));
}

/// Each row as people read it: "v5.1 over v5.0 −32.2%".
std::vector<std::string> gainLines(const TableSpec& spec) {
  std::vector<std::string> lines;
  lines.reserve(spec.table.rows.size());
  for (const std::vector<Cell>& row : spec.table.rows)
    lines.push_back(row[1].shown() + " over " + row[3].shown() + " " + row[7].shown());
  return lines;
}

TEST(Gains, ASlowerLaterRoundIsALoss) {
  const std::vector<Result> results{submitted("5.1", 14.76), submitted("5.0", 10)};
  EXPECT_THAT(gainLines(gainsTableOf(results, Field::Round)), ElementsAre("v5.1 over v5.0 −32.2%"));
  const TableSpec automatic = gainsTableOf(results);
  EXPECT_THAT(gainLines(automatic), ElementsAre("v5.1 over v5.0 −32.2%"));
  EXPECT_EQ(automatic.options.at("compare").chosen, "Round");
  EXPECT_THAT(automatic.author.cited, ElementsAre(results[1].id, results[0].id));
}

TEST(Gains, EachGroupStartsFromItsOwnEarliestRound) {
  const std::vector<Result> results{submitted("4.1", 10), submitted("5.0", 8), submitted("5.0", 4, "NVLink", "B200"),
                                    submitted("5.1", 5, "NVLink", "B200")};
  EXPECT_THAT(gainLines(gainsTableOf(results, Field::Round)),
              ElementsAre("v5.0 over v4.1 +25.0%", "v5.1 over v5.0 −20.0%"));
  EXPECT_EQ(findGains(pointersTo(results), Field::Round, nullptr).baseline, "the earliest round");
}

TEST(Gains, ASlowerRerunIsALoss) {
  std::vector<Result> results{rerunOn(2, 14.76), rerunOn(1, 10)};
  EXPECT_THAT(gainLines(gainsTableOf(results)),
              ElementsAre(AllOf(HasSubstr("2023-11-16T22:13:20Z over "), HasSubstr("−32.2%"))));
  results[0].annotation.tags = {"after"};
  results[1].annotation.tags = {"before"};
  EXPECT_THAT(gainLines(gainsTableOf(results, Field::Tag)), ElementsAre("after over before −32.2%"));
}

TEST(Gains, TheLowerVersionOrSizeIsTheBaseline) {
  for (const auto& [earlier, later] : {std::pair("12.9", "12.10"), {"0.25", "0.5"}, {"R535", "R550"}}) {
    std::vector<Result> results{submitted("5.1", 20), submitted("5.1", 10)};
    results[0].parameters = {{"setting", later}};
    results[1].parameters = {{"setting", earlier}};
    EXPECT_THAT(gainLines(gainsTableOf(results, Dimension::named("setting"))), ElementsAre(HasSubstr("−50.0%")))
        << later;
  }
  const std::vector<Result> sizes{makeResult("2xbox", "bert", {20}, 2), makeResult("box", "bert", {10})};
  EXPECT_THAT(gainLines(gainsTableOf(sizes, Field::Nodes)), ElementsAre("2 nodes over 1 node −50.0%"));
}

TEST(Gains, DellsDlrmIsComparedThoughItsTwinsDescribeTheirLinksDifferently) {
  std::vector<Result> dell;
  for (FullResult& full : Catalog::bundled(Suite::Training).ofBenchmark("dlrm_dcnv2")) {
    if (full.result.round == "5.1" && full.result.submitter == "Dell") dell.push_back(std::move(full.result));
  }
  EXPECT_THAT(gainLines(gainsTableOf(dell)), ElementsAre("B300 over H200 +38.5%", "B200 over H200 +47.4%"));
}

TEST(Gains, TheWordingOfALinkIsNeitherAGainNorABreakInASeries) {
  for (const char* link : {"NVSwitch", "PCIe Gen5", "N/A"}) {
    const std::vector<Result> twins{submitted("5.1", 10), submitted("5.1", 9, link)};
    EXPECT_TRUE(findGains(pointersTo(twins), Field::Interconnect, nullptr).groups.empty()) << link;
    const std::vector<Result> rounds{submitted("5.0", 10), submitted("5.1", 8, link)};
    EXPECT_THAT(gainLines(gainsTableOf(rounds, Field::Round)), ElementsAre("v5.1 over v5.0 +25.0%")) << link;
    EXPECT_EQ(findRoundSeries(pointersTo(rounds), Track::Platform).size(), 1) << link;
  }
}

TEST(Gains, LinksThatTheUserHasMeasuredStayApart) {
  std::vector<Result> results{submitted("", 40, "NVLink", "V100"), submitted("", 20, "NVSwitch", "V100"),
                              submitted("", 20, "NVLink", "A100"), submitted("", 5, "NVSwitch", "A100")};
  for (Result& result : results) result.origin = Origin::NonMlperf;
  const TableSpec spec = gainsTableOf(results, Field::Accelerator);
  ASSERT_THAT(gainLines(spec), ElementsAre("A100 over V100 +100.0%", "A100 over V100 +300.0%"));
  EXPECT_EQ(spec.table.rows[1][0].shown(), "NVSwitch");
  EXPECT_EQ(gainsTableOf(results, Field::Interconnect).table.rows.size(), 2);
}

TEST(Gains, ResubmittedRunsGiveNoRow) {
  std::vector<Result> results{submitted("4.1", 10), submitted("5.0", 10.01), submitted("5.1", 8)};
  results[0].fingerprint = results[1].fingerprint = "same";
  const TableSpec spec = gainsTableOf(results, Field::Round);
  EXPECT_THAT(gainLines(spec), ElementsAre("v5.1 over v4.1 +25.0%"));
  ASSERT_EQ(spec.author.leftOut.size(), 1);
  EXPECT_THAT(spec.author.leftOut[0].results, ElementsAre(results[1].id));
  results.pop_back();
  EXPECT_THAT(gainsTableOf(results).whyEmpty, HasSubstr("the same runs, submitted again"));
}

TEST(Repeats, TwinsForTwoAccuracyTargetsAreOneComparison) {
  const auto twins = [](std::vector<Result> results) {
    for (Result& result : results) {
      result.suite = Suite::Inference;
      result.benchmark = "gptj";
      result.scenario = "Offline";
      result.preset = "99%";
    }
    for (std::size_t index = 0, count = results.size(); index < count; ++index) {
      Result twin = results[index];
      twin.preset = "99.9%";
      results.push_back(std::move(twin));
    }
    return results;
  };
  const std::vector<Result> rounds = twins({submitted("5.0", 10), submitted("5.1", 8)});
  EXPECT_EQ(gainsTableOf(rounds, Field::Round).table.rows.size(), 1);
  EXPECT_EQ(withoutRepeats(findRoundSeries(pointersTo(rounds), Track::Platform)).size(), 1);
  std::vector<Result> links =
      twins({submitted("5.0", 10, "PCIe", "H100-PCIe"), submitted("5.0", 8, "NVLink", "H100-PCIe")});
  EXPECT_EQ(findInterconnectPairs(pointersTo(links)).size(), 1);
  links.back().value = 9;
  EXPECT_EQ(findInterconnectPairs(pointersTo(links)).size(), 2);
}

TEST(Repeats, APairThatIsSubmittedAgainCountsOnce) {
  std::vector<Result> results;
  for (const char* round : {"4.0", "4.1"}) {
    results.emplace_back(submitted(round, 10, "PCIe", "H100-PCIe")).fingerprint = "plain";
    results.emplace_back(submitted(round, 8, "NVLink", "H100-PCIe")).fingerprint = "bridged";
  }
  const auto pairs = findInterconnectPairs(pointersTo(results));
  ASSERT_EQ(pairs.size(), 1);
  EXPECT_EQ(pairs[0].nvlink->round, "4.0");
}

TEST(NumberFormats, TheRatiosOfATableHaveEqualDecimals) {
  const TableSpec spec = gainsTableOf({submitted("4.1", 10), submitted("5.0", 9), submitted("5.1", 4)}, Field::Round);
  EXPECT_THAT(spec.text(OutputFormat::Table), AllOf(HasSubstr(" 1.11× "), HasSubstr(" 2.50× ")));
  EXPECT_THAT(spec.text(OutputFormat::Csv), HasSubstr(",1.1111111111111112,"));
  EXPECT_EQ(percentGainText(0.99999), "0.0%");
}

TEST(NumberFormats, SmallNumbersHaveNoExponent) {
  EXPECT_EQ(withoutExponent("1e-05"), "0.00001");
  EXPECT_EQ(withoutExponent("2.5E+3"), "2500");
  for (const char* text : {"adam_e", "0.10", "1e-30", "1e999"}) EXPECT_EQ(withoutExponent(text), text);
  EXPECT_EQ(decimalText(0.1 + 0.2, 8), "0.3");
  EXPECT_THAT(logAxis(1e-6, 1e-2).ticks,
              AllOf(Not(testing::IsEmpty()), Each(testing::Field(&Tick::label, Not(HasSubstr("e"))))));
}

TEST(Gains, AMakersOwnFabricComesWithItsAcceleratorsButPcieStaysApart) {
  const std::vector<Result> results{submitted("5.1", 20), submitted("5.1", 10, "XGMI", "AMD Instinct MI355X"),
                                    submitted("5.1", 8, "N/A", "AMD Instinct MI325X"),
                                    submitted("5.1", 80, "PCIe", "NVIDIA L40S")};
  const TableSpec spec = gainsTableOf(results, Field::Accelerator);
  EXPECT_THAT(gainLines(spec), ElementsAre("MI355X over H200 +100.0%", "MI325X over H200 +150.0%"));
  EXPECT_THAT(spec.footnote, HasSubstr("also differ from their baseline in: interconnect."));
}

}  // namespace
}  // namespace pitwall::test
