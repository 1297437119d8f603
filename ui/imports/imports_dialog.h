#pragma once

#include <QDialog>

namespace pitwall {

class LibraryClient;

/// Lists what has been imported, and deletes the import that the user picks.
class ImportsDialog : public QDialog {
  Q_OBJECT

 public:
  ImportsDialog(LibraryClient& library, QWidget* parent);
};

}  // namespace pitwall
