#include <gmock/gmock.h>

#include "tests/app/history/history_samples.h"
#include "tests/support/command_fixture.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

class CompareCommand : public CommandFixture {
 protected:
  void SetUp() override {
    writeRerunLog(scratch, 0, 10);
    writeRerunLog(scratch, 7, 15, "580.95");
  }
};

TEST_F(CompareCommand, CallsAResultHalfAgainAsSlowAsLastWeeksAndExitsWithThree) {
  EXPECT_EQ(rowsOf(output("pitwall import logs/0 >&2; pitwall compare --format csv")).at(0).at("verdict"), "unknown");
  output("pitwall import logs/7");
  const ProcessOutcome csv = scratch.shell("pitwall compare --benchmark resnet --format csv");
  EXPECT_EQ(csv.exitCode, 3);
  EXPECT_THAT(csv.output, testing::StartsWith("benchmark,machine,value,previous,change_percent,verdict,"));
  EXPECT_THAT(csv.output, HasSubstr("\nresnet,box,15,10,-50,slower,min,"));
  EXPECT_EQ(output("pitwall table compare --format csv"), csv.output);
  EXPECT_THAT(scratch.shell("pitwall compare").output,
              HasSubstr("50% slower than the run of 30 November 2026 (10.00 min). What changed: CUDA driver version "
                        "580.65 → 580.95."));
  EXPECT_EQ(rowsOf(output("pitwall compare --threshold 60% --format csv")).at(0).at("verdict"), "same");
}

TEST_F(CompareCommand, FailsIfThereIsNothingToJudge) {
  failure("pitwall compare");
  scratch.write("figures.csv", "Model,System,Images/s\nResNet-50,box,3\n");
  EXPECT_THAT(failure("pitwall import figures.csv; pitwall compare"), HasSubstr("with a date and a machine"));
  EXPECT_THAT(failure("pitwall compare --threshold=-1", 2), HasSubstr("a percentage from 0"));
}

TEST_F(CompareCommand, AFinishedRunSaysHowItStandsAgainstTheRunsBeforeIt) {
  EXPECT_THAT(output(rerunCommand(0)), testing::Not(HasSubstr("earlier")));
  const std::string standing = "50% slower than the run of 30 November 2026 (10.00 min).";
  EXPECT_THAT(output(rerunCommand(7)), HasSubstr(standing));
  EXPECT_THAT(output("pitwall follow 2"), HasSubstr(standing));
  EXPECT_THAT(output("pitwall follow 1"), testing::Not(HasSubstr(" than ")));
  failure("pitwall compare", 3);
}

TEST_F(CompareCommand, APostHoldsTheChartAndTheTable) {
  scratch.write("post.md",
                "# Slower\n\n```pitwall\nchart history --benchmark resnet\n```\n\n"
                "```pitwall\ntable compare --benchmark resnet --threshold 10\n```\n");
  output("pitwall import logs && pitwall report post.md -o out");
  const std::string exported = output("cat out/*.md");
  EXPECT_THAT(exported, HasSubstr("was 50% slower in its latest run"));
  EXPECT_THAT(exported, HasSubstr("−50.0%"));
}

}  // namespace
}  // namespace pitwall::test
