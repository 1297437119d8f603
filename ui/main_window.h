#pragma once

#include <QMainWindow>
#include <QSettings>
#include <string>

#include "ui/library_client.h"
#include "ui/runs/runs_client.h"

class QStackedWidget;

namespace pitwall {

class BrandActions;
class DatabaseMenu;
class ExplorePage;
class ImportActions;
class MessageBar;
class NodesPage;
class PostsPage;
class Publisher;
class RunsPage;
class ShareActions;

/// The menus and the pages, and the wiring between them.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const std::string& databasePath);
  ~MainWindow() override;

 signals:
  /// The user wants to work in another database. A WindowOwner then replaces this window.
  void databaseRequested(const std::string& path);

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void createFileMenu();
  void createPages();
  void createViewMenus();
  void restoreLayout();
  void confirmQuitWhileStarting();
  void connectClients();
  void connectPosts();
  void connectRuns();
  void requestDatabase(const std::string& path);
  void showImport(const ImportReport& report);

  LibraryClient library_;
  RunsClient runs_;
  QSettings settings_{QSettings::IniFormat, QSettings::UserScope, "pitwall", "window"};
  QMenu* fileMenu_ = nullptr;
  DatabaseMenu* databases_ = nullptr;
  ImportActions* imports_ = nullptr;
  QAction* newRun_ = nullptr;
  Publisher* publisher_ = nullptr;
  BrandActions* brand_ = nullptr;
  ShareActions* sharing_ = nullptr;
  MessageBar* messages_ = nullptr;
  QStackedWidget* pages_ = nullptr;
  ExplorePage* explore_ = nullptr;
  PostsPage* postsPage_ = nullptr;
  RunsPage* runsPage_ = nullptr;
  NodesPage* nodesPage_ = nullptr;
  bool quitConfirmed_ = false;
};

}  // namespace pitwall
