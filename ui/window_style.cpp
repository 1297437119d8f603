#include "ui/window_style.h"

#include <QGuiApplication>
#include <QPainter>
#include <QStyleOption>
#include <QTabBar>
#include <algorithm>

namespace pitwall {
namespace {

constexpr int controlHeight = 28;

QColor blendColours(const QColor& from, const QColor& to, float share) {
  const auto mix = [share](float a, float b) { return a + (b - a) * share; };
  return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()), mix(from.blueF(), to.blueF()));
}

bool isPrimaryButton(const QStyleOption& option) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
  return button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
         option.state.testFlag(QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption& option) {
  return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

void drawButtonPanel(const QStyleOption& option, QPainter& painter) {
  const QPalette& palette = option.palette;
  const bool isPrimary = isPrimaryButton(option);
  QColor fill = isPrimary ? palette.highlight().color() : palette.button().color();
  const QColor shade = isPrimary ? QColor(Qt::black) : palette.text().color();
  if (option.state.testAnyFlags(QStyle::State_Sunken | QStyle::State_On)) {
    fill = blendColours(fill, shade, 0.16F);
  } else if (option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled)) {
    fill = blendColours(fill, shade, 0.07F);
  }
  QColor outline = palette.color(option.state.testFlag(QStyle::State_Enabled) ? QPalette::Mid : QPalette::Midlight);
  if (isPrimary) outline = fill;
  if (hasKeyboardFocus(option)) outline = palette.color(isPrimary ? QPalette::Text : QPalette::Link);
  drawRoundedBox(painter, option.rect, cornerRadius, fill, outline);
}

void drawTextField(const QStyleOption& option, QPainter& painter, const QColor& fill) {
  const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
  drawRoundedBox(painter, option.rect, cornerRadius, fill,
                 option.palette.color(hasFocus ? QPalette::Link : QPalette::Mid));
}

void drawCheckBox(const QStyleOption& option, QPainter& painter) {
  const QPalette& palette = option.palette;
  QRectF box(0, 0, 14, 14);
  box.moveCenter(QRectF(option.rect).center());
  box.moveTopLeft(box.topLeft().toPoint());
  if (!option.state.testAnyFlags(QStyle::State_On | QStyle::State_NoChange))
    return drawRoundedBox(painter, box, 3, palette.base().color(), palette.placeholderText().color());
  drawRoundedBox(painter, box, 3,
                 palette.color(option.state.testFlag(QStyle::State_Enabled) ? QPalette::Highlight : QPalette::Mid));
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Qt::white, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.translate(box.topLeft());
  if (option.state.testFlag(QStyle::State_On)) {
    painter.drawPolyline(QPolygonF{{3.5, 7.5}, {6, 10}, {10.5, 4.5}});
  } else {
    painter.drawLine(4, 7, 10, 7);
  }
  painter.restore();
}

void drawRadioButton(const QStyleOption& option, QPainter& painter) {
  const QPalette& palette = option.palette;
  QRectF box(0, 0, 14, 14);
  box.moveCenter(QRectF(option.rect).center());
  drawRoundedBox(painter, box, 7, palette.base().color(), palette.placeholderText().color());
  if (option.state.testFlag(QStyle::State_On))
    drawRoundedBox(painter, box.adjusted(3, 3, -3, -3), 4, palette.link().color());
}

/// Returns a part of a scroll bar that has no arrow buttons.
QRect scrollBarPart(const QStyleOptionSlider& bar, QStyle::SubControl part) {
  const bool isHorizontal = bar.orientation == Qt::Horizontal;
  const int length = isHorizontal ? bar.rect.width() : bar.rect.height();
  const qint64 total = std::max<qint64>(qint64{bar.maximum} - bar.minimum + bar.pageStep, 1);
  const int handle = std::min(length, std::max(28, static_cast<int>(qint64{length} * bar.pageStep / total)));
  const int start =
      QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition, length - handle, bar.upsideDown);
  const auto span = [&](int from, int size) {
    return isHorizontal ? QRect(from, 0, size, bar.rect.height()) : QRect(0, from, bar.rect.width(), size);
  };
  switch (part) {
    case QStyle::SC_ScrollBarGroove: return span(0, length);
    case QStyle::SC_ScrollBarSlider: return span(start, handle);
    case QStyle::SC_ScrollBarSubPage: return span(0, start);
    case QStyle::SC_ScrollBarAddPage: return span(start + handle, length - start - handle);
    default: return {};
  }
}

