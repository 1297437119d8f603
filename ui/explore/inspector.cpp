#include "ui/explore/inspector.h"

#include <QEvent>
#include <QGridLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBrowser>
#include <algorithm>

#include "app/checking/finding_text.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

/// A value longer than this is placed below its name, where it has the full width of the panel.
constexpr std::size_t maxColumnTextLength = 56;

/// Escapes text as HTML, and adds zero-width spaces so that long names and paths wrap instead of widening the table.
QString wrappableHtml(const std::string& text) {
  QString wrappable = qtText(text);
  for (const char* mark : {"_", "/"}) wrappable.replace(mark, QString(mark) + QChar(0x200B));
  return wrappable.toHtmlEscaped().replace('\n', "<br>");
}

/// Appends the places to `linked`, and returns links that hold their indexes there.
QString placesHtml(const std::vector<LogPlace>& places, std::vector<LogPlace>& linked) {
  QStringList links;
  for (const LogPlace& place : places) {
    links << QString("<a href='place:%1'>%2</a>")
                 .arg(QString::number(linked.size()), qtText(place.label()).toHtmlEscaped());
    linked.push_back(place);
  }
  return links.isEmpty() ? QString() : "<br>" + links.join(", ");
}

QString sectionHtml(const ReportSection& section, const QString& anchor, std::vector<LogPlace>& linked) {
  QString title = wrappableHtml(section.title);
  if (!anchor.isEmpty()) title.prepend("<a name='" + anchor + "'></a>");
  QString html = "<h4>" + title + "</h4><table width='100%' cellspacing='0' cellpadding='2'>";
  const auto isLong = [](const ReportSection::Item& item) {
    return item.text.size() > maxColumnTextLength || !item.places.empty();
  };
  // Runs are read down the list, so they are all set alike.
  const bool hasLongRun =
      std::ranges::any_of(section.items, [&](const auto& item) { return item.run && isLong(item); });
  // Logged settings have long names and short values.
  const auto longerNames =
      std::ranges::count_if(section.items, [](const auto& item) { return item.name.size() > 2 * item.text.size(); });
  const int namePercent = 2 * longerNames > std::ssize(section.items) ? 64 : 38;
  for (const ReportSection::Item& item : section.items) {
    QString name = wrappableHtml(item.name);
    if (item.run) name = QString("<a href='#%1'>%2</a>").arg(QString::number(*item.run), name);
    if (name.isEmpty()) {
      html += "<tr><td colspan='2' class='notice'>";
    } else if (isLong(item) || (item.run && hasLongRun)) {
      html += "<tr><td colspan='2'><span class='quiet'>" + name + "</span><br>";
    } else {
      html += "<tr><td width='" + QString::number(namePercent) + "%' class='quiet'>" + name + "</td><td>";
    }
    html += wrappableHtml(item.text) + placesHtml(item.places, linked) + "</td></tr>";
  }
  html += "</table>";
  return section.remark.empty() ? html : html + "<p class='quiet'>" + wrappableHtml(section.remark) + "</p>";
}

}  // namespace

Inspector::Inspector(const QList<QAction*>& actions, QWidget* parent)
    : QWidget(parent), text_(new QTextBrowser), checkStatus_(plainLabel()), checkProgress_(new QProgressBar) {
  text_->setObjectName("inspector");
  text_->setAccessibleName(tr("Inspector"));
  text_->setOpenLinks(false);
  text_->setFrameShape(QFrame::NoFrame);
  text_->document()->setDocumentMargin(10);
  auto* layout = new QGridLayout;
  layout->setContentsMargins(10, 0, 10, 5);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(text_, 1);
  column->addLayout(layout);
  checkStatus_->setObjectName("checkStatus");
  checkStatus_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  checkProgress_->setAccessibleName(tr("Checking"));
  checkProgress_->setRange(0, 0);
  checkProgress_->setMaximumHeight(6);
  layout->addWidget(checkStatus_, 0, 0, 1, 2);
  layout->addWidget(checkProgress_, 1, 0, 1, 2);
  setCheckStatus({}, false);
  for (int index = 0; index < actions.size(); ++index) {
    const bool isAloneInRow = index % 2 == 0 && index + 1 == actions.size();
    layout->addWidget(newButtonFor(actions[index]), 2 + index / 2, index % 2, 1, isAloneInRow ? 2 : 1);
  }
  connect(text_, &QTextBrowser::anchorClicked, this, &Inspector::openLink);
  render();
}

void Inspector::setResult(std::optional<FullResult> result) {
  if (!result || !full_ || result->result.id != full_->result.id) {
    text_->verticalScrollBar()->setValue(0);
    checkerReport_.reset();
  }
  full_ = std::move(result);
  render();
}

void Inspector::setCheckerReport(std::optional<CheckerReport> report) {
  if (!report && !checkerReport_) return;
  checkerReport_ = std::move(report);
  render();
}

void Inspector::scrollToCheckerReport() { text_->scrollToAnchor("findings"); }

void Inspector::setCheckStatus(const QString& text, bool isRunning) {
  checkStatus_->setText(text);
  checkStatus_->setVisible(!text.isEmpty());
  checkProgress_->setVisible(isRunning);
}

void Inspector::openLink(const QUrl& link) {
  if (link.scheme() == "place") {
    emit placeOpened(linkedPlaces_.at(link.path().toULong()));
  } else {
    emit runOpened(full_->result.id, link.fragment().toULong());
  }
}

void Inspector::changeEvent(QEvent* event) {
  QWidget::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) render();
}

void Inspector::render() {
  const ChartColours colours = ChartColours::matching(palette());
  text_->document()->setDefaultStyleSheet(QString("h3 { margin: 0 } h4 { margin: 14px 0 2px 2px } p { margin: 4px 2px "
                                                  "0 2px } .quiet { color: %1 } .notice { color: %2 } a { color: %3 }")
                                              .arg(colours.text.name(), colours.notice.name(), colours.of(0).name()));
  QString html =
      "<p class='quiet'>" +
      tr("Select a row, or click a point in the chart, to see how its score was computed, its runs and its system.") +
      "</p>";
  if (const Result* shown = result()) {
    html = "<h3>" + wrappableHtml(workloadTitle(*shown, true)) + "</h3><p>" + wrappableHtml(systemTitle(*shown)) +
           "</p><p class='quiet'>" +
           wrappableHtml(joinNonEmpty({hardwareSummary(*shown->system), suiteTitle(*shown)}, "\n")) + "</p>";
    const ReportSection findings = checkerReport_ ? findingsSection(*shown, *checkerReport_) : ReportSection();
    linkedPlaces_.clear();
    for (const ReportSection& section : reportOn(*shown, full_->detail, findings))
      html += sectionHtml(section, section.title == findings.title ? "findings" : "", linkedPlaces_);
  }
  const int position = text_->verticalScrollBar()->value();
  text_->setHtml(html);
  text_->verticalScrollBar()->setValue(position);
}

}  // namespace pitwall
