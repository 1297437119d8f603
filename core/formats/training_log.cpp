#include "core/formats/training_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "core/formats/limits.h"
#include "core/formats/log_values.h"
#include "core/formats/mllog_scanner.h"
#include "core/formats/rank_clocks.h"
#include "core/formats/system_file.h"
#include "core/model/text.h"
#include "core/run/log_keys.h"
#include "core/run/rank_times_record.h"

namespace pitwall {
namespace {

/// Replaces rankSkewMs where an init_start between two starts suggests a restart. No job restarts faster than this.
constexpr double initSkewMs = 5'000;
constexpr std::size_t maxRanks = 1 << 17;
constexpr const char* scoreUnaffected = "The run's time is not affected.";

enum class RecordKind {
  Setting,
  Progress,
  InitStart,
  RunStart,
  RunStop,
  EvalStart,
  EvalStop,
  Accuracy,
  Step,
  Readings,
  Point,
  TimesOfRank,
  RankOutput
};

RecordKind kindOf(std::string_view key) {
  static const auto kinds = [] {
    std::unordered_map<std::string_view, RecordKind> table{
        {"init_start", RecordKind::InitStart},     {"run_clear_caches", RecordKind::InitStart},
        {"run_start", RecordKind::RunStart},       {"run_stop", RecordKind::RunStop},
        {"eval_start", RecordKind::EvalStart},     {"eval_stop", RecordKind::EvalStop},
        {"eval_accuracy", RecordKind::Accuracy},   {"eval_error", RecordKind::Accuracy},
        {logkeys::step, RecordKind::Step},         {logkeys::readings, RecordKind::Readings},
        {logkeys::point, RecordKind::Point},       {logkeys::rankTimes, RecordKind::TimesOfRank},
        {logkeys::progress, RecordKind::Progress}, {logkeys::rankOutput, RecordKind::RankOutput}};
    for (const std::string_view progress :
         {"block_start", "block_stop", "epoch_start", "epoch_stop", "init_stop", "cache_clear", "run_final",
          "tracked_stats", "throughput", "current_lr", "train_loss", "trained_samples", "weights_initialization",
          "WEIGHTS_INITIALIZATION", "actual_selfplay_games_per_generation", "save_model", "eval_result", "status",
          "train_epoch", "first_epoch_num", "epoch_count",
          // Contact details are personal data, and no use in a comparison.
          "submission_poc_name", "submission_poc_email"}) {
      table.emplace(progress, RecordKind::Progress);
    }
    table.emplace(logkeys::warmupStep, RecordKind::Progress);
    return table;
  }();
  const auto found = kinds.find(key);
  return found == kinds.end() ? RecordKind::Setting : found->second;
}

/// These settings decide what a run is and how it is scored, so they are stored however many others came first.
bool isEssentialSetting(std::string_view key) {
  constexpr std::array essential{
      "submission_benchmark", "submission_org",  "submission_division", "submission_status",     "submission_platform",
      "global_batch_size",    "number_of_nodes", "number_of_ranks",     "accelerators_per_node", "train_samples"};
  return std::ranges::count(essential, key) > 0;
}

/// Splits a stream of records into attempts.
class AttemptSplitter {
 public:
  AttemptSplitter(TrainingLog& log, FileReport& report) : log_(log), report_(report) {}

  void add(const LogRecord& record) {
    line_ = record.line;
    if (record.syntax != LogSyntax::Mllog) noteOldSyntax(record);
    switch (kindOf(record.key)) {
      case RecordKind::Progress: break;
      case RecordKind::Setting: addSetting(record); break;
      case RecordKind::InitStart: reinitialized_ = current_.startMs.has_value(); break;
      case RecordKind::RunStart: start(record); break;
      case RecordKind::RunStop: stop(record); break;
      case RecordKind::EvalStart:
        if (!evalStartMs_) evalStartMs_ = record.timeMs;
        break;
      case RecordKind::EvalStop: stopEvaluation(record); break;
      case RecordKind::Accuracy: addAccuracy(record); break;
      case RecordKind::Step: addStep(record); break;
      case RecordKind::TimesOfRank: addTimesOfRank(textOf(record.value)); break;
      case RecordKind::RankOutput: beginRankOutput(record); break;
      case RecordKind::Readings: addReadings(numbersOf(record.value), ""); break;
      case RecordKind::Point:
        if (current_.sweep.size() >= limits::runsPerLog) throwTooMany(limits::runsPerLog, "points of a sweep");
        current_.sweep.push_back(numbersOf(record.value));
        break;
    }
  }

