#include "core/formats/fio_output.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/formats/json_value.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::string_view allClients = "All clients";
constexpr std::array keptFioOptions{"rw",      "readwrite", "bs",   "blocksize", "ioengine", "iodepth",
                                    "numjobs", "direct",    "size", "runtime",   "rwmixread"};

/// "12.6MB/s", "11.0MiB/s", "152k". `kilo` is what a prefix without an i stands for.
std::optional<double> scaledNumber(std::string_view text, double kilo) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parseNumber(text.substr(0, end));
  const std::string unit = lowercase(text.substr(end));
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgtp").find(unit[0]) + 1;
  if (!number || contains(unit, "bit")) return std::nullopt;
  return *number * std::pow(contains(unit.substr(0, 2), "i") ? 1024 : kilo, static_cast<double>(power));
}

/// The groups of one report. Groups run one after another, so only the jobs within one add up.
class FioGroups {
 public:
  /// Each client's jobs add up to the entry for all clients, which spans the groups.
  StorageTest& of(const std::string& group, const std::string& job, std::size_t line) {
    StorageTest& test = job == allClients ? total_ : groups_[asCount(parseNumber(group)).value_or(0)];
    if (test.name.empty()) test.name = printable(job);
    if (test.line == 0) test.line = line;
    return test;
  }

  void moveInto(std::vector<StorageTest>& tests, const std::string& version) {
    if (groups_.size() == 1 && !total_.readings.empty()) groups_.begin()->second.readings = total_.readings;
    for (auto& [number, test] : groups_) {
      if (test.readings.empty() && !test.hasFailed) continue;
      for (const char* name : {reading::readBytes, reading::writtenBytes, reading::readIops, reading::writeIops})
        test.readings.try_emplace(name, 0);
      tests.emplace_back(std::move(test)).version = printable(version);
    }
    *this = {};
  }

  void forgetFigures() {
    for (auto& [number, test] : groups_) test.readings.clear();
    total_ = {};
  }

 private:
  std::map<std::int64_t, StorageTest> groups_;
  StorageTest total_;
};

void addJsonJob(const JsonValue& root, const JsonValue& job, std::size_t line, FioGroups& groups) {
  StorageTest& test = groups.of(textOf(memberOf(job, "groupid")), textOf(memberOf(job, "jobname")), line);
  for (const JsonValue& options : {memberOf(job, "job options"), memberOf(root, "global options")}) {
    for (const char* name : keptFioOptions) {
      if (const JsonValue value = memberOf(options, name)) test.options.try_emplace(name, printable(textOf(value)));
    }
  }
  if (const JsonValue host = memberOf(job, "hostname")) test.hosts.insert(printable(textOf(host)));
  test.hasFailed = test.hasFailed || numberOf(memberOf(job, "error")).value_or(0) != 0;
  for (const auto& [side, bytes, operations] : {std::array{"read", reading::readBytes, reading::readIops},
                                                std::array{"write", reading::writtenBytes, reading::writeIops}}) {
    const auto figure = [&](const char* name) { return numberOf(memberOf(memberOf(job, side), name)); };
    // With unified_rw_reporting there is only "mixed", which does not say what was read.
    if (!figure("bw")) continue;
    test.readings[bytes] += figure("bw_bytes").value_or(1024 * *figure("bw"));
    test.readings[operations] += figure("iops").value_or(0);
  }
}

/// A file may hold several reports: of runs one after another, or of one run at intervals.
std::vector<StorageTest> readFioJson(std::string_view text, FileReport& report) {
  constexpr std::string_view mark = "\"fio version\"";
  std::vector<StorageTest> tests;
  LenientJsonParser parser;
  std::size_t line = 1;
  for (std::size_t counted = 0, at = text.find(mark), next = 0; at != std::string_view::npos; at = next) {
    next = text.find(mark, at + 1);
    const std::size_t begin = std::max(text.rfind('{', at) + 1, counted + 1) - 1;
    line += std::ranges::count(text.substr(counted, begin - counted), '\n');
    counted = begin;
    const auto parsed = parser.parse(text.substr(begin, next - begin));
    const std::vector<JsonValue> jobs =
        itemsOf(memberOf(parsed.value, memberOf(parsed.value, "client_stats") ? "client_stats" : "jobs"));
    const auto isUnderWay = [](const JsonValue& job) { return numberOf(memberOf(job, "eta")) > 0; };
    if (next != std::string_view::npos && std::ranges::any_of(jobs, isUnderWay)) continue;
    const std::size_t before = tests.size();
    FioGroups groups;
    for (const JsonValue& job : jobs) addJsonJob(parsed.value, job, line, groups);
    if (parsed.brokeAt == std::string_view::npos) groups.moveInto(tests, textOf(memberOf(parsed.value, "fio version")));
    if (tests.size() == before)
      report.warn(line, "fio's report is cut short, or has no figures for reads and writes, and was left out.",
                  "Run fio again with --output-format=json --output=FILE.");
  }
  return tests;
}

