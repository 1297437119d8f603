#include "core/ingest/rank_steps.h"

#include <algorithm>

#include "core/formats/json_value.h"
#include "core/model/text.h"
#include "core/run/rank_times_record.h"

namespace pitwall {
namespace {

constexpr std::size_t maxRankPlaceBytes = 100;
constexpr double maxStepSeconds = 1e6;

std::optional<RankSteps> rankStepsIn(const JsonValue& record) {
  const auto countAt = [&record](const char* name) { return asCount(numberOf(memberOf(record, name))); };
  const auto textAt = [&record](const char* name) {
    return printable(textOf(memberOf(record, name)).substr(0, maxRankPlaceBytes));
  };
  const Count number = countAt("rank");
  const std::int64_t steps = countAt("steps").value_or(0);
  if (!number || steps == 0) return std::nullopt;
  RankSteps rank{.rank = static_cast<std::size_t>(*number),
                 .node = textAt("node"),
                 .gpu = countAt("gpu"),
                 .pciBusId = textAt("pci_bus_id"),
                 .steps = steps,
                 .blocks = std::vector<StepSplit>(stepBlockCount(steps))};
  for (const auto& [name, part] : {std::pair("compute", &StepSplit::compute),
                                   {"communication", &StepSplit::communication},
                                   {"data", &StepSplit::data}}) {
    const std::vector<JsonValue> means = itemsOf(memberOf(record, name));
    if (means.size() != rank.blocks.size()) return std::nullopt;
    for (std::size_t block = 0; block < means.size(); ++block) {
      const double seconds = numberOf(means[block]).value_or(-1);
      if (seconds < 0 || seconds > maxStepSeconds) return std::nullopt;
      rank.blocks[block].*part = seconds;
    }
  }
  return rank.meanStep().total() > 0 ? std::optional(std::move(rank)) : std::nullopt;
}

/// Returns no rank unless the array has a sound record of every rank, in order. The missing one might be the straggler.
std::vector<RankSteps> allRankStepsIn(const std::string& json) {
  LenientJsonParser parser;
  const std::vector<JsonValue> records = itemsOf(parser.parse(json).value);
  std::vector<RankSteps> ranks;
  for (const JsonValue& record : records) {
    std::optional<RankSteps> rank = rankStepsIn(record);
    if (!rank || rank->rank != ranks.size() || asCount(numberOf(memberOf(record, "ranks"))) != std::ssize(records))
      return {};
    if (!ranks.empty() && rank->steps != ranks.front().steps) return {};
    ranks.push_back(std::move(*rank));
  }
  return ranks;
}

/// Orders the repeats: those that were not judged, those with no straggler, and then by the worst straggler's lag.
double severityOf(const StragglerVerdict& verdict) {
  if (verdict.stragglers.empty()) return verdict.isJudged ? 0 : -1;
  const Straggler& worst = verdict.stragglers.front();
  return 1 + std::max(worst.seconds - worst.typicalSeconds, 0.0);
}

}  // namespace

void addRankSteps(const std::vector<LoggedAttempt>& repeats, FullResult& full, Diagnostics& diagnostics) {
  for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
    const LoggedAttempt& logged = repeats[repeat];
    if (logged.attempt.rankTimes.empty()) continue;
    std::string json = "[" + join(logged.attempt.rankTimes, ",") + "]";
    if (allRankStepsIn(json).empty()) {
      diagnostics.push_back({Severity::Warning, logged.file, logged.attempt.line,
                             "The run that starts here has missing or damaged records of its ranks' step times, so "
                             "the ranks were not compared.",
                             "If the log was cut or edited, restore it and import again."});
    } else {
      full.detail.runs.at(repeat).settings[std::string(logkeys::rankTimes)] = std::move(json);
    }
  }
  if (const auto report = rankReportOf(full.detail); report && report->verdict.isJudged)
    full.result.readings[stragglersReading] = static_cast<double>(report->verdict.stragglers.size());
}

std::optional<RankReport> rankReportOf(const ResultDetail& detail) {
  std::optional<RankReport> report;
  std::size_t repeatsWithStragglers = 0;
  for (std::size_t repeat = 0; repeat < detail.runs.size(); ++repeat) {
    const TextMap& settings = detail.runs[repeat].settings;
    const auto stored = settings.find(std::string(logkeys::rankTimes));
    if (stored == settings.end()) continue;
    std::vector<RankSteps> ranks = allRankStepsIn(stored->second);
    if (ranks.size() < 2) continue;
    StragglerVerdict verdict = findStragglers(ranks);
    if (!verdict.stragglers.empty()) ++repeatsWithStragglers;
    if (!report || severityOf(verdict) > severityOf(report->verdict))
      report = RankReport{std::move(ranks), std::move(verdict), repeat, detail.runs.size()};
  }
  if (report) report->repeatsWithStragglers = repeatsWithStragglers;
  return report;
}

}  // namespace pitwall
