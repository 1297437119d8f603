#pragma once

#include <QTimer>
#include <QWidget>

#include "app/services/importer.h"

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace pitwall {

/// The banner that shows import progress, reports and errors. It floats over the empty middle of the top bar, so
/// that it moves nothing, and a short message covers nothing. A plain report of success goes away by itself.
class MessageBar : public QWidget {
  Q_OBJECT

 public:
  explicit MessageBar(QWidget* parent);

  void showProgress(const ImportProgress& progress);
  void showReport(const QString& summary, const Diagnostics& diagnostics);
  void showError(const QString& message);
  /// Hides the bar if it shows an error. Call it when the action that failed has succeeded.
  void dismissError();

 signals:
  void cancelRequested();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  enum class Level { Busy, Done, Warning, Error };
  void showMessage(Level level, const QString& text, const QString& details);
  void place();

  QLabel* text_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QPushButton* toggleDetails_;
  QPushButton* dismiss_;
  QPlainTextEdit* details_;
  Level level_ = Level::Done;
  QTimer expiry_;
};

}  // namespace pitwall
