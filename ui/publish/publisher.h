#pragma once

#include <QObject>

#include "app/services/chart_export.h"
#include "core/model/diagnostic.h"

class QAction;

namespace pitwall {

class ExplorePage;

/// The actions that export the current chart or table to a file or the clipboard.
class Publisher : public QObject {
  Q_OBJECT

 public:
  Publisher(ExplorePage& page, const std::string& databasePath);

  QAction* exportAction() const { return export_; }
  QList<QAction*> copyActions() const { return {copyImage_, copyCommand_}; }

 signals:
  void reported(const QString& summary, const pitwall::Diagnostics& diagnostics);
  void failed(const QString& message);

 private:
  void openDialog();
  void copyImage();
  void report(const QString& summary, const std::vector<std::string>& warnings);
  /// Calls `action` once the latest view has been drawn, so that an outdated chart is never exported.
  void whenDrawn(void (Publisher::*action)());

  ExplorePage& page_;
  std::string database_;  ///< The database's path, or empty for the default database.
  QAction* export_;
  QAction* copyImage_;
  QAction* copyCommand_;
};

}  // namespace pitwall
