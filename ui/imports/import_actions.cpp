#include "ui/imports/import_actions.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>
#include <utility>

#include "core/ingest/reader.h"
#include "core/rules/round.h"
#include "ui/imports/imports_dialog.h"
#include "ui/imports/table_import_dialog.h"
#include "ui/library_client.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

ImportActions::ImportActions(LibraryClient& library, QMenu& menu, QWidget* window)
    : QObject(window), library_(library), window_(window) {
  importFolder_ = menu.addAction(tr("&Import folder…"), QKeySequence::Open, this, [this] {
    chooseFiles(tr("Import a folder of logs"), QFileDialog::Directory,
                [this](const QStringList& paths) { importPaths(paths); });
  });
  importFolder_->setObjectName("importFolder");
  importFolder_->setIconText(tr("Import…"));
  menu.addAction(tr("Import &logs, archives or tables…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this,
                 [this] {
                   chooseFiles(tr("Import logs, archives or tables"), QFileDialog::ExistingFiles,
                               [this](const QStringList& paths) { importPaths(paths); });
                 })
      ->setObjectName("importFiles");
  menu.addAction(tr("Import a colleague's &bundle…"), this,
                 [this] {
                   QFileDialog* dialog =
                       newFileDialog(window_, tr("Import a bundle"), QFileDialog::ExistingFiles, FileUse::Bundle,
                                     [this](const QStringList& paths) { importPaths(paths); });
                   dialog->setNameFilters({tr("Pitwall bundles (*.pitwall)"), tr("All files (*)")});
                   dialog->open();
                 })
      ->setObjectName("importBundle");
  menu.addAction(tr("Pas&te a table…"), Qt::CTRL | Qt::SHIFT | Qt::Key_V, this, &ImportActions::pasteTable)
      ->setObjectName("pasteTable");
  menu.addAction(tr("Import folder &as a round…"), this,
                 [this] {
                   chooseFiles(tr("Import a folder of logs"), QFileDialog::Directory,
                               [this](const QStringList& paths) { askForRound(paths); });
                 })
      ->setObjectName("importAsRound");
  menu.addAction(tr("Import &result IDs…"), this, [this] {
    chooseFiles(tr("Import a table with the columns result_id and system"), QFileDialog::ExistingFile,
                [this](const QStringList& paths) { library_.importResultIds(filePathOf(paths.front())); });
  });
  loadCatalog_ = menu.addAction(tr("Load &published results"), &library_, &LibraryClient::loadCatalog);
  menu.addAction(tr("&Delete an import…"), this, [this] { (new ImportsDialog(library_, window_))->open(); })
      ->setObjectName("deleteImport");
  connect(&library_, &LibraryClient::pastedTableSaved, this, &ImportActions::previewTable);
}

void ImportActions::chooseFiles(const QString& title, QFileDialog::FileMode mode,
                                const std::function<void(const QStringList&)>& onChosen) {
  newFileDialog(window_, title, mode, FileUse::Import, onChosen)->open();
}

void ImportActions::askForRound(const QStringList& paths) {
  auto* dialog = new QDialog(window_);
  auto* round = new QLineEdit;
  round->setObjectName("round");
  round->setPlaceholderText("5.1");
  setUpFormDialog(*dialog, tr("Import as a round"),
                  tr("Logs do not say which MLPerf round they belong to. The round decides their quality targets, "
                     "their reference convergence points and the results that they can be compared with."),
                  tr("Import"))
      ->addRow(tr("&Round"), round);
  round->setFocus();
  QPushButton* accept = acceptButtonOf(*dialog);
  accept->setEnabled(false);
  connect(round, &QLineEdit::textChanged, accept,
          [accept](const QString& text) { accept->setEnabled(canonicalRound(text.toStdString()).has_value()); });
  connect(dialog, &QDialog::accepted, this,
          [this, paths, round] { importPaths(paths, *canonicalRound(round->text().toStdString())); });
  dialog->open();
}

void ImportActions::importPaths(const QStringList& paths, const std::string& round) {
  std::vector<std::string> files;
  for (const QString& path : paths) {
    const std::string file = filePathOf(path);
    if (tableReader.matchesName(file)) {
      previewTable(file);
    } else {
      files.push_back(file);
    }
  }
  if (!files.empty()) library_.importPaths(std::move(files), round);
}

void ImportActions::previewTable(const std::string& file) { (new TableImportDialog(library_, file, window_))->open(); }

void ImportActions::pasteTable() {
  const QString text = QGuiApplication::clipboard()->text();
  if (text.trimmed().isEmpty()) {
    emit failed(tr("The clipboard contains no text. Copy a table, including its header row, and paste again."));
    return;
  }
  library_.keepPastedTable(text.toStdString());
}

}  // namespace pitwall
