#include "app/services/result_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/services/ranks_section.h"
#include "core/analysis/checks.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/scoring.h"
#include "core/bundle/bundle_source.h"
#include "core/catalog/catalog_notes.h"
#include "core/formats/json_value.h"
#include "core/formats/training_log.h"
#include "core/ingest/file_tree.h"
#include "core/model/text.h"
#include "core/model/topology.h"
#include "core/posix/clock.h"
#include "core/rules/names.h"
#include "core/run/log_keys.h"
#include "core/run/quality_text.h"

namespace pitwall {
namespace {

void addItem(ReportSection& section, std::string name, std::string text) {
  if (!text.empty()) section.items.push_back({std::move(name), std::move(text)});
}

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return capitalized(std::move(name));
}

std::string explainBundle(const Result& result) {
  if (!isFromBundle(result.importPath)) return "";
  const std::string name = bundleNameOf(result.importPath);
  if (!result.isCatalogued())
    return name + ". The score and the runs are as its sender had them, and were not read from logs here.";
  return name + ". The score and the runs are your catalogue's." +
         (result.path.empty() ? "" : " The curves are its sender's.");
}

ReportSection scoreSection(const Result& result, const std::vector<Check>& checks) {
  ReportSection section{"Score", {}, explainScore(result)};
  addItem(section, spaced(result.metric.name), formatScore(result));
  if (result.value && result.scalingFactor.value_or(1) != 1) {
    addItem(section, "Raw score", formatFigure(*result.rawValue()) + " " + result.metric.unit);
    addItem(section, isNormalisedByRcp(result) ? "RCP factor" : "Scaling factor",
            fmt::format("{:.6g}", *result.scalingFactor));
  }
  if (result.value && isWeakScaling(result))
    addItem(section, "Weak scaling", countOf(result.scaledRunValues().size(), "model") + " trained at once");
  if (result.energyJoules) addItem(section, "Energy", formatFigure(*result.energyJoules / 1000) + " kJ");
  if (result.samples)
    addItem(section, "Samples", countOf(std::llround(std::clamp(*result.samples, 0.0, 1e18)), "") + " to converge");
  addItem(section, "Status", nameOf(result.status));
  // LoadGen calls a test valid whatever its accuracy, so the status alone would mislead.
  for (const Check& check : checks) {
    if (traitsOf(result.suite).servesQueries && check.verdict == Verdict::Fail)
      addItem(section, "", check.name + " missed. " + check.explanation);
  }
  addItem(section, "Origin", explainOrigin(result));
  addItem(section, "Bundle", explainBundle(result));
  for (std::string& note : catalogNotesOf(result)) addItem(section, "", std::move(note));
  addItem(section, "Division", joinNonEmpty({result.division, result.category}, ", "));
  if (result.origin == Origin::Verified || !result.annotation.publishedId.empty()) {
    addItem(section, "Result ID",
            result.annotation.publishedId.empty() ? "not entered" : result.annotation.publishedId);
  }
  addItem(section, "Ref", result.ref);
  if (result.measuredAtMs) addItem(section, "Measured", formatUtc(*result.measuredAtMs, "%Y-%m-%d %H:%M:%S UTC"));
  addItem(section, "Tags", join(result.annotation.tags, ", "));
  addItem(section, "Note", result.annotation.note);
  return section;
}

ReportSection parametersSection(const Result& result) {
  ReportSection section{"Parameters"};
  for (const Parameter& parameter : result.parameters) addItem(section, parameter.name, parameter.value);
  return section;
}

std::string readingText(const std::string& name, double value, const ResultDetail& detail) {
  if (name.ends_with("bytes_per_s")) return formatByteRate(value);
  if (name.ends_with("_share")) return fmt::format("{:.1f}%", 100 * value);
  const auto metric = detail.settings.find(accuracyMetricSetting);
  if (name == reading::accuracy)
    return fmt::format("{:.5g}{}", value,
                       metric == detail.settings.end() || metric->second == name ? "" : " (" + metric->second + ")");
  if (name.starts_with("accuracy_")) return fmt::format("{:.7g}", value);
  return value == std::round(value) && value >= 0 && value < 1e15 ? countOf(std::llround(value), "")
                                                                  : formatFigure(value);
}

ReportSection readingsSection(const Result& result, const ResultDetail& detail) {
  static const TextMap titles{{reading::throughput, "Samples/s"},
                              {reading::latency, "Latency (ms)"},
                              {reading::percentile, "At the percentile"},
                              {reading::latencyBound, "Bound (ms)"},
                              {targetQpsReading, "Given rate (queries/s)"},
                              {reading::meanLatency, "Mean (ms)"},
                              {reading::firstToken, "First token, p99 (ms)"},
                              {reading::perToken, "Each token, p99 (ms)"},
                              {"first_token_bound_ms", "First token, bound (ms)"},
                              {"per_token_bound_ms", "Each token, bound (ms)"},
                              {"accelerator_utilization_percent", "Lowest utilization (%)"},
                              {reading::watts, "Power (W)"},
                              {reading::queryEnergy, "Each query (mJ)"},
                              {reading::averageBusBandwidth, "Average (GB/s)"},
                              {reading::readBytes, "Read"},
                              {reading::writtenBytes, "Written"},
                              {reading::readIops, "Read IOPS"},
                              {reading::writeIops, "Write IOPS"},
                              {reading::dataShare, "Waiting for data"},
                              {reading::computeShare, "Compute"},
                              {reading::communicationShare, "Communication"}};
  ReportSection section{"Also measured"};
  for (const auto& [name, value] : result.readings) {
    std::string title = spaced(name);
    if (titles.contains(name)) {
      title = titles.at(name);
    } else if (name.starts_with("accuracy_")) {
      title = "Accuracy, " + lowercase(spaced(name.substr(name.find('_') + 1)));
    } else if (name.starts_with("latency_p")) {
      title = name.substr(8, name.rfind('_') - 8) + " (ms)";  // "latency_p99_ms" becomes "p99 (ms)".
    }
    addItem(section, title, readingText(name, value, detail));
  }
  return section;
}

/// By the kernel's name: "fused: right, and 1.8 times as fast".
TextMap kernelChoicesIn(const TextMap& settings) {
  const std::string prefix = std::string(logkeys::kernels) + ".";
  TextMap choices;
  LenientJsonParser parser;
  for (const auto& [key, text] : settings) {
    if (!key.starts_with(prefix) || !key.ends_with(kernelCheckSuffix)) continue;
    const JsonValue check = parser.parse(text).value;
    choices[key.substr(prefix.size(), key.size() - prefix.size() - kernelCheckSuffix.size())] =
        printable(joinNonEmpty({textOf(memberOf(check, "used")), textOf(memberOf(check, "why"))}, ": "));
  }
  return choices;
}

/// Each repeat checks the kernels again. If the repeats disagree on a kernel, each is listed separately.
ReportSection kernelsSection(const Result& result, const ResultDetail& detail) {
  ReportSection section{
      "Kernels", {}, "Fused does the work in one kernel or a few, and plain in PyTorch's separate operators."};
  for (const auto& [name, choice] : kernelChoicesIn(detail.settings)) addItem(section, name, choice);
  std::map<std::string, std::vector<ReportSection::Item>> byKernel;
  for (std::size_t index = 0; index < std::min(detail.runs.size(), result.runs.size()); ++index) {
    for (const auto& [name, choice] : kernelChoicesIn(detail.runs[index].settings))
      byKernel[name].push_back({joinNonEmpty({name, runTitle(result.runs[index], index)}, ", "), choice});
  }
  for (const auto& [name, items] : byKernel) {
    const bool agree = std::ranges::count(items, items.front().text, &ReportSection::Item::text) == std::ssize(items);
    if (agree) {
      addItem(section, name, items.front().text);
    } else {
      section.items.insert(section.items.end(), items.begin(), items.end());
    }
  }
  return section;
}

std::string runOutcomeText(const Run& run, const Result& result) {
  if (run.value) return formatScore({.metric = result.metric, .value = run.value});
  if (run.outcome != Outcome::Failed) return "unfinished";
  return result.measures(Measurement::TimeToTrain) ? "did not converge" : "invalid";
}

ReportSection checksSection(const Result& result, const std::vector<Check>& checks) {
  const std::string disclaimer = result.measures(Measurement::TimeToTrain)
                                     ? std::string(checksDisclaimer) + " `pitwall check` runs MLCommons' own checkers."
                                     : "These checks are only a part of what MLCommons' submission checker covers.";
  ReportSection section{"Checks", {}, disclaimer};
  const auto verdictText = [](Verdict verdict) {
    if (verdict == Verdict::NotChecked) return "Not checked. ";
    return verdict == Verdict::Pass ? "Passed. " : "Not passed. ";
  };
  for (const Check& check : checks) addItem(section, check.name, verdictText(check.verdict) + check.explanation);
  return section;
}

}  // namespace

