#include "core/chart/shared_colours.h"

#include <gmock/gmock.h>

#include "core/model/text.h"
#include "tests/app/brand/brand_samples.h"

namespace pitwall::test {
namespace {

int colourOfSeriesWith(const ChartSpec& spec, const std::string& word) {
  const auto found = std::ranges::find_if(spec.series, [&word](const ChartSeries& series) {
    return std::ranges::count(splitNonEmpty(series.name, ' '), word) > 0;
  });
  return spec.series.at(found - spec.series.begin()).colour;
}

void expectDistinctColours(const ChartSpec& spec) {
  std::set<int> colours;
  for (const ChartSeries& series : spec.series) colours.insert(series.colour);
  EXPECT_EQ(colours.size(), spec.series.size()) << spec.title;
}

TEST(SharedColours, AnAcceleratorKeepsItsColourInEveryKindOfChart) {
  for (const BrandPtr& brand : {BrandPtr(), sampleBrand()}) {
    std::vector charts{loraChart({{"chart", "speed-up"}, {"submitter", "Dell"}}, brand),
                       loraChart({{"chart", "sizing"}, {"target", "10"}}, brand),
                       loraChart({{"colour-by", "accelerator"}, {"accelerators", "8"}, {"limit", "12"}}, brand),
                       loraChart({{"submitter", "Nebius"}, {"accelerators", "8"}}, brand)};
    shareColours({charts.data(), &charts[1], &charts[2], &charts[3]});
    for (const ChartSpec& chart : charts) {
      expectDistinctColours(chart);
      for (const char* model : {"B200", "B300"})
        EXPECT_EQ(colourOfSeriesWith(chart, model), colourOfSeriesWith(charts[0], model)) << chart.title;
    }
  }
}

TEST(SharedColours, OurSubmitterAloneHasTheBrandsColour) {
  const OptionValues three{
      {"submitter", "Dell"}, {"submitter", "Nebius"}, {"submitter", "Cisco"}, {"accelerators", "8"}};
  OptionValues bySubmitter = three;
  bySubmitter.emplace_back("colour-by", "submitter");
  ChartSpec rivals = loraChart({{"submitter", "Nebius"}, {"accelerator", "B300"}}, sampleBrand());
  ChartSpec named = loraChart(bySubmitter, sampleBrand());
  ChartSpec ours = loraChart({{"submitter", "Dell"}, {"accelerator", "B200"}}, sampleBrand());
  EXPECT_NE(rivals.series.at(0).colour, highlightColour);
  EXPECT_EQ(named.colourOf("Dell"), highlightColour);
  shareColours({&rivals, &named, &ours});
  EXPECT_EQ(named.colourOf("Dell"), highlightColour);
  EXPECT_EQ(ours.series.at(0).colour, highlightColour);
  EXPECT_EQ(rivals.series.at(0).colour, named.colourOf("Nebius"));
  expectDistinctColours(named);
}

TEST(SharedColours, AHighlightedSubmitterKeepsTheHighlightsColour) {
  ChartSpec named = loraChart({{"colour-by", "submitter"}, {"accelerators", "8"}, {"limit", "6"}});
  ChartSpec highlighted = loraChart({{"highlight", "submitter=Nebius"}});
  shareColours({&named, &highlighted});
  EXPECT_EQ(named.colourOf("Nebius"), highlightColour);
  expectDistinctColours(named);
}

TEST(SharedColours, TheSeriesOfAChartDifferEvenIfThePostHasTooManyOwners) {
  // Any two of nine owners meet in some chart, so no assignment of eight colours holds throughout.
  std::vector<ChartSpec> charts(paletteSize + 1);
  std::vector<ChartSpec*> pointers;
  for (std::size_t absent = 0; absent < charts.size(); ++absent) {
    pointers.push_back(&charts[absent]);
    for (std::size_t owner = 0; owner < charts.size(); ++owner) {
      if (owner != absent) charts[absent].series.push_back({.colourOwner = "submitter=" + std::to_string(owner)});
    }
  }
  shareColours(pointers);
  for (const ChartSpec& chart : charts) expectDistinctColours(chart);
}

}  // namespace
}  // namespace pitwall::test
