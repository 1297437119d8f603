#include "ui/posts/value_dialog.h"

#include <QPushButton>

#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

ValueDialog::ValueDialog(PostsClient& client, const View& view, QWidget* parent)
    : QDialog(parent),
      client_(client),
      subject_(newChoiceBox("valueSubject", {})),
      baseline_(newChoiceBox("valueBaseline", {})),
      table_(newTextTable("values", tr("Values"), {tr("Value"), tr("It now reads")})) {
  QFormLayout* form = setUpFormDialog(
      *this, tr("Insert a value"),
      tr("A live value changes with the results, as the charts do. These are the results that you have filtered under "
         "Explore."),
      tr("Insert"));
  for (QComboBox* box : {subject_, baseline_}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaxVisibleItems(20);
    connect(box, &QComboBox::activated, this, &ValueDialog::requestValues);
  }
  form->addRow(tr("&Of"), subject_);
  form->addRow(tr("&Baseline"), baseline_);
  form->addRow(table_);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setMinimumSize(
      900, (static_cast<int>(allNames<ValueKind>().size()) + 1) * table_->verticalHeader()->defaultSectionSize() + 8);
  subject_->setFocus();
  acceptButtonOf(*this)->setEnabled(false);
  connect(table_, &QTableWidget::itemSelectionChanged, this,
          [this] { acceptButtonOf(*this)->setEnabled(!markdown().empty()); });
  connect(table_, &QTableWidget::doubleClicked, acceptButtonOf(*this), &QPushButton::click);
  client_.ask(
      this, [view](const PostSources& sources) { return valueChoicesFor(view, sources); },
      [this](const ValueChoices& choices) { showChoices(choices); });
}

std::string ValueDialog::markdown() const {
  const QModelIndexList rows = table_->selectionModel()->selectedRows();
  return rows.isEmpty() || values_.empty() ? "" : values_.at(rows.front().row()).markdown;
}

void ValueDialog::showChoices(const ValueChoices& choices) {
  choices_ = choices;
  for (const ValueChoice& choice : choices.subjects) subject_->addItem(qtText(choice.label));
  for (const ValueChoice& choice : choices.baselines) baseline_->addItem(qtText(choice.label));
  subject_->setCurrentIndex(static_cast<int>(choices.subject));
  baseline_->setCurrentIndex(static_cast<int>(choices.baseline));
  requestValues();
}

void ValueDialog::requestValues() {
  values_.clear();
  acceptButtonOf(*this)->setEnabled(false);
  const View subject = choices_.subjects.at(subject_->currentIndex()).view;
  const View baseline = choices_.baselines.empty() ? View() : choices_.baselines.at(baseline_->currentIndex()).view;
  client_.ask(
      this, [subject, baseline](const PostSources& sources) { return offeredValues(subject, baseline, sources); },
      [this, number = ++latestRequest_](const std::vector<OfferedValue>& values) {
        if (number == latestRequest_) showValues(values);
      });
}

void ValueDialog::showValues(const std::vector<OfferedValue>& values) {
  values_ = values;
  QList<QStringList> rows;
  for (const OfferedValue& value : values) rows << QStringList{qtText(describeValue(value.kind)), qtText(value.text)};
  setTextRows(*table_, rows);
  for (int row = 0; row < table_->rowCount(); ++row) {
    const bool isOffered = !values[row].markdown.empty();
    for (int column = 0; column < table_->columnCount(); ++column)
      table_->item(row, column)->setFlags(isOffered ? Qt::ItemIsEnabled | Qt::ItemIsSelectable : Qt::ItemFlags());
    if (isOffered && markdown().empty()) table_->selectRow(row);
  }
  acceptButtonOf(*this)->setEnabled(!markdown().empty());
  acceptButtonOf(*this)->setDefault(true);
}

}  // namespace pitwall
