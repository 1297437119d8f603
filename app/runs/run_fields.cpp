#include "app/runs/run_fields.h"

#include <algorithm>

#include "app/runs/field_wording.h"
#include "core/run/run_registry.h"

namespace pitwall {
namespace {

/// The draft's workload, or else those that its sweep runs.
std::vector<const WorkloadDescriptor*> workloadsOfDraft(const RunDraft& draft, const RunSpec& spec) {
  std::vector<const WorkloadDescriptor*> workloads;
  for (const SweepAxis& axis : draft.sweep) {
    if (axis.name != "workload") continue;
    for (const std::string& name : axis.values) workloads.push_back(spec.kind().findWorkload(name));
  }
  std::erase(workloads, nullptr);
  if (workloads.empty()) workloads.push_back(&spec.workloadDescriptor());
  return workloads;
}

void addField(std::vector<RunField>& fields, RunField field) {
  if (std::ranges::count(fields, field.key, &RunField::key) == 0) fields.push_back(std::move(field));
}

/// A field for every option that the kind of run and the workloads take.
std::vector<RunField> fieldsOfDescriptors(const RunDraft& draft, const RunSpec& spec) {
  std::vector<RunField> fields;
  for (const auto& [key, emptyValue] : fieldsOf(spec.work).values) fields.push_back(fieldOfOption(key, emptyValue));
  std::vector<std::string> presets;
  for (const WorkloadDescriptor* workload : workloadsOfDraft(draft, spec)) {
    for (const EngineSetting& setting : spec.kind().settingsOf(*workload)) addField(fields, fieldOfSetting(setting));
    for (const std::string& preset : workload->presetNames()) {
      if (std::ranges::count(presets, preset) == 0) presets.push_back(preset);
    }
  }
  for (RunField& field : fields) {
    if (field.key == "workload") field.choices = workloadChoices(draft.question().workloads());
    if (field.key == "preset") field.choices = choicesNamed(presets);
    describeDefault(field, draft, spec);
  }
  return fields;
}

/// The keys of the fields that stand outside the advanced section, in their order.
std::vector<std::string> mainKeysOf(const RunDraft& draft, const RunSpec& spec) {
  RunOptions chosen = optionsOf(spec);
  chosen.erase("batch_script");
  if (draft.isBatchScript()) chosen.set("batch_script", "");
  const bool isStudy = draft.question().variesNodes;
  std::vector<std::string> keys{"workload", launcherKey};
  for (const std::string_view key : spec.kind().controls(chosen)) {
    if (key == "ranks_per_node") continue;
    if (key == "batch" && isStudy) keys.insert(keys.end(), {studyKey, "global_batch"});
    keys.emplace_back(key);
  }
  keys.insert(keys.end(), {"node_count", "partition", "account", sizesKey, "ranks_per_node", "repeats"});
  return keys;
}

bool isPlacementKey(const std::string& key) {
  bool found = key == sizesKey || key == "repeats";
  const RunPlacement placement;
  RunPlacement::forEachField(placement, [&](const char* own, const auto&) { found = found || key == own; });
  return found;
}

/// False for an option that the form sets in another way, or that the other choices rule out.
bool getsField(const RunField& field, const RunDraft& draft, const RunSpec& spec) {
  const auto isOneOf = [&field](std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, field.key) != keys.end();
  };
  const RunQuestion& question = draft.question();
  if (isOneOf({"nodes", "environment", "pass_environment", "mode"})) return false;
  if (question.fixedSettings.contains(field.key)) return false;
  if (isOneOf({"workload"})) return field.choices.size() > 1;
  if (isOneOf({"node_count", "partition", "account"})) return draft.isOnCluster();
  if (isOneOf({"ranks_per_node"})) return std::ranges::count(spec.kind().controls({}), field.key) > 0;
  if (isOneOf({"steps", "warmup_steps"})) return !spec.timesToTrain();
  if (isOneOf({"command"})) return !draft.isBatchScript();
  if (isOneOf({"batch_script", "script_arguments", "log_files"})) return draft.isBatchScript();
  if (isOneOf({"batch", "global_batch"}) && question.variesNodes)
    return (field.key == "global_batch") == (draft.study() == Study::Strong);
  return true;
}

/// The name of the axis that varies an option. Empty if a sweep cannot vary it.
std::string axisOfOption(const std::string& key) {
  if (key == "ranks_per_node") return "ranks";
  if (key == "node_count") return "nodes";
  const bool hasOwnName = key == "workload" || key == "precision" || key == "batch" || key == "global_batch";
  return hasOwnName || !declarationsOf(key).empty() ? key : "";
}

}  // namespace

std::vector<RunField> formFieldsOf(const RunDraft& draft) {
  const RunSpec spec = draft.spec();
  std::vector<RunField> fields = fieldsOfDescriptors(draft, spec);
  if (spec.isCommand()) fields.push_back(launcherField());
  if (draft.question().variesNodes) fields.push_back(sizesField(spec.placement.nodeTotal()));
  if (draft.question().variesNodes && spec.is<TrainingSpec>()) fields.push_back(studyField());
  std::erase_if(fields, [&](const RunField& field) { return !getsField(field, draft, spec); });

  const std::vector<std::string> mainKeys = mainKeysOf(draft, spec);
  const auto position = [&mainKeys](const RunField& field) { return std::ranges::find(mainKeys, field.key); };
  std::ranges::stable_sort(fields, {}, position);
  for (RunField& field : fields) {
    if (position(field) != mainKeys.end())
      field.section = isPlacementKey(field.key) ? RunField::Section::Placement : RunField::Section::Work;
    field.isVaried = std::ranges::count(draft.sweep, axisOfOption(field.key), &SweepAxis::name) > 0;
  }
  return fields;
}

std::vector<RunField> sweepFieldsOf(const RunDraft& draft) {
  const RunSpec spec = draft.spec();
  std::vector<RunField> axes;
  for (RunField field : formFieldsOf(draft)) {
    field.key = axisOfOption(field.key);
    if (field.key.empty() || field.key == "nodes") continue;
    if (field.key == "workload") {
      // All runs of a sweep are of one kind.
      std::erase_if(field.choices, [&spec](const auto& choice) { return !spec.kind().findWorkload(choice.value); });
      if (field.choices.size() < 2) continue;
    }
    if (field.type == RunField::Type::Switch) field.choices = {{"false", "Off"}, {"true", "On"}};
    axes.push_back(std::move(field));
  }
  if (!draft.question().variesNodes)
    axes.push_back({.key = "nodes", .type = RunField::Type::Integer, .label = "Number of nodes"});
  if (const EngineSetting* mode = findSetting(spec.kind().settings, "mode")) axes.push_back(fieldOfSetting(*mode));
  axes.push_back({.key = std::string(variableAxis), .label = "Environment variable"});

  // The list starts with what users vary most often.
  const std::vector<std::string> usual{"batch", "precision", "ranks", "nodes", "workload", std::string(variableAxis)};
  std::ranges::stable_sort(axes, {}, [&usual](const RunField& field) { return std::ranges::find(usual, field.key); });
  return axes;
}

const RunField* findSweepField(const std::vector<RunField>& fields, const std::string& axis) {
  const std::string key = axis.starts_with(variableAxis) ? std::string(variableAxis) : axis;
  const auto found = std::ranges::find(fields, key, &RunField::key);
  return found == fields.end() ? nullptr : &*found;
}

}  // namespace pitwall
