#include "ui/explore/results_model.h"

#include <QFont>
#include <algorithm>

#include "ui/qt_text.h"

namespace pitwall {

bool ResultsModel::hasSameLayout(const ResultList& list, const View& view) const {
  return columns_ == chooseListColumns(view.columns, list.baseline, list.rows) &&
         std::ranges::equal(list_.rows, list.rows,
                            [](const Result* a, const Result* b) { return a == b || a->id == b->id; });
}

ResultList ResultsModel::setList(ResultList list, const View& view) {
  beginResetModel();
  std::swap(list_, list);
  columns_ = chooseListColumns(view.columns, list_.baseline, list_.rows);
  order_ = view.sort;
  endResetModel();
  return list;
}

ResultList ResultsModel::updateCells(ResultList list, const View& view) {
  std::swap(list_, list);
  order_ = view.sort;
  if (columnCount() == 0) return list;
  emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
  if (rowCount() > 0) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
  return list;
}

int ResultsModel::columnNamed(std::string_view name) const {
  const auto found = std::ranges::find(columns_, name, &ListColumn::name);
  return found == columns_.end() ? -1 : static_cast<int>(found - columns_.begin());
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(list_.rows.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

Qt::Alignment ResultsModel::alignmentOf(int column) const {
  return (columns_.at(column)->numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter;
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Result* result = list_.rows.at(index.row());
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(alignmentOf(index.column()));
  if (role == Qt::FontRole && result == list_.baseline.pinned()) {
    QFont bold;
    bold.setBold(true);
    return bold;
  }
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
  const QString text = qtText(columns_.at(index.column())->cell(*result, list_.baseline).shown());
  return role == Qt::DisplayRole ? text : plainTooltip(text);
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(alignmentOf(section));
  if (role != Qt::DisplayRole) return {};
  const ListColumn& column = *columns_.at(section);
  QString title = qtText(column.title);
  // The arrow is part of the text, because the style would paint its sort indicator over a right-aligned title.
  if (column.name == order_.column) title += order_.descending ? " ↓" : " ↑";
  return title;
}

}  // namespace pitwall
