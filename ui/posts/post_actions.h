#pragma once

#include <QObject>

#include "app/posts/post_export.h"
#include "core/model/diagnostic.h"
#include "ui/posts/posts_client.h"

class QAction;
class QMenu;

namespace pitwall {

class ExplorePage;
class PostEditor;

/// The actions on a post as a whole, and those that bring figures and values into it, with their dialogs.
class PostActions : public QObject {
  Q_OBJECT

 public:
  PostActions(PostsClient& client, PostEditor& editor, ExplorePage& explore, QWidget* page);

  void addTo(QMenu& menu) const;

  QAction* const create;
  QAction* const open;
  QAction* const save;
  QAction* const addFigure;
  QAction* const insertValue;
  QAction* const exportAll;
  QAction* const share;

 signals:
  /// The Posts page should be in front.
  void wanted();
  /// The text or its record of figures has changed in a way that must be drawn at once.
  void changed();
  void shareRequested(const QString& path);
  void reported(const QString& summary, const pitwall::Diagnostics& diagnostics);
  void failed(const QString& message);

 private:
  void updateStates();
  void askForTemplate();
  void askForFile();
  void askForCopy();
  void askForValue();
  void confirmDeletion();
  void addShownFigure();
  void askForExport(const CheckedPost& checked);
  void writeExport(const std::shared_ptr<const DrawnPost>& post, const PostExportRequest& request);
  void writeReportOfViews(const std::vector<std::string>& names, const std::string& title, const std::string& folder);
  /// Reports the outcome, and returns whether the files were written.
  bool tryExport(const QString& summary, const std::function<Exported()>& write);

  PostsClient& client_;
  PostEditor& editor_;
  ExplorePage& explore_;
  QWidget* page_;
  QAction* saveAs_;
  QAction* remove_;
};

}  // namespace pitwall
