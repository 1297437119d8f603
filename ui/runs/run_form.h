#pragma once

#include <QWidget>

#include "app/runs/run_draft.h"

class QToolButton;

namespace pitwall {

class FieldList;
class SweepEditor;
class ToggleRow;
class VariablesEditor;

/// Edits a draft of a run. Which rows it has follows from the draft's question and from the descriptors.
class RunForm : public QWidget {
  Q_OBJECT

 public:
  RunForm();

  const RunDraft& draft() const { return draft_; }
  /// Opens and closes the advanced section. The caller must place it, outside the area that scrolls.
  QWidget* advancedLink() const;
  void setDraft(RunDraft draft);
  void setQuestion(const RunQuestion& question);
  void setKnownNodes(std::vector<StoredNode> nodes);

 signals:
  void changed();
  /// The user has opened the advanced section, which starts at this widget.
  void advancedOpened(QWidget* start);

 private:
  void showDraft();
  void showNodes();

  RunDraft draft_;
  FieldList* work_;
  FieldList* placement_;
  FieldList* advanced_;
  ToggleRow* nodes_;
  SweepEditor* sweep_;
  VariablesEditor* variables_;
  QToolButton* showAdvanced_;
};

}  // namespace pitwall
