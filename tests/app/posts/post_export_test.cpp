#include "tests/app/posts/post_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using PostExport = PostCommands;

constexpr const char* twoFigurePost = R"(---
date: 2026-01-01
---
# Boxes

One node takes `pitwall value score --benchmark resnet --nodes 1`.[^why]

```pitwall
chart scaling --benchmark resnet --caption 'Three <b>sizes</b>'
```

```pitwall
table testbed --benchmark bert
```

```pitwall
chart interconnect --alt 'Two links'
```

[^why]: We ran it *twice*.
)";

TEST_F(PostExport, EveryFormatHasNumberedFiguresMergedNotesAndOneLegend) {
  REQUIRE_OR_SKIP(isInstalled("pdftotext"), "poppler-utils");
  importSubmission();
  scratch.write("post.md", twoFigurePost);
  EXPECT_EQ(output("pitwall report post.md -o out"),
            "out/report.md\nout/report.html\nout/report.fragment.html\nout/report.pdf\n");
  const std::string page = scratch.read("out/report.html");
  const std::string fragment = scratch.read("out/report.fragment.html");
  const std::string markdown = scratch.read("out/report.md");
  const std::string pdf = output("pdftotext out/report.pdf - | tr '\\n' ' '");
  for (const std::string& text : {markdown, page, fragment, pdf}) {
    EXPECT_THAT(text, AllOf(HasSubstr("40.00 min (unverified)"), HasSubstr("Figure 2."), HasSubstr("Table 1."),
                            HasSubstr("twice")));
    EXPECT_EQ(occurrencesOf("registered and unregistered", text), 1);
    EXPECT_EQ(occurrencesOf("Unverified MLPerf® Training v1.0", text), 1);
  }
  EXPECT_THAT(markdown, AllOf(testing::StartsWith("---\ndate:"), HasSubstr("(unverified).[^1][^2]"),
                              HasSubstr("[^1]: We ran it *twice*."), HasSubstr("![Two links](figure-2.png)")));
  EXPECT_THAT(page, AllOf(HasSubstr("src=\"data:image/png;base64,"), HasSubstr("href=\"data:text/csv"),
                          Not(HasSubstr("src=\"figure")), Not(HasSubstr("date:")), HasSubstr("Three &lt;b&gt;sizes")));
  EXPECT_THAT(fragment, AllOf(testing::StartsWith("<h1>"), HasSubstr("src=\"figure-1.png\" alt=\"Chart: "),
                              HasSubstr("href=\"table-1.csv\""), Not(HasSubstr("<style"))));
  EXPECT_EQ(output("pdfimages -list out/report.pdf | grep -c ' image '"), "2\n");
  output("pitwall chart scaling --benchmark resnet -o alone.csv");
  EXPECT_EQ(scratch.read("out/figure-1.png.data.csv"), scratch.read("alone.csv"));
}

TEST_F(PostExport, ALongLineOfCodeWrapsInThePdf) {
  REQUIRE_OR_SKIP(isInstalled("pdftotext"), "poppler-utils");
  const auto titleBoxWith = [this](const std::string& code) {
    scratch.write("post.md", "# Title\n\n```sh\n" + code + "\n```\n");
    return output(
        "pitwall report post.md -o out --format pdf > files; pdftotext -bbox out/report.pdf - | grep '>Title</word'");
  };
  EXPECT_EQ(titleBoxWith(join(std::vector<std::string>(60, "--flag"), " ") + std::string(300, 'x')),
            titleBoxWith("ls"));
}

TEST_F(PostExport, MissingResultIdsAreMentionedOnce) {
  output("pitwall catalog");
  const std::string chart = "```pitwall\nchart scoreboard --round 5.1 --submitter Dell\n```\n";
  EXPECT_EQ(occurrencesOf("not entered", exported(chart + chart)), 1);
}

TEST_F(PostExport, APostAsEditorsSaveItGivesTheSamePage) {
  importSubmission();
  const std::string clean = exported(twoFigurePost);
  for (const std::string saving : {R"(sed 's/$/\r/')", R"(sed '1s/^/\xef\xbb\xbf/')", "iconv -t utf-16"}) {
    output(saving + " < post.md > other.MD; pitwall report other.MD -o other --format markdown");
    EXPECT_EQ(scratch.read("other/report.md"), clean) << saving;
  }
  scratch.write("latin.md", "# One\n\nCaf\xe9\n");
  EXPECT_THAT(failure("pitwall report latin.md -o other"), HasSubstr("latin.md:3: The line is not text in UTF-8"));
  output("yes 'a long post' | head -c 300000 > long.md || true");
  EXPECT_THAT(failure("pitwall report long.md -o other"), HasSubstr("long.md"));
  scratch.write("wide.md", join(std::vector<std::string>(5000, "a"), "|") + "\n" +
                               join(std::vector<std::string>(5000, "-"), "|") + "\n" +
                               join(std::vector<std::string>(5000, "b"), "\n"));
  EXPECT_THAT(failure("pitwall report wide.md -o other"), HasSubstr("more than 200,000 cells"));
}

