#pragma once

#include <QObject>

#include "core/model/diagnostic.h"

class QAction;

namespace pitwall {

class ExplorePage;
class LibraryClient;

/// File ▸ Share…, which writes a bundle for a colleague.
class ShareActions : public QObject {
  Q_OBJECT

 public:
  ShareActions(LibraryClient& library, ExplorePage& page, QWidget* window);

  QAction* action() const { return action_; }

 public slots:
  /// Opens the dialog with just this post and what it draws. The post is read from its file, so save it first.
  void sharePost(const QString& path);

 signals:
  void reported(const QString& summary, const pitwall::Diagnostics& diagnostics);
  void failed(const QString& message);

 private:
  LibraryClient& library_;
  ExplorePage& page_;
  QWidget* window_;
  QAction* action_;
};

}  // namespace pitwall
