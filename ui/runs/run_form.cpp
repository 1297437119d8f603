#include "ui/runs/run_form.h"

#include <QToolButton>
#include <QVBoxLayout>

#include "app/runs/nodes.h"
#include "ui/qt_text.h"
#include "ui/runs/field_list.h"
#include "ui/runs/form_parts.h"
#include "ui/runs/sweep_editor.h"
#include "ui/runs/toggle_row.h"
#include "ui/runs/variables_editor.h"

namespace pitwall {

RunForm::RunForm()
    : work_(new FieldList(RunField::Section::Work)),
      placement_(new FieldList(RunField::Section::Placement)),
      advanced_(new FieldList(RunField::Section::Advanced)),
      nodes_(new ToggleRow("runNodes")),
      sweep_(new SweepEditor),
      variables_(new VariablesEditor),
      showAdvanced_(form::newLink("advanced", {})) {
  showAdvanced_->setCheckable(true);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 8, 0);
  layout->setSpacing(form::rowSpacing);
  layout->addWidget(work_);
  layout->addSpacing(form::rowSpacing);
  layout->addWidget(form::newRow(tr("Nodes"), nodes_));
  layout->addWidget(placement_);
  layout->addSpacing(form::rowSpacing);
  layout->addWidget(form::newRow(tr("Vary"), sweep_));
  layout->addWidget(form::newRow(tr("Environment"), variables_));
  layout->addWidget(advanced_);
  layout->addStretch(1);

  for (const FieldList* list : {work_, placement_, advanced_}) {
    connect(list, &FieldList::edited, this, [this](const std::string& key, const RunOptions::Value& value) {
      draft_.set(key, value);
      showDraft();
    });
  }
  connect(nodes_, &ToggleRow::toggled, this, [this](const std::string& name, bool isOn) {
    draft_.toggleNode(name, isOn);
    showDraft();
  });
  connect(sweep_, &SweepEditor::changed, this, [this] {
    draft_.sweep = sweep_->sweep();
    showDraft();
  });
  connect(variables_, &VariablesEditor::changed, this, [this] {
    draft_.variables = variables_->variables();
    showDraft();
  });
  connect(showAdvanced_, &QToolButton::clicked, this, [this](bool isOpen) {
    showDraft();
    if (isOpen) emit advancedOpened(advanced_);
  });
}

QWidget* RunForm::advancedLink() const { return showAdvanced_; }

void RunForm::setDraft(RunDraft draft) {
  draft_ = std::move(draft);
  variables_->setVariables(draft_.variables);
  showDraft();
}

void RunForm::setQuestion(const RunQuestion& question) {
  draft_.setQuestion(question);
  showDraft();
}

void RunForm::setKnownNodes(std::vector<StoredNode> nodes) {
  draft_.setKnownNodes(std::move(nodes));
  showDraft();
}

void RunForm::showNodes() {
  std::vector<RunField::Choice> choices{{std::string(localNode), tr("This machine").toStdString()}};
  for (const StoredNode& node : draft_.knownNodes())
    choices.push_back({node.profile.name, node.profile.name + " · " + shortHardwareOf(node)});
  nodes_->setChoices(choices, draft_.nodes());
}

void RunForm::showDraft() {
  const std::vector<RunField> fields = formFieldsOf(draft_);
  for (FieldList* list : {work_, placement_, advanced_}) list->setFields(fields, draft_.options());
  showNodes();
  sweep_->showDraft(draft_);

  QStringList given;
  for (const RunField& field : fields) {
    if (field.section == RunField::Section::Advanced && draft_.options().has(field.key)) given << qtText(field.label);
  }
  constexpr qsizetype maxNamesShown = 4;
  QString about = tr("each further setting of this workload, with its default");
  if (!given.isEmpty())
    about = given.size() > maxNamesShown ? tr("%1 settings changed").arg(given.size())
                                         : tr("%1 changed").arg(given.join(", "));
  showAdvanced_->setText(tr("%1 Advanced: %2").arg(showAdvanced_->isChecked() ? "▼" : "▶", about));
  advanced_->setVisible(showAdvanced_->isChecked());
  emit changed();
}

}  // namespace pitwall
