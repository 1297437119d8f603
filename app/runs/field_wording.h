#pragma once

#include "app/runs/run_fields.h"

// The label, help and default of each field in the form for a new run.
namespace pitwall {

/// "Keep padding" for keep_padding.
std::string labelOfKey(const std::string& key);

/// Choices whose labels are their values.
std::vector<RunField::Choice> choicesNamed(const std::vector<std::string>& values);
/// Labels each workload with the title that its results will have.
std::vector<RunField::Choice> workloadChoices(const std::vector<std::string>& names);

/// The field for a member of RunSpec or of a kind of run. One that has no wording of its own is labelled by its key.
RunField fieldOfOption(const std::string& key, const RunOptions::Value& emptyValue);

/// The field for a setting. A help text that ends in "; by default …" gives the field its default.
RunField fieldOfSetting(const EngineSetting& setting);

/// Fills in a default that depends on the other choices.
void describeDefault(RunField& field, const RunDraft& draft, const RunSpec& spec);

// The fields for the keys that only a draft has.
RunField launcherField();
RunField studyField();
RunField sizesField(std::int64_t nodes);

}  // namespace pitwall
