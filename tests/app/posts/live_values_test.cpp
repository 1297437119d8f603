#include "tests/app/posts/post_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using LiveValues = PostCommands;

// The oracles are the figures of the published reports, and of MLCommons' tables.
TEST_F(LiveValues, EachKindGivesThePublishedFigure) {
  output("pitwall catalog");
  const std::string bert = " --round 1.0 --benchmark bert --system 'DSS8440x8A100*' --compare interconnect --over PCIe";
  const std::string lora =
      " --round 5.1 --submitter Dell --benchmark llama2_70b_lora --accelerator B200 --accelerators 8";
  const std::string gaudi = " --round 1.1 --submitter Habana --benchmark resnet";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"score --round 1.0 --system DSS8440x8A100-PCIE-40GB --benchmark resnet", "36.37 min"},
      {"best" + gaudi, "3.39 min"},
      {"count" + gaudi, "6 results"},
      {"system" + lora, "Dell 1xXE9680Lx8B200-SXM-180GB"},
      {"ratio" + bert, "1.106×"},
      {"change" + bert, "9.6% less time"},
      {"verdict" + bert, "faster"},
      {"efficiency --accelerators 8 --accelerators 256 --compare accelerators --over 8" + gaudi, "52%"},
      {"ratio --round 5.1 --submitter Dell --accelerator H200 --accelerator B200 --compare accelerator --over H200",
       "1.45× to 2.63×"},
      {"rank" + lora, "1st of 11"},
      {"rank --ref rx4jk0qxhnd", "1st of 4"},
      {"lead" + lora, "6.9% less time"},
      {"lead --round 5.1 --submitter Dell --benchmark llama2_70b_lora --accelerator B300", "16.2% more time"},
      {"tally --round 5.1 --submitter Dell",
       "faster in 4, slower in 7 and level (within the runs' scatter) in 5 of 16 comparisons"}};
  for (const auto& [arguments, expected] : cases) EXPECT_EQ(output("pitwall value " + arguments), expected + "\n");
}

TEST_F(LiveValues, ResultsThatDoNotSettleAValueGiveNone) {
  importSubmission();
  EXPECT_THAT(failure("pitwall value score --benchmark resnet"), HasSubstr("3 different results"));
  EXPECT_THAT(failure("pitwall value best"), HasSubstr("none of them is the best"));
  EXPECT_THAT(failure("pitwall value ratio --benchmark resnet --compare nodes"), HasSubstr("needs a baseline"));
  EXPECT_THAT(failure("pitwall value efficiency --benchmark bert --compare interconnect --over PCIe"),
              HasSubstr("smaller system"));
  EXPECT_THAT(failure("pitwall value score --submitter Acne"), HasSubstr("Did you mean \"Acme\""));
  EXPECT_THAT(failure("pitwall value score --ref rxeaw0t6dcy"), HasSubstr("no result with the ref"));
}

TEST_F(LiveValues, ARankWarnsOfPublishedResultsThatTheCatalogueLacks) {
  output("pitwall catalog");
  EXPECT_THAT(
      exported("`pitwall value rank --round 5.1 --submitter Dell --benchmark llama2_70b_lora --accelerators 16`"),
      HasSubstr("Some published results are missing"));
}

TEST_F(LiveValues, ARerunChangesTextAndChartTogetherAndIsPointedOut) {
  importSubmission();
  output("pitwall post draft interconnect --benchmark bert -o post.md");
  const std::string draft = scratch.read("post.md");
  EXPECT_THAT(exported(draft), AllOf(HasSubstr("60.00 min (unverified)"), HasSubstr("1.100× (unverified) as fast"),
                                     HasSubstr("BERT trains 1.100× as fast")));
  EXPECT_EQ(scratch.shell("pitwall post check post.md").exitCode, 0);

  output("mkdir -p again/v1.0/Acme; cp -r v1.0/Acme/systems again/v1.0/Acme");
  for (int run = 0; run < 10; ++run) {
    const LogSample later{.minutes = 88, .startSeconds = 1.7e9 + run * 1e5, .benchmark = "bert"};
    scratch.write("again/v1.0/Acme/results/box-NVBRIDGE/bert/result_" + std::to_string(run) + ".txt", later.text());
  }
  output("pitwall import again");
  const ProcessOutcome check = scratch.shell("pitwall post check post.md");
  EXPECT_EQ(check.exitCode, 3);
  EXPECT_THAT(check.output,
              AllOf(HasSubstr("changed: 60.00 min (unverified) → 88.00 min (unverified)"),
                    HasSubstr("changed: faster (unverified) → slower (unverified)"), HasSubstr("changed: Figure 1: ")));
  EXPECT_THAT(exported(draft), AllOf(HasSubstr("0.75× (unverified) as fast"), HasSubstr("33.3% more time"),
                                     HasSubstr("BERT trains 0.75× as fast"), Not(HasSubstr("60.00"))));
  // The export has shown the changes, so they now count as seen.
  EXPECT_EQ(scratch.shell("pitwall post check post.md").exitCode, 0);
  // Without the option, a figure has all that its command gives.
  exported("```pitwall\nchart time-to-train --benchmark bert\n```");
  EXPECT_EQ(rowsOf(scratch.read("out/figure-1.png.data.csv")).size(), 3);
}

TEST_F(LiveValues, AColleaguesRunIsNoRerunOfOnesOwn) {
  scratch.write("mine/result_0.txt", LogSample{.minutes = 10, .startSeconds = 1.6e9}.text());
  scratch.write("theirs/result_0.txt", LogSample{.minutes = 20, .startSeconds = 1.7e9}.text());
  output(
      "pitwall import mine; pitwall import theirs --db b.db; pitwall share --db b.db -o bob.pitwall; pitwall import "
      "bob.pitwall");
  EXPECT_THAT(output("pitwall value score --source mine --reruns latest"), testing::StartsWith("10.00 min"));
  output("pitwall import theirs");
  EXPECT_THAT(output("pitwall value score --source mine --reruns latest"), testing::StartsWith("20.00 min"));
}

TEST_F(LiveValues, TheCheckListsRulesIdsUnverifiedFiguresAndScatter) {
  importSubmission();
  output("pitwall catalog");
  scratch.write("post.md", R"(# MLPerf

```pitwall
chart time-to-train --benchmark bert --round 0.7 --round 1.0 --submitter NVIDIA --submitter Acme --accelerators 8
```

`pitwall value lead --round 5.1 --submitter Dell --benchmark dlrm_dcnv2 --accelerator H200`
)");
  const ProcessOutcome outcome = scratch.shell("pitwall post check post.md");
  EXPECT_EQ(outcome.exitCode, 3);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("post.md:3: rule: Figure 1: Compatible rounds"), HasSubstr("have no result ID"),
                    HasSubstr("2 results are unverified"), HasSubstr("post.md:1: caution: Write MLPerf®"),
                    HasSubstr("post.md:7: caution: A difference is within the runs' scatter")));
  EXPECT_EQ(rowsOf(scratch.shell("pitwall post check post.md --format csv").output).at(0).at("kind"), "rule");
}

}  // namespace
}  // namespace pitwall::test
