#include <gmock/gmock.h>

#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ViewCommands : public testing::Test {
 protected:
  void SetUp() override {
    writeSubmission(scratch);
    ASSERT_EQ(scratch.shell("pitwall import v1.0").exitCode, 0);
  }

  Scratch scratch;
};

TEST_F(ViewCommands, SavedViewsBecomeAReport) {
  const ProcessOutcome outcome = scratch.shell(R"sh(set -e
    pitwall chart scaling --measure speed-up --save '../<b>Scaling</b>'
    pitwall table testbed --benchmark bert --save "a'; --"
    pitwall report '../<b>Scaling</b>' "a'; --" --title '<i>Box</i>' --images svg -o post/one)sh");
  ASSERT_EQ(outcome.exitCode, 0) << outcome.errors;
  EXPECT_THAT(scratch.read("post/one/report.html"),
              AllOf(HasSubstr("src=\"1-b-scaling-b.svg\""), HasSubstr("<table>"), HasSubstr("Result not verified"),
                    Not(HasSubstr("<b>")), Not(HasSubstr("<i>"))));
  EXPECT_THAT(scratch.read("post/one/report.md"),
              AllOf(HasSubstr("](1-b-scaling-b.svg)"), HasSubstr("| Interconnect |")));
  EXPECT_THAT(scratch.read("post/one/1-b-scaling-b.svg"), HasSubstr("2.50×"));
  EXPECT_EQ(rowsOf(scratch.read("post/one/1-b-scaling-b.svg.data.csv")).size(), 3);
}

TEST_F(ViewCommands, AViewsListedCommandRedrawsIt) {
  scratch.shell(
      R"sh(pitwall chart time-to-train --benchmark resnet --baseline 1 --title '-$(touch ran) "x"' --theme dark --save v -o first.png)sh");
  ASSERT_EQ(scratch.shell(rowsOf(scratch.shell("pitwall views --format csv").output).at(0).at("command")).exitCode, 0);
  EXPECT_EQ(scratch.read("time-to-train.png"), scratch.read("first.png"));
  scratch.shell("pitwall chart --view v -o again.png");
  EXPECT_EQ(scratch.read("again.png"), scratch.read("first.png"));
  EXPECT_EQ(scratch.shell("test -e ran").exitCode, 1);
  EXPECT_EQ(scratch.shell("pitwall views --delete v").exitCode, 0);
  EXPECT_THAT(scratch.shell("pitwall chart --view v -o a.png").errors, HasSubstr("no saved view named \"v\""));
}

TEST_F(ViewCommands, AReportOfAViewThatHasLostItsResultsWritesNothing) {
  const ProcessOutcome outcome =
      scratch.shell("pitwall chart scaling --save v && pitwall remove v1.0 && pitwall report -o post");
  EXPECT_EQ(outcome.exitCode, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("\"v\" has nothing to show"));
  EXPECT_EQ(scratch.shell("test -e post").exitCode, 1);
}

TEST_F(ViewCommands, OnePickedResultBringsItsSeries) {
  const std::string id = rowsOf(scratch.shell("pitwall results --nodes 2 --format csv").output).at(0).at("id");
  scratch.shell("pitwall chart scaling --nodes 2 --pick $1 -o a.csv", {id});
  EXPECT_EQ(rowsOf(scratch.read("a.csv")).size(), 3);
}

TEST_F(ViewCommands, StandingRanksAmongTheWholeCatalogueEvenIfItIsNotLoaded) {
  const std::string command =
      "pitwall chart standing --submitter Acme --benchmark resnet --nodes 1 -o a.csv && cat a.csv";
  const std::vector<Row> alone = rowsOf(scratch.shell(command).output);
  EXPECT_GT(alone.size(), 3);
  EXPECT_EQ(rowsOf(scratch.shell("pitwall catalog > /dev/null && " + command).output).size(), alone.size());
}

TEST_F(ViewCommands, MistakesAreNamed) {
  EXPECT_EQ(scratch.shell("pitwall chart scaling --size 5 -o a.png").exitCode, 2);
  EXPECT_EQ(scratch.shell("pitwall table testbed -o a.png").exitCode, 2);
  EXPECT_THAT(scratch.shell("pitwall table results --baseline 99").errors, HasSubstr("no result 99"));
  EXPECT_THAT(scratch.shell("pitwall chart scaling --hide x --rename 'y=>z' --range 0:5 -o a.csv").errors,
              AllOf(HasSubstr("no \"x\" to hide"), HasSubstr("no label \"y\""), HasSubstr("range was ignored")));
}

}  // namespace
}  // namespace pitwall::test
