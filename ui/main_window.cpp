#include "ui/main_window.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "app/services/library.h"
#include "core/model/text.h"
#include "ui/appearance_menu.h"
#include "ui/brand/brand_actions.h"
#include "ui/database_menu.h"
#include "ui/explore/explore_page.h"
#include "ui/explore/saved_views_menu.h"
#include "ui/help/help_menu.h"
#include "ui/imports/import_actions.h"
#include "ui/message_bar.h"
#include "ui/nodes/nodes_page.h"
#include "ui/posts/post_actions.h"
#include "ui/posts/posts_page.h"
#include "ui/publish/publisher.h"
#include "ui/qt_text.h"
#include "ui/runs/desktop_notification.h"
#include "ui/runs/runs_page.h"
#include "ui/sharing/share_actions.h"
#include "ui/shortcut_guard.h"
#include "ui/top_bar.h"

namespace pitwall {
namespace {

QStringList acceptLocalFiles(QDropEvent& event) {
  QStringList files;
  for (const QUrl& url : event.mimeData()->urls()) {
    if (url.isLocalFile()) files << url.toLocalFile();
  }
  event.setDropAction(Qt::CopyAction);  // After a move action, the file manager would delete the files.
  event.setAccepted(!files.isEmpty());
  return files;
}

/// The title names the database, unless it is the one that Pitwall opens by default.
QString windowTitleFor(const std::string& databasePath) {
  const QFileInfo file(QFile::decodeName(databasePath.c_str()));
  QString named = file.fileName() + " – Pitwall";
  try {
    return storedPath(databasePath) == storedPath(defaultDatabasePath()) ? "Pitwall" : named;
  } catch (const Error&) {
    return named;  // Without a home folder, no database is the default.
  }
}

}  // namespace

MainWindow::MainWindow(const std::string& databasePath) : library_(databasePath), runs_(databasePath, *this) {
  library_.preload();
  setWindowTitle(windowTitleFor(databasePath));
  setAcceptDrops(true);
  menuBar()->setStyleSheet(
      "QMenuBar { background: palette(base); padding-left: 6px } QMenuBar::item { padding: 4px 8px; border-radius: "
      "4px } QMenuBar::item:selected { background: palette(midlight) }");
  new ShortcutGuard(*this);
  createFileMenu();
  createPages();
  createViewMenus();
  connectClients();
  connectPosts();
  connectRuns();
  library_.open();
  restoreLayout();
}

void MainWindow::restoreLayout() {
  const QSize wanted(1440, 900);
  const QSize available = screen()->availableSize() - QSize(0, 30);
  resize(wanted.boundedTo(available).expandedTo({1024, 640}));
  // Wayland does not tell how much of the screen the desktop's panels take, so only its compositor can fill a small
  // one.
  const bool mayOverflow = QGuiApplication::platformName() == "wayland" && wanted.boundedTo(available) != wanted;
  if (!restoreGeometry(settings_.value("geometry").toByteArray()) && mayOverflow) setWindowState(Qt::WindowMaximized);
  pages_->setCurrentIndex(settings_.value("page").toInt());
  explore_->restoreLayout();
}

void MainWindow::confirmQuitWhileStarting() {
  auto* question = new QMessageBox(QMessageBox::Warning, tr("Quit"),
                                   tr("A run is still starting, and quitting now cancels it. If you wait until it has "
                                      "started, it keeps running after you quit."),
                                   QMessageBox::NoButton, this);
  question->setAttribute(Qt::WA_DeleteOnClose);
  QPushButton* quit = question->addButton(tr("Cancel the run and &quit"), QMessageBox::DestructiveRole);
  quit->setObjectName("quitAnyway");
  question->setDefaultButton(question->addButton(tr("&Wait"), QMessageBox::RejectRole));
  connect(
      quit, &QPushButton::clicked, this,
      [this] {
        quitConfirmed_ = true;
        close();
      },
      Qt::QueuedConnection);
  question->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (runs_.isStarting() && !quitConfirmed_) {
    event->ignore();
    return confirmQuitWhileStarting();
  }
  settings_.setValue("geometry", saveGeometry());
  settings_.setValue("page", pages_->currentIndex());
  explore_->saveLayout();
  QMainWindow::closeEvent(event);
}

// The pages use the clients, so they must be destroyed before those members are.
MainWindow::~MainWindow() { delete takeCentralWidget(); }

void MainWindow::createFileMenu() {
  QMenu* file = fileMenu_ = menuBar()->addMenu(tr("&File"));
  databases_ = new DatabaseMenu(library_, settings_, *file, this);
  file->addSeparator();
  imports_ = new ImportActions(library_, *file, this);
  file->addSeparator();
  newRun_ = file->addAction(tr("&New run…"), QKeySequence::New, this, [this] { runsPage_->edit({}); });
  newRun_->setObjectName("newRun");
  newRun_->setIconText(tr("New run…"));
}

void MainWindow::createPages() {
  explore_ = new ExplorePage(library_, settings_, {imports_->importFolder(), imports_->loadCatalog(), newRun_});
  postsPage_ = new PostsPage(library_, *explore_, settings_);
  explore_->addFigureButton(postsPage_->postActions().addFigure, false);
  publisher_ = new Publisher(*explore_, library_.databasePath());
  brand_ = new BrandActions(library_, *explore_, this);
  postsPage_->addButton(brand_->action());
  sharing_ = new ShareActions(library_, *explore_, this);
  nodesPage_ = new NodesPage(runs_);
  fileMenu_->addAction(nodesPage_->addAction());
  fileMenu_->addAction(publisher_->exportAction());
  fileMenu_->addAction(sharing_->action());
  fileMenu_->addSeparator();
  fileMenu_->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
  runsPage_ = new RunsPage(runs_, newRun_);
  pages_ = new QStackedWidget;
  auto* topBar = new TopBar(*pages_, {imports_->importFolder(), newRun_});
  topBar->addPage(explore_, tr("Explore"));
  topBar->addPage(postsPage_, tr("Posts"));
  topBar->addPage(runsPage_, tr("Runs"));
  topBar->addPage(nodesPage_, tr("Nodes"));
  auto* centre = new QWidget;
  auto* layout = new QVBoxLayout(centre);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(topBar);
  layout->addWidget(pages_, 1);
  messages_ = new MessageBar(centre);
  setCentralWidget(centre);
}

void MainWindow::createViewMenus() {
  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  edit->addActions(publisher_->copyActions());
  QMenu* view = menuBar()->addMenu(tr("&View"));
  explore_->addToMenus(*edit, *view);
  edit->addSeparator();
  edit->addAction(brand_->action());
  view->addSeparator();
  view->addAction(tr("E&xplore"), Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                  [this] { pages_->setCurrentWidget(explore_); });
  view->addAction(tr("&Posts"), Qt::CTRL | Qt::SHIFT | Qt::Key_P, this,
                  [this] { pages_->setCurrentWidget(postsPage_); });
  view->addAction(tr("&Runs"), Qt::CTRL | Qt::Key_R, this, [this] { pages_->setCurrentWidget(runsPage_); });
  view->addAction(tr("&Nodes"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, this,
                  [this] { pages_->setCurrentWidget(nodesPage_); });
  fillAppearanceMenu(*view->addMenu(tr("&Theme")), settings_);
  menuBar()->addMenu(explore_->savedViews());
  postsPage_->postActions().addTo(*menuBar()->addMenu(tr("&Post")));
  fillHelpMenu(*menuBar()->addMenu(tr("&Help")), *this);
}

void MainWindow::connectClients() {
  connect(&library_, &LibraryClient::failed, messages_, &MessageBar::showError);
  connect(explore_, &ExplorePage::failed, messages_, &MessageBar::showError);
  connect(&library_, &LibraryClient::reported, messages_, &MessageBar::showReport);
  connect(&library_, &LibraryClient::importProgressed, messages_, &MessageBar::showProgress);
  connect(&library_, &LibraryClient::importFinished, this, &MainWindow::showImport);
  connect(&library_, &LibraryClient::pastedTableSaved, messages_, &MessageBar::dismissError);
  connect(imports_, &ImportActions::failed, messages_, &MessageBar::showError);
  connect(messages_, &MessageBar::cancelRequested, &library_, &LibraryClient::cancelImports);
  connect(explore_, &ExplorePage::wanted, this, [this] { pages_->setCurrentWidget(explore_); });
  connect(publisher_, &Publisher::reported, messages_, &MessageBar::showReport);
  connect(publisher_, &Publisher::failed, messages_, &MessageBar::showError);
  connect(brand_, &BrandActions::changed, explore_, &ExplorePage::redraw);
  connect(brand_, &BrandActions::reported, messages_, &MessageBar::showReport);
  connect(brand_, &BrandActions::failed, messages_, &MessageBar::showError);
  connect(sharing_, &ShareActions::reported, messages_, &MessageBar::showReport);
  connect(sharing_, &ShareActions::failed, messages_, &MessageBar::showError);
  connect(databases_, &DatabaseMenu::chosen, this, &MainWindow::requestDatabase);
  connect(databases_, &DatabaseMenu::failed, messages_, &MessageBar::showError);
}

void MainWindow::connectPosts() {
  PostActions* actions = &postsPage_->postActions();
  connect(postsPage_, &PostsPage::reported, messages_, &MessageBar::showReport);
  connect(postsPage_, &PostsPage::failed, messages_, &MessageBar::showError);
  connect(postsPage_, &PostsPage::viewRequested, this, [this](const View& view) {
    pages_->setCurrentWidget(explore_);
    explore_->openView(view);
  });
  connect(actions, &PostActions::wanted, this, [this] { pages_->setCurrentWidget(postsPage_); });
  connect(actions, &PostActions::shareRequested, sharing_, &ShareActions::sharePost);
  connect(brand_, &BrandActions::changed, postsPage_, &PostsPage::redraw);
  // On the Posts page, the keys for exporting and saving mean the post.
  for (const auto& [usual, ofPost] : {std::pair(publisher_->exportAction(), actions->exportAll),
                                      {explore_->findChild<QAction*>("saveView"), actions->save}}) {
    connect(pages_, &QStackedWidget::currentChanged, this, [this, usual, ofPost, keys = usual->shortcut()] {
      const bool isOnPosts = pages_->currentWidget() == postsPage_;
      usual->setShortcut(isOnPosts ? QKeySequence() : keys);
      ofPost->setShortcut(isOnPosts ? keys : QKeySequence());
    });
  }
}

void MainWindow::connectRuns() {
  connect(&runs_, &RunsClient::failed, messages_, &MessageBar::showError);
  // Runs are followed only once the results have loaded. Otherwise RunsClient could be the one that creates a new
  // database, and LibraryClient would not know that it has to load the catalogue.
  connect(&library_, &LibraryClient::resultsLoaded, &runs_, &RunsClient::follow);
  connect(runsPage_, &RunsPage::viewRequested, this, [this](const View& view) {
    pages_->setCurrentWidget(explore_);
    library_.refresh([this, view] { explore_->openView(view); });
  });
  connect(runsPage_, &RunsPage::ended, this,
          [this](const QString& summary, const QString& detail) { notifyDesktop(*this, summary, detail); });
  connect(runsPage_, &RunsPage::failed, messages_, &MessageBar::showError);
  connect(nodesPage_, &NodesPage::runRequested, runsPage_, &RunsPage::edit);
  connect(nodesPage_->addAction(), &QAction::triggered, this, [this] { pages_->setCurrentWidget(nodesPage_); });
  connect(&runs_, &RunsClient::runStarted, this, [this] {
    messages_->dismissError();
    pages_->setCurrentWidget(runsPage_);
  });
}

void MainWindow::requestDatabase(const std::string& path) {
  if (runs_.isStarting() || library_.isImporting()) {
    messages_->showError(
        tr("A run is starting or results are being imported, which a change of database would cancel. "
           "Try again when that has finished."));
  } else {
    emit databaseRequested(path);
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) { acceptLocalFiles(*event); }

void MainWindow::dropEvent(QDropEvent* event) {
  if (const QStringList files = acceptLocalFiles(*event); !files.isEmpty()) imports_->importPaths(files);
}

void MainWindow::showImport(const ImportReport& report) {
  QStringList elsewhere;
  if (report.results() > 0) {
    pages_->setCurrentWidget(explore_);
    for (const auto& [suite, count] : explore_->showImports(report.importPaths))
      elsewhere << tr("%1 under %2").arg(qtText(countOf(count, "")), qtText(std::string(traitsOf(suite).title)));
  }
  QString summary = qtText(report.summary());
  if (!elsewhere.isEmpty())
    summary += tr(" Some are in another suite, which you can choose beside the search: %1.").arg(elsewhere.join(", "));
  messages_->showReport(summary, report.diagnostics);
}

}  // namespace pitwall
