#pragma once

#include <QHash>
#include <QImage>
#include <QTextDocument>
#include <QTextOption>

#include "app/posts/drawn_post.h"

namespace pitwall {

/// A post as Qt's rich text, for the preview and the PDF. It never reads a file or an address that the post names.
class PostDocument : public QTextDocument {
 public:
  explicit PostDocument(QObject* parent = nullptr);

  struct Frame {
    QSizeF largestImage;
    double pixelRatio = 1;
    int fontPixels = 15;
  };

  /// Charts that have not changed since the last call are not rendered again. Throws Error.
  void setPost(const DrawnPost& post, const Frame& frame, const FigureRecord* accepted = nullptr);

  /// setPost() breaks lines only between words.
  void setWrapMode(QTextOption::WrapMode mode);

 protected:
  QVariant loadResource(int type, const QUrl& name) override;

 private:
  QImage chartImage(const PostFigure& figure, const Frame& frame, QHash<QString, QImage>& used);
  void fitImages(const Frame& frame);

  QHash<QString, QImage> images_;  ///< By their names in the text.
  QHash<QString, QImage> charts_;  ///< By a digest of all that decides how they look.
  BrandPtr brand_;
};

}  // namespace pitwall