void drawScrollBar(const QStyleOptionSlider& bar, QPainter& painter) {
  painter.fillRect(bar.rect, bar.palette.base());
  if (bar.minimum == bar.maximum) return;
  const bool isInUse = bar.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_Sunken);
  drawRoundedBox(painter, scrollBarPart(bar, QStyle::SC_ScrollBarSlider).adjusted(3, 3, -3, -3), 3,
                 bar.palette.color(isInUse ? QPalette::PlaceholderText : QPalette::Mid));
}

void drawTabLabel(const QStyleOptionTab& tab, QPainter& painter) {
  const bool isCurrent = tab.state.testFlag(QStyle::State_Selected);
  const bool standsOut = isCurrent || tab.state.testFlag(QStyle::State_MouseOver);
  QFont font = painter.font();
  font.setBold(isCurrent);
  font.setUnderline(hasKeyboardFocus(tab));
  painter.save();
  painter.setFont(font);
  painter.setPen(tab.palette.color(standsOut ? QPalette::WindowText : QPalette::PlaceholderText));
  painter.drawText(tab.rect, Qt::AlignCenter | Qt::TextHideMnemonic, tab.text);
  painter.restore();
}

/// An arrow in the colour of text, turned clockwise from pointing up. Fusion's own are black in every theme.
QIcon arrowIcon(double degrees) {
  QIcon icon;
  for (const auto& [mode, group] :
       {std::pair(QIcon::Normal, QPalette::Active), {QIcon::Disabled, QPalette::Disabled}}) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QGuiApplication::palette().color(group, QPalette::ButtonText), 7, Qt::SolidLine, Qt::RoundCap,
                        Qt::RoundJoin));
    painter.translate(32, 32);
    painter.rotate(degrees);
    painter.drawLine(0, 22, 0, -22);
    painter.drawPolyline(QPolygonF{{-18, -4}, {0, -22}, {18, -4}});
    painter.end();
    icon.addPixmap(pixmap, mode);
  }
  return icon;
}

}  // namespace

QColor tintOf(const QPalette& palette) {
  const QColor& base = palette.base().color();
  return blendColours(base, palette.highlight().color(), base.lightness() < 128 ? 0.26F : 0.13F);
}

QColor hoverColourOf(const QPalette& palette) {
  QColor colour = palette.text().color();
  colour.setAlphaF(0.07F);
  return colour;
}

void drawRoundedBox(QPainter& painter, const QRectF& box, double radius, const QColor& fill, const QColor& outline) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(fill);
  painter.setPen(outline.isValid() ? QPen(outline) : QPen(Qt::NoPen));
  painter.drawRoundedRect(outline.isValid() ? box.adjusted(0.5, 0.5, -0.5, -0.5) : box, radius, radius);
  painter.restore();
}

void drawMenuArrow(QPainter& painter, QPointF centre, const QColor& colour, Qt::ArrowType direction) {
  const double tip = direction == Qt::UpArrow ? -2.2 : 2.2;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF{{-3.5, -tip}, {3.5, -tip}, {0, tip}}.translated(centre));
  painter.restore();
}

void WindowStyle::polish(QWidget* widget) {
  QProxyStyle::polish(widget);
  if (qobject_cast<QTabBar*>(widget) != nullptr) widget->setAttribute(Qt::WA_Hover);
}

void WindowStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                const QWidget* widget) const {
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  switch (element) {
    case PE_PanelButtonCommand: return drawButtonPanel(*option, *painter);
    case PE_PanelButtonTool:
      if (!option->state.testFlag(State_AutoRaise)) return drawButtonPanel(*option, *painter);
      return drawRoundedBox(*painter, option->rect, cornerRadius, hoverColourOf(option->palette));
    case PE_PanelLineEdit:
      if (frame == nullptr || frame->lineWidth == 0) break;
      return drawTextField(*option, *painter, option->palette.base().color());
    case PE_FrameLineEdit: return drawTextField(*option, *painter, Qt::transparent);
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck: return drawCheckBox(*option, *painter);
    case PE_IndicatorRadioButton: return drawRadioButton(*option, *painter);
    case PE_IndicatorArrowDown:
      return drawMenuArrow(*painter, QRectF(option->rect).center(), option->palette.buttonText().color());
    case PE_Frame:
    case PE_FrameTabWidget:
      return drawRoundedBox(*painter, option->rect, 0, Qt::transparent, option->palette.mid().color());
    case PE_PanelMenu:
      return drawRoundedBox(*painter, option->rect, 0, option->palette.base().color(), option->palette.mid().color());
    case PE_FrameTabBarBase: return;
    default: break;
  }
  QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void WindowStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  if (element == CE_Splitter) return;
  if (element == CE_TabBarTabShape) {
    if (option->state.testFlag(State_Selected))
      painter->fillRect(option->rect.adjusted(2, option->rect.height() - 3, -2, 0), option->palette.link());
    return;
  }
  if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
      tab != nullptr && element == CE_TabBarTabLabel)
    return drawTabLabel(*tab, *painter);
  if (element == CE_PushButtonLabel && isPrimaryButton(*option)) {
    QStyleOptionButton label = *qstyleoption_cast<const QStyleOptionButton*>(option);
    label.palette.setBrush(QPalette::ButtonText, label.palette.highlightedText());
    return QProxyStyle::drawControl(element, &label, painter, widget);
  }
  QProxyStyle::drawControl(element, option, painter, widget);
}

void WindowStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                     const QWidget* widget) const {
  const auto drawArrow = [&](SubControl part, Qt::ArrowType direction, double shift) {
    const QPointF centre = QRectF(subControlRect(control, option, part, widget)).center() + QPointF(-1, shift);
    drawMenuArrow(*painter, centre, option->palette.buttonText().color(), direction);
  };
  const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
  const auto* combo = qstyleoption_cast<const QStyleOptionComboBox*>(option);
  const auto* spin = qstyleoption_cast<const QStyleOptionSpinBox*>(option);
  if (control == CC_ScrollBar && bar != nullptr) {
    drawScrollBar(*bar, *painter);
  } else if (control == CC_ComboBox && combo != nullptr) {
    if (combo->editable) {
      drawTextField(*option, *painter, option->palette.base().color());
    } else {
      drawButtonPanel(*option, *painter);
    }
    drawArrow(SC_ComboBoxArrow, Qt::DownArrow, 0);
  } else if (control == CC_SpinBox && spin != nullptr) {
    drawTextField(*option, *painter, option->palette.base().color());
    if (spin->buttonSymbols == QAbstractSpinBox::NoButtons) return;
    drawArrow(SC_SpinBoxUp, Qt::UpArrow, 1.5);
    drawArrow(SC_SpinBoxDown, Qt::DownArrow, -1.5);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QRect WindowStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                  const QWidget* widget) const {
  if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option); bar != nullptr && control == CC_ScrollBar)
    return scrollBarPart(*bar, part);
  const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
  const bool isText = (control == CC_ComboBox && part == SC_ComboBoxEditField) ||
                      (control == CC_SpinBox && part == SC_SpinBoxEditField);
  return isText ? rect.adjusted(4, 0, -1, 0) : rect;
}

QRect WindowStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
  const QRect rect = QProxyStyle::subElementRect(element, option, widget);
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  const bool isInField = element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0;
  return isInField ? rect.adjusted(5, 0, -5, 0) : rect;
}

QSize WindowStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                    const QWidget* widget) const {
  const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  const bool isField = type == CT_LineEdit && frame != nullptr && frame->lineWidth > 0;
  if (type == CT_PushButton) return size.expandedTo({contents.width() + 20, controlHeight});
  if (isField || type == CT_ComboBox || type == CT_SpinBox)
    return {size.width() + 8, std::max(size.height(), controlHeight)};
  return size;
}

QIcon WindowStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
  switch (icon) {
    case SP_ArrowBack: return arrowIcon(-90);
    case SP_ArrowForward: return arrowIcon(90);
    case SP_FileDialogToParent: return arrowIcon(0);
    default: return QProxyStyle::standardIcon(icon, option, widget);
  }
}

int WindowStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_TabBarTabShiftVertical: return 0;
    case PM_TabBarTabHSpace: return 28;
    case PM_TabBarTabVSpace: return 16;
    case PM_ScrollBarExtent: return 12;
    case PM_SplitterWidth: return 8;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int WindowStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                           QStyleHintReturn* returned) const {
  const bool isTurnedOff = hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText;
  return isTurnedOff ? 0 : QProxyStyle::styleHint(hint, option, widget, returned);
}

}  // namespace pitwall
