#include "ui/explore/explore_page.h"

#include <QMenu>
#include <QSettings>
#include <QSplitter>
#include <QStackedLayout>
#include <QVBoxLayout>
#include <algorithm>
#include <utility>

#include "core/view/view_edits.h"
#include "core/view/view_refs.h"
#include "ui/charts/chart_view.h"
#include "ui/controls/option_button.h"
#include "ui/explore/chart_list.h"
#include "ui/explore/filter_bar.h"
#include "ui/explore/inspector.h"
#include "ui/explore/note_actions.h"
#include "ui/explore/notes_view.h"
#include "ui/explore/result_actions.h"
#include "ui/explore/results_table.h"
#include "ui/explore/saved_views_menu.h"
#include "ui/explore/side_panel.h"
#include "ui/explore/suite_box.h"
#include "ui/explore/table_caption.h"
#include "ui/explore/table_view.h"
#include "ui/explore/view_bar.h"
#include "ui/explore/view_canvas.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

ExplorePage::ExplorePage(LibraryClient& library, QSettings& settings, const QList<QAction*>& firstSteps,
                         QWidget* parent)
    : QWidget(parent),
      library_(library),
      settings_(settings),
      prices_(settings),
      client_(library.databasePath()),
      copyRows_(newAction(this, "copyRows", tr("&Copy rows"), {}, [this] { table_->copyRows(); })),
      savedViews_(new SavedViewsMenu(this)),
      pages_(new QStackedLayout(this)),
      suites_(new SuiteBox),
      filters_(new FilterBar),
      kinds_(new ChartList),
      canvas_(new ViewCanvas),
      bar_(new ViewBar(canvas_->zoomActions())),
      table_(new ResultsTable),
      caption_(new TableCaption(table_->columnsMenu())),
      result_(new ResultActions(library, client_, this)),
      noteActions_(new NoteActions(library, client_, this)),
      side_(new SidePanel(result_->inspector())),
      columns_(new QSplitter),
      centre_(new QSplitter(Qt::Vertical)) {
  pages_->addWidget(new QWidget);
  pages_->addWidget(newEmptyState(tr("No results yet. Drop a folder of MLPerf logs here, or:"), firstSteps));
  pages_->addWidget(createPanels());
  pages_->setCurrentIndex(Opening);
  saveTimer_.setSingleShot(true);
  saveTimer_.setInterval(2000);
  connectClients();
  connectControls();
  connectResults();
}

ExplorePage::~ExplorePage() {
  if (saveTimer_.isActive()) library_.saveLastView(view_);
}

QWidget* ExplorePage::createPanels() {
  auto* views = new OptionButton("views", tr("Views"));
  views->setMenu(savedViews_);
  connect(savedViews_, &SavedViewsMenu::openViewChanged, views, &OptionButton::setValue);
  auto* figure = new Card;
  figure->addPart(bar_);
  figure->addRule();
  figure->addPart(canvas_, 1);
  auto* results = new Card;
  results->addPart(caption_);
  results->addPart(table_, 1);
  centre_->addWidget(figure);
  centre_->addWidget(results);
  centre_->setCollapsible(0, false);
  centre_->setSizes({720, 260});
  columns_->setObjectName("panels");
  columns_->addWidget(centre_);
  columns_->addWidget(side_);
  columns_->setCollapsible(0, false);
  columns_->setStretchFactor(0, 1);
  columns_->setSizes({880, 276});
  kinds_->setFixedWidth(fontMetrics().height() * 10);
  suites_->setFixedWidth(kinds_->width());

  auto* page = new QWidget;
  auto* top = new QHBoxLayout;
  top->addWidget(suites_);
  top->addWidget(filters_, 1);
  top->addWidget(views);
  auto* body = new QHBoxLayout;
  body->addWidget(kinds_);
  body->addWidget(columns_, 1);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins(12, 9, 12, 12);
  layout->setSpacing(9);
  layout->addLayout(top);
  layout->addLayout(body, 1);
  return page;
}

