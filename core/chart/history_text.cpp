#include "core/chart/history_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/analysis/comparability.h"
#include "core/analysis/differences.h"
#include "core/analysis/figures.h"
#include "core/analysis/level_shifts.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "core/run/log_keys.h"

namespace pitwall {
namespace {

constexpr std::size_t maxNodesNamed = 3;
constexpr std::size_t maxChangesNamed = 4;
constexpr std::size_t longestValueQuoted = 48;
/// A fact that differs in each of this many earlier runs and the later one, as a job's name does, explains no shift.
constexpr std::size_t runsThatShowChurn = 3;

/// The engine logs its settings as one object, which the comparison of facts would skip.
FullResult withSettingsSpelledOut(FullResult full) {
  TextMap& settings = full.detail.settings;
  const auto effective = nlohmann::json::parse(settings[std::string(logkeys::effective)], nullptr, false);
  // These repeat the system's description.
  for (const std::string_view key :
       {logkeys::effective, logkeys::framework, logkeys::deviceName, logkeys::acceleratorsUsed, logkeys::nodes})
    settings.erase(std::string(key));
  if (!effective.is_object()) return full;
  // MLPerf's names for the same settings.
  std::erase_if(settings, [](const auto& setting) {
    return setting.first.starts_with("opt_") || setting.first == "gradient_accumulation_steps";
  });
  for (const auto& item : effective.items())
    settings[item.key()] = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
  return full;
}

bool changesAtRun(const ComparedFact& fact, std::size_t run) {
  return ComparedFact{.values = {fact.values[run - 1], fact.values[run]}}.differs();
}

bool mayExplainShift(const ComparedFact& fact) {
  const std::size_t last = fact.values.size() - 1;
  if (!changesAtRun(fact, last) || contains(fact.name, "seed")) return false;
  for (std::size_t run = 1; run < last; ++run) {
    if (!changesAtRun(fact, run)) return true;
  }
  return last < runsThatShowChurn;
}

std::string changeOfFact(const ComparedFact& fact) {
  const auto valueAt = [&fact](std::size_t run) {
    return fact.values[run].empty() ? "not stated" : fact.shownValue(run);
  };
  const std::string from = valueAt(fact.values.size() - 2);
  const std::string to = valueAt(fact.values.size() - 1);
  constexpr std::string_view enginePrefix = "pitwall_";
  std::string label = fact.label.starts_with(enginePrefix) ? fact.label.substr(enginePrefix.size()) : fact.label;
  if (fact.name == logkeys::version) label = "Pitwall";
  if (std::max(from.size(), to.size()) > longestValueQuoted) return label;
  return fmt::format("{} {} → {}", label, from, to);
}

std::string verdictSentence(const History& history) {
  const std::size_t count = history.usual.size();
  const std::string level = formatScore({.metric = history.latest().metric, .value = history.usualLevel()});
  const std::string reference =
      count == 1 ? fmt::format("the run of {} ({})", dateOfRun(*history.usual.front(), history), level)
                 : fmt::format("usual ({} over {})", level, countOf(count, "earlier run"));
  if (history.verdict == Trend::Same) return "About as fast as " + reference + ".";
  const std::string change = slowerOrFasterText(*history.changePercent()) + " than " + reference;
  if (history.verdict != Trend::Unknown) return change + ".";
  return change + (history.usualRange ? ", which the scatter of those runs may explain."
                                      : ", but there are too few runs to tell that from scatter.");
}

}  // namespace

std::string machineOfHistory(const Result& result) {
  return result.system->machine.empty() ? result.system->id : result.system->machine;
}

std::string machineTitle(const Result& result) {
  const std::vector<std::string> nodes = splitNonEmpty(result.system->machine, ',');
  if (nodes.empty()) return printable(systemTitle(result));
  if (nodes.size() <= maxNodesNamed) return printable(join(nodes, ", "));
  return printable(nodes.front() + " and " + countOf(nodes.size() - 1, "other node"));
}

std::string workOfHistory(const Result& result) {
  Parameters further = result.parameters;
  std::erase_if(further, [](const Parameter& one) {
    return one.definesWork || one.name == "workload" || one.name == "precision" || one.name == "nodes";
  });
  const std::int64_t gpus = result.provenance == Provenance::Engine ? result.system->accelerators().value_or(0) : 0;
  return joinNonEmpty({workloadTitle(result, false), roundLabel(result), gpus > 0 ? countOf(gpus, "GPU") : "",
                       parametersText(further), isOfNvLinkOff(result) ? "NVLink off" : ""},
                      ", ");
}

std::string slowerOrFasterText(double changePercent) {
  const double size = std::abs(changePercent);
  return fmt::format("{:.{}f}% {}", size, size < 9.95 ? 1 : 0, changePercent < 0 ? "slower" : "faster");
}

std::string dateOfRun(const Result& run, const History& history) {
  const auto dayOf = [](const Result* one) {
    return std::chrono::floor<std::chrono::days>(std::chrono::milliseconds(*one->measuredAtMs));
  };
  const bool sharesDay = std::ranges::count(history.runs, dayOf(&run), dayOf) > 1;
  return formatUtc(*run.measuredAtMs, sharesDay ? "%-d %B %Y, %H:%M UTC" : "%-d %B %Y");
}

std::string changesAfter(const ResultPtrs& earlier, const Result& later, ResultSource& source) {
  std::vector<FullResult> runs;
  for (std::size_t index = earlier.size() - std::min(earlier.size(), runsThatShowChurn); index < earlier.size();
       ++index)
    runs.push_back(withSettingsSpelledOut(source.whole(*earlier[index])));
  runs.push_back(withSettingsSpelledOut(source.whole(later)));
  std::vector<const FullResult*> compared;
  compared.reserve(runs.size());
  for (const FullResult& run : runs) compared.push_back(&run);

  std::vector<std::string> changes;
  for (const ComparedFact& fact : compareFacts(compared)) {
    if (mayExplainShift(fact)) changes.push_back(changeOfFact(fact));
  }
  if (const std::size_t count = changes.size(); count > maxChangesNamed + 1) {
    changes.resize(maxChangesNamed);
    changes.push_back(fmt::format("and {} more", count - maxChangesNamed));
  }
  return join(changes, "; ");
}

std::string standingText(const History& history, ResultSource& source) {
  if (history.usual.empty()) return "There is no earlier run of this work on this machine.";
  std::vector<std::string> sentences{verdictSentence(history)};
  if (history.verdict == Trend::Slower || history.verdict == Trend::Faster) {
    const Result* lastUsual = history.usual.back();
    if (history.usual.size() > 1 && lastUsual != history.runs[history.runs.size() - 2])
      sentences.push_back("The last usual run was on " + dateOfRun(*lastUsual, history) + ".");
    const std::string changes = changesAfter(history.usual, history.latest(), source);
    sentences.push_back(changes.empty() ? "Nothing that was recorded has changed." : "What changed: " + changes + ".");
  }
  if (history.formerLevel) {
    const double change = percentChange(*history.usualLevel(), *history.formerLevel, history.latest().metric);
    sentences.push_back(fmt::format("The usual level dates from {}, and is {} than the one before.",
                                    dateOfRun(*history.usual.front(), history), slowerOrFasterText(change)));
  }
  return join(sentences, " ");
}

}  // namespace pitwall
