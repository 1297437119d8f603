#pragma once

#include <QTextBrowser>
#include <QTimer>
#include <memory>

#include "ui/posts/post_document.h"

namespace pitwall {

/// Shows a post as its readers will see it, on white whatever the window's theme. It draws only while it is visible.
class PostPreview : public QTextBrowser {
  Q_OBJECT

 public:
  explicit PostPreview(QWidget* parent = nullptr);

  /// What differs from `accepted` is marked.
  void setPost(std::shared_ptr<const DrawnPost> post, FigureRecord accepted);

 signals:
  void failed(const QString& message);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  void layOut();

  PostDocument* document_;
  std::shared_ptr<const DrawnPost> post_;
  FigureRecord accepted_;
  QTimer resizeTimer_;
};

}  // namespace pitwall
