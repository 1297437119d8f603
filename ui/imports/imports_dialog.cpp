#include "ui/imports/imports_dialog.h"

#include <QListWidget>
#include <QPushButton>

#include "core/model/text.h"
#include "ui/library_client.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

ImportsDialog::ImportsDialog(LibraryClient& library, QWidget* parent) : QDialog(parent) {
  QFormLayout* form =
      setUpFormDialog(*this, tr("Delete an import"),
                      tr("Deleting an import removes its results from Pitwall. Its files, your notes and corrections, "
                         "and the catalogue's results are kept, so importing it again restores everything. The results "
                         "of runs are deleted on the Runs page. A bundle takes its edits and views along, unless you "
                         "have changed them."),
                      tr("Delete"));
  auto* list = new QListWidget;
  list->setObjectName("imports");
  list->setAccessibleName(tr("Imports"));
  list->setMinimumWidth(560);
  form->addRow(list);
  list->setFocus();
  QPushButton* remove = acceptButtonOf(*this);
  remove->setEnabled(false);
  connect(list, &QListWidget::itemSelectionChanged, this,
          [list, remove] { remove->setEnabled(!list->selectedItems().isEmpty()); });
  connect(&library, &LibraryClient::importsListed, this, [list](const std::vector<ImportSummary>& imports) {
    list->clear();
    for (const ImportSummary& summary : imports) {
      auto* item = new QListWidgetItem(qtText(summary.path + "  (" + countOf(summary.results, "result") + ")"), list);
      item->setData(Qt::UserRole, QByteArray::fromStdString(summary.path));
    }
    if (imports.empty()) (new QListWidgetItem(tr("Nothing has been imported yet."), list))->setFlags(Qt::NoItemFlags);
  });
  connect(this, &QDialog::accepted, &library, [&library, list] {
    for (const QListWidgetItem* item : list->selectedItems())
      library.removeImport(item->data(Qt::UserRole).toByteArray().toStdString());
  });
  library.requestImports();
}

}  // namespace pitwall
