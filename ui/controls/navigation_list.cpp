#include "ui/controls/navigation_list.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <algorithm>

#include "ui/window_style.h"

namespace pitwall {
namespace {

constexpr int dimmedRole = Qt::UserRole + 1;

class NavigationDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    // The view gives a heading the disabled palette, but its text must be legible.
    QPalette palette = option.palette;
    palette.setCurrentColorGroup(QPalette::Active);
    QFont font = option.font;
    QColor colour = palette.text().color();
    QString text = index.data().toString();
    QRect textBox = option.rect.adjusted(10, 0, -4, 0);
    if (!index.flags().testFlag(Qt::ItemIsSelectable)) {
      font.setBold(true);
      font.setPixelSize(QFontInfo(font).pixelSize() * 5 / 6);
      font.setLetterSpacing(QFont::AbsoluteSpacing, 0.5);
      colour = palette.placeholderText().color();
      text = text.toUpper();
      textBox.setTop(textBox.bottom() - option.fontMetrics.height() - 1);
    } else if (option.state.testFlag(QStyle::State_Selected)) {
      font.setBold(true);
      colour = palette.link().color();
      const bool showsFocus = option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
      drawRoundedBox(*painter, option.rect, cornerRadius, tintOf(palette), showsFocus ? colour : QColor());
    } else {
      if (index.data(dimmedRole).toBool()) colour = palette.color(QPalette::Disabled, QPalette::Text);
      if (option.state.testFlag(QStyle::State_MouseOver))
        drawRoundedBox(*painter, option.rect, cornerRadius, hoverColourOf(palette));
    }
    painter->save();
    painter->setFont(font);
    painter->setPen(colour);
    painter->drawText(textBox, Qt::AlignVCenter, QFontMetrics(font).elidedText(text, Qt::ElideRight, textBox.width()));
    painter->restore();
  }
};

}  // namespace

NavigationList::NavigationList(QWidget* parent) : QListWidget(parent) {
  setItemDelegate(new NavigationDelegate(this));
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  viewport()->setAutoFillBackground(false);
  viewport()->setAttribute(Qt::WA_Hover);
}

void NavigationList::addHeading(const QString& text) { addEntry(text)->setFlags(Qt::NoItemFlags); }

QListWidgetItem* NavigationList::addEntry(const QString& text) { return new QListWidgetItem(text, this); }

void NavigationList::setDimmed(QListWidgetItem& entry, bool dimmed) { entry.setData(dimmedRole, dimmed); }

bool NavigationList::isDimmed(const QListWidgetItem& entry) { return entry.data(dimmedRole).toBool(); }

// One entry is always selected, even after a click on a heading or a Ctrl-click on that entry.
QItemSelectionModel::SelectionFlags NavigationList::selectionCommand(const QModelIndex& index,
                                                                     const QEvent* /*event*/) const {
  const bool isEntry = index.isValid() && index.flags().testFlag(Qt::ItemIsSelectable);
  return isEntry ? QItemSelectionModel::ClearAndSelect : QItemSelectionModel::NoUpdate;
}

void NavigationList::resizeEvent(QResizeEvent* event) {
  // A heading has a gap above it, except for the first.
  constexpr int gap = 4;
  const auto hasGap = [this](int row) { return row > 0 && item(row)->flags() == Qt::NoItemFlags; };
  int available = height();
  int shown = 0;
  for (int row = 0; row < count(); ++row) {
    available -= hasGap(row) ? gap : 0;
    shown += isRowHidden(row) ? 0 : 1;
  }
  const int textHeight = fontMetrics().height();
  const int rowHeight = std::clamp(available / std::max(shown, 1), textHeight + 1, textHeight + 12);
  for (int row = 0; row < count(); ++row) item(row)->setSizeHint({1, rowHeight + (hasGap(row) ? gap : 0)});
  QListWidget::resizeEvent(event);
}

}  // namespace pitwall
