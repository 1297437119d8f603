#include "core/post/post_command.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/chart/chart_registry.h"
#include "core/post/markdown.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

std::string refusalOf(const std::string& command) {
  try {
    parsePostCommand(command);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(PostCommand, ACommandAsPeopleTypeOrPasteItReadsTheSame) {
  const std::string key =
      parsePostCommand("chart scaling --round 1.0 --colour-by nodes --scale log --title 'A b'").key();
  for (const char* typed :
       {"pitwall chart scaling --round 1.0 --colour-by nodes --scale log --title 'A b' -o a.png --db x",
        "  chart\tscaling \\\n  --round=1.0 --color-by nodes  # why\n --scale LOG --title \"A b\"\n",
        "chart scaling --round 1.0 --colour-by nodes --scale log --title A\\ b --caption Other"})
    EXPECT_EQ(parsePostCommand(typed).key(), key) << typed;
}

TEST(PostCommand, AFaultIsNamed) {
  for (const auto& [command, cause] : {std::pair("", "empty"),
                                       {"chart", "kind of chart is missing"},
                                       {"chart scalling", "Did you mean \"scaling\""},
                                       {"run command -- touch x", "makes no figure"},
                                       {"chart scaling --rond 1.0", "--round"},
                                       {"chart scaling –round 1.0", "two hyphens"},
                                       {"chart scaling --title “A b”", "straight quotes"},
                                       {"chart scaling --title 'A", "not closed"},
                                       {"chart scaling --round --nodes 1", "--round lacks its value"},
                                       {"chart scaling --limit x", "--limit"},
                                       {"chart scaling --save name", "no option --save"},
                                       {"chart scaling --brand /etc/b.toml", "brand.toml"},
                                       {"chart scaling\nchart rounds", "a block of its own"},
                                       {"table results --marks bars", "no option --marks"},
                                       {"value score --per dollar", "no option --per"}})
    EXPECT_THAT(refusalOf(command), HasSubstr(cause)) << command;
}

TEST(PostCommand, AnyViewSurvivesABlockAndAValue) {
  View view{.chart = {.kind = &scalingChart, .title = "--it's \"$(x)\"\n```\n# y `z`", .renames = {{"a b", "-c"}}}};
  view.filter.values[Field::Submitter] = {"A`b``c | d"};
  view.filter.values[Field::Tag] = {std::string(90, 'x'), "#1"};
  const PostOutline outline =
      outlineOfPost(figureBlock(view) + "\nText " + valueSpan(ValueKind::Rank, view, true) + ".\n");
  ASSERT_EQ(outline.items.size(), 2);
  EXPECT_EQ(viewFrom(parsePostCommand(outline.items[0].text).options), view);
  const PostCommand value = parsePostCommand(outline.items[1].text);
  EXPECT_EQ(viewFrom(value.options).filter, view.filter);
  EXPECT_TRUE(value.followsReruns);
}

TEST(PostCommand, TextThatMarkdownDropsOrLeavesRawIsPointedOut) {
  const PostOutline outline = outlineOfPost(
      "| a | b |\n|---|---|\n| 1 \\| 2 | 3 |\n| `x|y` | lost |\n\nOne[^used] two[^nope]\n\n[^used]: Yes\n\n[^unused]: "
      "No\n\n"
      "```\n[^code]: x\n```\n\n`pitwall  value count`\n");
  std::vector<std::size_t> lines;
  std::ranges::transform(outline.warnings, std::back_inserter(lines), &Diagnostic::line);
  EXPECT_THAT(lines, testing::UnorderedElementsAre(4, 6, 10));
  EXPECT_EQ(outline.items.size(), 1);
}

TEST(PostCommand, ItemsKeepTheirLinesBehindFrontMatterAndInTables) {
  const PostOutline outline = outlineOfPost(
      "---\ntitle: \"A: b\"\n---\n\n# Other\n\nOne\ntwo `pitwall value count`\n\n| a |\n|---|\n| b |\n| `pitwall value "
      "best` "
      "|\n\n```pitwall\nchart scaling\n```\n\n```sh\npitwall value count\n```\n\n`pitwall chart`\n");
  EXPECT_EQ(outline.title, "A: b");
  std::vector<std::size_t> lines;
  std::ranges::transform(outline.items, std::back_inserter(lines), &PostItem::line);
  EXPECT_THAT(lines, testing::ElementsAre(8, 13, 15));
}

}  // namespace
}  // namespace pitwall::test
