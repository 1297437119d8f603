// Runs the commands of docs/reports.md. The reports' own numbers are the oracle, except where the logs contradict them.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/model/text.h"
#include "core/posix/files.h"
#include "tests/support/lab.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The commands under one of the page's headings.
struct ReportScripts {
  std::string anywhere;
  std::string inLab;
};

std::map<std::string, ReportScripts> reportScripts() {
  std::map<std::string, ReportScripts> parts;
  std::string heading;
  std::string* script = nullptr;
  for (const std::string& line : splitNonEmpty(readFile(PITWALL_SOURCE_DIR "/docs/reports.md").value_or(""), '\n')) {
    if (line == "```") {
      script = nullptr;
    } else if (script != nullptr) {
      *script += line + "\n";
    } else if (line.starts_with("```")) {
      script = line == "```sh lab" ? &parts[heading].inLab : &parts[heading].anywhere;
    } else if (line.starts_with('#')) {
      heading = line.substr(line.find(' ') + 1);
    }
  }
  return parts;
}

class PublishedReport : public testing::Test {
 protected:
  void redo(const std::string& heading) const {
    lab.write("steps", reportScripts().at(heading).anywhere);
    lab.output("bash -e steps");
  }

  /// Exports one of the example posts, and returns its Markdown.
  std::string exportExample(const std::string& name) const {
    lab.output("cp '" PITWALL_SOURCE_DIR "/docs/examples/" + name + "' . && pitwall report " + name +
               " -o post --format markdown");
    return lab.read("post/report.md");
  }

  void writePhotos() const {
    lab.output("PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='" PITWALL_SOURCE_DIR "/tests/oracles' '" + oraclePython() +
               R"(' -c 'import pathlib, suite_data; suite_data.write_photos(pathlib.Path("photos/train"), 8)')");
  }

  /// A column's numbers, from a table or from the data beside an image.
  std::vector<double> figures(const std::string& file, const std::string& column) const {
    std::vector<double> numbers;
    for (const Row& row : rowsOf(lab.read(file.ends_with(".csv") ? file : file + ".data.csv"))) {
      if (!row.at(column).empty()) numbers.push_back(std::stod(row.at(column)));
    }
    return numbers;
  }

  /// They match to the digits given.
  void expectFigures(const std::string& file, const std::string& column, const std::vector<double>& expected,
                     double tolerance = 0.005) const {
    EXPECT_THAT(figures(file, column), testing::Pointwise(testing::DoubleNear(tolerance), expected))
        << file << ", " << column;
  }

  Lab lab;
};

TEST_F(PublishedReport, EachPartOfThePageHasItsTestHere) {
  using testing::Key;
  EXPECT_THAT(reportScripts(),
              ElementsAre(Key("Dell's experiment"), Key("Dell's figures"), Key("Habana's experiment"),
                          Key("Habana's figures"), Key("NetApp's experiment"), Key("Orange's experiment"),
                          Key("The V100's experiment"), Key("The V100's figures")));
}

TEST_F(PublishedReport, TheLabsCommandsAreAccepted) {
  for (const auto& [heading, scripts] : reportScripts()) {
    EXPECT_EQ(scripts.inLab.empty(), heading.ends_with("figures")) << heading;
    // A run that is saved as a recipe is checked, but not started.
    lab.write("steps", R"(pitwall() { command pitwall "$1" --save-recipe lab.toml "${@:2}"; };)" + scripts.inLab);
    lab.output("bash -e steps");
  }
}

TEST_F(PublishedReport, DellsFigures) {
  redo("Dell's figures");
  expectFigures("benchmarks.png", "y", {11.01, 36.37, 39.80, 62.27, 68.29, 69.02, 99.86, 387.63});
  expectFigures("nodes.png", "x", {1, 2, 3});
  expectFigures("nodes.png", "y", {36.37, 20.98, 15.50});
  expectFigures("nodes.png", "global_batch", {3264, 3264, 6144});
  expectFigures("bridges.png", "y", {69.02, 62.39});
  expectFigures("bridges.png", "ratio", {1.106, 1.106}, 0.0005);
  EXPECT_LT(figures("bridges.png", "low").at(0), figures("bridges.png", "high").at(1));
  EXPECT_THAT(lab.read("bridges.png.alt.txt"), HasSubstr("9.6% less time"));
  expectFigures("rounds.png", "gain", {2.42, 1.90, 2.30});
  EXPECT_THAT(lab.read("rounds.png.alt.txt"),
              HasSubstr("Dell trains 1.90× to 2.42× as fast in v1.0 as in v0.7, with changes of hardware"));
  EXPECT_THAT(lab.read("testbed.md"),
              AllOf(HasSubstr("| Accelerators per node | 8 |"), HasSubstr("| Software | Framework |")));
  EXPECT_THAT(exportExample("dell-dss-8440.md"),
              AllOf(HasSubstr("ResNet-50 in 36.37 min"), HasSubstr("2.35×"), HasSubstr("9.6% less time"),
                    HasSubstr("1.90× to 2.42×"), HasSubstr("**Figure 4.**"), HasSubstr("**Table 1.**")));
}

