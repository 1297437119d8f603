// The members of ExplorePage that decide which view opens: at the start, in another suite, or after an import or a run.
#include <QStackedLayout>
#include <algorithm>
#include <utility>

#include "core/chart/build_chart.h"
#include "core/view/suite_views.h"
#include "core/view/view_edits.h"
#include "core/view/view_refs.h"
#include "ui/explore/explore_page.h"
#include "ui/explore/result_actions.h"
#include "ui/explore/results_table.h"
#include "ui/explore/saved_views_menu.h"
#include "ui/explore/suite_box.h"

namespace pitwall {
namespace {

/// Training's published results are in every new database. In one that a command has made, they are added only on
/// request, since scripts may count on its rows.
bool loadsCatalogOnOpening(Suite suite) { return suite != Suite::Training; }

bool hasResultsOf(const ResultIndex& index, Suite suite) {
  return std::ranges::count(index.distinctValues(Field::Suite), nameOf(suite)) > 0;
}

}  // namespace

void ExplorePage::setResults(const ResultSnapshot& results) {
  const bool isFirstList = !snapshot_ || snapshot_->results().empty();
  const std::optional<Suite> suite = view_.filter.suite();
  const bool hadResults = snapshot_ && suite && hasResultsOf(*snapshot_, *suite);
  client_.discard({std::exchange(snapshot_, results)});
  client_.setSnapshot(results);
  suites_->setOwnCounts(countOwnResults(*results));
  if (results->results().empty()) {
    // The table and the inspector must let go of the last results too.
    result_->inspect(0);
    client_.request(view_);
    return pages_->setCurrentIndex(NoResults);
  }
  const std::vector<std::string>& sources = results->distinctValues(Field::Source);
  const bool isSuiteEmpty = suite && !hasResultsOf(*results, *suite);
  if (awaitedSuite_ && !isSuiteEmpty) return showFirstViewOf(*awaitedSuite_);
  // If the suite's last result has been deleted, the page moves on to a suite that has some.
  if (!hasView_ || (isSuiteEmpty && (hadResults || isFirstList))) return showFirstViewOf(startingSuite(*results));
  if (isFirstList) view_ = withItsSuite(std::move(view_), *results);
  if (results->find(view_.baseline) == nullptr) view_.baseline = 0;
  titleBeforeReload_ = drawing_.title();
  // A deleted import would leave a filter that lets nothing through.
  if (view_.filter.values.contains(Field::Source))
    std::erase_if(view_.filter.values[Field::Source],
                  [&sources](const std::string& path) { return std::ranges::count(sources, path) == 0; });
  refresh();
  if (const ResultId inspected = result_->inspected(); inspected != 0)
    result_->inspect(results->find(inspected) == nullptr ? 0 : inspected);
}

void ExplorePage::showLoadedView(View view) {
  // The last view is loaded before the results, and gets its suite when they come.
  setView(snapshot_ ? withItsSuite(std::move(view), *snapshot_) : std::move(view));
  beingNamed_ = view_;
}

void ExplorePage::showFirstViewOf(Suite suite) {
  View view = firstViewOf(*snapshot_, suite, suites_->isCatalogued(suite) && loadsCatalogOnOpening(suite));
  view.columns = view_.columns;
  view.style = view_.style;
  setView(std::move(view));
  if (suites_->isCatalogued(suite) && !hasResultsOf(*snapshot_, suite)) awaitedSuite_ = suite;
}

void ExplorePage::chooseSuites(const std::set<std::string>& names) {
  if (!snapshot_) return;
  Filter filter;
  if (!names.empty()) filter.values[Field::Suite] = names;
  const std::optional<Suite> suite = filter.suite();
  const std::set<std::string> sources = view_.filter.chosen(Field::Source);
  if (suite) library_.openSuite(*(openedSuite_ = suite), true);
  if (names == view_.filter.chosen(Field::Suite)) return;

  const auto left = viewsLeft_.find(names);
  const bool wasLeftOnTheseImports = left != viewsLeft_.end() && left->second.filter.chosen(Field::Source) == sources;
  if (suite && !sources.empty() && !wasLeftOnTheseImports && countOwnResults(*snapshot_, sources).contains(*suite)) {
    // An import that has results of several suites stays in view.
    View view = viewOfImports(*snapshot_, *suite, sources);
    view.style = view_.style;
    setView(std::move(view));
  } else if (left != viewsLeft_.end() && !snapshot_->matching(left->second.filter).empty()) {
    setView(left->second);
  } else if (suite) {
    showFirstViewOf(*suite);
  } else {
    // The view is widened rather than replaced, so that results of other suites can be added to its chart.
    View view = view_;
    view.filter.values.erase(Field::Suite);
    view.filter.values.merge(filter.values);
    forgetFigures(view);
    setView(std::move(view));
  }
}

void ExplorePage::finishOpening(Suite suite) {
  // If results had come, the page would no longer be waiting. So the load has failed, and has said why.
  if (awaitedSuite_ != suite) return;
  awaitedSuite_.reset();
  refresh();
}

void ExplorePage::openView(View view) {
  if (snapshot_) {
    view = withIds(std::move(view), [this](const std::string& ref) {
      const auto found = std::ranges::find(snapshot_->results(), ref, &Result::ref);
      return found == snapshot_->results().end() ? std::nullopt : std::optional(found->id);
    });
  }
  if (view.columns.empty()) view.columns = view_.columns;
  showLoadedView(std::move(view));
  if (view_.picked.size() == 1) result_->inspect(*view_.picked.begin());
}

void ExplorePage::setView(View view) {
  savedViews_->setOpenView("");
  applyView(std::move(view));
}

void ExplorePage::applyView(View view) {
  prices_.forgetLoans();
  const std::set<std::string> suites = view_.filter.chosen(Field::Suite);
  if (!suites.empty() && !awaitedSuite_ && suites != view.filter.chosen(Field::Suite)) viewsLeft_[suites] = view_;
  awaitedSuite_.reset();
  view_ = std::move(view);
  // What is still named by a ref is not in this database.
  view_.pickedRefs.clear();
  view_.baselineRef.clear();
  titleBeforeReload_.clear();
  if (snapshot_ && snapshot_->find(view_.baseline) == nullptr) view_.baseline = 0;
  hasView_ = true;
  table_->setList(table_->results().list(), view_);
  table_->select(view_.picked);
  result_->inspect(0);
  refresh();
}

std::map<Suite, std::size_t> ExplorePage::showImports(const std::set<std::string>& paths) {
  std::map<Suite, std::size_t> counts = countOwnResults(*snapshot_, paths);
  if (counts.empty()) return counts;
  const Suite suite = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  View view = viewOfImports(*snapshot_, suite, paths);
  if (const Result* baseline = snapshot_->find(view_.baseline); baseline != nullptr && baseline->suite == suite)
    view.baseline = baseline->id;
  view.columns = view_.columns;
  view.sort = view_.sort;
  view.style = view_.style;
  setView(std::move(view));
  counts.erase(suite);
  return counts;
}

void ExplorePage::openShownSuite() {
  if (const std::optional<Suite> suite = view_.filter.suite(); std::exchange(openedSuite_, suite) != suite && suite)
    library_.openSuite(*suite, loadsCatalogOnOpening(*suite));
}

}  // namespace pitwall
