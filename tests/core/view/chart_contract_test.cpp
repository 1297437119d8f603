// What every kind of chart and table promises, whatever its results: that it accounts for each of them, and that it
// follows exactly the options that it lists.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "core/catalog/catalog.h"
#include "core/chart/build_chart.h"
#include "core/chart/chart_text.h"
#include "core/model/text.h"
#include "core/run/rank_times_record.h"
#include "core/view/ineffective_options.h"
#include "core/view/table_request.h"
#include "core/view/view_options.h"
#include "tests/app/history/history_samples.h"
#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

/// Makes results of the kinds that the catalogue lacks, each on a system of its own.
void addMeasuredScenes(std::vector<Result>& all) {
  for (int index = 1; index <= 8; ++index) {
    const auto add = [&](Suite suite, const char* benchmark, Metric metric, Readings readings) {
      Result& result = all.emplace_back(makeResult(fmt::format("{}{}", benchmark, index), "resnet", {10.0 * index},
                                                   1 + index % 2, index > 4 ? "NVLink" : "PCIe"));
      result.provenance = Provenance::Engine;
      result.origin = Origin::NonMlperf;
      result.path = "/logs";
      result.round = result.division = result.category = "";
      std::tie(result.suite, result.benchmark, result.metric, result.readings) =
          std::tie(suite, benchmark, metric, readings);
      result.runs[0].durationMs = 600'000;
      result.runs[0].evaluationMs = 60'000;
      auto system = std::make_shared<System>(*result.system);
      system->description[topologyField] = "\tGPU0\tGPU1\nGPU0\t X \tNV12\nGPU1\tNV12\t X \n";
      result.system = std::move(system);
    };
    add(Suite::Training, "own", Metric::timeToTrain(), {});
    add(Suite::Collective, "all_reduce", Metric::busBandwidth(), {});
    add(Suite::Storage, "fio", Metric::storageBandwidth(), {{reading::readBytes, 1e9 * (index - 1)}});
    add(Suite::Throughput, "steps", Metric::throughput("images/s"),
        {{reading::dataShare, 0.2},
         {reading::computeShare, 0.7},
         {reading::communicationShare, 0.1},
         {reading::readBytes, 1e8 * index}});
  }
}

const ResultIndex& sceneResults() {
  static const ResultIndex index = [] {
    std::vector<Result> all;
    for (const auto& [suite, benchmark] : {std::pair(Suite::Training, "bert"),
                                           {Suite::Training, "llama2_70b_lora"},
                                           {Suite::Inference, "rnnt"},
                                           {Suite::Inference, "gptj"},
                                           {Suite::Storage, "unet3d"}}) {
      for (FullResult& full : Catalog::bundled(suite).ofBenchmark(benchmark)) all.push_back(std::move(full.result));
    }
    for (const char* machine : {"gpu1", "gpu2", "gpu3"})
      std::ranges::move(rerunsOf({100, 101, 99, 100, 101, 88, 87}, machine), std::back_inserter(all));
    addMeasuredScenes(all);
    return indexOf(std::move(all));
  }();
  return index;
}

const std::map<std::string, ResultPtrs>& contractScenes() {
  static const std::map<std::string, ResultPtrs> scenes = [] {
    std::map<std::string, ResultPtrs> byName;
    for (const Result& result : sceneResults().results()) {
      const bool isOwn = result.origin == Origin::NonMlperf;
      byName[isOwn ? "own " + result.benchmark : joinNonEmpty({nameOf(result.suite), result.scenario}, " ")].push_back(
          &result);
      if (isOwn) byName["all own"].push_back(&result);
      if (result.round == "5.1" && result.submitter == "Dell") byName["Dell in v5.1"].push_back(&result);
    }
    return byName;
  }();
  return scenes;
}

