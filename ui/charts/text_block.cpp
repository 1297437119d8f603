#include "ui/charts/text_block.h"

#include <QFontMetricsF>
#include <QHash>
#include <QTextLayout>
#include <algorithm>
#include <cmath>

#include "ui/qt_text.h"

namespace pitwall {
namespace {

/// Measures a line, with a cache. Text shaping is most of a layout's cost, and most texts stay the same when the
/// filter, size or zoom changes.
double widthOf(const QString& line, const QFont& font) {
  constexpr qsizetype maxCachedWidths = 50'000;
  static QHash<QString, QHash<std::pair<int, QString>, double>> widthsByFamily;
  auto& widths = widthsByFamily[font.family()];
  if (widths.size() > maxCachedWidths) widths.clear();
  double& width = widths[{font.pixelSize() * (font.bold() ? -1 : 1), line}];
  if (width == 0) width = QFontMetricsF(font).horizontalAdvance(line);
  return width;
}

/// Returns the share of a line's spare width that lies to its left.
double leftShareOf(Qt::Alignment alignment) {
  if (alignment == Qt::AlignLeft) return 0;
  return alignment == Qt::AlignRight ? 1 : 0.5;
}

bool hasGlyph(char32_t character) {
  // Formatting characters and combining marks are not drawn by themselves.
  if (character < 0x80 || QChar::category(character) == QChar::Other_Format || QChar::isMark(character) ||
      QChar::isSpace(character))
    return true;
  static QHash<std::pair<QString, char32_t>, bool> known;
  const QFont font = chartFont(13);
  const std::pair key(font.family(), character);
  if (!known.contains(key)) known.insert(key, QFontMetricsF(font).inFontUcs4(character));
  return known.value(key);
}

QString withMissingGlyphsMarked(QString text) {
  for (const char32_t character : charactersWithoutGlyphs(text))
    text.replace(QString::fromUcs4(&character, 1), hasGlyph(missingGlyphMark) ? QChar(missingGlyphMark) : QChar('?'));
  return text;
}

}  // namespace

QList<char32_t> charactersWithoutGlyphs(const QString& text) {
  QList<char32_t> missing;
  for (const char32_t character : text.toUcs4()) {
    if (!hasGlyph(character) && !missing.contains(character)) missing.append(character);
  }
  return missing;
}

double widestWordOf(std::string_view text, const QFont& font) {
  double widest = 0;
  for (const QString& word : withMissingGlyphsMarked(qtText(text)).replace('\n', ' ').split(' ', Qt::SkipEmptyParts))
    widest = std::max(widest, widthOf(word, font));
  return std::ceil(widest) + 1;
}

TextBlock::TextBlock(std::string_view text, const QFont& font, QColor colour, double maxWidth)
    : font_(font), colour_(colour), lineHeight_(std::ceil(font_.pixelSize() * 1.25)) {
  for (const QString& paragraph : withMissingGlyphsMarked(qtText(text)).split('\n', Qt::SkipEmptyParts)) {
    if (widthOf(paragraph, font_) <= maxWidth) {
      addLine(paragraph);
      continue;
    }
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    wrapping.setUseDesignMetrics(true);
    QTextLayout layout(paragraph, font_);
    layout.setTextOption(wrapping);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
      line.setLineWidth(maxWidth);
      addLine(paragraph.mid(line.textStart(), line.textLength()).trimmed());
    }
    layout.endLayout();
  }
}

void TextBlock::addLine(const QString& text) {
  width_ = std::max(width_, lines_.emplace_back(text, widthOf(text, font_)).second);
}

void TextBlock::placeAt(QPointF topLeft, std::vector<ChartLabel>& labels, Qt::Alignment alignment) const {
  const double share = leftShareOf(alignment);
  for (const auto& [line, lineWidth] : lines_) {
    labels.push_back({.text = line,
                      .font = font_,
                      .colour = colour_,
                      .box = {topLeft.x() + share * (width_ - lineWidth), topLeft.y(), lineWidth, lineHeight_}});
    topLeft.ry() += lineHeight_;
  }
}

void TextBlock::placeFigureAt(QPointF topLeft, PointIndex point, std::vector<ChartLabel>& labels,
                              bool isInStrip) const {
  const std::size_t first = labels.size();
  placeAt(topLeft, labels);
  if (labels.size() == first) return;
  labels[first].figureOf = point;
  labels[first].isInStrip = isInStrip;
}

}  // namespace pitwall