  void addSystem(std::string_view json, std::size_t line) {
    SystemFile read = readSystemFile(json, log_.file);
    // NVIDIA's script writes placeholders such as UNKNOWN_MLPERF_SUBMITTER for what it was not told.
    std::erase_if(read.fields, [](const auto& field) { return field.second.starts_with("UNKNOWN_"); });
    if (!read.diagnostics.empty()) {
      report_.warn(line, "The :::SYSJSON line is damaged or passes a limit, so some of its fields may be missing.",
                   "Check the system, and correct it in Pitwall if need be.");
    }
    if (!read.fields.empty()) system_ = std::make_shared<const TextMap>(std::move(read.fields));
  }

  void finish() {
    closeOutput();
    if (!outputs_.empty()) log_.attempts = joinRankOutputs(std::move(outputs_), report_);
  }

 private:
  /// Reports a limit once for each log. It bypasses the report, where other warnings could crowd it out.
  template <typename... Arguments>
  void warnOfLimit(const char* nextStep, fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
    if (!passedLimits_.insert(cause.get().data()).second) return;
    log_.diagnostics.push_back(
        {Severity::Warning, log_.file, line_, fmt::format(cause, std::forward<Arguments>(arguments)...), nextStep});
  }

  void addRankTime(std::vector<double>& timesMs, double timeMs) {
    if (timesMs.size() < maxRanks) return timesMs.push_back(timeMs);
    warnOfLimit("Let only one rank log run_start and run_stop.",
                "More than the limit of {} ranks log this run, so the clocks of the rest were not compared.", maxRanks);
  }

  void closeOutput() {
    if (!reinitialized_) current_.settings.merge(upcoming_);
    closeAttempt();
    if (!outputs_.empty()) outputs_.back().attempts = std::exchange(log_.attempts, {});
  }

  void beginRankOutput(const LogRecord& record) {
    if (outputs_.size() >= maxRanks) throwTooMany(maxRanks, "outputs of ranks");
    // Pitwall writes this label before any run. If a run came first, the record is not Pitwall's label.
    if (outputs_.empty() && (current_.startMs || !log_.attempts.empty())) return;
    if (!outputs_.empty()) closeOutput();
    outputs_.push_back({asCount(numberOf(memberOf(record.value, "node"))).value_or(0),
                        numberOf(memberOf(record.value, "clock_offset_ms"))});
    current_ = {};
    upcoming_.clear();
    reinitialized_ = false;
    evalStartMs_.reset();
  }

  void noteOldSyntax(const LogRecord& record) {
    if (log_.impliedRound.empty()) log_.impliedRound = record.syntax == LogSyntax::V05 ? "0.5" : "0.6";
    if (!record.benchmark.empty() && record.key == "run_start") {
      (current_.startMs ? upcoming_ : current_.settings)["submission_benchmark"] = printable(record.benchmark);
    }
  }

  void addReadings(const Readings& readings, const std::string& suffix) {
    for (const auto& [name, value] : readings) {
      if (current_.readings.size() >= limits::settingsPerRun && !current_.readings.contains(name + suffix)) {
        return warnOfLimit(scoreUnaffected,
                           "The run logs more than the limit of {} readings. The rest were not stored.",
                           limits::settingsPerRun);
      }
      current_.readings[name + suffix] = value;
    }
  }

  void addSetting(const LogRecord& record) {
    if (record.key == logkeys::timeSplit) addReadings(numbersOf(record.value), "_share");
    if (record.key == logkeys::kernels && record.value && record.value->is_object()) return addKernels(*record.value);
    storeSetting(std::string(record.key), record.value);
  }

  /// Stores each kernel's form apart from its self-check, so that repeats agree on the form although their checks
  /// differ.
  void addKernels(const simdjson::dom::element& value) {
    const simdjson::dom::object kernels = value.get_object().value_unsafe();
    for (const auto [name, kernel] : kernels) {
      const std::string key = fmt::format("{}.{}", logkeys::kernels, name);
      storeSetting(key, memberOf(kernel, "used"));
      storeSetting(key + std::string(kernelCheckSuffix), kernel);
    }
  }

