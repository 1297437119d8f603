#include "ui/explore/saved_views_menu.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include "core/model/text.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

SavedViewsMenu::SavedViewsMenu(QWidget* parent) : QMenu(tr("Saved vie&ws"), parent) {
  setObjectName("savedViews");
  save_ = addAction(QString(), QKeySequence::Save, this, &SavedViewsMenu::save);
  save_->setObjectName("saveView");
  addAction(tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &SavedViewsMenu::askForName)
      ->setObjectName("saveViewAs");
  deletion_ = addMenu(tr("&Delete"));
  report_ = addAction(tr("Export as a &report…"), this, &SavedViewsMenu::askForReport);
  report_->setObjectName("report");
  addSeparator();
  setNames({});
}

void SavedViewsMenu::setNames(std::vector<std::string> names) {
  names_ = std::move(names);
  qDeleteAll(std::exchange(entries_, {}));
  deletion_->clear();
  for (const std::string& name : names_) {
    entries_ << addAction(menuText(name), this, [this, name] { emit openRequested(name); });
    deletion_->addAction(menuText(name), this, [this, name] { confirmDeletion(name); });
  }
  deletion_->setEnabled(!names_.empty());
  report_->setEnabled(!names_.empty());
  // A view that has been deleted is no longer open.
  setOpenView(std::ranges::count(names_, openView_) > 0 ? openView_ : "");
}

void SavedViewsMenu::setOpenView(const std::string& name) {
  openView_ = name;
  save_->setText(name.empty() ? tr("&Save this view…") : tr("&Save “%1”").arg(menuText(name)));
  emit openViewChanged(isModified_ && !name.empty() ? tr("%1 (modified)").arg(qtText(name)) : qtText(name));
}

void SavedViewsMenu::setModified(bool isModified) {
  if (std::exchange(isModified_, isModified) != isModified) setOpenView(openView_);
}

void SavedViewsMenu::save() {
  if (openView_.empty()) return askForName();
  emit saveRequested(openView_, true);
}

void SavedViewsMenu::askForName() {
  auto* dialog = new QDialog(parentWidget());
  auto* name = new QLineEdit;
  name->setObjectName("viewName");
  setUpFormDialog(*dialog, tr("Save this view"),
                  tr("A view keeps the filter, the selection, the chart or table with its options, and the export's "
                     "titles, labels and size."),
                  tr("Save"))
      ->addRow(tr("&Name"), name);
  QPushButton* accept = acceptButtonOf(*dialog);
  accept->setEnabled(false);
  connect(name, &QLineEdit::textChanged, accept,
          [accept](const QString& text) { accept->setEnabled(!text.trimmed().isEmpty()); });
  name->setText(qtText(suggestion_));
  name->selectAll();
  name->setFocus();
  connect(dialog, &QDialog::accepted, this, [this, name] {
    const std::string typed(trimmed(printable(name->text().toStdString())));
    if (typed != openView_ && std::ranges::count(names_, typed) > 0) return confirmReplacement(typed);
    emit saveRequested(typed, typed == openView_);
  });
  dialog->open();
}

void SavedViewsMenu::confirmReplacement(const std::string& name) {
  auto* dialog = new QDialog(parentWidget());
  dialog->setObjectName("confirmReplacement");
  setUpFormDialog(*dialog, tr("Replace a view"),
                  tr("Another view is saved as “%1”. Replace it with this one?").arg(qtText(name)), tr("Replace"));
  // The Enter key that confirmed the name must not also confirm the loss of a view.
  QPushButton* cancel = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Cancel);
  cancel->setDefault(true);
  cancel->setFocus();
  connect(dialog, &QDialog::accepted, this, [this, name] { emit saveRequested(name, true); });
  dialog->open();
}

void SavedViewsMenu::confirmDeletion(const std::string& name) {
  auto* dialog = new QDialog(parentWidget());
  setUpFormDialog(*dialog, tr("Delete a view"),
                  tr("Delete the view “%1”? Its results are not deleted.").arg(qtText(name)), tr("Delete"));
  connect(dialog, &QDialog::accepted, this, [this, name] { emit deleteRequested(name); });
  dialog->open();
}

void SavedViewsMenu::askForReport() {
  auto* dialog = new QDialog(parentWidget());
  auto* title = new QLineEdit(tr("Benchmark report"));
  auto* views = new QListWidget;
  views->setDragDropMode(QAbstractItemView::InternalMove);
  for (const std::string& name : names_) (new QListWidgetItem(qtText(name), views))->setCheckState(Qt::Checked);
  QFormLayout* form = setUpFormDialog(*dialog, tr("Export as a report"),
                                      tr("Writes report.md and report.html into a folder, with each view's image, data "
                                         "and footnote. Drag the views into order."),
                                      tr("Choose folder…"));
  form->addRow(tr("&Title"), title);
  form->addRow(tr("&Views"), views);
  connect(dialog, &QDialog::accepted, this, [this, title, views] {
    std::vector<std::string> chosen;
    for (int row = 0; row < views->count(); ++row) {
      if (views->item(row)->checkState() == Qt::Checked) chosen.push_back(views->item(row)->text().toStdString());
    }
    newFileDialog(parentWidget(), tr("Choose the report's folder"), QFileDialog::Directory, FileUse::Export,
                  [this, chosen, heading = title->text().toStdString()](const QStringList& paths) {
                    emit reportRequested(chosen, heading, filePathOf(paths.front()));
                  })
        ->open();
  });
  dialog->open();
}

}  // namespace pitwall