void ExplorePage::connectClients() {
  connect(&library_, &LibraryClient::resultsLoaded, this, &ExplorePage::setResults);
  connect(&library_, &LibraryClient::viewLoaded, this, &ExplorePage::showLoadedView);
  connect(&library_, &LibraryClient::cataloguedSuitesListed, suites_, &SuiteBox::setCataloguedSuites);
  connect(&library_, &LibraryClient::suiteOpened, this, &ExplorePage::finishOpening);
  connect(&library_, &LibraryClient::viewsListed, savedViews_, &SavedViewsMenu::setNames);
  connect(&library_, &LibraryClient::viewNamed, this, [this](const std::string& name) {
    savedAs_ = beingNamed_;
    savedViews_->setOpenView(name);
    savedViews_->setModified(view_ != savedAs_);
  });
  connect(savedViews_, &SavedViewsMenu::openRequested, &library_, &LibraryClient::openView);
  connect(savedViews_, &SavedViewsMenu::openRequested, this, &ExplorePage::wanted);
  connect(savedViews_, &SavedViewsMenu::deleteRequested, &library_, &LibraryClient::deleteView);
  connect(savedViews_, &SavedViewsMenu::saveRequested, this, [this](const std::string& name, bool mayReplace) {
    beingNamed_ = view_;
    library_.saveView(name, view_, mayReplace);
  });
  connect(&saveTimer_, &QTimer::timeout, this, [this] { library_.saveLastView(view_); });
  connect(&client_, &ExploreClient::listed, this, &ExplorePage::showList);
  connect(&client_, &ExploreClient::drawn, this, &ExplorePage::showDrawing);
  connect(&client_, &ExploreClient::chartsJudged, kinds_, &ChartList::setUnsuitable);
  connect(&client_, &ExploreClient::completed, filters_, &FilterBar::setCompletions);
  connect(&client_, &ExploreClient::failed, this, &ExplorePage::failed);
}

void ExplorePage::connectControls() {
  connect(suites_, &SuiteBox::chosen, this, &ExplorePage::chooseSuites);
  connect(filters_, &FilterBar::filterChanged, this, &ExplorePage::setFilter);
  connect(filters_, &FilterBar::completionsRequested, &client_, &ExploreClient::requestCompletions);
  connect(kinds_, &ChartList::kindChosen, this, &ExplorePage::chooseKind);
  connect(bar_, &ViewBar::optionChosen, this, [this](const std::string& name, const std::string& value) {
    try {
      view_ = withChosenOption(view_, name, value);
    } catch (const Error& error) {
      emit failed(qtText(error.what()));
    }
    refreshWithPrices();
  });
  connect(bar_, &ViewBar::pricesEntered, this, [this](const Prices& prices) {
    prices_.enter(prices, view_);
    forgetFigures(view_);
    refresh();
  });
  connect(bar_, &ViewBar::seriesToggled, this, &ExplorePage::toggleSeries);
  connect(canvas_, &ViewCanvas::viewRequested, this, &ExplorePage::applyView);
  connect(&canvas_->table(), &TableView::cellEdited, this, [this](const std::string& key, const std::string& text) {
    view_.cellEdits[key] = text;
    refresh();
  });
  connect(&canvas_->table(), &TableView::editsCleared, this, [this] {
    view_.cellEdits.clear();
    refresh();
  });
  connect(&side_->notes(), &NotesView::actionRequested, this,
          [this](const PublishingCheck& check) { noteActions_->carryOut(check, snapshot_); });
}

void ExplorePage::addToMenus(QMenu& edit, QMenu& view) {
  edit.insertAction(edit.actions().value(0), copyRows_);
  edit.addSeparator();
  edit.addActions(result_->all());
  kinds_->addTo(view);
  view.addSeparator();
  view.addActions(canvas_->zoomActions());
  view.addMenu(table_->columnsMenu());
  view.addSeparator();
  view.addAction(tr("S&uite"), Qt::CTRL | Qt::Key_U, this, [this] {
    emit wanted();
    suites_->setFocus();
    if (suites_->isVisible()) suites_->showPopup();
  });
  view.addAction(tr("S&earch"), QKeySequence::Find, this, [this] {
    emit wanted();
    filters_->focusSearch();
  });
  view.addAction(tr("&All filters"), Qt::CTRL | Qt::SHIFT | Qt::Key_F, this, [this] {
    emit wanted();
    filters_->showAllFilters();
  });
  view.addAction(tr("Clear &filters"), Qt::CTRL | Qt::Key_L, this, [this] { setFilter(view_.filter.cleared()); });
  view.addAction(tr("&Clear selection"), Qt::Key_Escape, this, [this] { pick({}); });
}

