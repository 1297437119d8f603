#include "ui/posts/post_preview.h"

#include <QResizeEvent>
#include <QScrollBar>

#include "ui/qt_text.h"

namespace pitwall {
namespace {

constexpr int previewMargin = 22;

}  // namespace

PostPreview::PostPreview(QWidget* parent) : QTextBrowser(parent), document_(new PostDocument(this)) {
  setObjectName("postPreview");
  setAccessibleName(tr("Preview of the post"));
  setFrameShape(QFrame::NoFrame);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  setOpenLinks(false);
  setDocument(document_);
  QPalette paper = palette();
  paper.setColor(QPalette::Base, Qt::white);
  paper.setColor(QPalette::Text, Qt::black);
  setPalette(paper);
  connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
    if (link.isRelative() && link.hasFragment()) scrollToAnchor(link.fragment());
  });
  resizeTimer_.setSingleShot(true);
  resizeTimer_.setInterval(120);
  connect(&resizeTimer_, &QTimer::timeout, this, &PostPreview::layOut);
}

void PostPreview::setPost(std::shared_ptr<const DrawnPost> post, FigureRecord accepted) {
  const bool isOtherPost = !post || !post_ || post->path != post_->path;
  post_ = std::move(post);
  accepted_ = std::move(accepted);
  if (isOtherPost) document_->clear();
  layOut();
}

void PostPreview::layOut() {
  if (!post_ || !isVisible()) return;
  const int position = verticalScrollBar()->value();
  try {
    document_->setPost(*post_,
                       {.largestImage = QSizeF(std::max(200, viewport()->width() - 2 * previewMargin - 1), 1e5),
                        .pixelRatio = devicePixelRatioF(),
                        .fontPixels = 14},
                       &accepted_);
  } catch (const Error& error) {
    emit failed(qtText(error.what()));
  }
  document_->setDocumentMargin(previewMargin);
  // Asking for the size finishes the layout, which the scroll bar's range follows.
  verticalScrollBar()->setValue(std::min(position, qRound(document_->size().height())));
}

void PostPreview::resizeEvent(QResizeEvent* event) {
  QTextBrowser::resizeEvent(event);
  if (event->size().width() != event->oldSize().width()) resizeTimer_.start();
}

void PostPreview::showEvent(QShowEvent* event) {
  QTextBrowser::showEvent(event);
  resizeTimer_.start();
}

}  // namespace pitwall
