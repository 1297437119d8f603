#include "app/runs/field_wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/runs/run_summary.h"
#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"
#include "core/run/kinds/shared.h"

namespace pitwall {
namespace {

const std::vector<RunField>& wordedOptions() {
  using Type = RunField::Type;
  const auto count = [](const char* key, const char* label, const char* help, const char* defaultText, std::int64_t max,
                        std::int64_t min = 1) {
    return RunField{.key = key,
                    .type = Type::Integer,
                    .label = label,
                    .help = help,
                    .defaultText = defaultText,
                    .min = min,
                    .max = max};
  };
  static const std::vector<RunField> fields{
      {"workload", Type::Choice, "Workload"},
      {"preset", Type::Choice, "Preset", "The size of the work. The preset tiny is for trying things out"},
      {"precision", Type::Choice, "Precision", "Automatic is bf16 from Ampere on, fp16 before, fp32 on CPUs",
       "Automatic", choicesNamed(precisionNames())},
      count("batch", "Batch size", "Of each rank", "Automatic", RunLimits::maxBatch),
      count("global_batch", "Global batch size", "Over all ranks, in place of each rank's", "Automatic", 1 << 30),
      count("steps", "Timed steps", "", "Automatic", RunLimits::maxSteps),
      count("warmup_steps", "Warm-up steps", "Untimed steps before the timed ones", "Automatic", RunLimits::maxSteps,
            0),
      {"command", Type::Script, "Command", "For /bin/sh. Its MLLOG output is scored as an import is",
       "For example ./run_and_time.sh"},
      {"batch_script", Type::Text, "Script", "Its path on the cluster, or its full path on this machine",
       "For example run.sub"},
      {"script_arguments", Type::Lines, "Its arguments", "One on each line", "None"},
      {"log_files", Type::Text, "Its log files", "A pattern such as results/%j_*.log", "Found automatically"},
      {"workdir", Type::Text, "Working folder", "Where the run starts on each node", "The home folder"},
      count("node_count", "How many nodes", "Of the cluster", "1", RunLimits::maxNodes),
      {"partition", Type::Text, "Partition", "One, or several with commas between", "The cluster's"},
      {"account", Type::Text, "Account", "", "The cluster's"},
      count("ranks_per_node", "Ranks on each node", "Processes, usually one for each GPU", "1",
            RunLimits::maxRanksPerNode),
      count("repeats", "Repeats", "They are scored together as one result", "1", RunLimits::maxRepeats),
      count("time_limit_minutes", "Time limit", "In minutes. The run fails if it takes longer", "None",
            RunLimits::maxMinutes)};
  return fields;
}

RunField::Type fieldTypeOf(SettingType type) {
  switch (type) {
    case SettingType::Switch: return RunField::Type::Switch;
    case SettingType::Choice: return RunField::Type::Choice;
    case SettingType::Path: return RunField::Type::Text;
    case SettingType::Integer:
    case SettingType::Number: break;
  }
  return RunField::Type::Number;
}

std::string helpOnDefaultBatch(const RunSpec& spec) {
  const DefaultBatch batch = defaultBatchOf(spec);
  const std::string onGpu = batch.maxOnGpu > 0 ? fmt::format("up to {}", batch.maxOnGpu) : std::to_string(batch.onGpu);
  return fmt::format("Of each rank. Automatic is {} on a GPU, and {} on a CPU", onGpu, batch.onCpu);
}

void describeTrainingDefault(RunField& field, const RunDraft& draft, const RunSpec& spec) {
  if (field.key == "goal") {
    field.help = "Samples per second, or the time to the quality target";
    field.defaultChoice = spec.timesToTrain() ? "time-to-train" : "throughput";
  }
  if (field.key == "steps" || field.key == "warmup_steps")
    field.defaultText = field.key == "steps" ? "100 on a GPU, 10 on a CPU" : "10 on a GPU, 2 on a CPU";
  if (field.key == "batch" && std::ranges::count(draft.sweep, "workload", &SweepAxis::name) == 0)
    field.help = helpOnDefaultBatch(spec);
  if (field.key == "global_batch" && draft.question().variesNodes)
    field.help = "Over all ranks. Automatic is about what one node takes";
}

void describeCommandDefault(RunField& field, const RunDraft& draft) {
  if (!draft.isBatchScript()) {
    if (field.key == "repeats") field.defaultText = "As its benchmark requires";
    if (field.key == "ranks_per_node") field.help = "The command runs once for each rank, as under torchrun";
    return;
  }
  if (field.key == "repeats") field.help = "How often the script is submitted";
  if (field.key == "ranks_per_node" || field.key == "node_count") field.defaultText = "As the script says";
  if (field.key == "workdir") field.defaultText = "The script's, else the home folder";
}

}  // namespace

std::string labelOfKey(const std::string& key) {
  static const TextMap spellings{
      {"cpu", "CPU"}, {"cuda", "CUDA"}, {"mib", "MiB"}, {"nvlink", "NVLink"}, {"qps", "QPS"}};
  std::vector<std::string> words = split(key, '_');
  for (std::string& word : words) {
    if (spellings.contains(word)) word = spellings.at(word);
  }
  return capitalized(join(words, " "));
}

std::vector<RunField::Choice> choicesNamed(const std::vector<std::string>& values) {
  std::vector<RunField::Choice> choices;
  choices.reserve(values.size());
  for (const std::string& value : values) choices.push_back({.value = value, .label = value});
  return choices;
}

std::vector<RunField::Choice> workloadChoices(const std::vector<std::string>& names) {
  std::vector<RunField::Choice> choices = choicesNamed(names);
  for (RunField::Choice& choice : choices) choice.label = benchmarkTitle(canonicalBenchmark(choice.value, ""));
  return choices;
}

RunField fieldOfOption(const std::string& key, const RunOptions::Value& emptyValue) {
  const auto worded = std::ranges::find(wordedOptions(), key, &RunField::key);
  if (worded != wordedOptions().end()) return *worded;
  RunField field{.key = key, .label = labelOfKey(key), .defaultText = "Automatic", .max = 1 << 30};
  if (std::holds_alternative<std::int64_t>(emptyValue)) field.type = RunField::Type::Integer;
  if (std::holds_alternative<std::vector<std::string>>(emptyValue)) field.type = RunField::Type::Lines;
  return field;
}

RunField fieldOfSetting(const EngineSetting& setting) {
  constexpr std::string_view beforeDefault = "; by default ";
  const std::size_t end = setting.help.rfind(beforeDefault);
  RunField field{.key = setting.name,
                 .type = fieldTypeOf(setting.type),
                 .label = labelOfKey(setting.name),
                 .help = setting.help.substr(0, end),
                 .defaultText = setting.type == SettingType::Path ? "None" : "The workload's own",
                 .choices = choicesNamed(setting.choices)};
  if (end == std::string::npos) return field;
  const std::string usual = setting.help.substr(end + beforeDefault.size());
  field.defaultText = capitalized(usual);
  if (std::ranges::count(setting.choices, usual) > 0) field.defaultChoice = usual;
  return field;
}

void describeDefault(RunField& field, const RunDraft& draft, const RunSpec& spec) {
  if (field.key == "workload") field.defaultChoice = spec.workload();
  if (field.key == "preset") field.defaultChoice = spec.preset();
  if (field.key == "scenario") field.defaultChoice = scenarioOf(spec);
  if (field.key == "precision" && !spec.kind().runsModel) field.help = "Automatic is fp32";
  if (field.key == "data" && !builtInDatasetOf(spec).empty())
    field.defaultText = "The node's " + builtInDatasetOf(spec);
  if (field.key == "repeats" && spec.comparesNvLink()) {
    field.help = "Of each side, in turns";
    field.defaultText = std::to_string(defaultNvLinkRepeats);
  }
  if (field.key == "ranks_per_node") field.defaultText = std::to_string(draft.defaultRanks().value_or(1));
  if (field.key == "ranks_per_node" && !spec.kind().hasProcessPerRank) {
    field.help = "Replicas of the model";
    field.defaultText = "One for each GPU";
  }
  if (field.key == "steps" && spec.is<InferenceSpec>()) field.help = "Batches or queries, in place of a duration";
  if (field.key == "steps" && spec.is<CollectiveSpec>()) field.help = "Iterations at each message size";
  if (field.key == "seconds" && spec.is<StorageSpec>()) {
    field.help = "How long fio runs";
    field.defaultText = "The preset's";
  }
  if (spec.is<TrainingSpec>()) describeTrainingDefault(field, draft, spec);
  if (spec.isCommand()) describeCommandDefault(field, draft);
}

RunField launcherField() {
  return {.key = launcherKey,
          .type = RunField::Type::Choice,
          .label = "What to start",
          .choices = {{"command", "A command, once for each rank"}, {"batch_script", "A Slurm batch script, as it is"}},
          .defaultChoice = "command"};
}

RunField studyField() {
  return {.key = studyKey,
          .type = RunField::Type::Choice,
          .label = "Batch",
          .choices = {{nameOf(Study::Weak), "Fixed for each GPU (weak scaling)"},
                      {nameOf(Study::Strong), "Fixed in total (strong scaling)"}},
          .defaultChoice = nameOf(Study::Weak)};
}

RunField sizesField(std::int64_t nodes) {
  return {.key = sizesKey,
          .label = "Numbers of nodes",
          .help = "One run for each. A smaller run takes the first of the nodes",
          .defaultText = nodes > 1 ? fmt::format("{}", fmt::join(usualScalingSizes(nodes), ", ")) : "1, 2, 4…"};
}

}  // namespace pitwall
