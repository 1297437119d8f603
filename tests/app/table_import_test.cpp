#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/analysis/comparability.h"
#include "tests/support/import_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class TableImport : public ImportFixture {
 protected:
  std::string figuresOf(const std::string& table) {
    scratch.write("t.csv", table);
    std::string text;
    for (const Result& result : import({"t.csv"})) {
      text += fmt::format("{} {} {} {} {} {}; ", workloadTitle(result, false), result.system->accelerator.model,
                          nameOf(result.system->interconnect), result.value.value(), result.metric.unit,
                          readingOf(result.readings, reading::latency).value_or(0));
    }
    return text;
  }
};

TEST_F(TableImport, AsPeopleSaveItATableGivesTheCleanFilesResults) {
  const std::string clean = figuresOf(
      "Model,GPU,Link,Precision,Images/sec,Latency "
      "(ms)\nResNet-50,P100,PCIe,FP16,1530,6.5\nResNet-50,V100,NVLink,FP32,12623.5,7\n");
  EXPECT_EQ(clean, "ResNet-50 (fp16) P100 PCIe 1530 images/s 6.5; ResNet-50 (fp32) V100 NVLink 12623.5 images/s 7; ");
  for (const std::string variant :
       {"\xEF\xBB\xBFOur results, May;;;\r\n\r\nMODEL;gpu;LINK;precision;IMAGES/SEC;LATENCY "
        "(MS)\r\nresnet50;p100;pcie;fp16;1.530;6,5\r\n;;;;;\r\nRESNET-50;v100;nvlink;Fp32;12.623,5;7\r\n",
        "Model,GPU,Link,Precision,Throughput (img/s),Latency "
        "(s)\nResNet-50,P100,PCIe,FP16,\"1,530\",0.0065\nResNet-50,V100,NVLink,FP32,\"12,623.5\",0.007",
        "sep=;\nModel;GPU;Link;Precision;Images per second;Latency, "
        "ms\nResNet-50;P100;PCIe;half;1\u00A0530;6,5\nResNet-50;V100;NVLink;float32;12 623,5;7\n",
        "\tModel\tGPU\tLink\tPrecision\tImages/s\tLatency "
        "(ms)\r\tResNet-50\tP100\tPCIe\tFP16\t1'530\t6.5\r\tResNet-50\tV100\tNVLink\tFP32\t12'623.5\t7\r"})
    EXPECT_EQ(std::pair(figuresOf(variant), messages()), std::pair(clean, std::string())) << variant;
}

TEST_F(TableImport, WhatIsAmbiguousIsRefusedByName) {
  for (const auto& [table, cause] : std::map<std::string, std::string>{
           {"GPU;Images/s\nP100;807\nV100;1.148\n", "t.csv:3: error: 1.148 is ambiguous"},
           {"GPU;Images/s\nP100;80,5\nV100;11.5\n", "80,5 has a decimal comma, but 11.5 on line 3"},
           {"GPU,Images/s,Samples/s\nP100,1,2\n", "More than one column could be the value: Images/s, Samples/s"},
           {"GPU,Images/s/GPU\nP100,1\n", "No column is known to hold the figures"},
           {"GPU,Score\nP100,1\n", "does not say its unit"},
           {"GPU,Images/s\nP100,1,530\n", "t.csv:2: warning: There are more cells than headings"},
           {"GPU,Images/s\nP100,fast\n", "\"fast\" in the column Images/s is no number"}}) {
    EXPECT_EQ(figuresOf(table), "");
    EXPECT_THAT(messages(), HasSubstr(cause));
  }
}

TEST_F(TableImport, AMappingIsPreviewedAndRememberedAndNotesStayWithTheirRow) {
  scratch.write("t.txt", "Kiste;Tempo\n=1+1;1.148\n");
  const std::string options = " t.txt --column kiste=system --column Tempo=value --unit img/s --decimal comma";
  EXPECT_THAT(scratch.shell("pitwall import --preview" + options).output,
              AllOf(HasSubstr("Tempo    value"), HasSubstr("1,148 images/s")));
  EXPECT_TRUE(loadResults(database).empty());
  run("mv t.txt t.csv; pitwall import t.csv" + options.substr(6) + "; pitwall annotate --id 1 --note mine");
  scratch.write("t.csv", "Kiste;Tempo\nnew;2.000\n=1+1;1.200\n");
  const std::vector<Result> results = import({"t.csv"});
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(std::tuple(results[0].system->id, results[0].value, results[0].annotation.note),
            std::tuple("=1+1", 1200, "mine"));
}

TEST_F(TableImport, APipedTableIsKeptAndAFoldersTablesAreLeftAlone) {
  run(R"(printf 'System\tBenchmark\tHours\nbox\tBERT\t1.5\n' | pitwall import -; mkdir logs; cp test-tables/* logs/a.csv; ! pitwall import logs)");
  const Result result = loadResults(database).at(0);
  EXPECT_EQ(std::tuple(result.suite, result.benchmark, result.value, result.origin),
            std::tuple(Suite::Training, "bert", 90, Origin::NonMlperf));
  EXPECT_TRUE(std::filesystem::exists(result.path));
}

TEST_F(TableImport, GainsAreOverTheResultThatDiffersInOneThing) {
  scratch.write(
      "t.csv",
      "GPU,Precision,Batch,Images/"
      "s\nP100,fp32,1,100\nP100,fp16,1,120\nP100,fp16,2,150\nV100,fp32,1,125\nV100,fp16,2,300\nT4,int8,1,900\n");
  run("pitwall import t.csv");
  const auto gains = [this](const std::string& options) {
    std::string text;
    for (const Row& row : rowsOf(scratch.shell("pitwall table gains --format csv " + options).output))
      text += fmt::format("{}: {} {:.0f}; ", row.at("group"), row.at("result"), std::stod(row.at("gain_percent")));
    return text;
  };
  EXPECT_EQ(gains(""), "fp32: V100 25; fp16: V100 100; ");
  EXPECT_EQ(gains("--compare precision"), "P100: fp16 50; V100: fp16 140; ");
  EXPECT_EQ(gains("--compare accelerator --baseline 4"), "fp32: P100 -20; fp16: P100 -50; ");
  EXPECT_THAT(gains("--baseline 1"), HasSubstr("int8 800"));
}

}  // namespace
}  // namespace pitwall::test