TEST_F(PostExport, APostWithFaultsListsThemAllAndWritesNothing) {
  importSubmission();
  scratch.write("post.md", "`pitwall value scor`\n\n```pitwall\nchart scaling --submitter Nobody\n```\n");
  EXPECT_THAT(failure("pitwall report post.md -o out"),
              AllOf(HasSubstr("post.md:1: error: There is no value \"scor\""),
                    HasSubstr("post.md:3: error: No result matches --submitter Nobody")));
  EXPECT_EQ(scratch.shell("test -e out").exitCode, 1);
}

TEST_F(PostExport, TheExportNeverReplacesThePost) {
  scratch.write("report.md", "# Mine\n\n* item\n");
  EXPECT_THAT(failure("pitwall report report.md -o ."), HasSubstr("would overwrite the post"));
  EXPECT_EQ(scratch.read("report.md"), "# Mine\n\n* item\n");
}

TEST_F(PostExport, SomeoneElsesPostCannotReadOtherFilesOrRunAScript) {
  importSubmission();
  output(
      "mkdir theirs; pitwall chart scaling -o secret.png; cp secret.png 'theirs/own photo.png'; echo hidden > "
      "theirs/text.png; "
      "ln -s ../secret.png theirs/link.png");
  for (const std::string& address :
       {std::string("../secret.png"), scratch.path("secret.png"), std::string("link.png"),
        std::string("%2e%2e/secret.png"), "file://" + scratch.path("secret.png"), std::string("text.png")}) {
    scratch.write("theirs/post.md", "![](" + address + ")");
    EXPECT_THAT(failure("pitwall report theirs/post.md -o out"), HasSubstr("post.md:1: error")) << address;
  }
  scratch.write("theirs/post.md", "![Mine](own%20photo.png)\n\n<img src=\"" + scratch.path("secret.png") + R"(">

<!-- private -->

A<br>b <script>alert(1)</script> [link](JavaScript:alert(1)) [web](https://example.org/)
)");
  output("ln -s ../victim theirs/post.md.figures.json; pitwall report theirs/post.md -o out");
  const std::string page = scratch.read("out/report.html");
  EXPECT_EQ(occurrencesOf("<img", page), 1);
  EXPECT_THAT(page, AllOf(HasSubstr("A<br>b &lt;script&gt;"), Not(HasSubstr("avaScript")), Not(HasSubstr("private")),
                          HasSubstr("href=\"https://example.org/\"")));
  EXPECT_THAT(scratch.read("out/report.md"), Not(HasSubstr(" <script>")));
  EXPECT_EQ(scratch.shell("test -e victim").exitCode, 1);
}

TEST_F(PostExport, ABrandBesideThePostAppliesToItsPageAndCharts) {
  importSubmission();
  scratch.write("a/brand.toml", "submitter = 'Acme'\npalette = ['#7a1fa2']\nsource = 'Acme <Labs>'\n");
  scratch.write("a/post.md", twoFigurePost);
  output("pitwall report a/post.md -o out --images svg; pitwall report a/post.md -o plain --images svg --brand none");
  EXPECT_THAT(scratch.read("out/report.html"), AllOf(HasSubstr("--accent: #7a1fa2"), HasSubstr("Acme &lt;Labs&gt;")));
  EXPECT_THAT(scratch.read("out/figure-1.svg"), HasSubstr("#7a1fa2"));
  EXPECT_THAT(scratch.read("plain/figure-1.svg"), Not(HasSubstr("#7a1fa2")));
}

TEST_F(PostExport, APostWithoutABrandStaysWithoutOneAtAColleagueWhoHasOne) {
  importSubmission();
  scratch.write("post.md", twoFigurePost);
  scratch.write("theirs.toml", "palette = ['#7a1fa2']");
  output(R"sh(pitwall report post.md -o ours --format html; pitwall share --post post.md -o a.pitwall
    export PITWALL_DB=$PWD/b.db; pitwall brand --use theirs.toml; pitwall import a.pitwall
    pitwall report "$(pitwall post list)" -o theirs --format html; cmp ours/report.html theirs/report.html)sh");
  scratch.write("post.md", "`pitwall value score --id 1`");
  EXPECT_THAT(failure("pitwall share --post post.md -o a.pitwall"), HasSubstr("post.md:1: --id means something else"));
}

TEST_F(PostExport, AViewWhoseNameEndsLikeAPostsIsStillAView) {
  importSubmission();
  output(
      "pitwall chart scaling --save notes.md; pitwall chart interconnect --save Links; pitwall report notes.md Links "
      "-o out");
  EXPECT_THAT(scratch.read("out/report.html"), HasSubstr("src=\"1-notes-md.png\""));
  EXPECT_EQ(occurrencesOf("registered and unregistered", scratch.read("out/report.md")), 1);
}

}  // namespace
}  // namespace pitwall::test