TEST_F(PublishedReport, DellsExperiment) {
  redo("Dell's experiment");
  EXPECT_THAT(figures("suite.png", "y"), AllOf(testing::SizeIs(8), testing::Each(testing::Gt(0))));
}

TEST_F(PublishedReport, TheV100sFigures) {
  redo("The V100's figures");
  EXPECT_THAT(lab.read("gpus.md"),
              AllOf(HasSubstr("| Improvement: V100-PCIe-16GB over P100-PCIe-16GB |"),
                    HasSubstr("| FP32 (TFLOPS) | 9.3 | 10.6 | 14 | 14 | 15.7 | 15.7 | 1.51× | 1.48× |"),
                    HasSubstr("| Link (GB/s) | 32 | 160 | 32 | 32 | 300 | 300 | 1.00× | 1.88× |")));
  expectFigures("training.png", "gain_percent", {0, 0, 0, 0, 42.3, 110.7, 40.8, 100.6}, 0.05);
  EXPECT_THAT(lab.read("gains.md"), AllOf(HasSubstr("+42.3%"), HasSubstr("+110.7%")));
  expectFigures("inference.png", "x", {6.94, 6.54});
  expectFigures("inference.png", "y", {5623, 1530});
  expectFigures("inference.png", "ratio", {3.7, 1}, 0.05);
  EXPECT_THAT(exportExample("v100-against-p100.md"),
              AllOf(HasSubstr("42.3% more throughput"), HasSubstr("110.7% more throughput"),
                    HasSubstr("5,623 images/s"), HasSubstr("3.68×"), HasSubstr("**Table 2.**")));
}

TEST_F(PublishedReport, TheV100sGainsHoldAmongAllThreeFrameworks) {
  REQUIRE_OR_SKIP(!sharedFolder().empty(), "../shared");
  lab.output("pitwall import '" + sharedFolder() +
             "'/data/v100-vs-p100.csv; pitwall table gains --compare accelerator -o gains.csv");
  expectFigures("gains.csv", "gain_percent", {42.3, 110.7, 40.8, 100.6, 44.6, 126.3, 49.7, 114.4, 33.4, 35.7}, 0.05);
  lab.output("pitwall chart interconnect -o links.svg");
  EXPECT_THAT(lab.read("links.svg.alt.txt"), AllOf(HasSubstr("in 10 pairs"), HasSubstr("NV-Caffe: with NVLink"),
                                                   HasSubstr("TensorFlow: with NVLink 0.968× as fast")));
}

TEST_F(PublishedReport, TheV100sExperiment) {
  REQUIRE_OR_SKIP(!oraclePython().empty(), "PITWALL_ORACLE_PYTHON");
  writePhotos();
  redo("The V100's experiment");
  const Row gain = rowsOf(lab.read("gains.csv")).at(0);
  EXPECT_THAT((std::vector{gain.at("result"), gain.at("baseline")}), testing::UnorderedElementsAre("fp16", "fp32"));
  EXPECT_NEAR(std::stod(gain.at("ratio")), std::stod(gain.at("value")) / std::stod(gain.at("baseline_value")), 1e-9);
  EXPECT_THAT(lab.read("threads.png.alt.txt"), AllOf(HasSubstr("loader_threads=1"), HasSubstr("loader_threads=2")));
  expectFigures("latency.png", "latency_percentile", {99});
}

