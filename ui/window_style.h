#pragma once

#include <QProxyStyle>

namespace pitwall {

/// The window's look: Fusion, with flat and rounded controls whose outlines can be seen in a dark theme too. A default
/// button is filled with the accent colour, so QPushButton::setDefault marks the primary action of a page or dialog.
class WindowStyle : public QProxyStyle {
 public:
  WindowStyle() : QProxyStyle("Fusion") {}

  using QProxyStyle::polish;
  void polish(QWidget* widget) override;
  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                       const QWidget* widget) const override;
  QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override;
  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* returned) const override;
};

// The colours and shapes that the style shares with the widgets that paint themselves.

inline constexpr double cornerRadius = 6;

/// The pale accent colour behind a chip or a selected entry.
QColor tintOf(const QPalette& palette);
/// The colour behind something that the pointer is over.
QColor hoverColourOf(const QPalette& palette);
/// Fills a rectangle with rounded corners. The outline is drawn inside it, unless its colour is invalid.
void drawRoundedBox(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                    const QColor& outline = {});
/// Draws the small triangle that marks a menu.
void drawMenuArrow(QPainter& painter, QPointF centre, const QColor& colour, Qt::ArrowType direction = Qt::DownArrow);

}  // namespace pitwall
