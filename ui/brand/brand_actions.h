#pragma once

#include <QObject>

#include "core/model/diagnostic.h"

class QAction;

namespace pitwall {

class ExplorePage;
class LibraryClient;

/// Edit > Brand…
class BrandActions : public QObject {
  Q_OBJECT

 public:
  BrandActions(LibraryClient& library, ExplorePage& page, QWidget* window);

  QAction* action() const { return action_; }

 signals:
  void changed();
  void reported(const QString& summary, const pitwall::Diagnostics& diagnostics);
  void failed(const QString& message);

 private:
  QAction* action_;
};

}  // namespace pitwall
