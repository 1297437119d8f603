#include "ui/posts/post_document.h"

#include <fmt/format.h>

#include <QTextBlock>
#include <QTextCursor>

#include "app/posts/page_style.h"
#include "app/posts/post_pages.h"
#include "core/chart/chart_text.h"
#include "core/model/text.h"
#include "ui/charts/brand_art.h"
#include "ui/charts/chart_image.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

QString lookDigestOf(const PostFigure& figure, double ratio) {
  const ChartSpec& chart = figure.drawing.chart;
  std::string text =
      fmt::format("{} {} {} {} {}", ratio, figureBlock(figure.view), chartCsv(chart), altText(chart), chart.notes());
  for (const ChartSeries& series : chart.series) text += " " + std::to_string(series.colour);
  for (const std::string& label : labelsOf(chart)) text += label;
  return qtText(stableHash(text));
}

}  // namespace

PostDocument::PostDocument(QObject* parent) : QTextDocument(parent) { setUndoRedoEnabled(false); }

QImage PostDocument::chartImage(const PostFigure& figure, const Frame& frame, QHash<QString, QImage>& used) {
  const ImageStyle& style = figure.view.style;
  const double scale = std::min(1.0, frame.largestImage.width() / style.size.width);
  const QString digest = lookDigestOf(figure, scale * frame.pixelRatio);
  QImage image = charts_.value(digest);
  if (image.isNull()) {
    image = renderChartPixels(figure.drawing.chart, style, scale * frame.pixelRatio).image;
    image.setDevicePixelRatio(frame.pixelRatio);
  }
  return used[digest] = image;
}

void PostDocument::setPost(const DrawnPost& post, const Frame& frame, const FigureRecord* accepted) {
  if (!brand_ != !post.brand || (brand_ && *brand_ != *post.brand)) charts_.clear();
  brand_ = post.brand;
  QHash<QString, QImage> images{{richTextLogoName, logoOf(post.brand, Qt::white)}};
  QHash<QString, QImage> charts;
  for (const DrawnItem& item : post.items) {
    if (item.figure && !item.figure->view.table)
      images[qtText(imageNameOf(*item.figure, "png"))] = chartImage(*item.figure, frame, charts);
    if (!item.image) continue;
    // The name is a hash of the contents.
    const QString name = qtText(item.image->fileName);
    images[name] = images_.contains(name) ? images_[name] : QImage::fromData(QByteArrayView(item.image->bytes));
  }
  images_ = images;
  charts_ = charts;
  clear();
  const ChartFontScope font(fontFamilyOf(post.brand));
  setDefaultFont(chartFont(frame.fontPixels));
  setDefaultStyleSheet(qtText(richTextStyleSheet(post.brand)));
  setHtml("<body>" + qtText(writePage(post, {.kind = PageKind::RichText, .accepted = accepted})) + "</body>");
  setWrapMode(QTextOption::WordWrap);
  fitImages(frame);
}

void PostDocument::setWrapMode(QTextOption::WrapMode mode) {
  QTextOption option = defaultTextOption();
  option.setWrapMode(mode);
  setDefaultTextOption(option);
}

void PostDocument::fitImages(const Frame& frame) {
  std::vector<std::pair<int, QTextImageFormat>> found;
  for (QTextBlock block = begin(); block.isValid(); block = block.next()) {
    for (auto part = block.begin(); !part.atEnd(); ++part) {
      const QTextFragment fragment = part.fragment();
      for (int offset = 0; fragment.charFormat().isImageFormat() && offset < fragment.length(); ++offset)
        found.emplace_back(fragment.position() + offset, fragment.charFormat().toImageFormat());
    }
  }
  QTextCursor cursor(this);
  cursor.beginEditBlock();
  for (auto& [position, format] : found) {
    QSizeF size = images_.value(format.name()).deviceIndependentSize();
    if (size.isEmpty()) continue;
    if (size.boundedTo(frame.largestImage) != size) size.scale(frame.largestImage, Qt::KeepAspectRatio);
    format.setWidth(size.width());
    format.setHeight(size.height());
    cursor.setPosition(position);
    cursor.setPosition(position + 1, QTextCursor::KeepAnchor);
    cursor.setCharFormat(format);
  }
  cursor.endEditBlock();
}

QVariant PostDocument::loadResource(int /*type*/, const QUrl& name) {
  QImage image = images_.value(name.toString());
  // Without an image, Qt would go on to look for a file of that name.
  if (image.isNull()) {
    image = QImage(16, 16, QImage::Format_RGB32);
    image.fill(Qt::lightGray);
  }
  return image;
}

}  // namespace pitwall