ReportSection runsSection(const Result& result, const ResultDetail& detail) {
  ReportSection section{
      "Runs", {}, result.path.empty() ? "Import this result's logs to attach them." : "From " + result.path};
  if (isWeakScaling(result)) section.remark.insert(0, "Each run is one model's own time, and is not a repeat. ");
  for (std::size_t index = 0; index < result.runs.size(); ++index) {
    const Run& run = result.runs[index];
    std::vector<std::string> facts{runOutcomeText(run, result), nameOf(run.role)};
    if (run.value && result.scalingFactor.value_or(1) != 1)
      facts.insert(facts.begin() + 1, "scaled to " + formatFigure(*run.value * *result.scalingFactor));
    if (run.value && run.reachedTarget == false) facts.emplace_back("missed the target");
    if (index < detail.runs.size() && !detail.runs[index].curve.empty()) {
      const Evaluation& last = detail.runs[index].curve.back();
      const std::string metric = last.metric.empty() ? "accuracy" : last.metric;
      // qualityText knows only the engine's own metrics.
      facts.push_back(result.origin == Origin::NonMlperf ? "last " + qualityText(last.metric, last.value)
                                                         : fmt::format("last {} {:.4g}", metric, last.value));
    }
    section.items.push_back(
        {runTitle(run, index), joinNonEmpty(facts, ", "), run.file.empty() ? std::nullopt : std::optional(index)});
  }
  return section;
}