void ExplorePage::addFigureButton(QAction* action, bool isPrimary) { bar_->addButton(action, isPrimary); }

void ExplorePage::saveLayout() const {
  if (pages_->currentIndex() != Exploring) return;
  settings_.setValue("exploreColumns", columns_->saveState());
  settings_.setValue("exploreRows", centre_->saveState());
}

void ExplorePage::restoreLayout() {
  columns_->restoreState(settings_.value("exploreColumns").toByteArray());
  centre_->restoreState(settings_.value("exploreRows").toByteArray());
}

View ExplorePage::viewWithRefs() const {
  const View view = withRefs(view_, [this](ResultId id) {
    const Result* result = snapshot_ ? snapshot_->find(id) : nullptr;
    return result == nullptr ? std::nullopt : std::optional(result->ref);
  });
  return snapshot_ ? withSweepsAsRefs(view, snapshot_->results()) : view;
}

void ExplorePage::setFilter(Filter filter) {
  view_.filter = std::move(filter);
  awaitedSuite_.reset();
  forgetFigures(view_);
  refreshWithPrices();
}

void ExplorePage::adoptWording(const View& worded) {
  view_.style = worded.style;
  view_.chart.title = worded.chart.title;
  view_.chart.subtitle = worded.chart.subtitle;
  view_.chart.renames = worded.chart.renames;
  refresh();
}

void ExplorePage::refresh() {
  filters_->setFilter(view_.filter);
  kinds_->setView(view_);
  bar_->setView(view_);
  result_->setBaseline(view_.baseline);
  suites_->setChoice(view_.filter.chosen(Field::Suite));
  if (!snapshot_) return;
  openShownSuite();
  client_.request(view_);
  noteChange();
}

void ExplorePage::noteChange() {
  savedViews_->setModified(view_ != savedAs_);
  saveTimer_.start();
}

void ExplorePage::refreshWithPrices() {
  prices_.lendTo(view_);
  refresh();
}

void ExplorePage::showList(const ResultList& list) {
  if (!list.snapshot->results().empty() && pages_->currentIndex() != Exploring) {
    pages_->setCurrentIndex(Exploring);
    if (isVisible()) filters_->focusSearch();
  }
  client_.discard(table_->setList(list, view_));
  filters_->setFacets(list.facets);
  bar_->setParameters(list.parameterNames);
  if (view_.picked.empty()) return;
  table_->select(view_.picked);
  if (list.filter != view_.filter) return;
  view_.picked = table_->selectedIds();
  if (!view_.picked.contains(result_->inspected())) result_->inspect(table_->leadingId());
}

void ExplorePage::showDrawing(const Drawing& drawing, const std::vector<PublishingCheck>& checks) {
  // Only a drawing tells which prices are needed. It warns of the others, so it is made again without them.
  if (prices_.takeBackUnused(view_, drawing.options())) return refresh();
  // The generated title states the headline figure, so if that has changed, a typed one is out of date.
  if (const std::string before = std::exchange(titleBeforeReload_, ""); !before.empty() && before != drawing.title())
    view_.chart.title.clear();
  drawing_ = drawing;
  if (awaitedSuite_) {
    const QString title = qtText(std::string(traitsOf(*awaitedSuite_).title));
    canvas_->showWaiting(tr("Loading the published results of MLPerf %1…").arg(title));
  } else {
    canvas_->setDrawing(drawing, view_, table_->results().list().rows);
  }
  std::vector<std::string> names;
  if (drawing.chart.showLegend)
    std::ranges::transform(drawing.chart.series, std::back_inserter(names), &ChartSeries::name);
  bar_->setSeries(std::move(names));
  bar_->setOptionStates(drawing.options());
  side_->setNotes(drawing, checks);
  savedViews_->setSuggestion(view_.chart.title.empty() ? drawing.title() : view_.chart.title);
  showCounts();
  emit drawn();
}

void ExplorePage::toggleSeries(const std::string& name) {
  if (view_.chart.hidden.erase(name) == 0) view_.chart.hidden.insert(name);
  view_.chart.zoom = {};
  refresh();
}

}  // namespace pitwall
