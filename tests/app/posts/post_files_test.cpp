#include "app/posts/edited_post.h"
#include "tests/app/posts/post_fixture.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

using PostFiles = PostCommands;

TEST_F(PostFiles, SavingKeepsTheLineEndings) {
  EditedPost post(scratch.write("a.md", "one\r\ntwo\r\n"), scratch.path("test.db"));
  EXPECT_EQ(post.text(), "one\ntwo\n");
  EXPECT_EQ(post.save("one\nthree"), std::nullopt);
  EXPECT_EQ(scratch.read("a.md"), "one\r\nthree");
  EXPECT_EQ(post.changedOnDisk(), std::nullopt);
}

TEST_F(PostFiles, AnotherEditorsVersionIsNeverLost) {
  EditedPost post(scratch.write("a.md", "one\n"), scratch.path("test.db"));
  scratch.write("a.md", "theirs\n");
  EXPECT_EQ(post.changedOnDisk(), "theirs\n");
  EXPECT_EQ(post.save("theirs\n"), std::nullopt);
  scratch.write("a.md", "theirs again\n");
  const auto copy = post.save("mine\n");
  ASSERT_TRUE(copy);
  EXPECT_EQ(scratch.read(copy->filename()), "theirs again\n");
  EXPECT_EQ(scratch.read("a.md"), "mine\n");
}

TEST_F(PostFiles, TextThatCannotBeSavedIsKeptBesideTheDatabase) {
  EditedPost post(scratch.write("gone/a.md", "one\n"), scratch.path("test.db"));
  output("rm -r gone; touch gone");
  EXPECT_THAT([&post] { post.save("two\n"); }, testing::ThrowsMessage<Error>(HasSubstr("a-unsaved.md")));
  EXPECT_EQ(scratch.read("test-posts/a-unsaved.md"), "two\n");
  EXPECT_EQ(output("pitwall post list"), scratch.path("test-posts/a-unsaved.md") + "\n");
}

TEST_F(PostFiles, ADamagedRecordIsReportedAndWrittenAnew) {
  importSubmission();
  scratch.write("post.md", "`pitwall value count`");
  scratch.write("post.md.figures.json", "<<<<<<< HEAD");
  EXPECT_THAT(scratch.shell("pitwall post check post.md").output, HasSubstr("record of figures is damaged"));
  output("pitwall report post.md -o out --format markdown");
  EXPECT_THAT(scratch.read("post.md.figures.json"), HasSubstr("5 results"));
}

TEST_F(PostFiles, ADraftNeverReplacesAFile) {
  importSubmission();
  scratch.write("post.md", "mine");
  EXPECT_THAT(failure("pitwall post draft scaling -o post.md"), HasSubstr("exists"));
  EXPECT_EQ(scratch.read("post.md"), "mine");
}

}  // namespace
}  // namespace pitwall::test
