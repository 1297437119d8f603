#include "ui/explore/chart_list.h"

#include <QMenu>
#include <QScopedValueRollback>
#include <algorithm>

#include "core/chart/chart_registry.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

/// Null if no chart takes the results that the table does.
ChartKind chartOfSameResults(TableKind kind) {
  return kind == TableKind::Compare ? &historyChart : findChart(nameOf(kind));
}

QString questionOfTable(TableKind kind) {
  switch (kind) {
    case TableKind::Results: return ChartList::tr("What are the scores? The rows and columns of the list of results.");
    case TableKind::Differences: return ChartList::tr("What differs between these results, besides their scores?");
    case TableKind::Testbed: return ChartList::tr("What hardware and software do the systems have?");
    case TableKind::Accelerators: return ChartList::tr("What do their makers state of these accelerators?");
    case TableKind::Gains: return ChartList::tr("How much is gained in each benchmark?");
    case TableKind::Compare: return ChartList::tr("Has the latest run become slower than the earlier ones?");
    default: break;
  }
  const ChartKind twin = chartOfSameResults(kind);
  return twin == nullptr ? QString() : qtText(twin->question);
}

}  // namespace

ChartList::ChartList(QWidget* parent) : NavigationList(parent) {
  setObjectName("chartKinds");
  setAccessibleName(tr("Charts and tables"));
  for (const std::string& group : allNames<ChartGroup>()) {
    for (const ChartKind chart : allCharts()) {
      if (nameOf(chart->group) == group)
        add({.chart = chart, .group = qtText(group), .question = qtText(chart->question)}, chart->name, chart->title);
    }
    if (group == nameOf(ChartGroup::Compare)) addTable(TableKind::Differences, qtText(group));
  }
  for (const std::string& name : allNames<TableKind>()) {
    if (const TableKind kind = *enumNamed<TableKind>(name); kind != TableKind::Differences)
      addTable(kind, tr("Tables"));
  }
  setUnsuitable({});
  setView({});
  connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    const auto entry = std::ranges::find(entries_, item, &Entry::item);
    if (!isSettingView_ && entry != entries_.end()) emit kindChosen(entry->table, entry->chart);
  });
}

void ChartList::addTable(TableKind kind, const QString& group) {
  add({.table = kind, .group = group, .question = questionOfTable(kind)}, nameOf(kind) + "Table", titleOf(kind));
}

void ChartList::add(Entry entry, const std::string& name, const std::string& title) {
  if (entries_.empty() || entries_.back().group != entry.group) addHeading(entry.group);
  entry.item = addEntry(qtText(title));
  entry.action = new QAction(qtText(title), this);
  entry.action->setObjectName(qtText(name));
  entry.action->setCheckable(true);
  if (entries_.size() < 9)
    entry.action->setShortcut(QKeyCombination(Qt::ControlModifier, static_cast<Qt::Key>(Qt::Key_1 + entries_.size())));
  connect(entry.action, &QAction::triggered, this,
          [this, table = entry.table, chart = entry.chart] { emit kindChosen(table, chart); });
  entries_.push_back(std::move(entry));
}

void ChartList::addTo(QMenu& menu) {
  QMenu* group = nullptr;
  for (const Entry& entry : entries_) {
    if (group == nullptr || group->title() != entry.group) group = menu.addMenu(entry.group);
    group->addAction(entry.action);
  }
}

void ChartList::setView(const View& view) {
  const QScopedValueRollback guard(isSettingView_, true);
  for (const Entry& entry : entries_) {
    const bool isShown = entry.table == view.table && (view.table || entry.chart == view.chart.kind);
    entry.action->setChecked(isShown);
    if (isShown) setCurrentItem(entry.item, QItemSelectionModel::ClearAndSelect);
  }
}

void ChartList::setUnsuitable(const UnsuitableCharts& unsuitable) {
  for (const Entry& entry : entries_) {
    const auto found = unsuitable.find(entry.table ? chartOfSameResults(*entry.table) : entry.chart);
    const bool isUnsuitable = found != unsuitable.end();
    const QString description = isUnsuitable ? entry.question + "\n\n" + qtText(found->second) : entry.question;
    setDimmed(*entry.item, isUnsuitable);
    entry.item->setToolTip(plainTooltip(description));
    entry.item->setData(Qt::AccessibleDescriptionRole, description);
  }
}

}  // namespace pitwall