  void storeSetting(std::string key, const JsonValue& value) {
    if (!value || value->is_null()) return;
    if (key.size() > limits::settingBytes) {
      return warnOfLimit(scoreUnaffected,
                         "A setting's name is longer than the limit of {} bytes, so it was not stored.",
                         limits::settingBytes);
    }
    const bool forNextAttempt = reinitialized_ || current_.stopMs;
    TextMap& settings = forNextAttempt ? upcoming_ : current_.settings;
    if (settings.size() >= limits::settingsPerRun && !settings.contains(key) && !isEssentialSetting(key)) {
      return warnOfLimit(scoreUnaffected, "The run logs more than the limit of {} settings. The rest were not stored.",
                         limits::settingsPerRun);
    }
    std::string text = textOf(value);
    if (text.size() > limits::settingBytes) {
      warnOfLimit(scoreUnaffected, "The value of {} is longer than the limit of {} bytes, so it was cut.",
                  printable(key.substr(0, 100)), limits::settingBytes);
      text = validUtf8(text.substr(0, limits::settingBytes)) + "…";
    }
    // The first value is kept, except that BERT logs train_samples again at the end, as the samples it took.
    if (key == "train_samples") settings.erase(key);
    settings.try_emplace(std::move(key), std::move(text));
  }

  /// Holds a warning back until the attempt ends, because clock skew may turn out to explain it.
  void deferWarning(std::size_t line, std::string cause, std::string nextStep) {
    if (deferredWarnings_.size() < maxRanks)
      deferredWarnings_.push_back({.line = line, .cause = std::move(cause), .nextStep = std::move(nextStep)});
  }

  bool isAnotherRanksStart(const LogRecord& record) {
    const double offsetMs = std::abs(record.timeMs - *current_.startMs);
    if (current_.stopMs) return offsetMs <= rankSkewMs && record.timeMs < *current_.stopMs;
    if (reinitialized_) return offsetMs <= initSkewMs;
    if (offsetMs <= rankSkewMs) return true;
    if (!current_.curve.empty()) return false;
    deferWarning(record.line,
                 fmt::format("run_start is logged again {:.0f} s after line {}, with no sign of a restart. The run is "
                             "timed from the earlier one.",
                             offsetMs / 1000, current_.line),
                 "If the job did restart, remove the earlier run_start.");
    return true;
  }

  void start(const LogRecord& record) {
    if (current_.startMs && isAnotherRanksStart(record)) {
      const double startMs = std::min(*current_.startMs, record.timeMs);
      if (startMs < *current_.startMs) {
        for (Evaluation& point : current_.curve) point.seconds += (*current_.startMs - startMs) / 1000;
      }
      current_.startMs = startMs;
      current_.settings.merge(upcoming_);
    } else {
      if (current_.startMs || current_.stopMs) beginNextAttempt();
      current_.startMs = record.timeMs;
      current_.line = record.line;
      current_.system = system_;
      current_.curve.clear();
    }
    addRankTime(times_.startsMs, record.timeMs);
    upcoming_.clear();
    reinitialized_ = false;
  }

  void beginNextAttempt() {
    // A restart seldom logs everything again, but what it does log takes precedence.
    TextMap settings = std::move(upcoming_);
    settings.insert(current_.settings.begin(), current_.settings.end());
    closeAttempt();
    current_ = {};
    current_.settings = std::move(settings);
    evalStartMs_.reset();
  }

  void stop(const LogRecord& record) {
    const std::string status = statusOf(record);
    if (!current_.stopMs || status == current_.status) addRankTime(times_.stopsMs, record.timeMs);
    if (!current_.stopMs) {
      current_.stopMs = record.timeMs;
      current_.status = status;
      return;
    }
    if (std::abs(record.timeMs - *current_.stopMs) <= rankSkewMs && status == current_.status) {
      current_.stopMs = std::max(*current_.stopMs, record.timeMs);
      return;
    }
    deferWarning(record.line, "A second run_stop disagrees with the first. The first was used.",
                 "If this is another run, restore its run_start.");
  }

  void stopEvaluation(const LogRecord& record) {
    if (evalStartMs_ && current_.startMs && !current_.stopMs && record.timeMs >= *evalStartMs_) {
      current_.evaluationMs = current_.evaluationMs.value_or(0) + record.timeMs - *evalStartMs_;
    }
    evalStartMs_.reset();
  }