TEST_F(PublishedReport, NetAppsExperiment) {
  REQUIRE_OR_SKIP(!oraclePython().empty(), "PITWALL_ORACLE_PYTHON");
  REQUIRE_OR_SKIP(isInstalled("fio") && Lab::hasSsh(), "fio and OpenSSH");
  writePhotos();
  lab.output("start_node n1; start_node n2");
  redo("NetApp's experiment");
  EXPECT_EQ(figures("fio.png", "read_iops").size(), 4);
  EXPECT_THAT(lab.read("fio.png.alt.txt"), AllOf(HasSubstr("2 nodes"), testing::Not(HasSubstr("nodes=2"))));
  lab.output("pitwall results --suite storage --format csv > fio.csv");
  expectFigures("fio.csv", "nodes", {1, 2, 1, 2});
  const std::vector<double> bytes = figures("fio.csv", "read_bytes_per_s");
  const std::vector<double> operations = figures("fio.csv", "read_iops");
  EXPECT_NEAR(bytes.at(0) / operations.at(0) / (1 << 20), 1, 0.01);
  EXPECT_NEAR(bytes.at(2) / operations.at(2) / (4 << 10), 1, 0.01);
  expectFigures("scaling.png", "x", {1, 2});

  const Row training = rowsOf(lab.output("pitwall results --suite throughput --nodes 1 --format csv")).at(0);
  const double photoBytes = std::stod(lab.output("cat photos/train/*/* | wc -c")) / 8;
  EXPECT_NEAR(std::stod(training.at("read_bytes_per_s")) / std::stod(training.at("value")) / photoBytes, 1, 0.02);
  EXPECT_THAT(lab.read("headroom.png.alt.txt"),
              AllOf(HasSubstr("headroom"), HasSubstr("Demand: ResNet-50 (tiny, folder photos")));
  expectFigures("netapp.png", "headroom", {bytes.at(0) / 3e9, bytes.at(1) / 6e9}, 1e-9);
  EXPECT_THAT(exportExample("storage-for-a-pod.md"),
              AllOf(HasSubstr("B/s sequentially"), HasSubstr("% of linear"), HasSubstr("**Figure 3.**")));
}

TEST_F(PublishedReport, OrangesExperiment) {
  REQUIRE_OR_SKIP(!oraclePython().empty(), "PITWALL_ORACLE_PYTHON");
  writePhotos();
  redo("Orange's experiment");
  EXPECT_EQ(figures("throughput.png", "y").size(), 4);
  EXPECT_THAT(lab.read("throughput.png.alt.txt"), AllOf(HasSubstr("global batch 8"), HasSubstr("global batch 16")));
  const std::vector<double> shares = figures("waiting.png", "y");
  EXPECT_NEAR(std::reduce(shares.begin(), shares.end()), 4 * 100, 1e-6);
  EXPECT_THAT(exportExample("many-gpus-in-one-system.md"),
              AllOf(HasSubstr("has 4 results"), HasSubstr("**Figure 2.**")));
}

TEST_F(PublishedReport, HabanasFigures) {
  redo("Habana's figures");
  expectFigures("resnet.png", "x", {8, 16, 32, 64, 128, 256});
  expectFigures("resnet.png", "y", {56.13, 33.26, 17.38, 9.48, 5.41, 3.39});
  expectFigures("bert.png", "y", {80.48, 42.29, 21.28, 11.87});
  EXPECT_NEAR(figures("resnet-speed-up.png", "speed_up").at(5), 16.6, 0.05);
  EXPECT_NEAR(figures("resnet-speed-up.png", "sample_adjusted_speed_up").at(5), 22.7, 0.05);
  EXPECT_NEAR(figures("bert-speed-up.png", "speed_up").at(3), 80.48 / 11.87, 0.005);
  EXPECT_EQ(figures("bert-speed-up.png", "sample_adjusted_speed_up").size(), 4);
  expectFigures("rounds.png", "y", {164.37, 62.55, 80.48, 56.13});
  EXPECT_THAT(lab.read("rounds.png.alt.txt"), AllOf(HasSubstr("2.04× as fast"), HasSubstr("10.3% less time")));
  EXPECT_THAT(exportExample("gaudi.md"),
              AllOf(HasSubstr("56.13 min"), HasSubstr("16.6×"), HasSubstr("2.04×"), HasSubstr("10.3% less time")));
}

TEST_F(PublishedReport, HabanasExperiment) {
  redo("Habana's experiment");
  EXPECT_EQ(figures("packing.png", "y").size(), 2);
  EXPECT_THAT(lab.read("packing.png.alt.txt"), HasSubstr("BERT (tiny, packed"));
  EXPECT_EQ(lab.output("ls saved/*"), "rank0.safetensors\nrank1.safetensors\n");
}

}  // namespace
}  // namespace pitwall::test
