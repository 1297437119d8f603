#include "ui/posts/post_pdf.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextTable>

#include "ui/posts/post_document.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace pitwall {
namespace {

/// Returns the position of a block's first line, from the top of the first page.
double topOfBlock(const QTextBlock& block) {
  const double top = block.document()->documentLayout()->blockBoundingRect(block).top();
  return top + (block.layout()->lineCount() > 0 ? block.layout()->lineAt(0).y() : 0);
}

bool isInTable(const QTextBlock& block) { return QTextCursor(block).currentTable() != nullptr; }

/// A heading, an image and a table's caption belong on the same page as what follows them.
bool staysWithNext(const QTextBlock& block) {
  if (!block.isValid() || !block.next().isValid() || isInTable(block)) return false;
  return block.blockFormat().headingLevel() > 0 || block.text() == QChar(QChar::ObjectReplacementCharacter) ||
         isInTable(block.next());
}

void keepBlocksTogether(QTextDocument& document) {
  const auto pageOf = [&document](const QTextBlock& block) {
    return static_cast<int>(topOfBlock(block) / document.pageSize().height());
  };
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    if (!staysWithNext(block) || staysWithNext(block.previous())) continue;
    QTextBlock last = block.next();
    while (staysWithNext(last)) last = last.next();
    // A table needs its first row besides its heading.
    if (QTextTable* table = QTextCursor(last).currentTable(); table != nullptr && table->rows() > 1)
      last = table->cellAt(1, 0).firstCursorPosition().block();
    if (block == document.begin() || pageOf(block) == pageOf(last)) continue;
    QTextBlockFormat format = block.blockFormat();
    format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
    QTextCursor(block).setBlockFormat(format);
  }
}

}  // namespace

std::string renderPostPdf(const DrawnPost& post) {
  constexpr double footerHeight = 30;
  constexpr double roomForCaption = 130;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  {
    QPdfWriter writer(&buffer);
    writer.setTitle(qtText(post.outline.title));
    writer.setCreator("Pitwall");
    writer.setResolution(96);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({20, 18, 20, 10}, QPageLayout::Millimeter);
    const QSizeF room(writer.width(), writer.height() - footerHeight);
    PostDocument document;
    document.setDocumentMargin(0);
    document.setPost(post, {.largestImage = room - QSizeF(0, roomForCaption), .pixelRatio = 3, .fontPixels = 13});
    document.setPageSize(room);
    // What is too wide makes the pages a little smaller, so that none of it is cut off. Beyond that, words are broken.
    if (room.width() < 0.85 * document.size().width()) document.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    const double scale = std::min(1.0, room.width() / document.size().width());
    document.setPageSize(room / scale);
    keepBlocksTogether(document);

    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    const int pages = document.pageCount();
    for (int page = 0; page < pages; ++page) {
      if (page > 0) writer.newPage();
      painter.save();
      painter.scale(scale, scale);
      const QRectF part({0, page * document.pageSize().height()}, document.pageSize());
      painter.translate(-part.topLeft());
      painter.setClipRect(part);
      QAbstractTextDocumentLayout::PaintContext context;
      context.clip = part;
      context.palette = QPalette(Qt::white);
      document.documentLayout()->draw(&painter, context);
      painter.restore();
      painter.setFont(chartFont(10));
      painter.setPen(ChartColours::light().text);
      painter.drawText(QRectF(0, room.height(), room.width(), footerHeight), Qt::AlignRight | Qt::AlignBottom,
                       QString("%1 / %2").arg(page + 1).arg(pages));
    }
  }
  return buffer.data().toStdString();
}

}  // namespace pitwall
