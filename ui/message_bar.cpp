#include "ui/message_bar.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <algorithm>

#include "core/model/text.h"
#include "ui/qt_text.h"
#include "ui/window_style.h"

namespace pitwall {
namespace {

/// Next steps are shared with the command line. This names the window's own way where they name only a flag.
QString withMenusForFlags(QString text) {
  text.replace("another file with --db", "another file with File → Open database");
  text.replace("Import it again with --round", "Import it again with File → Import folder as a round");
  text.replace("import it with --table or name it .csv", "name it .csv, or use File → Paste a table");
  return text;
}

}  // namespace

MessageBar::MessageBar(QWidget* parent)
    : QWidget(parent),
      text_(plainLabel()),
      progress_(new QProgressBar),
      cancel_(new QPushButton(tr("Cancel"))),
      toggleDetails_(new QPushButton(tr("Details"))),
      dismiss_(new QPushButton(tr("Dismiss"))),
      details_(new QPlainTextEdit) {
  setObjectName("messageBar");
  text_->setObjectName("message");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  cancel_->setObjectName("cancelImport");
  progress_->setAccessibleName(tr("Import progress"));
  progress_->setFixedWidth(200);
  toggleDetails_->setCheckable(true);
  details_->setObjectName("messageDetails");
  details_->setAccessibleName(tr("Warnings and errors"));
  details_->setReadOnly(true);
  details_->setFixedHeight(130);
  details_->hide();
  auto* row = new QHBoxLayout;
  row->addWidget(text_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_, toggleDetails_, dismiss_})
    row->addWidget(widget);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(26, 9, 10, 9);
  layout->addLayout(row);
  layout->addWidget(details_);
  connect(cancel_, &QPushButton::clicked, this, &MessageBar::cancelRequested);
  connect(toggleDetails_, &QPushButton::toggled, this, [this](bool shown) {
    details_->setVisible(shown);
    place();
  });
  connect(dismiss_, &QPushButton::clicked, this, &QWidget::hide);
  expiry_.setInterval(std::chrono::seconds(8));
  connect(&expiry_, &QTimer::timeout, this, [this] {
    if (underMouse()) return;
    expiry_.stop();
    hide();
  });
  // A click on the banner must not reach the page behind it.
  setAttribute(Qt::WA_NoMousePropagation);
  parent->installEventFilter(this);
  hide();
}

void MessageBar::showProgress(const ImportProgress& progress) {
  progress_->setRange(0, static_cast<int>(progress.total));
  progress_->setValue(static_cast<int>(progress.done));
  showMessage(Level::Busy,
              progress.total == 0 ? tr("Looking for logs…")
                                  : tr("Importing: %1 of %2 folders, %3 MB read")
                                        .arg(progress.done)
                                        .arg(progress.total)
                                        .arg(progress.bytesRead / 1'000'000),
              {});
}

void MessageBar::showReport(const QString& summary, const Diagnostics& diagnostics) {
  Diagnostics errorsFirst = diagnostics;
  std::ranges::stable_sort(errorsFirst, std::greater(), &Diagnostic::severity);
  QStringList lines;
  for (const Diagnostic& diagnostic : errorsFirst) lines << qtText(printable(diagnostic.toText()));
  Level level = Level::Done;
  if (!errorsFirst.empty()) level = errorsFirst.front().severity == Severity::Error ? Level::Error : Level::Warning;
  showMessage(level, summary, lines.join('\n'));
}

void MessageBar::showError(const QString& message) { showMessage(Level::Error, message, {}); }

void MessageBar::dismissError() {
  if (level_ == Level::Error) hide();
}

void MessageBar::showMessage(Level level, const QString& text, const QString& details) {
  level_ = level;
  text_->setText(withMenusForFlags(text));
  details_->setPlainText(withMenusForFlags(details));
  progress_->setVisible(level == Level::Busy);
  cancel_->setVisible(level == Level::Busy);
  dismiss_->setVisible(level != Level::Busy);
  toggleDetails_->setVisible(!details.isEmpty());
  toggleDetails_->setChecked(level == Level::Error && !details.isEmpty());
  if (level == Level::Done) {
    expiry_.start();
  } else {
    expiry_.stop();
  }
  show();
  place();
  update();
}

void MessageBar::place() {
  const QSize room = parentWidget()->size();
  constexpr int roomForTabsOrButtons = 290;
  const int wanted = std::min(std::clamp(room.width() - 2 * roomForTabsOrButtons, 480, 900), room.width() - 24);
  layout()->activate();
  const int needed = std::min(layout()->totalHeightForWidth(wanted), room.height() - 24);
  setGeometry((room.width() - wanted) / 2, -4, wanted, needed);
  raise();
}

bool MessageBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) place();
  return false;
}

void MessageBar::paintEvent(QPaintEvent* /*event*/) {
  constexpr int shadowWidth = 6;
  QColor accent = palette().link().color();
  if (level_ == Level::Warning) accent = QColor(0xdf9a1bU);
  if (level_ == Level::Error) accent = QColor(0xd63c3cU);
  QPainter painter(this);
  for (int inset = 0; inset < shadowWidth; ++inset)
    drawRoundedBox(painter, rect().adjusted(inset, inset + 2, -inset, -inset), 14 - inset, QColor(0, 0, 0, 9));
  const QRect box = rect().adjusted(shadowWidth, shadowWidth, -shadowWidth, -shadowWidth);
  drawRoundedBox(painter, box, cornerRadius + 2, palette().base().color(), accent);
  drawRoundedBox(painter, QRectF(box.left() + 8, box.top() + 10, 4, box.height() - 20), 2, accent);
}

}  // namespace pitwall
