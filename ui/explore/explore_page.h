#pragma once

#include <QTimer>
#include <QWidget>
#include <map>

#include "ui/explore/explore_client.h"
#include "ui/explore/price_book.h"
#include "ui/library_client.h"

class QMenu;
class QSettings;
class QSplitter;
class QStackedLayout;

namespace pitwall {

class ChartList;
class FilterBar;
class NoteActions;
class ResultActions;
class ResultsTable;
class SavedViewsMenu;
class SidePanel;
class SuiteBox;
class TableCaption;
class ViewBar;
class ViewCanvas;

/// Holds the view that is shown. Its parts report what the user asks for, the page changes the view, and the
/// client's answers go back to the parts. The members that decide which view opens are in explore_page_opening.cpp,
/// and those that follow the selection are in explore_page_selection.cpp.
class ExplorePage : public QWidget {
  Q_OBJECT

 public:
  /// The actions are offered when there are no results at all. The settings keep the page's layout and the prices.
  ExplorePage(LibraryClient& library, QSettings& settings, const QList<QAction*>& firstSteps,
              QWidget* parent = nullptr);
  ~ExplorePage() override;

  const View& view() const { return view_; }
  /// The view as it is written in a command, which then names the same results in any database.
  View viewWithRefs() const;
  /// Without the view's zoom and wording.
  const Drawing& drawing() const { return drawing_; }
  ExploreClient& client() { return client_; }
  SavedViewsMenu* savedViews() const { return savedViews_; }

  /// Replaces the view. The old selection, inspected result and saved view's name go with it.
  void setView(View view);
  /// Like setView, for a view that comes from elsewhere. It may name results by their refs, and may lack a suite. If
  /// it picks a single result, the inspector shows that.
  void openView(View view);
  void setFilter(Filter filter);
  /// Draws the view again, as after a change of the brand.
  void redraw() { refresh(); }
  /// Takes the wording and style that an export has given the view.
  void adoptWording(const View& worded);
  /// Goes to the suite that has the most of their results, and shows those in the chart that suits them. Returns the
  /// number of their results in each other suite.
  std::map<Suite, std::size_t> showImports(const std::set<std::string>& paths);
  /// Shows the suites of these names, or all if there are none. A suite comes back as it was left.
  void chooseSuites(const std::set<std::string>& names);
  /// True while the suite that is shown has no results yet, and its published ones are being loaded.
  bool isAwaitingSuite() const { return awaitedSuite_.has_value(); }

  void addToMenus(QMenu& edit, QMenu& view);
  /// Adds a button above the chart, for an action on the whole figure.
  void addFigureButton(QAction* action, bool isPrimary);
  void saveLayout() const;
  void restoreLayout();

 signals:
  void drawn();
  /// An action of the page was triggered, so it should be in front.
  void wanted();
  void failed(const QString& message);

 private:
  /// In the order of the page's stack.
  enum State { Opening, NoResults, Exploring };

  QWidget* createPanels();
  void connectClients();
  void connectControls();
  void connectResults();
  /// Shows a changed form of the current view.
  void applyView(View view);
  void setResults(const ResultSnapshot& results);
  void showLoadedView(View view);
  void showFirstViewOf(Suite suite);
  void openShownSuite();
  void finishOpening(Suite suite);
  void showList(const ResultList& list);
  void showDrawing(const Drawing& drawing, const std::vector<PublishingCheck>& checks);
  void showCounts();
  void refresh();
  /// Refreshes after the user has chosen other results or options, which may need prices that the view lacks.
  void refreshWithPrices();
  /// Marks a saved view as modified, and schedules the saving of the last view.
  void noteChange();
  void showTopology();
  void chooseKind(std::optional<TableKind> table, ChartKind chart);
  void toggleSeries(const std::string& name);
  void pick(std::set<ResultId> ids);
  void followTable();
  void followChart(ResultId id, bool addsToSelection);
  void showMenu(ResultId id, QPoint position);

  LibraryClient& library_;
  QSettings& settings_;
  PriceBook prices_;
  ExploreClient client_;
  ResultSnapshot snapshot_;
  View view_;
  View savedAs_;     ///< What is stored under the name of the open saved view.
  View beingNamed_;  ///< The view that was last loaded or sent to be saved. Its name follows in a signal of its own.
  bool hasView_ = false;  ///< Else a first one is picked when the results come.
  std::optional<Suite> openedSuite_;
  std::optional<Suite> awaitedSuite_;
  std::map<std::set<std::string>, View> viewsLeft_;  ///< By their suites.
  Drawing drawing_;
  std::string titleBeforeReload_;
  QTimer saveTimer_;
  QAction* copyRows_;
  SavedViewsMenu* savedViews_;
  QStackedLayout* pages_;
  SuiteBox* suites_;
  FilterBar* filters_;
  ChartList* kinds_;
  ViewCanvas* canvas_;
  ViewBar* bar_;
  ResultsTable* table_;
  TableCaption* caption_;
  ResultActions* result_;
  NoteActions* noteActions_;
  SidePanel* side_;
  QSplitter* columns_;
  QSplitter* centre_;
};

}  // namespace pitwall
