// The figures of two published reports, from the catalogue alone. The reports' own numbers are the oracle, except
// where the logs contradict them.
#include <gmock/gmock.h>

#include "tests/support/scratch.h"

namespace pitwall::test {
namespace {

class CaseStudy : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(scratch.shell("pitwall catalog").exitCode, 0); }

  /// The column's numbers match to the digits given.
  void expectFigures(const std::string& chart, const std::string& column, const std::vector<double>& expected,
                     double tolerance = 0.005) {
    const ProcessOutcome outcome = scratch.shell("pitwall chart " + chart + " -o a.png");
    ASSERT_EQ(outcome.exitCode, 0) << outcome.errors;
    std::vector<double> figures;
    for (const Row& row : rowsOf(scratch.read("a.png.data.csv"))) {
      if (!row.at(column).empty()) figures.push_back(std::stod(row.at(column)));
    }
    EXPECT_THAT(figures, testing::Pointwise(testing::DoubleNear(tolerance), expected)) << chart;
  }

  Scratch scratch;
};

TEST_F(CaseStudy, V100AgainstP100) {
  REQUIRE_OR_SKIP(!sharedFolder().empty(), "../shared");
  ASSERT_EQ(scratch.shell(R"(pitwall import "$1"/data/v100-vs-p100*.csv)", {sharedFolder()}).exitCode, 0);
  expectFigures("throughput --framework NV-Caffe --interconnect PCIe --compare accelerator", "gain_percent",
                {0, 0, 42.3, 110.7}, 0.05);
  const std::string baseline =
      rowsOf(scratch.shell("pitwall results --system P100-PCIe --format csv").output).at(0).at("id");
  expectFigures("latency --baseline " + baseline, "x", {6.94, 6.54});
  expectFigures("latency --baseline " + baseline, "ratio", {3.7, 1}, 0.05);
}

TEST_F(CaseStudy, DellDss8440) {
  expectFigures("time-to-train --round 1.0 --system DSS8440x8A100-PCIE-40GB", "y",
                {11.01, 36.37, 39.80, 62.27, 68.29, 69.02, 99.86, 387.63});
  const std::string scaling = "scaling --round 1.0 --benchmark resnet --system '*DSS8440x8A100-PCIE-40GB' --by nodes";
  expectFigures(scaling, "y", {36.37, 20.98, 15.50});
  expectFigures(scaling, "x", {1, 2, 3});
  expectFigures(scaling, "global_batch", {3264, 3264, 6144});
  expectFigures("interconnect --round 1.0 --benchmark bert --system 'DSS8440*'", "ratio", {1.106, 1.106}, 0.0005);
  EXPECT_THAT(scratch.read("a.png.alt.txt"), testing::HasSubstr("9.6% less time"));
  expectFigures("rounds --round 0.7 --round 1.0 --system DSS8440 --system DSS8440x8A100-PCIE-40GB", "gain",
                {2.42, 1.90, 2.30});
  EXPECT_THAT(
      scratch.shell("pitwall table testbed --round 1.0 --system DSS8440x8A100-PCIE-40GB --format markdown").output,
      testing::AllOf(testing::HasSubstr("| Accelerators per node | 8 |"),
                     testing::HasSubstr("| Software | Framework |")));
}

TEST_F(CaseStudy, Gaudi) {
  const std::string resnet = "scaling --round 1.1 --submitter Habana --benchmark resnet";
  expectFigures(resnet, "y", {56.13, 33.26, 17.38, 9.48, 5.41, 3.39});
  expectFigures("scaling --round 1.1 --submitter Habana --benchmark bert", "y", {80.48, 42.29, 21.28, 11.87});
  expectFigures(resnet + " --measure speed-up --accelerators 8 --accelerators 256", "speed_up", {1, 16.6}, 0.05);
  expectFigures(resnet + " --measure speed-up --accelerators 8 --accelerators 256", "sample_adjusted_speed_up",
                {1, 22.7}, 0.05);
  expectFigures("rounds --round 1.0 --round 1.1 --submitter Habana --accelerators 8 --benchmark bert", "y",
                {164.37, 80.48});
  EXPECT_THAT(scratch.read("a.png.alt.txt"), testing::HasSubstr("2.04× as fast"));
  expectFigures("rounds --round 1.0 --round 1.1 --submitter Habana --accelerators 8 --benchmark resnet", "y",
                {62.55, 56.13});
  EXPECT_THAT(scratch.read("a.png.alt.txt"), testing::HasSubstr("10.3% less time"));
}

}  // namespace
}  // namespace pitwall::test