/// The word after "name=".
std::string_view valueAfter(std::string_view line, std::string_view name) {
  const std::size_t at = line.find(name);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = trimmed(line.substr(at + name.size()));
  return rest.substr(0, rest.find_first_of(",:) "));
}

/// fio 3 gives a rate twice, and its decimal one is not spoilt by early versions' rounding. fio 2's KB are KiB.
std::optional<double> rateIn(std::string_view line) {
  const std::size_t second = line.find("/s (");
  if (second == std::string_view::npos)
    return scaledNumber(valueAfter(line, contains(line, "aggrb=") ? "aggrb=" : "bw="), 1024);
  return scaledNumber(valueAfter(line.substr(second), "("), 1000);
}

class FioTextReader {
 public:
  void addLine(std::string_view line) {
    ++line_;
    line = trimmed(line);
    if (line.starts_with("fio-")) version_ = line;
    if (contains(line, ": (g=")) return describeJob(line);
    if (contains(line, ": (groupid=")) return beginJob(line);
    if (line.starts_with("Run status group")) {
      current_ = &groups_.of(std::string(valueAfter(line, "group")), "", line_);
      hasStatus_ = true;
    }
    const std::string side = lowercase(trimmed(line.substr(0, line.find(':'))));
    const auto rate = rateIn(line);
    if (current_ == nullptr || !rate || (side != "read" && side != "write")) return;
    double& bytes = current_->readings[side == "read" ? reading::readBytes : reading::writtenBytes];
    // The group's own line is its bytes over its longest job's time, which the jobs' rates may not add up to.
    bytes = hasStatus_ ? *rate : bytes + *rate;
    if (const auto iops = scaledNumber(valueAfter(lowercase(line), "iops="), 1000))
      current_->readings[side == "read" ? reading::readIops : reading::writeIops] += *iops;
  }

  std::vector<StorageTest> finish(FileReport& report) {
    if (current_ != nullptr && !hasStatus_ && !hasClients_) {
      groups_.forgetFigures();
      report.warn(line_, "fio's report ends before its run status, and was left out.", "Restore the whole output.");
    }
    endRun();
    return std::move(tests_);
  }

 private:
  void describeJob(std::string_view line) {
    if (current_ != nullptr) endRun();
    TextMap& options = groupOf(line, "(g=").options;
    for (const char* name : {"rw", "ioengine", "iodepth"})
      options.try_emplace(name, printable(valueAfter(line, std::string(name) + "=")));
    const std::string_view sizes = valueAfter(line, contains(line, "bs=(R)") ? "bs=(R)" : "bs=");
    options.try_emplace("bs", printable(sizes.substr(0, sizes.find('-'))));
  }

  void beginJob(std::string_view line) {
    hasClients_ = hasClients_ || line.starts_with(allClients);
    // With --status-interval, each report replaces the one before.
    if (std::exchange(hasStatus_, false) && !line.starts_with(allClients)) groups_.forgetFigures();
    current_ = &groupOf(line, "(groupid=");
    current_->hasFailed = current_->hasFailed || parseNumber(valueAfter(line, "err=")).value_or(0) != 0;
  }

  StorageTest& groupOf(std::string_view line, std::string_view mark) {
    return groups_.of(std::string(valueAfter(line, mark)), std::string(line.substr(0, line.find(": ("))), line_);
  }

  void endRun() {
    groups_.moveInto(tests_, version_);
    current_ = nullptr;
    hasStatus_ = hasClients_ = false;
  }

  std::size_t line_ = 0;
  std::string version_;
  FioGroups groups_;
  StorageTest* current_ = nullptr;
  bool hasStatus_ = false;
  bool hasClients_ = false;
  std::vector<StorageTest> tests_;
};

}  // namespace

std::optional<double> bytesOfFioSize(std::string_view size) { return scaledNumber(size, 1024); }

std::vector<StorageTest> readFioOutput(std::string_view text, FileReport& report) {
  if (contains(text, "\"fio version\"")) return readFioJson(text, report);
  if (!contains(text, ": (groupid=")) return {};
  FioTextReader reader;
  forEachTextLine(text, [&reader](std::string_view line) { reader.addLine(line); });
  return reader.finish(report);
}

}  // namespace pitwall