ResultSource sceneSource() {
  return ResultSource({}, [](FullResult& full) {
    if (full.result.benchmark == "own")
      full.detail.runs = {
          {{}, {{.seconds = 60, .samples = 100, .value = 0.4}, {.seconds = 600, .samples = 900, .value = 0.8}}}};
    if (full.result.benchmark == "steps") {
      std::vector<std::string> records;
      records.reserve(4);
      for (const int rank : {0, 1, 2, 3}) {
        records.push_back(fmt::format(
            R"({{"rank":{},"ranks":4,"steps":1,"compute":[0.7],"communication":[0.1],"data":[0.2]}})", rank));
      }
      full.detail.runs = {{{{std::string(logkeys::rankTimes), "[" + join(records, ",") + "]"}}, {}}};
    }
    if (full.result.benchmark != "all_reduce") return;
    for (const double bytes : {1024.0, 1048576.0})
      full.detail.sweep.push_back(
          {{reading::messageBytes, bytes}, {reading::busBandwidth, *full.result.value * bytes / 1048576}});
  });
}

ChartSpec sceneChart(const View& view, const ResultPtrs& results) {
  ResultSource source = sceneSource();
  return buildChart(view.chart, results,
                    {.source = &source, .baseline = Baseline(sceneResults(), view.baseline), .published = [] {
                       return pointersTo(sceneResults().results());
                     }});
}

TableSpec sceneTable(const View& view, ResultPtrs results) {
  ResultSource source = sceneSource();
  const Baseline baseline(sceneResults(), view.baseline);
  if (takesSortOrder(*view.table)) sortResults(results, view.sort, baseline);
  return buildTable(tableRequestOf(view, baseline), results, source);
}

/// A view of each kind, and of each further form that an option gives a chart.
std::vector<View> contractViews() {
  std::vector<View> views;
  for (const ChartKind kind : allCharts()) views.push_back({.chart = {.kind = kind}});
  views.push_back({.chart = {.kind = &convergenceChart, .progress = Progress::Split}});
  views.push_back({.chart = {.kind = &scalingChart, .measure = ScalingMeasure::Loss}});
  views.push_back({.chart = {.kind = &throughputChart, .compare = Field::Accelerator}});
  for (const std::string& name : allNames<TableKind>()) views.push_back({.table = enumNamed<TableKind>(name)});
  return views;
}

/// What a reader would see, as text. It is empty if there is nothing to show.
std::string appearanceOf(const View& view, const ResultPtrs& results) {
  if (view.table) {
    const TableSpec table = sceneTable(view, results);
    return table.whyEmpty.empty() ? table.text(OutputFormat::Markdown) : "";
  }
  const ChartSpec spec = sceneChart(view, results);
  if (spec.isEmpty()) return "";
  std::string text = altText(spec) + spec.notes();
  for (const ChartRow& row : spec.rows) text += row.label + row.sublabel;
  for (const ChartSeries& series : spec.series) {
    text += series.name + std::to_string(series.colour);
    for (const ChartPoint& point : series.points)
      text += fmt::format("{} {} {} {}", point.result, point.x, point.value, point.detailText);
  }
  const bool hasRows = spec.layout == ChartSpec::Layout::Rows;
  if (hasRows) text += nameOf(spec.marks);
  if (hasRows || spec.layout == ChartSpec::Layout::Lines) text += nameOf(spec.valueAxis.scale);
  return text;
}

std::vector<std::string> warningsOf(const View& view, const std::string& option, const ResultPtrs& results) {
  return view.table ? ineffectiveOptions(view, {option}, sceneTable(view, results))
                    : ineffectiveOptions(view, {option}, sceneChart(view, results));
}

/// Returns true if the option changes what is shown, and checks that it then earns no warning.
bool changesScene(const View& view, const std::string& option, const std::string& value, const ResultPtrs& results,
                  const std::string& before) {
  const View changed = withOption(view, option, value);
  const std::string after = appearanceOf(changed, results);
  if (after.empty()) return false;
  const std::vector<std::string> warnings = warningsOf(changed, option, results);
  if (after != before) {
    EXPECT_THAT(warnings, testing::IsEmpty()) << "--" << option << " " << value;
  } else if (!optionApplies(option, changed)) {
    EXPECT_THAT(warnings, testing::ElementsAre(testing::StartsWith("--" + option + " has no effect")));
  }
  return after != before;
}

