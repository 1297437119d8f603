#pragma once

#include <QFileDialog>
#include <QObject>
#include <functional>
#include <string>

class QMenu;

namespace pitwall {

class LibraryClient;

/// Every way to bring results in or take them out again, with the dialogs that each needs.
class ImportActions : public QObject {
  Q_OBJECT

 public:
  /// Adds the actions to the menu. Dialogs open over the window.
  ImportActions(LibraryClient& library, QMenu& menu, QWidget* window);

  QAction* importFolder() const { return importFolder_; }
  QAction* loadCatalog() const { return loadCatalog_; }
  /// Tables among them are previewed first.
  void importPaths(const QStringList& paths, const std::string& round = "");

 signals:
  void failed(const QString& message);

 private:
  void chooseFiles(const QString& title, QFileDialog::FileMode mode,
                   const std::function<void(const QStringList&)>& onChosen);
  void previewTable(const std::string& file);
  void pasteTable();
  void askForRound(const QStringList& paths);

  LibraryClient& library_;
  QWidget* window_;
  QAction* importFolder_ = nullptr;
  QAction* loadCatalog_ = nullptr;
};

}  // namespace pitwall
