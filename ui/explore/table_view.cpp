#include "ui/explore/table_view.h"

#include <fmt/format.h>

#include <QAbstractTextDocumentLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QScrollBar>
#include <QTextTable>
#include <algorithm>
#include <utility>

#include "core/brand/colour.h"
#include "core/model/text.h"
#include "core/table/side_by_side.h"
#include "ui/charts/brand_art.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace pitwall {
namespace {

// Laying out rich text is slow, so only the start of a large table is shown. An export contains all of it.
constexpr std::size_t maxRowsShown = 120;
constexpr std::size_t maxCellsShown = 700;
constexpr std::size_t maxFootnoteLength = 6000;
constexpr std::string_view tableStart = "<table width='99%' style='border-collapse: collapse'";

std::vector<std::size_t> shownColumnsOf(const OutputTable& table) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.titles.empty() || !table.titles[column].empty()) columns.push_back(column);
  }
  return columns;
}

/// The links' addresses hold only numbers, and never the user's text.
std::string editableTableHtml(const OutputTable& table, const std::vector<std::size_t>& columns) {
  std::string html = std::string(tableStart) + "><tr>";
  for (const std::size_t column : columns)
    html += "<th align='left'>" + escapeHtml(printable(table.titles[column])) + "</th>";
  html += "<th></th></tr>";
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    html += "<tr>";
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const std::string text = escapeHtml(table.rows[row][columns[place]].shown());
      if (place < firstResultColumn) {
        html += "<td>" + text + "</td>";
      } else {
        html += fmt::format("<td><a class='{}' href='edit:{}/{}'>{}</a></td>", text.empty() ? "quiet" : "cell", row,
                            place, text.empty() ? "Fill in" : text);
      }
    }
    html += fmt::format(
        "<td align='right' style='white-space: nowrap'><a class='quiet' href='remove:{}'>Remove</a></td></tr>", row);
  }
  return html + "</table>";
}

std::string editingHintHtml(const EditState& editing) {
  std::string html = "<p class='hint'>Click a cell to edit it. &nbsp; <a href='add:'>Add a row</a>";
  if (editing.hasEdits) html += " &nbsp; <a href='reset:'>Undo all edits</a>";
  return html + "</p>";
}

void appendLogo(const QImage& logo, QTextBrowser& browser) {
  const double ratio = browser.devicePixelRatio();
  QImage scaled =
      logo.scaled((logo.deviceIndependentSize() * ratio).toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  scaled.setDevicePixelRatio(ratio);
  QTextCursor cursor(browser.document());
  cursor.movePosition(QTextCursor::End);
  cursor.insertBlock();
  cursor.insertImage(scaled, "logo");
}

}  // namespace

TableView::TableView(QWidget* parent) : QTextBrowser(parent), editor_(new QLineEdit(viewport())) {
  setObjectName("publishedTable");
  setAccessibleName(tr("Table"));
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  setWordWrapMode(QTextOption::WordWrap);  // A wide table scrolls, and its names stay whole.
  document()->setDocumentMargin(16);
  editor_->setObjectName("cellEditor");
  editor_->hide();
  editor_->installEventFilter(this);
  connect(this, &QTextBrowser::anchorClicked, this, &TableView::followLink);
}

// The editor loses its focus when it is destroyed, which is after this class's members are.
TableView::~TableView() { editor_->removeEventFilter(this); }

void TableView::setSpec(const TableSpec& spec) {
  const OutputTable& table = spec.table;
  const bool isSameTable = spec.editing && shown_.editing && table.columns == shown_.table.columns;
  if (!isSameTable) closeEditor(false);
  shownColumns_ = shownColumnsOf(table);
  const std::size_t rows =
      std::min({table.rows.size(), maxRowsShown, std::max<std::size_t>(maxCellsShown / shownColumns_.size(), 40)});
  shown_ = {.title = spec.title,
            .table = {.columns = table.columns,
                      .rows = {table.rows.begin(), table.rows.begin() + static_cast<std::ptrdiff_t>(rows)},
                      .titles = table.titles,
                      .highlightedRows = table.highlightedRows,
                      .highlightedColumns = table.highlightedColumns},
            .author = spec.author,
            .footnote = spec.footnote,
            .editing = spec.editing,
            .brand = spec.brand,
            .source = spec.source,
            .highlighted = spec.highlighted};
  if (shown_.footnote.size() > maxFootnoteLength)
    shown_.footnote = "The footnote is too long to show here. Export the table to read it.";
  if (rows < table.rows.size())
    shown_.footnote =
        "Export the table to see " + countOf(table.rows.size() - rows, "more row") + ".\n" + shown_.footnote;
  const int scrolled = verticalScrollBar()->value();
  render();
  if (!isSameTable) return;
  // Asking for the size completes the layout, so that the scroll bar has its whole range again.
  document()->documentLayout()->documentSize();
  verticalScrollBar()->setValue(scrolled);
}