TEST(ChartContract, ExactlyTheListedOptionsHaveAnEffect) {
  const OptionValues changes{{"marks", "columns"},      {"marks", "bars"},      {"scale", "linear"},
                             {"scale", "log"},          {"limit", "2"},         {"group-by", "accelerators"},
                             {"colour-by", "nodes"},    {"compare", "round"},   {"compare", "nodes"},
                             {"measure", "efficiency"}, {"by", "nodes"},        {"track", "best"},
                             {"progress", "samples"},   {"demand", "0.3"},      {"over", "B200"},
                             {"target", "30"},          {"per", "accelerator"}, {"price", "B200=5"},
                             {"baseline", ""},          {"columns", "system"},  {"sort", "value:descending"},
                             {"set", "Nodes=>9"},       {"threshold", "40"}};
  for (const View& view : contractViews()) {
    std::set<std::string> effective;
    for (const auto& [name, all] : contractScenes()) {
      SCOPED_TRACE(commandFor(view, name, ""));
      // The newest results are enough, and keep the test short.
      const ResultPtrs results(all.end() - std::min<std::ptrdiff_t>(std::ssize(all), 50), all.end());
      const std::string before = appearanceOf(view, results);
      if (before.empty()) continue;
      for (const auto& [option, value] : changes) {
        if (changesScene(view, option, value.empty() ? std::to_string(results.back()->id) : value, results, before))
          effective.insert(option);
      }
    }
    // A further form of a chart may have no use for an option that its first form takes.
    if (!view.table && view.chart != ChartRequest{.kind = view.chart.kind}) continue;
    for (const auto& [option, value] : changes)
      EXPECT_EQ(effective.contains(option), optionApplies(option, view)) << view.kindName() << " --" << option;
  }
}

/// Counts for each result whether it is shown, and the notes that leave it out.
std::map<ResultId, int> mentionsIn(const std::set<ResultId>& shown, const AuthorNotes& author) {
  std::map<ResultId, int> mentions;
  for (const ResultId id : shown) ++mentions[id];
  for (const ResultNote& note : author.leftOut) {
    for (const ResultId id : note.results) ++mentions[id];
  }
  return mentions;
}

/// Returns nothing if the view is empty.
std::map<ResultId, int> mentionsOf(const View& view, const ResultPtrs& results) {
  if (view.table) {
    const TableSpec table = sceneTable(view, results);
    return mentionsIn({table.author.cited.begin(), table.author.cited.end()}, table.author);
  }
  const ChartSpec spec = sceneChart(view, results);
  std::set<ResultId> drawn;
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) drawn.insert(point.result);
  }
  return spec.isEmpty() ? std::map<ResultId, int>() : mentionsIn(drawn, spec.author);
}

TEST(ChartContract, EachResultIsShownOrIsInExactlyOneNote) {
  for (View view : contractViews()) {
    // These two show a system or an accelerator, which stands for all of its results.
    if (view.table == TableKind::Accelerators || view.chart.kind == &topologyChart) continue;
    for (const std::optional<std::size_t> limit : {std::optional<std::size_t>(), {1}, {3}}) {
      view.chart.limit = limit;
      for (const auto& [name, results] : contractScenes()) {
        std::map<ResultId, int> mentions = mentionsOf(view, results);
        if (mentions.empty()) continue;
        const auto isMiscounted = [&mentions](const Result* result) { return mentions[result->id] != 1; };
        EXPECT_EQ(std::ranges::count_if(results, isMiscounted), 0) << commandFor(view, name, "");
      }
    }
  }
}

TEST(ChartContract, AChartThatIsCalledUnsuitableIsEmpty) {
  for (const ChartKind kind : allCharts()) {
    for (const auto& [name, results] : contractScenes()) {
      const std::string why = whyUnsuitable(kind, results);
      EXPECT_TRUE(why.empty() || sceneChart({.chart = {.kind = kind}}, results).isEmpty()) << name << ": " << why;
    }
  }
  const ResultPtrs& dell = contractScenes().at("Dell in v5.1");
  EXPECT_EQ(whyUnsuitable(&roundsChart, dell), "These results are all of one round.");
  EXPECT_EQ(whyUnsuitable(&standingChart, dell), "");
  for (const ChartKind kind : {&convergenceChart, &energyChart, &topologyChart})
    EXPECT_NE(whyUnsuitable(kind, dell), "") << kind->name;
  EXPECT_THAT(whyUnsuitable(&interconnectChart, {&sceneResults().results().back()}), testing::HasSubstr("PCIe"));
  EXPECT_THAT(whyUnsuitable(&storageChart, contractScenes().at("own steps")), testing::HasSubstr("storage test"));
}

}  // namespace
}  // namespace pitwall::test
