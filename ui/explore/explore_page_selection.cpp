// The members of ExplorePage that keep the selection in step between the table, the chart and the inspector.
#include <QMenu>
#include <utility>

#include "core/chart/build_chart.h"
#include "core/view/view_edits.h"
#include "ui/charts/chart_view.h"
#include "ui/explore/explore_page.h"
#include "ui/explore/result_actions.h"
#include "ui/explore/results_table.h"
#include "ui/explore/side_panel.h"
#include "ui/explore/table_caption.h"
#include "ui/explore/view_canvas.h"

namespace pitwall {
namespace {

/// True if the view picks one result, which its chart accepts but cannot draw alone, as a speed-up cannot.
bool picksTooFew(const View& view, const ResultSnapshot& snapshot) {
  const ChartKind kind = findChart(view.kindName());
  if (!snapshot || view.picked.size() != 1 || kind == nullptr || takesFocus(kind)) return false;
  const Result* result = snapshot->find(*view.picked.begin());
  return result != nullptr && kind->acceptsAny({result}) && !whyUnsuitable(kind, {result}).empty();
}

}  // namespace

void ExplorePage::connectResults() {
  const auto changing = [this](auto member) {
    return [this, member](const std::remove_reference_t<decltype(view_.*member)>& value) {
      view_.*member = value;
      refresh();
    };
  };
  const ChartView* chart = &canvas_->chart();
  connect(chart, &ChartView::pointClicked, this, &ExplorePage::followChart);
  connect(chart, &ChartView::runOpened, result_, &ResultActions::openRun);
  connect(chart, &ChartView::seriesToggled, this, &ExplorePage::toggleSeries);
  connect(chart, &ChartView::menuRequested, this, &ExplorePage::showMenu);
  connect(chart, &ChartView::zoomChanged, this, [this](const Zoom& zoom) {
    view_.chart.zoom = zoom;
    noteChange();
  });
  connect(table_, &ResultsTable::selectedByUser, this, &ExplorePage::followTable);
  connect(table_, &ResultsTable::menuRequested, this, &ExplorePage::showMenu);
  connect(table_, &ResultsTable::sortRequested, this, changing(&View::sort));
  connect(table_, &ResultsTable::columnsRequested, this, [this](const std::vector<std::string>& names) {
    view_.columns = names;
    table_->setList(table_->results().list(), view_);
    refresh();
  });
  connect(caption_, &TableCaption::narrowingToggled, this,
          [this] { pick(view_.picked.empty() ? table_->selectedIds() : std::set<ResultId>()); });
  connect(caption_, &TableCaption::unpinRequested, this, [setBaseline = changing(&View::baseline)] { setBaseline(0); });
  connect(result_, &ResultActions::inspectedChanged, this, [this](ResultId id) { side_->showInspector(id != 0); });
  connect(result_, &ResultActions::baselineRequested, this, changing(&View::baseline));
  connect(result_, &ResultActions::topologyAttached, this, &ExplorePage::showTopology);
  connect(result_, &ResultActions::failed, this, &ExplorePage::failed);
  connect(result_, &ResultActions::standingRequested, this, [this](ResultId id) {
    chooseKind({}, &standingChart);
    pick({id});
  });
}

void ExplorePage::showTopology() {
  view_.table.reset();
  view_.chart = {.kind = &topologyChart};
  view_.picked = {result_->inspected()};
  refresh();
}

void ExplorePage::showCounts() {
  const ResultList& list = table_->results().list();
  const std::set<ResultId> selected = table_->selectedIds();
  const bool isPartOfChart = view_.picked.empty() && selected.size() < list.rows.size();
  std::set<ResultId> highlighted;
  if (isPartOfChart) {
    highlighted = selected;
  } else if (view_.picked.size() > 1 || takesFocus(view_.chart.kind)) {
    highlighted = {result_->inspected()};
  }
  canvas_->chart().setHighlighted(highlighted);
  caption_->setCounts(list, selected.size(), !view_.picked.empty());
}

void ExplorePage::chooseKind(std::optional<TableKind> table, ChartKind chart) {
  emit wanted();
  view_ = withKind(std::move(view_), table, chart);
  if (picksTooFew(view_, snapshot_)) view_.picked.clear();
  refreshWithPrices();
}

void ExplorePage::pick(std::set<ResultId> ids) {
  table_->select(ids);
  result_->inspect(ids.size() == 1 ? *ids.begin() : table_->leadingId());
  if (ids != view_.picked) forgetFigures(view_);
  view_.picked = std::move(ids);
  refreshWithPrices();
}

void ExplorePage::followTable() {
  const std::set<ResultId> before = std::exchange(view_.picked, table_->selectedIds());
  const bool picksAll = view_.picked.size() > 1 && view_.picked.size() == table_->results().list().rows.size();
  // A row that would leave the chart empty is only highlighted and inspected.
  if (picksAll || picksTooFew(view_, snapshot_)) view_.picked.clear();
  if (view_.picked != before) forgetFigures(view_);
  result_->inspect(table_->leadingId());
  refreshWithPrices();
}

// A click in the chart never changes what it shows, or the point would jump away from under the pointer.
void ExplorePage::followChart(ResultId id, bool addsToSelection) {
  if (view_.picked.empty()) {
    std::set<ResultId> selected = addsToSelection ? table_->selectedIds() : std::set<ResultId>();
    if (selected.erase(id) == 0) selected.insert(id);
    table_->select(selected);
  }
  if (id != 0 || view_.picked.empty()) result_->inspect(id);
  showCounts();
}

void ExplorePage::showMenu(ResultId id, QPoint position) {
  result_->inspect(id, [this, position] {
    auto* menu = new QMenu(this);
    menu->setObjectName("resultMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    result_->addTo(*menu);
    menu->addAction(copyRows_);
    menu->addActions(actions());
    menu->popup(position);
  });
}

}  // namespace pitwall