void TableView::render() {
  const ChartColours colours = ChartColours::matching(palette()).branded(shown_.brand);
  QFont tableFont = font();
  if (const QString family = fontFamilyOf(shown_.brand); !family.isEmpty()) tableFont.setFamily(family);
  document()->setDefaultFont(tableFont);
  const QString headingRule =
      shown_.brand ? "th { border-bottom: 2px solid " + colours.of(highlightColour).name() + " }" : "";
  document()->setDefaultStyleSheet(
      QString(
          "h3 { font-size: 17px; margin: 0 0 6px 0 } td, th { padding: 3px 8px 3px 6px; border-bottom: 1px solid %1 } "
          "th { vertical-align: bottom } p { margin: 6px 0 0 0; font-size: 11px; color: %2 } .notice { font-size: "
          "12px; color: %3 } .hint { font-size: 12px; margin: 0 0 6px 0 } a.cell { color: %4; text-decoration: none } "
          "a.quiet { font-size: 11px; color: %2; text-decoration: none }")
          .arg(colours.grid.name(), colours.text.name(), colours.notice.name(), palette().text().color().name()) +
      headingRule);
  std::string html = "<h3>" + escapeHtml(shown_.title) + "</h3>";
  const std::vector<std::string> paragraphs = shown_.paragraphs();
  for (const std::string& notice : shown_.author.notices) html += "<p class='notice'>⚠ " + escapeHtml(notice) + "</p>";
  if (shown_.editing) {
    html += editingHintHtml(*shown_.editing) + editableTableHtml(shown_.table, shownColumns_);
  } else {
    // An export's highlight is made for a white page, so it is left out here, and painted in the window's colours.
    const OutputTable plain{.columns = shown_.table.columns, .rows = shown_.table.rows, .titles = shown_.table.titles};
    html += tableText(plain, OutputFormat::Html).replace(0, std::string_view("<table").size(), tableStart);
  }
  if (!shown_.highlighted.empty()) html += "<p>In bold: " + escapeHtml(shown_.highlighted) + ".</p>";
  for (std::size_t index = shown_.author.notices.size(); index < paragraphs.size(); ++index)
    html += "<p>" + escapeHtml(paragraphs[index]) + "</p>";
  if (!shown_.source.empty()) html += "<p>" + escapeHtml(shown_.source) + "</p>";
  setHtml(qtText(html));
  if (!shown_.highlighted.empty()) paintHighlight(colours);
  if (const QImage logo = logoOf(shown_.brand, colours.background); !logo.isNull()) appendLogo(logo, *this);
}

void TableView::paintHighlight(const ChartColours& colours) {
  const Rgb colour = rgbOf(colours.of(highlightColour));
  const Rgb tint = mixed(rgbOf(colours.background), colour, 0.13);
  QTextCharFormat text;
  text.setFontWeight(QFont::Bold);
  text.setForeground(qtColour(withContrast(colour, tint, textContrast)));
  const auto* table = qobject_cast<QTextTable*>(document()->rootFrame()->childFrames().at(0));
  QTextCursor cursor(document());
  cursor.beginEditBlock();
  for (std::size_t row = 0; row < shown_.table.rows.size(); ++row) {
    for (std::size_t place = 0; place < shownColumns_.size(); ++place) {
      if (!shown_.table.isHighlighted(row, shownColumns_[place])) continue;
      QTextTableCell cell = table->cellAt(static_cast<int>(row) + 1, static_cast<int>(place));
      cursor.setPosition(cell.firstPosition());
      cursor.setPosition(cell.lastPosition(), QTextCursor::KeepAnchor);
      cursor.mergeCharFormat(text);
      QTextCharFormat format = cell.format();
      format.setBackground(qtColour(tint));
      cell.setFormat(format);
    }
  }
  cursor.endEditBlock();
}

void TableView::followLink(const QUrl& link) {
  const QString action = link.scheme();
  const int row = link.path().section('/', 0, 0).toInt();
  if (action == "add") {
    askForNewRow();
  } else if (action == "reset") {
    emit editsCleared();
  } else if (action == "remove") {
    emit cellEdited(shown_.table.rows.at(row).at(1).shown(), "");
  } else if (action == "edit") {
    editCell(row, link.path().section('/', 1, 1).toInt());
  }
}

