#include "core/ingest/tool_results.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/ingest/hardware_names.h"
#include "core/ingest/inference_reader.h"
#include "core/ingest/system_builder.h"
#include "core/model/text.h"
#include "core/rules/names.h"

namespace pitwall {
namespace {

std::string precisionOfElements(const std::string& type) {
  static const TextMap names{{"float", "fp32"}, {"half", "fp16"}, {"bfloat16", "bf16"}, {"double", "fp64"}};
  return names.contains(type) ? names.at(type) : type;
}

std::string stemOfFile(const std::string& file) {
  const std::string leaf = leafOf(withoutCompressionSuffix(file));
  return printable(leaf.substr(0, leaf.rfind('.')));
}

std::string fingerprintOfFigures(const std::vector<Readings>& all) {
  std::string text;
  for (const Readings& readings : all) {
    for (const auto& [name, value] : readings) text += name + exactText(value);
  }
  return stableHash(text);
}

class ToolResults {
 public:
  ToolResults(const std::string& file, const Source& source, const ToolSurroundings& around)
      : file_(file), source_(source), around_(around) {}

  FullResult of(const CollectiveTest& test) {
    FullResult full = begin(Suite::Collective, Metric::busBandwidth(), test.line, peakBusBandwidth(test.points));
    Result& result = full.result;
    result.benchmark = test.collective.empty() ? "collective" : test.collective;
    result.precision = precisionOfElements(test.type);
    result.preset = test.operation == "sum" || test.operation == "none" ? "" : test.operation;
    result.fingerprint = fingerprintOfFigures(test.points);
    full.detail.sweep = test.points;
    if (!test.ranks.empty()) result.readings[reading::ranks] = static_cast<double>(test.ranks.size());
    if (test.averageBusBandwidth) result.readings[reading::averageBusBandwidth] = *test.averageBusBandwidth;
    if (test.lostARow || !test.averageBusBandwidth) result.status = Status::Incomplete;
    if (!test.averageBusBandwidth)
      warn(test.line, "The test that starts here never ends, so its peak may be missing.", "Run it again.");
    if (test.hasWrongValues) reject(result, "nccl-tests found wrong values in this test");
    describeRanks(test, result);
    return full;
  }

  FullResult of(const StorageTest& test) {
    FullResult full = begin(Suite::Storage, Metric::storageBandwidth(), test.line, storageBandwidth(test.readings));
    Result& result = full.result;
    const auto option = [&test](const char* name, const char* other) {
      return test.options.contains(name)    ? test.options.at(name)
             : test.options.contains(other) ? test.options.at(other)
                                            : "";
    };
    const auto block = bytesOfFioSize(option("bs", "blocksize"));
    result.benchmark = "fio";
    result.scenario = option("rw", "readwrite");
    result.preset = block ? formatBytes(*block) + " blocks" : "";
    // Under group_reporting, the JSON has the options of only one of the jobs.
    const auto did = [&test](const char* name) { return readingOf(test.readings, name) > 0; };
    const std::string& pattern = result.scenario;
    if (((pattern == "read" || pattern == "randread") && did(reading::writtenBytes)) ||
        ((pattern == "write" || pattern == "randwrite") && did(reading::readBytes))) {
      result.scenario = "mixed";
      result.preset.clear();
    }
    result.readings = test.readings;
    result.fingerprint = fingerprintOfFigures({test.readings});
    full.detail.settings = test.options;
    full.detail.settings["job"] = test.name;
    if (test.hasFailed) reject(result, "A job of fio ended with an error");
    TextMap description{{"framework", test.version},
                        {"number_of_nodes", std::to_string(std::max<std::size_t>(test.hosts.size(), 1))}};
    identify(result, test.hosts.empty() ? "" : *test.hosts.begin(), std::move(description));
    return full;
  }

  Diagnostics takeDiagnostics() { return std::exchange(diagnostics_, {}); }

 private:
  FullResult begin(Suite suite, Metric metric, std::size_t line, std::optional<double> value) {
    return {
        {.key = fmt::format("{}#{}:{}", source_.key(), file_.substr(source_.folder.size() + 1), ++count_),
         .origin = Origin::NonMlperf,
         .suite = suite,
         .metric = std::move(metric),
         .status = Status::Valid,
         .value = value,
         .runs = {{.file = file_, .line = line, .outcome = Outcome::Succeeded, .role = RunRole::Kept, .value = value}},
         .path = file_}};
  }

