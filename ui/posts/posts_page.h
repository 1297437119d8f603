#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/library_client.h"
#include "ui/posts/posts_client.h"

class QComboBox;
class QHBoxLayout;
class QPushButton;
class QSettings;
class QStackedLayout;

namespace pitwall {

class ExplorePage;
class NotesView;
class PostActions;
class PostEditor;
class PostPreview;

/// A post's text beside its preview, above the list of what to look at before publishing it.
class PostsPage : public QWidget {
  Q_OBJECT

 public:
  /// The settings keep which posts were open.
  PostsPage(LibraryClient& library, ExplorePage& explore, QSettings& settings, QWidget* parent = nullptr);
  ~PostsPage() override;

  PostActions& postActions() const { return *actions_; }
  /// Adds a button beside the page's own.
  void addButton(QAction* action);
  /// Draws the post again, as after a change of the brand.
  void redraw();
  /// True once the text has been saved and drawn.
  bool isSettled() const { return client_.isSettled() && !drawTimer_.isActive(); }

 signals:
  /// The user wants to see these results under Explore.
  void viewRequested(const pitwall::View& view);
  void reported(const QString& summary, const pitwall::Diagnostics& diagnostics);
  void failed(const QString& message);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QWidget* createWorkspace();
  QWidget* createChecks();
  void connectClient();
  void setResults(const ResultSnapshot& results);
  void showList(const QStringList& paths);
  void showOpened(const std::string& text);
  void showDrawn(const CheckedPost& checked);
  void followCheck(const PublishingCheck& shown);

  LibraryClient& library_;
  QSettings& settings_;
  QString recentKey_;  ///< The setting that lists this database's recent posts, the latest first.
  PostsClient client_;
  CheckedPost checked_;
  QTimer drawTimer_;
  QTimer pollTimer_;
  PostEditor* editor_;
  PostPreview* preview_;
  PostActions* actions_;
  NotesView* notes_ = nullptr;
  QComboBox* posts_ = nullptr;
  QHBoxLayout* buttons_ = nullptr;
  QPushButton* acceptChanges_ = nullptr;
  QStackedLayout* pages_ = nullptr;
};

}  // namespace pitwall
