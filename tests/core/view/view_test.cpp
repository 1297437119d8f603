#include <gmock/gmock.h>

#include "core/chart/chart_registry.h"
#include "core/model/diagnostic.h"
#include "core/view/view_options.h"

namespace pitwall::test {
namespace {

TEST(Views, EveryOptionSurvivesBeingStored) {
  View view{.filter = {.search = "a b"},
            .picked = {3, 4},
            .baseline = 3,
            .table = TableKind::Testbed,
            .chart = {&roundsChart,
                      Marks::Bars,
                      Scale::Linear,
                      7,
                      Field::Round,
                      Field::Tag,
                      {"a,b", "c"},
                      {Range{0.1, 2}, Range{-1, 1e9}},
                      ScalingMeasure::Loss,
                      SizeUnit::Nodes,
                      Track::Best,
                      Progress::Split,
                      "t",
                      "s",
                      {{"a=b", "c=>d"}},
                      Field::Precision,
                      2.5,
                      "H200",
                      5,
                      {{"H200", 3.5}},
                      Per::Dollar,
                      {"ours", "submitter=Dell"},
                      12.5},
            .columns = {"value", "system"},
            .sort = {"nodes", true},
            .style = {{640, 480}, ImageTheme::Dark, 3},
            .cellEdits = {{"Cooling@a=b", "c=>d"}, {"Nodes", ""}}};
  for (const std::string& name : allNames<Field>()) view.filter.values[*enumNamed<Field>(name)] = {"x", "y z"};
  view.filter.values[Field::Where] = {"a=b"};
  view.filter.values[Field::Ref] = view.pickedRefs = {"r0123456789", "r0123456789-2.3"};
  EXPECT_EQ(viewFrom(optionsOf(view)), view);
  const View byParameters{
      .baselineRef = "r0123456789",
      .chart = {.groupBy = Dimension(Field::Where, "Power limit"), .compare = Dimension(Field::Where, "Status")}};
  EXPECT_EQ(viewFrom(optionsOf(byParameters)), byParameters);
  for (const ViewOption& option : viewOptions()) {
    EXPECT_FALSE(option.get(view).empty()) << option.name << " is not covered";
    EXPECT_TRUE(option.get({}).empty()) << option.name;
  }
}

TEST(Views, ACommandHoldsOnlyWhatDiffersFromTheDefaults) {
  const View view{
      .filter = {{{Field::System, {"DSS*"}}}}, .chart = {.kind = &scalingChart, .title = "-it's"}, .sort = {"value"}};
  EXPECT_EQ(commandFor(view, "a.png", ""), "pitwall chart scaling --system 'DSS*' --title='-it'\\''s' -o a.png");
}

TEST(Views, ABadValueIsRefusedWithWhatWouldDo) {
  for (const auto& option : OptionValues{{"range", "5:1"},
                                         {"size", "10x10"},
                                         {"size", "huge"},
                                         {"columns", "colour"},
                                         {"pick", "1,x"},
                                         {"rename", "a"},
                                         {"set", "Cooling"},
                                         {"set", "@1=>Air"},
                                         {"limit", "0"}}) {
    EXPECT_THAT([&] { viewFrom({option}); }, testing::ThrowsMessage<Error>(testing::HasSubstr("Give ")))
        << option.first;
  }
}

}  // namespace
}  // namespace pitwall::test
