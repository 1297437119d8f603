#pragma once

#include <QDialog>
#include <map>

#include "app/posts/post_export.h"
#include "ui/posts/posts_client.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace pitwall {

/// Asks where and in which formats to export a post, and says what its check still lists.
class PostExportDialog : public QDialog {
  Q_OBJECT

 public:
  PostExportDialog(const CheckedPost& checked, QWidget* parent);

  PostExportRequest request() const;

 private:
  void updateButton();

  QLineEdit* folder_;
  QComboBox* images_;
  std::map<PostFormat, QCheckBox*> formats_;
};

}  // namespace pitwall
