#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "core/rules/accelerator_specs.h"
#include "core/rules/names.h"
#include "core/table/table_spec.h"
#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TableSpec tableOf(const TableRequest& request, const std::vector<Result>& results) {
  ResultSource source({}, [](FullResult& full) {
    full.detail.settings = {{"opt_name", "lamb"},
                            {"opt_epsilon", full.result.system->id == "a" ? "1e-6" : "0.000001"},
                            {"steps", full.result.system->id}};
  });
  return buildTable(request, pointersTo(results), source);
}

TEST(Tables, SideBySideShowsOnlyWhatDiffers) {
  const TableSpec spec =
      tableOf({.kind = TableKind::Differences}, {makeResult("a", "bert", {60}), makeResult("b", "bert", {30}, 2)});
  std::vector<std::string> fields;
  for (const Row& row : rowsOf(spec.text(OutputFormat::Csv))) fields.push_back(row.at("field"));
  EXPECT_THAT(fields, ElementsAre("Benchmark", "Score", "Nodes", "steps"));
}

TEST(Tables, ColumnsThatWouldReadTheSameAreNamedByIdOrNumbered) {
  const auto named = [](const std::string& id, const std::string& name) {
    Result result = makeResult(id, "bert", {60});
    auto system = std::make_shared<System>(*result.system);
    system->name = name;
    result.system = std::move(system);
    return result;
  };
  const std::vector<Result> results{named("a", "Rack"),    named("b", "Rack"), named("c", "Box"),
                                    named("d", "Box (2)"), named("c", "Box"),  named("c", "Box")};
  for (const TableKind kind : {TableKind::Differences, TableKind::Testbed}) {
    EXPECT_THAT(
        tableOf({.kind = kind}, results).table.columns,
        ElementsAre("aspect", "field", "Acme a", "Acme b", "Acme Box", "Acme Box (2)", "Acme Box (3)", "Acme Box (4)"));
  }
}

TEST(Tables, AResultsTableMarksUnverifiedScoresAndGivesProgramsFullPrecision) {
  Result result = makeResult("box", "resnet", std::vector<double>(5, 10.125));
  result.origin = Origin::Unverified;
  const TableSpec spec = tableOf({.columns = {"system", "value"}}, {result});
  EXPECT_THAT(spec.text(OutputFormat::Markdown),
              AllOf(HasSubstr("| System | Score |\n|---|--:|\n| box | 10.12 min (unverified) |"),
                    HasSubstr("Result not verified")));
  EXPECT_EQ(spec.text(OutputFormat::Csv), "system,value,unit\nbox,10.125,min\n");
}

TEST(Tables, UsersTextStaysTextInEveryFormat) {
  std::vector<Result> results{makeResult("=1+1<b>x</b>|\"a'; --", "bert", {60}), makeResult("other", "bert", {60})};
  results[0].submitter = "";
  for (const TableKind kind : {TableKind::Results, TableKind::Differences, TableKind::Testbed}) {
    const TableSpec spec = tableOf({.kind = kind, .title = "<i>t</i>"}, results);
    EXPECT_THAT(spec.text(OutputFormat::Html),
                AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("<i>")), HasSubstr("&lt;b&gt;")));
    EXPECT_THAT(spec.text(OutputFormat::Markdown), AllOf(Not(HasSubstr("<b>")), HasSubstr("&gt;\\|")));
    EXPECT_THAT(spec.text(OutputFormat::Csv), HasSubstr("\"'=1+1"));
    EXPECT_THAT(tabSeparatedText(spec.table), HasSubstr("\t'=1+1"));
    EXPECT_THAT(nlohmann::json::parse(spec.text(OutputFormat::Json)).dump(), HasSubstr("=1+1<b>x</b>|\\\"a'; --"));
  }
}

TEST(Tables, TheAcceleratorTableMarksWhatIsUncheckedAndNamesWhatItLacks) {
  const TableSpec spec = tableOf({.kind = TableKind::Accelerators},
                                 {makeResult("a", "bert", {1}), makeResult("b", "bert", {1}, 1, "", "Prototype 9")});
  const std::vector<Row> rows = rowsOf(spec.text(OutputFormat::Csv));
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].at("memory_gb_per_s"), "1555");
  EXPECT_THAT(spec.text(OutputFormat::Markdown),
              AllOf(HasSubstr("A100-PCIe-40GB †"), HasSubstr("† Not all of these figures have been checked"),
                    HasSubstr("Prototype 9, for which Pitwall has no figures")));
}