  void addAccuracy(const LogRecord& record) {
    // With pipeline parallelism the last rank evaluates, and another may have logged the start.
    if (!current_.startMs && outputs_.empty()) return;
    appendEvaluations(record, (record.timeMs - current_.startMs.value_or(0)) / 1000, current_.curve);
    if (current_.curve.size() < limits::curvePoints) return;
    // Halve the older half; the latest evaluations decide whether the target was reached.
    std::size_t index = 0;
    std::erase_if(current_.curve, [&index](const Evaluation&) {
      ++index;
      return index <= limits::curvePoints / 2 && index % 2 == 0;
    });
    warnOfLimit(scoreUnaffected,
                "The accuracy curve has reached the limit of {} points, so its older points were thinned out.",
                limits::curvePoints);
  }

  void addStep(const LogRecord& record) {
    const auto step = stepOf(record);
    if (!step) return;
    if (current_.steps.size() >= limits::pointsPerLog) throwTooMany(limits::pointsPerLog, "steps");
    current_.steps.push_back(*step);
  }

  void addTimesOfRank(std::string json) {
    rankTimesBytes_ += json.size() + sizeof(std::string);
    if (rankTimesBytes_ <= limits::rankTimesBytes) return current_.rankTimes.push_back(std::move(json));
    current_.rankTimes.clear();
    warnOfLimit(scoreUnaffected, "The ranks' step times pass the limit of {} MiB, so they were not stored.",
                limits::rankTimesBytes >> 20);
  }

  void correctClockSkew() {
    if (const auto spreadMs = times_.clockSpreadMs()) {
      times_.retime(current_);
      deferredWarnings_ = {
          {.line = current_.line, .cause = clockSpreadNotice(*spreadMs), .nextStep = clockSpreadNextStep}};
    }
    for (const Diagnostic& one : std::exchange(deferredWarnings_, {})) report_.warn(one.line, one.cause, one.nextStep);
    times_ = {};
  }

  void closeAttempt() {
    correctClockSkew();
    points_ += current_.curve.size() + current_.steps.size();
    if (log_.attempts.size() >= limits::runsPerLog) throwTooMany(limits::runsPerLog, "runs");
    if (points_ > limits::pointsPerLog) throwTooMany(limits::pointsPerLog, "evaluations and steps");
    if (!current_.system) current_.system = system_;
    log_.attempts.push_back(std::move(current_));
  }

  [[noreturn]] static void throwTooMany(std::size_t limit, std::string_view things) {
    throw Error(fmt::format("The log holds more than {} {}.", limit, things), "Split it into one file for each run.");
  }

  TrainingLog& log_;
  FileReport& report_;
  Attempt current_;
  TextMap upcoming_;                         ///< Settings logged after the current attempt ended or a new init_start.
  bool reinitialized_ = false;               ///< An init_start came after the current attempt's run_start.
  std::shared_ptr<const TextMap> system_;    ///< From the latest :::SYSJSON line.
  std::size_t line_ = 0;                     ///< Of the latest record.
  std::set<std::string_view> passedLimits_;  ///< The format strings of those that have been reported.
  std::size_t points_ = 0;
  std::size_t rankTimesBytes_ = 0;
  std::optional<double> evalStartMs_;
  RankTimes times_;  ///< The ranks' starts and stops in the current attempt.
  Diagnostics deferredWarnings_;
  std::vector<RankOutput> outputs_;  ///< Empty unless the log labels each rank's output.
};

}  // namespace

std::string Attempt::setting(const std::string& key) const {
  const auto found = settings.find(key);
  return found == settings.end() ? "" : found->second;
}

TrainingLog readTrainingLog(const ByteSource& source, const std::string& file) {
  TrainingLog log;
  log.file = file;
  FileReport report(file);
  AttemptSplitter splitter(log, report);
  log.markers = scanLog(
      decodedText(source), report, [&splitter](const LogRecord& record) { splitter.add(record); },
      [&splitter](std::string_view json, std::size_t line) { splitter.addSystem(json, line); });
  splitter.finish();
  std::ranges::move(report.take(), std::back_inserter(log.diagnostics));
  return log;
}

}  // namespace pitwall
