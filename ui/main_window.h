#pragma once

#include <QFileDialog>
#include <QMainWindow>
#include <QSettings>
#include <functional>
#include <string>

#include "ui/library_client.h"
#include "ui/runs/runs_client.h"

class QTabWidget;

namespace pitwall {

class ExplorePage;
class MessageBar;
class NodesPage;
class Publisher;
class RunsPage;

/// The menus and the pages, and the wiring between them.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const std::string& databasePath);
  ~MainWindow() override;

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void createFileMenu();
  void createPages();
  void createViewMenus();
  void createAppearanceMenu(QMenu& menu);
  void restoreLayout();
  void connectClients();
  void chooseFiles(const QString& title, QFileDialog::FileMode mode,
                   const std::function<void(const QStringList&)>& onChosen);
  void importPaths(const QStringList& paths, const std::string& round = "");
  void previewTable(const std::string& file);
  void pasteTable();
  void askForRound(const QStringList& paths);
  void showImport(const ImportReport& report);

  LibraryClient library_;
  RunsClient runs_;
  QSettings settings_{QSettings::IniFormat, QSettings::UserScope, "pitwall", "window"};
  QMenu* fileMenu_ = nullptr;
  QAction* importFolder_ = nullptr;
  QAction* loadCatalog_ = nullptr;
  QAction* newRun_ = nullptr;
  Publisher* publisher_ = nullptr;
  MessageBar* messages_ = nullptr;
  QTabWidget* pages_ = nullptr;
  ExplorePage* explore_ = nullptr;
  RunsPage* runsPage_ = nullptr;
  NodesPage* nodesPage_ = nullptr;
};

}  // namespace pitwall
