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

/// "12.6MB/s", "11.0MiB/s", "152k"; "82.6Mbit/s" in bytes. `kilo` is what a prefix without an i stands for.
std::optional<double> scaledNumber(std::string_view text, double kilo) {
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parseNumber(text.substr(0, end));
  const std::string unit = lowercase(text.substr(end));
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgtp").find(unit[0]) + 1;
  if (!number) return std::nullopt;
  return *number / (contains(unit, "bit") ? 8 : 1) *
         std::pow(contains(unit.substr(0, 2), "i") ? 1024 : kilo, static_cast<double>(power));
}

/// A group has its first job's options, except that it has no pattern or block size unless all jobs agree.
void addJobOptions(const TextMap& ofJob, TextMap& ofGroup) {
  for (const auto& [name, value] : ofJob) {
    std::string& known = ofGroup.try_emplace(name, value).first->second;
    if (known != value && (name == "rw" || name == "readwrite" || name == "bs" || name == "blocksize")) known = "mixed";
  }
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

  /// As in fio's own line for a group: all that its jobs did, over the time of the longest.
  void addRate(StorageTest& test, const char* name, double rate, std::optional<double> milliseconds) {
    double& sum = test.readings[name];
    if (rate <= 0) return;
    double& longest = longest_[{&test, name}];
    const double own = milliseconds > 0 ? *milliseconds : longest;
    const double before = std::exchange(longest, std::max(longest, own));
    sum = longest > 0 ? sum * (before > 0 ? before / longest : 1) + rate * (own / longest) : sum + rate;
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
    longest_.clear();
  }

 private:
  std::map<std::int64_t, StorageTest> groups_;
  StorageTest total_;
  std::map<std::pair<const StorageTest*, std::string>, double> longest_;
};

void addJsonJob(const JsonValue& root, const JsonValue& job, std::size_t line, FioGroups& groups) {
  StorageTest& test = groups.of(textOf(memberOf(job, "groupid")), textOf(memberOf(job, "jobname")), line);
  TextMap kept;
  for (const JsonValue& options : {memberOf(job, "job options"), memberOf(root, "global options")}) {
    for (const char* name : keptFioOptions) {
      if (const JsonValue value = memberOf(options, name)) kept.try_emplace(name, printable(textOf(value)));
    }
  }
  addJobOptions(kept, test.options);
  if (const JsonValue host = memberOf(job, "hostname")) test.hosts.insert(printable(textOf(host)));
  test.hasFailed = test.hasFailed || numberOf(memberOf(job, "error")).value_or(0) != 0;
  for (const auto& [side, bytes, operations] : {std::array{"read", reading::readBytes, reading::readIops},
                                                std::array{"write", reading::writtenBytes, reading::writeIops}}) {
    const auto figure = [&](const char* name) { return numberOf(memberOf(memberOf(job, side), name)); };
    // With unified_rw_reporting there is only "mixed", which does not say what was read.
    if (!figure("bw")) continue;
    groups.addRate(test, bytes, figure("bw_bytes").value_or(1024 * *figure("bw")), figure("runtime"));
    groups.addRate(test, operations, figure("iops").value_or(0), figure("runtime"));
  }
}

/// How far a run had come when it printed a report. Times are in milliseconds.
struct FioProgress {
  std::string job;  ///< The first one, with its options.
  double printedAt = 0;
  double busy = 0;     ///< With reads and writes.
  double elapsed = 0;  ///< At least.
  bool hasTimeLeft = false;
  bool isUpdate = false;

  FioProgress(const JsonValue& root, const std::vector<JsonValue>& jobs) {
    printedAt =
        numberOf(memberOf(root, "timestamp_ms")).value_or(1000 * numberOf(memberOf(root, "timestamp")).value_or(0));
    std::map<std::string, double> longestByGroup;
    for (const JsonValue& each : jobs) {
      if (job.empty())
        job = textOf(memberOf(each, "jobname")) + textOf(memberOf(each, "job options")) +
              textOf(memberOf(root, "global options"));
      double& longest = longestByGroup[textOf(memberOf(each, "groupid"))];
      for (const char* side : {"read", "write"})
        longest = std::max(longest, numberOf(memberOf(memberOf(each, side), "runtime")).value_or(0));
      elapsed = std::max(elapsed, 1000 * (numberOf(memberOf(each, "elapsed")).value_or(0) - 1));
      hasTimeLeft = hasTimeLeft || numberOf(memberOf(each, "eta")) > 0;
    }
    for (const auto& [group, longest] : longestByGroup) busy += longest;
  }

  /// The time left does not tell: it is huge at the end of a short run, and zero in the last second of any. A later
  /// report of one run began before the earlier was printed, as did one that ran beside it, which ends with it.
  bool updates(const FioProgress& earlier) const {
    const double since = printedAt - earlier.printedAt;
    if (job != earlier.job) return false;
    if (printedAt == 0) return earlier.hasTimeLeft;
    if (since < 0 || since >= std::max(busy, elapsed)) return false;
    return earlier.isUpdate || (earlier.hasTimeLeft && (since >= 500 || busy > earlier.busy + 50));
  }
};

constexpr std::string_view jsonMark = "\"fio version\"";