  void warn(std::size_t line, std::string cause, std::string nextStep) {
    diagnostics_.push_back({Severity::Warning, file_, line, std::move(cause), std::move(nextStep)});
  }

  void reject(Result& result, const std::string& why) {
    warn(result.runs.front().line, why + ", so it has no figure.", "Check the hardware, and run it again.");
    result.status = Status::Invalid;
    result.value.reset();
    result.readings.clear();
    result.runs.front() = {.file = file_, .line = result.runs.front().line, .outcome = Outcome::Failed};
  }

  void describeRanks(const CollectiveTest& test, Result& result) const {
    std::map<std::string, std::size_t> ranksByHost;
    std::set<std::string> devices;
    for (const auto& [host, device] : test.ranks) {
      ++ranksByHost[host];
      devices.insert(device);
    }
    TextMap description{{"framework", join({"NCCL", test.library}, " ")}};
    if (test.ranks.empty()) return identify(result, "", description);
    const std::size_t onFirst = ranksByHost.begin()->second;
    const bool isEven =
        std::ranges::all_of(ranksByHost, [onFirst](const auto& host) { return host.second == onFirst; });
    description["number_of_nodes"] = std::to_string(ranksByHost.size());
    description["accelerators_per_node"] = isEven ? std::to_string(onFirst) : "";
    description["accelerator_model_name"] = devices.size() == 1 ? *devices.begin() : std::string(mixedAccelerators);
    // Which GPUs a smaller test used is not known.
    if (around_.topology && around_.topology->gpus() == onFirst) {
      description[topologyField] = around_.topology->text();
      description["accelerator_interconnect"] = nameOf(around_.topology->interconnect(false));
    }
    const std::string& host = test.ranks.front().host;
    identify(result, host == "localhost" ? "" : host, description);
  }

  /// What the tool saw goes before what a system file beside it says.
  void identify(Result& result, const std::string& host, TextMap description) const {
    description.insert(around_.description.begin(), around_.description.end());
    const std::string& nodes = description["number_of_nodes"];
    const std::string name = firstGiven({description["system_name"], host, stemOfFile(file_)});
    const bool namesOneNode = name == host && !nodes.empty() && nodes != "1";
    result.submitter = canonicalSubmitter(firstGiven({description["submitter"]}));
    std::erase_if(description, [](const auto& field) { return field.second.empty(); });
    result.system = std::make_shared<System>(buildSystem(result.key,
                                                         namesOneNode   ? name + " x" + description["number_of_nodes"]
                                                         : name.empty() ? "unknown"
                                                                        : name,
                                                         description));
  }

  const std::string& file_;
  const Source& source_;
  const ToolSurroundings& around_;
  std::size_t count_ = 0;
  Diagnostics diagnostics_;
};

}  // namespace

void addToolResults(const ToolOutput& output, const std::string& file, const Source& source,
                    const ToolSurroundings& around, SourceContents& contents) {
  ToolResults results(file, source, around);
  const auto addAll = [&](const auto& tests) {
    for (const auto& test : tests) {
      FullResult full = results.of(test);
      contents.add(std::move(full), output.diagnostics, results.takeDiagnostics());
    }
  };
  addAll(output.collectives);
  addAll(output.storage);
  for (std::size_t number = 0; const LoadGenLog& log : output.inference) {
    Diagnostics own;
    FullResult full = resultOfSummary(log, file, ++number, source, around.round, around.description, own);
    contents.add(std::move(full), {}, own);
  }
}

std::optional<double> peakBusBandwidth(const std::vector<Readings>& sweep) {
  std::optional<double> peak;
  for (const Readings& point : sweep) peak = std::max(peak, readingOf(point, reading::busBandwidth));
  return peak;
}

std::optional<double> storageBandwidth(const Readings& readings) {
  const auto read = readingOf(readings, reading::readBytes);
  const auto written = readingOf(readings, reading::writtenBytes);
  return read && written ? std::optional(*read + *written) : std::nullopt;
}

}  // namespace pitwall