TEST(Tables, ThePublishedAcceleratorTableCitesOnlyMakers) {
  const TableSpec spec = tableOf({.kind = TableKind::Accelerators, .everyAccelerator = true}, {});
  std::size_t citations = 0;
  for (const std::string& line : splitNonEmpty(spec.text(OutputFormat::Table), '\n')) {
    if (!contains(line, "http") && !contains(line, "Source")) continue;
    EXPECT_THAT(line, AllOf(testing::StartsWith("TPU"), HasSubstr("cloud.google.com/")));
    ++citations;
  }
  EXPECT_EQ(citations, 4);
  EXPECT_THAT(spec.text(OutputFormat::Csv),
              testing::StartsWith("maker,accelerator,memory_gb,memory_gb_per_s,fp64_tflops,fp32_tflops,tf32_tflops,"
                                  "fp16_tflops,fp8_tflops,link,link_gb_per_s,tdp_w,note,source,url,"));
}

TEST(Tables, ImprovementIsOverTheOldestAcceleratorOrTheBaselines) {
  const ResultIndex index = indexOf({makeResult("a", "bert", {1}, 1, "", "Tesla V100-PCIE-16GB"),
                                     makeResult("b", "bert", {1}, 1, "", "Tesla P100-PCIE-16GB")});
  const TableSpec spec = tableOf({.kind = TableKind::Accelerators}, index.results());
  EXPECT_THAT(spec.text(OutputFormat::Markdown),
              AllOf(HasSubstr("| Improvement: V100-PCIe-16GB over P100-PCIe-16GB |"),
                    HasSubstr("| FP32 cores | 3,584 | 5,120 | 1.43× |"), HasSubstr("| 732 | 900 | 1.23× |"),
                    HasSubstr("| 250 | 250 |  |")));
  EXPECT_DOUBLE_EQ(std::stod(rowsOf(spec.text(OutputFormat::Csv)).at(1).at("improvement")), 112 / 18.7);
  EXPECT_THAT(tableOf({.kind = TableKind::Accelerators, .baseline = Baseline(index, 1)}, index.results())
                  .text(OutputFormat::Markdown),
              HasSubstr("| FP32 cores | 3,584 | 5,120 | 0.70× |"));
}

TEST(Tables, CoresAndClocksGiveThePeakRate) {
  for (const AcceleratorSpec& spec : acceleratorSpecs()) {
    const auto& figures = spec.figures;
    if (!figures.contains("fp32_cores") || !figures.contains("boost_clock_mhz")) continue;
    // A core does one fused multiply-add in each cycle.
    const double teraflops = 2 * figures.at("fp32_cores") * figures.at("boost_clock_mhz") / 1e6;
    EXPECT_NEAR(teraflops / figures.at("fp32_tflops"), 1, 0.01) << spec.accelerator.name();
  }
}

TEST(Tables, SideBySideShowsHyperparametersWithoutExponents) {
  const std::vector<Result> results{makeResult("a", "bert", {60}), makeResult("b", "bert", {30})};
  ResultSource source({}, [](FullResult& full) {
    full.detail.settings = {{"opt_epsilon", full.result.system->id == "a" ? "1e-05" : "0.0001"}};
  });
  const TableSpec spec = buildTable({.kind = TableKind::Differences}, pointersTo(results), source);
  EXPECT_THAT(spec.text(OutputFormat::Markdown), HasSubstr("| 0.00001 | 0.0001 |"));
  EXPECT_THAT(spec.text(OutputFormat::Csv), HasSubstr(",1e-05,0.0001"));
}

TEST(Tables, AResultsTableHasOneFormatOfRatiosAndNamesWhatItCuts) {
  const ResultIndex index = indexOf({makeResult("a", "bert", {60}), makeResult("b", "bert", {55}),
                                     makeResult("c", "bert", {20}), makeResult("d", "bert", {10})});
  const TableSpec spec = tableOf({.limit = 3, .baseline = Baseline(index, 1)}, index.results());
  EXPECT_THAT(spec.text(OutputFormat::Markdown), AllOf(HasSubstr("| 1.09× |"), HasSubstr("| 3.00× |")));
  EXPECT_THAT(spec.author.leftOut, ElementsAre(ResultNote{"1 result after the first 3", {4}}));
  EXPECT_THAT(spec.author.cited, ElementsAre(1, 2, 3));
}

TEST(Tables, EverySpecificationHasASourceAndAKnownModel) {
  for (const AcceleratorSpec& spec : acceleratorSpecs()) {
    EXPECT_THAT(spec.url, testing::StartsWith("http"));
    EXPECT_EQ(std::ranges::count(knownAccelerators(), spec.accelerator.model,
                                 [](const KnownAccelerator& known) { return known.accelerator.model; }),
              1)
        << spec.accelerator.model;
  }
}

TEST(Tables, UnknownsSortLastEitherWay) {
  const ResultIndex index =
      indexOf({makeResult("a", "bert", {-1}), makeResult("b", "bert", {9}), makeResult("c", "bert", {10})});
  for (const bool descending : {false, true}) {
    ResultPtrs results = pointersTo(index.results());
    sortResults(results, {"value", descending}, {});
    EXPECT_EQ(results.front()->id, descending ? 3 : 2);
    EXPECT_EQ(results.back()->id, 1);
  }
}

}  // namespace
}  // namespace pitwall::test
