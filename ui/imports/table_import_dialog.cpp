#include "ui/imports/table_import_dialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalBlocker>
#include <QTableWidget>
#include <ranges>

#include "core/ingest/file_tree.h"
#include "core/model/text.h"
#include "ui/library_client.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
TableImportDialog::TableImportDialog(LibraryClient& library, std::string file, QWidget* parent)
    : QDialog(parent),
      library_(library),
      file_(std::move(file)),
      columns_(
          newTextTable("tableColumns", tr("The table's columns"), {tr("Heading"), tr("First cell"), tr("Read as")})),
      decimal_(newChoiceBox("decimal", allNames<DecimalMark>())),
      unit_(newLineField("unit", "", tr("From the heading, or enter one: images/s, min, ms"))),
      outcome_(plainLabel()),
      results_(newTextTable("tableResults", tr("The results to import"), {})) {
  QFormLayout* form = setUpFormDialog(
      *this, tr("Import a table"),
      tr("Each figure in %1 becomes a result. Check how its columns are read.").arg(qtText(printable(leafOf(file_)))),
      tr("Import"));
  outcome_->setObjectName("tableOutcome");
  columns_->setSelectionMode(QAbstractItemView::NoSelection);
  columns_->setFixedWidth(440);
  auto* reading = new QFormLayout;
  reading->addRow(tr("&Decimal mark"), decimal_);
  reading->addRow(tr("&Unit of the value"), unit_);
  reading->addRow(outcome_);
  reading->addRow(results_);
  auto* sides = new QHBoxLayout;
  sides->addWidget(columns_);
  sides->addLayout(reading, 1);
  form->addRow(sides);
  acceptButtonOf(*this)->setEnabled(false);
  decimal_->setFocus();
  columns_->setMinimumHeight(360);
  setMinimumWidth(1000);

  connect(decimal_, &QComboBox::activated, this, &TableImportDialog::refresh);
  connect(unit_, &QLineEdit::textEdited, this, &TableImportDialog::refresh);
  connect(&library, &LibraryClient::tablePreviewed, this,
          [this](const std::string& previewed, const TableOptions& options, const TablePreview& preview) {
            if (previewed == file_ && options == options_.value_or(options)) showPreview(options, preview);
          });
  connect(this, &QDialog::accepted, this, [this] { library_.importPaths({file_}, "", options_); });
  library.previewTable(file_, std::nullopt);
}

void TableImportDialog::refresh() {
  if (!options_) return;
  options_->decimal = static_cast<DecimalMark>(decimal_->currentIndex());
  options_->unit = unit_->text().trimmed().toStdString();
  acceptButtonOf(*this)->setEnabled(false);
  library_.previewTable(file_, options_);
}

void TableImportDialog::addColumns(const TablePreview& preview) {
  QList<QStringList> rows;
  for (const std::vector<Cell>& column : preview.columns.rows)
    rows.append({qtText(column[0].shown()), qtText(column[2].shown().substr(0, 24)), {}});
  setTextRows(*columns_, rows);
  for (const int column : {0, 1}) columns_->setColumnWidth(column, std::min(columns_->columnWidth(column), 140));
  for (int row = 0; row < rows.size(); ++row) {
    QComboBox* role = newChoiceBox("role", allNames<ColumnRole>());
    role->setAccessibleName(rows[row].front());
    connect(role, &QComboBox::currentIndexChanged, this,
            [this, heading = preview.columns.rows[row][0].shown()](int index) {
              std::erase_if(options_->roles,
                            [&heading](const auto& given) { return lowercase(given.first) == lowercase(heading); });
              options_->roles[heading] = static_cast<ColumnRole>(index);
              refresh();
            });
    columns_->setCellWidget(row, 2, role);
  }
}

/// A choice for one column can change the role of another, as when it displaces a column of figures.
void TableImportDialog::showRoles(const TablePreview& preview) {
  for (std::size_t column = 0; column < preview.roles.size(); ++column) {
    const QString heading = qtText(preview.columns.rows[column][0].shown());
    for (QComboBox* role : columns_->findChildren<QComboBox*>("role")) {
      if (role->accessibleName() != heading) continue;
      const QSignalBlocker blocker(role);
      role->setCurrentIndex(static_cast<int>(preview.roles[column]));
    }
  }
}

void TableImportDialog::showPreview(const TableOptions& options, const TablePreview& preview) {
  constexpr std::size_t maxPreviewRows = 200;
  constexpr std::size_t maxPreviewWarnings = 3;
  if (!std::exchange(options_, options)) {
    decimal_->setCurrentIndex(static_cast<int>(options.decimal));
    unit_->setText(qtText(options.unit));
    addColumns(preview);
  }
  showRoles(preview);
  const OutputTable& table = preview.results;
  QStringList titles;
  QList<QStringList> rows(std::min(std::ssize(table.rows), std::ptrdiff_t{maxPreviewRows}));
  for (std::size_t column = 0; column < table.titles.size(); ++column) {
    if (table.titles[column].empty()) continue;
    titles << qtText(table.titles[column]);
    for (qsizetype row = 0; row < rows.size(); ++row) rows[row] << qtText(table.rows[row][column].shown());
  }
  results_->setColumnCount(static_cast<int>(titles.size()));
  results_->setHorizontalHeaderLabels(titles);
  setTextRows(*results_, rows);

  QStringList lines;
  if (!table.rows.empty()) lines << tr("%1 will be imported.").arg(qtText(countOf(table.rows.size(), "result")));
  for (const Diagnostic& diagnostic : preview.diagnostics | std::views::take(maxPreviewWarnings)) {
    const std::string location = diagnostic.line == 0 ? "" : "Line " + std::to_string(diagnostic.line) + ":";
    lines << "⚠ " + qtText(printable(joinNonEmpty({location, diagnostic.cause, diagnostic.nextStep}, " ")));
  }
  if (preview.diagnostics.size() > maxPreviewWarnings)
    lines << tr("The import will list %1 more.").arg(preview.diagnostics.size() - maxPreviewWarnings);
  outcome_->setText(lines.join('\n'));
  acceptButtonOf(*this)->setEnabled(!table.rows.empty());
}

}  // namespace pitwall
