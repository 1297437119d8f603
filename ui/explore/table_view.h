#pragma once

#include <QTextBrowser>
#include <string>
#include <vector>

#include "core/table/table_spec.h"

class QLineEdit;

namespace pitwall {

struct ChartColours;

/// Shows a table as it would be published: wrapped, with its notices and footnote. In a table that can be edited, each
/// cell is a link that opens an editor in its place, so that the keyboard reaches it too.
class TableView : public QTextBrowser {
  Q_OBJECT

 public:
  explicit TableView(QWidget* parent = nullptr);
  ~TableView() override;
  void setSpec(const TableSpec& spec);

 signals:
  /// Asks for an entry in View::cellEdits. The table changes only when setSpec() is called again.
  void cellEdited(const std::string& key, const std::string& text);
  void editsCleared();

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override;
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void render();
  void paintHighlight(const ChartColours& colours);
  void followLink(const QUrl& link);
  void editCell(int row, int column);
  void closeEditor(bool keepsText);
  void askForNewRow();

  TableSpec shown_;
  std::vector<std::size_t> shownColumns_;  ///< The indexes of the columns that people see.
  QLineEdit* editor_;
  std::string editedKey_;  ///< Empty unless the editor is open.
  QString textBeforeEdit_;
};

}  // namespace pitwall