namespace {

ReportSection systemSection(const System& system) {
  ReportSection section{"System"};
  addItem(section, "Id", system.id);
  addItem(section, "Machine", system.machine);
  for (const std::string& name : allNames<SystemField>()) {
    const SystemField field = *enumNamed<SystemField>(name);
    const auto topology = field == SystemField::Topology ? Topology::parse(system.text(field)) : std::nullopt;
    if (field == SystemField::Topology && !topology) continue;
    const std::string text = topology ? fmt::format("NVLink joins {} of {} of GPUs", topology->nvLinkPairs(),
                                                    countOf(topology->gpuPairs(), "pair"))
                                      : system.text(field);
    const char* mark = system.inferred.contains(field) ? " (inferred)" : "";
    if (system.corrections.contains(field)) mark = " (corrected)";
    const bool none =
        system.acceleratorsPerNode == 0 && (field == SystemField::Accelerator || field == SystemField::Interconnect);
    const std::string shown = (text.empty() ? "unknown" : text) + mark;
    addItem(section, spaced(name), none ? "none" : shown);
  }
  return section;
}

ReportSection mapSection(std::string title, const TextMap& fields) {
  ReportSection section{std::move(title)};
  for (const auto& [name, text] : fields) {
    if (!isBlank(text) || name == "accelerator_interconnect") addItem(section, name, text);
  }
  return section;
}

}  // namespace

std::string explainOrigin(const Result& result) {
  if (isOnlyListed(result)) return nameOf(result.origin) + ": published by MLCommons, and taken from a table";
  switch (result.origin) {
    case Origin::Verified: return "verified: published by MLCommons, and recomputed from its logs";
    case Origin::NonMlperf: return "non-mlperf: not an MLPerf benchmark";
    case Origin::Unverified: break;
  }
  return result.isCatalogued()
             ? "unverified: published by MLCommons, but its logs are irregular and this score is unconfirmed"
             : "unverified: not among the published results that Pitwall knows";
}

std::vector<ReportSection> reportOn(const Result& result, const ResultDetail& detail, const ReportSection& findings) {
  ReportSection warnings{"Warnings"};
  for (std::string warning : detail.warnings) {
    if (warning.starts_with(result.path + "/")) warning.erase(0, result.path.size() + 1);
    addItem(warnings, "", std::move(warning));
  }
  // The catalogue stores no checks with a result that comes only from a table.
  const std::vector<Check> checks = result.checks.empty() ? checksOf(result) : result.checks;
  std::vector<ReportSection> sections{scoreSection(result, checks),
                                      warnings,
                                      ranksSection(detail),
                                      parametersSection(result),
                                      readingsSection(result, detail),
                                      kernelsSection(result, detail),
                                      runsSection(result, detail),
                                      checksSection(result, checks),
                                      findings,
                                      systemSection(*result.system),
                                      mapSection("Logged settings", detail.settings),
                                      mapSection("System as described", result.system->description)};
  std::erase_if(sections, [](const ReportSection& section) { return section.items.empty(); });
  return sections;
}

}  // namespace pitwall