/// A file may hold several reports: of runs one after another, or of one run at intervals.
std::vector<StorageTest> readFioJson(std::string_view text, FileReport& report) {
  std::vector<StorageTest> tests;
  LenientJsonParser parser;
  std::optional<FioProgress> latest;
  std::size_t beforeLatest = 0;
  std::size_t line = 1;
  for (std::size_t counted = 0, at = text.find(jsonMark), next = 0; at != std::string_view::npos; at = next) {
    next = text.find(jsonMark, at + 1);
    const std::size_t begin = std::max(text.rfind('{', at) + 1, counted + 1) - 1;
    line += std::ranges::count(text.substr(counted, begin - counted), '\n');
    counted = begin;
    const auto parsed = parser.parse(text.substr(begin, next - begin));
    const std::vector<JsonValue> jobs =
        itemsOf(memberOf(parsed.value, memberOf(parsed.value, "client_stats") ? "client_stats" : "jobs"));
    FioGroups groups;
    std::vector<StorageTest> own;
    for (const JsonValue& job : jobs) addJsonJob(parsed.value, job, line, groups);
    if (parsed.brokeAt == std::string_view::npos) groups.moveInto(own, textOf(memberOf(parsed.value, "fio version")));
    if (own.empty()) {
      report.warn(line, "fio's report is cut short, or has no figures for reads and writes, and was left out.",
                  "Run fio again with --output-format=json --output=FILE.");
      continue;
    }
    FioProgress progress(parsed.value, jobs);
    progress.isUpdate = latest && progress.updates(*latest);
    if (progress.isUpdate) tests.resize(beforeLatest);
    latest = progress;
    beforeLatest = tests.size();
    std::ranges::move(own, std::back_inserter(tests));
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

/// Of a job's line, which ends in "(9.88MiB/1003msec)" or, in fio 2, "runt=  1003msec".
std::optional<double> millisecondsIn(std::string_view line) {
  const std::string_view head = line.substr(0, line.rfind("msec"));
  return head == line ? std::nullopt : parseNumber(head.substr(head.find_last_not_of("0123456789") + 1));
}

/// As an option would say it. With kb_base=1000, fio prints 64k as "65.5kB".
std::string blockSizeOf(std::string_view printed) {
  const auto bytes = scaledNumber(printed, 1000);
  if (!(bytes > 0) || !(printed.ends_with("kB") || printed.ends_with("MB"))) return printable(printed);
  const double power = std::exp2(std::round(std::log2(*bytes)));
  return exactText(std::abs(*bytes / power - 1) < 0.005 ? power : std::round(*bytes));
}

class FioTextReader {
 public:
  explicit FioTextReader(FileReport& report) : report_(report) {}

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
    const char* bytes = side == "read" ? reading::readBytes : reading::writtenBytes;
    if (hasStatus_) {
      current_->readings[bytes] = *rate;
      return;
    }
    groups_.addRate(*current_, bytes, *rate, millisecondsIn(line));
    if (const auto iops = scaledNumber(valueAfter(lowercase(line), "iops="), 1000))
      groups_.addRate(*current_, side == "read" ? reading::readIops : reading::writeIops, *iops, millisecondsIn(line));
  }

  std::vector<StorageTest> finish() {
    endRun();
    return std::move(tests_);
  }

 private:
  void describeJob(std::string_view line) {
    if (current_ != nullptr) endRun();
    TextMap options;
    for (const char* name : {"rw", "ioengine", "iodepth"})
      options.try_emplace(name, printable(valueAfter(line, std::string(name) + "=")));
    const std::string_view sizes = valueAfter(line, contains(line, "bs=(R)") ? "bs=(R)" : "bs=");
    options.try_emplace("bs", blockSizeOf(sizes.substr(0, sizes.find('-'))));
    addJobOptions(options, groupOf(line, "(g=").options);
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
    if (current_ != nullptr && !hasStatus_ && !hasClients_) {
      groups_.forgetFigures();
      report_.warn(line_, "fio's report ends before its run status, and was left out.", "Restore the whole output.");
    }
    groups_.moveInto(tests_, version_);
    current_ = nullptr;
    hasStatus_ = hasClients_ = false;
  }

  FileReport& report_;
  std::size_t line_ = 0;
  std::string version_;
  FioGroups groups_;
  StorageTest* current_ = nullptr;
  bool hasStatus_ = false;
  bool hasClients_ = false;
  std::vector<StorageTest> tests_;
};

/// A run that prints both forms prints its JSON first, and its text is then passed over.
std::vector<StorageTest> readFioText(std::string_view text, FileReport& report) {
  FioTextReader reader(report);
  std::vector<std::string> run;
  bool hasJson = false;
  bool hasText = false;
  const auto endRun = [&] {
    for (const std::string& line : std::exchange(run, {})) reader.addLine(hasJson ? "" : line);
    hasJson = hasText = false;
  };
  forEachTextLine(text, [&](std::string_view line) {
    const bool isJson = contains(line, jsonMark);
    if (isJson ? hasText && !hasJson : contains(line, ": (g=") && (hasJson || hasText)) endRun();
    hasJson = hasJson || isJson;
    hasText = hasText || contains(line, ": (groupid=");
    run.emplace_back(line);
  });
  endRun();
  return reader.finish();
}

}  // namespace

std::optional<double> bytesOfFioSize(std::string_view size) { return scaledNumber(size, 1024); }

std::vector<StorageTest> readFioOutput(std::string_view text, FileReport& report) {
  std::vector<StorageTest> tests = readFioJson(text, report);
  if (contains(text, ": (groupid=")) std::ranges::move(readFioText(text, report), std::back_inserter(tests));
  std::ranges::stable_sort(tests, {}, &StorageTest::line);
  return tests;
}

}  // namespace pitwall
