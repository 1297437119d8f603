#pragma once

#include <QDialog>

class QTextBrowser;

namespace pitwall {

/// The manual's pages, and the notices beside them, with links and a history.
class ManualViewer : public QDialog {
  Q_OBJECT

 public:
  static constexpr const char* contentsPage = "README.md#manual";

  explicit ManualViewer(QWidget* parent);

  /// Where the manual and the notices are, in a package, an installation and a build alike.
  static QString folder();

  /// Takes a link from that folder.
  void showPage(const QString& link);

 private:
  QTextBrowser* text_;
};

}  // namespace pitwall
