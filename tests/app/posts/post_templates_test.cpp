#include "app/posts/post_templates.h"

#include <regex>

#include "tests/app/posts/post_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using PostTemplates = PostCommands;

TEST_F(PostTemplates, ARoundGivesLossesAsPlainlyAsWins) {
  output("pitwall catalog");
  EXPECT_THAT(
      exported(output("pitwall post draft round --round 5.1 --submitter Dell")),
      AllOf(testing::StartsWith("# Dell in MLPerf® Training v5.1"), HasSubstr("Dell has at least 34 results"),
            HasSubstr("faster in 4, slower in 7"), HasSubstr("| 8.89 min | 1st of 11 | 6.9% less time | faster |"),
            HasSubstr("| 9.85 min | 5th of 5 | 16.2% more time | slower |"),
            HasSubstr("RTX PRO 6000 trains 0.43× as fast as H200. Verdict: slower."),
            HasSubstr("v5.1 trains 0.92× to 1.68× as fast as v5.0")));
  EXPECT_THAT(exported(output("pitwall post draft round --round 5.1 --submitter Dell --accelerators 8")),
              AllOf(HasSubstr("Dell has at least 34 results"), HasSubstr("This post is about 25 results")));
}

TEST_F(PostTemplates, TheOthersGiveTheFiguresOfThePublishedReports) {
  output("pitwall catalog");
  EXPECT_THAT(exported(output("pitwall post draft scaling --round 1.1 --submitter Habana")),
              AllOf(HasSubstr("56.13 min on 8 × Gaudi, and 3.39 min on 256 × Gaudi"),
                    HasSubstr("16.6× as fast, which is 52%")));
  EXPECT_THAT(exported(output("pitwall post draft interconnect --round 1.0 --benchmark bert --system 'DSS8440*'")),
              HasSubstr("1.106× as fast, which is 9.6% less time"));
  EXPECT_THAT(exported(output("pitwall post draft generations --round 1.0 --round 1.1 --submitter Habana")),
              HasSubstr("| 164.37 min | 80.48 min | 2.04× | faster |"));
}

TEST_F(PostTemplates, ResultsThatDoNotSuitATemplateSayWhy) {
  importSubmission();
  EXPECT_THAT(failure("pitwall post draft scaling --benchmark bert"), HasSubstr("no scaling series"));
  EXPECT_THAT(failure("pitwall post draft interconnect --benchmark resnet"), HasSubstr("no NVLink and PCIe pair"));
  EXPECT_THAT(failure("pitwall post draft generations"), HasSubstr("No two of these results differ"));
  output("pitwall catalog");
  EXPECT_THAT(failure("pitwall post draft round"), HasSubstr("name yours in the brand"));
  EXPECT_THAT(output("pitwall post draft round --source v1.0"),
              AllOf(HasSubstr("unverified"), Not(HasSubstr(scratch.root()))));
}

TEST_F(PostTemplates, ACorrectionThatMakesASentenceFalseIsAnError) {
  importSubmission();
  output("pitwall post draft scaling -o sizes.md; pitwall post draft interconnect -o links.md");
  output("pitwall correct --system 4xbox --set nodes=8; pitwall correct --system box-NVBRIDGE --set interconnect=PCIe");
  EXPECT_THAT(failure("pitwall report sizes.md -o out"),
              HasSubstr("The command says --accelerators 32, but Acme 4xbox has \"64\""));
  EXPECT_THAT(failure("pitwall report links.md -o out"), HasSubstr("The command says --interconnect 'NVLink bridge'"));
}

TEST_F(PostTemplates, ATablesRowFollowsWhenAnotherSystemBecomesTheBest) {
  importSubmission();
  output("pitwall catalog; pitwall post draft round --submitter Acme --benchmark bert -o post.md");
  const std::string draft = scratch.read("post.md");
  EXPECT_THAT(exported(draft), HasSubstr("| 60.00 min (unverified) | 1st of"));
  writeRuns(scratch, "v1.0/Acme/results/box-NVBRIDGE/bert", std::vector(10, 90.0), {.benchmark = "bert"});
  output("pitwall import v1.0");
  EXPECT_THAT(exported(draft), HasSubstr("| 66.00 min (unverified) |"));
}

TEST_F(PostTemplates, ACutChartSaysSoAndTheTableHasEveryComparisonWithItsRounds) {
  output("pitwall catalog");
  EXPECT_THAT(exported(output("pitwall post draft generations --accelerator H100 --accelerator A100")),
              AllOf(HasSubstr("0.93× to 16.95× as fast as A100"), HasSubstr("as fast as A100, in 18 of 39 comparisons"),
                    HasSubstr("(v5.1) | 16.9×"), HasSubstr("54.23 min (v2.0)")));
}

TEST_F(PostTemplates, EveryDraftOfEverySubmitterExportsAndHasNoFixedScore) {
  output("pitwall catalog; pitwall catalog --suite hpc; pitwall catalog --suite storage");
  Database database(scratch.path("test.db"));
  Explorer explorer(loadSnapshot(database));
  const PostSources sources{explorer, database, nullptr};
  const std::regex code("`[^`]*`");
  const std::regex figure(R"([0-9] min\b|[0-9]× as fast|[0-9]% (less|more))");
  std::size_t drafts = 0;
  for (const std::string& submitter : explorer.snapshot()->distinctValues(Field::Submitter)) {
    for (const std::string& name : allNames<PostTemplate>()) {
      std::string text;
      try {
        text = draftPost(*enumNamed<PostTemplate>(name), {.filter = {.values = {{Field::Submitter, {submitter}}}}},
                         sources);
      } catch (const Error&) {
        continue;
      }
      ++drafts;
      const DrawnPost post = drawPost(text, "draft.md", sources);
      EXPECT_NO_THROW(post.requireComplete()) << text;
      EXPECT_THAT(post.outline.warnings, testing::IsEmpty()) << text;
      for (const std::string& line : splitNonEmpty(text, '\n'))
        EXPECT_FALSE(std::regex_search(std::regex_replace(line, code, ""), figure)) << line;
    }
  }
  EXPECT_GT(drafts, 120);
}

}  // namespace
}  // namespace pitwall::test