void TableView::editCell(int row, int column) {
  closeEditor(true);
  const std::vector<Cell>& cells = shown_.table.rows.at(row);
  const std::string& name = shown_.table.columns.at(shownColumns_.at(column));
  // A name still means this system after the filter has changed, which a number may not.
  const std::string columnKey = contains(name, "=>") ? std::to_string(column - firstResultColumn + 1) : name;
  editedKey_ = cells.at(1).shown() + "@" + columnKey;
  textBeforeEdit_ = qtText(cells.at(shownColumns_.at(column)).shown());

  const auto* table = qobject_cast<QTextTable*>(document()->rootFrame()->childFrames().at(0));
  const QRect start = cursorRect(table->cellAt(row + 1, column).firstCursorPosition());
  const QRect next = cursorRect(table->cellAt(row + 1, column + 1).firstCursorPosition());
  constexpr int frameWidth = 4;
  const int height = editor_->sizeHint().height();
  editor_->setGeometry(start.left() - frameWidth, start.center().y() - height / 2,
                       std::max(next.left() - start.left(), 120), height);
  editor_->setAccessibleName(qtText(cells.at(1).shown() + ", " + name));
  editor_->setText(textBeforeEdit_);
  editor_->selectAll();
  editor_->show();
  editor_->setFocus();
}

void TableView::closeEditor(bool keepsText) {
  const std::string key = std::exchange(editedKey_, "");
  if (key.empty()) return;
  if (editor_->hasFocus()) setFocus();
  editor_->hide();
  if (keepsText && editor_->text() != textBeforeEdit_) emit cellEdited(key, editor_->text().toStdString());
}

void TableView::askForNewRow() {
  auto* dialog = new QDialog(this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Add a row"));
  auto* name = new QLineEdit;
  name->setObjectName("newRowName");
  // These signs separate the parts of an edit on the command line.
  name->setValidator(new QRegularExpressionValidator(QRegularExpression("[^@=]*"), name));
  auto* text = new QLineEdit;
  text->setObjectName("newRowText");
  text->setMinimumWidth(280);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* form = new QFormLayout(dialog);
  form->addRow(tr("&Name:"), name);
  form->addRow(tr("&Text for every system:"), text);
  form->addRow(buttons);
  const auto enableOk = [=] {
    buttons->button(QDialogButtonBox::Ok)
        ->setEnabled(!name->text().trimmed().isEmpty() && !text->text().trimmed().isEmpty());
  };
  enableOk();
  for (QLineEdit* edit : {name, text}) connect(edit, &QLineEdit::textChanged, dialog, enableOk);
  connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  connect(dialog, &QDialog::accepted, this,
          [this, name, text] { emit cellEdited(name->text().trimmed().toStdString(), text->text().toStdString()); });
  dialog->open();
}

bool TableView::eventFilter(QObject* watched, QEvent* event) {
  if (watched != editor_) return QTextBrowser::eventFilter(watched, event);
  // The editor's own context menu takes the focus only for a moment.
  if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
    closeEditor(true);
  if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  // Saving or exporting the view must take the text that is being typed.
  const bool hasControl = static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ControlModifier);
  if (hasControl && (key == Qt::Key_S || key == Qt::Key_E)) closeEditor(true);
  if (key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  // These keys must reach neither the window's shortcuts nor the browser, which would follow the cell's link again.
  event->accept();
  if (event->type() == QEvent::KeyPress) closeEditor(key != Qt::Key_Escape);
  return true;
}

void TableView::mouseReleaseEvent(QMouseEvent* event) {
  const bool isOnLink = !anchorAt(event->pos()).isEmpty();
  QTextBrowser::mouseReleaseEvent(event);
  if (isOnLink || !shown_.editing || event->button() != Qt::LeftButton || textCursor().hasSelection()) return;
  const QTextCursor cursor = cursorForPosition(event->pos());
  if (cursor.currentTable() == nullptr) return;
  const QTextTableCell cell = cursor.currentTable()->cellAt(cursor);
  const auto column = static_cast<std::size_t>(cell.column());
  if (cell.row() > 0 && column >= firstResultColumn && column < shownColumns_.size())
    editCell(cell.row() - 1, cell.column());
}

void TableView::changeEvent(QEvent* event) {
  QTextBrowser::changeEvent(event);
  if (event->type() == QEvent::PaletteChange && !shown_.table.columns.empty()) render();
}

}  // namespace pitwall
