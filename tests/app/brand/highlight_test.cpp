#include <gmock/gmock.h>

#include "core/chart/chart_text.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/view/publishing_checks.h"
#include "core/view/view_edits.h"
#include "tests/app/brand/brand_samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

bool isOfDell(const ChartPoint& point) { return publishedResults().find(point.result)->submitter == "Dell"; }

TEST(Highlighting, OursIsInTheBrandsColourAndTheRestIsGrey) {
  for (const char* kind : {"time-to-train", "speed-up", "scoreboard", "sizing", "standing"}) {
    SCOPED_TRACE(kind);
    OptionValues options{{"chart", kind}, {"target", "10"}};
    if (findChart(kind)->usesWholeCatalog) options.emplace_back("submitter", "Dell");
    const ChartSpec plain = loraChart(options);
    options.emplace_back("highlight", "ours");
    const ChartSpec spec = loraChart(options, sampleBrand());
    for (const ChartSeries& series : spec.series) {
      for (const ChartPoint& point : series.points) {
        EXPECT_EQ(series.colourOf(point) == highlightColour, isOfDell(point));
        EXPECT_LE(series.colourOf(point), highlightColour);
      }
    }
    EXPECT_EQ(spec.colourKeys.at(0).name, "Dell");
    EXPECT_THAT(altText(spec), HasSubstr("Highlighted: Dell."));
    EXPECT_THAT(chartColumn(spec, "y"), testing::UnorderedElementsAreArray(chartColumn(plain, "y")));
    EXPECT_EQ(spec.footnote, plain.footnote);
  }
}

TEST(Highlighting, SeriesOfALegendStayDistinct) {
  for (const OptionValues& options :
       {OptionValues{{"chart", "scaling"}, {"limit", "11"}, {"highlight", "submitter=NVIDIA"}},
        {{"chart", "scaling"}, {"measure", "loss"}, {"highlight", "submitter=NVIDIA"}},
        {{"chart", "time-to-train"},
         {"marks", "bars"},
         {"colour-by", "accelerator"},
         {"highlight", "submitter=Dell"}}}) {
    const ChartSpec spec = loraChart(options);
    std::set<std::pair<int, std::size_t>> looks;
    for (const ChartSeries& series : spec.series) looks.emplace(series.colour, series.marker % 4);
    EXPECT_TRUE(spec.showLegend);
    EXPECT_EQ(looks.size(), spec.series.size()) << spec.title;
    EXPECT_THAT(spec.notes(), HasSubstr("colour: " + spec.highlighted + "."));
  }
}

TEST(Highlighting, CombinesAsAFilterDoesAndWarnsIfNothingMatches) {
  const ChartSpec both = loraChart({{"highlight", " Submitter = dellemc"},
                                    {"highlight", "submitter=nebius"},
                                    {"highlight", "accelerator=b200"},
                                    {"accelerators", "8"}});
  EXPECT_EQ(both.highlighted, "Dell or Nebius, B200");
  const auto noticesOf = [](const char* term) { return loraChart({{"highlight", term}}).author.notices; };
  EXPECT_THAT(noticesOf("submitter=Nebbius"), Contains(HasSubstr("Did you mean \"Nebius\"")));
  EXPECT_THAT(noticesOf("submiter=Dell"), Contains(HasSubstr("Did you mean \"submitter\"")));
  EXPECT_THAT(noticesOf("ours"), Contains(HasSubstr("no brand says which submitter is ours")));
  for (const char* term : {"Dell", "=Dell", "submitter="}) EXPECT_THROW(viewFrom({{"highlight", term}}), Error) << term;
}

TEST(Highlighting, TheWindowTogglesValuesAndKeepsThemForAnotherKind) {
  const View view =
      withChosenOption(withChosenOption({.chart = {.title = "Mine"}}, "highlight", "ours"), "highlight", "round=5.1");
  EXPECT_EQ(view.chart.title, "Mine");
  EXPECT_EQ(viewFrom(optionsOf(view)), view);
  EXPECT_EQ(withKind(view, TableKind::Results, view.chart.kind).chart.highlight.size(), 2);
  EXPECT_THAT(withChosenOption(view, "highlight", "ours").chart.highlight, testing::ElementsAre("round=5.1"));
  EXPECT_THAT(withChosenOption(view, "highlight", "").chart.highlight, testing::IsEmpty());
}

TEST(Highlighting, TablesMarkTheirRowsOrColumnsButNotTheirData) {
  for (const char* kind : {"results", "scoreboard", "differences", "testbed", "gains", "sizing"}) {
    SCOPED_TRACE(kind);
    OptionValues options{{"table", kind}, {"submitter", "Dell"}, {"target", "20"}};
    const TableSpec plain = loraTable(options);
    options.emplace_back("highlight", "accelerator=B200");
    const TableSpec spec = loraTable(options, sampleBrand());
    EXPECT_THAT(spec.body(OutputFormat::Markdown), AllOf(testing::ContainsRegex(R"(\| \*\*[^|]*B200)"),
                                                         testing::Not(testing::ContainsRegex(R"(\| \*\*[^|]*B300)")),
                                                         testing::EndsWith("In bold: B200.\n")));
    EXPECT_THAT(spec.body(OutputFormat::Html), AllOf(HasSubstr("2px solid #d6303f"), HasSubstr("font-weight:bold")));
    EXPECT_THAT(spec.text(OutputFormat::Html), AllOf(HasSubstr("Acme &lt;Labs&gt;"), HasSubstr("data:image/svg+xml")));
    EXPECT_EQ(spec.text(OutputFormat::Csv), plain.text(OutputFormat::Csv));
  }
}

TEST(ChartNotes, ABrandsSourceLineFollowsTheTrueSource) {
  EXPECT_THAT(loraChart({}, sampleBrand()).notes(), testing::EndsWith("Source: MLCommons\nAcme <Labs>"));
}

TEST(ChartNotes, FiguresPerAcceleratorDoNotDisplaceOtherDerivedFigures) {
  for (const char* kind : {"speed-up", "scaling"}) {
    const std::string own = loraChart({{"chart", kind}}).author.derivedFigures;
    const std::string basis = loraChart({{"per", "accelerator"}}).author.derivedFigures;
    ASSERT_FALSE(own.empty() || basis.empty());
    EXPECT_THAT(loraChart({{"chart", kind}, {"per", "accelerator"}}).footnote,
                AllOf(HasSubstr(own + ", and are unverified."), HasSubstr(basis + ", and are unverified.")));
  }
}

TEST(ChartNotes, ASpeedUpsLegendListsSizesInOrder) {
  const ChartSpec spec = publishedChart({{"chart", "speed-up"},
                                         {"compare", "accelerators"},
                                         {"round", "5.0"},
                                         {"submitter", "NVIDIA"},
                                         {"suite", "training"}});
  std::vector<std::string> names;
  for (const ChartSeries& series : spec.series) std::erase(names.emplace_back(series.name), ',');
  ASSERT_GT(names.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(names, naturalLess)) << join(names, "; ");
}

TEST(ChartNotes, EditsToATestbedAreAmongTheChecksBeforePublishing) {
  const TableSpec spec = loraTable({{"table", "testbed"}, {"set", "Rack=>Ours"}});
  EXPECT_THAT(publishingChecksOf(spec.author, {}, true),
              Contains(testing::Field(&PublishingCheck::text, HasSubstr("edited or added are unverified"))));
}

}  // namespace
}  // namespace pitwall::test
