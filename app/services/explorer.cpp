#include "app/services/explorer.h"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "app/services/library.h"
#include "core/analysis/comparability.h"
#include "core/catalog/catalog.h"
#include "core/chart/build_chart.h"
#include "core/model/text.h"
#include "core/view/table_request.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// Parses a suite's catalogue the first time that it is needed, and keeps it.
const std::vector<FullResult>& parsedCatalog(Suite suite) {
  static std::mutex mutex;
  static std::map<Suite, std::vector<FullResult>> bySuite;
  const std::scoped_lock lock(mutex);
  if (!bySuite.contains(suite)) bySuite.emplace(suite, Catalog::bundled(suite).all());
  return bySuite.at(suite);
}

/// The suite whose absent results matter to a chart. Like the charts, this prefers a time to train, and then the first
/// of several suites.
Suite leadingSuiteOf(const ResultPtrs& results, const Filter& filter) {
  if (results.empty()) return Suite::Training;
  if (filter.suite()) return results.front()->suite;
  const auto order = [](const Result* result) {
    return std::pair(!result->measures(Measurement::TimeToTrain), result->suite);
  };
  return std::ranges::min(results, {}, order)->suite;
}

}  // namespace

ResultSnapshot loadSnapshot(Database& database) { return std::make_shared<const ResultIndex>(listResults(database)); }

const ResultIndex::Rejections& Explorer::rejectionsOf(const Filter& filter) {
  if (filter_ != filter) rejections_ = snapshot_->apply(filter_.emplace(filter));
  return rejections_;
}

ResultList Explorer::list(const View& view, const std::vector<Field>& facets) {
  const ResultIndex::Rejections& rejections = rejectionsOf(view.filter);
  ResultList list{snapshot_, view.filter, {}, Baseline(*snapshot_, view.baseline)};
  list.countInSuite = ResultIndex::countInSuites(rejections);
  auto counted = std::async(facets.empty() ? std::launch::deferred : std::launch::async, [&] {
    std::vector<Facet> all;
    all.reserve(facets.size());
    for (const Field field : facets) all.push_back(snapshot_->facet(field, view.filter, rejections));
    return all;
  });
  // All results are sorted once, so that a change of filter only picks from them.
  if (const std::pair order(view.sort, view.sort.column == "ratio" ? view.baseline : 0);
      sorted_.empty() || order != sortedBy_) {
    sortedBy_ = order;
    sorted_ = pointersTo(snapshot_->results());
    sortResults(sorted_, view.sort, list.baseline);
  }
  std::ranges::copy_if(sorted_, std::back_inserter(list.rows),
                       [&](const Result* result) { return rejections[result - snapshot_->results().data()] == 0; });
  if (!facets.empty()) list.parameterNames = parameterNamesOf(list.rows);
  list.facets = counted.get();
  return list;
}

ResultPtrs Explorer::chosenBy(const View& view) {
  const ResultIndex::Rejections& rejections = rejectionsOf(view.filter);
  if (!view.hasPicks()) return snapshot_->passing(rejections);
  ResultPtrs chosen;
  for (const ResultId id : view.picked) {
    const Result* result = snapshot_->find(id);
    if (result != nullptr && rejections[result - snapshot_->results().data()] == 0) chosen.push_back(result);
  }
  return chosen;
}

std::set<ResultId> Explorer::stillShown(const View& view) {
  std::set<ResultId> ids;
  for (const Result* result : view.picked.empty() ? ResultPtrs() : chosenBy(view)) ids.insert(ids.end(), result->id);
  return ids;
}

ResultPtrs Explorer::published(const ResultPtrs& results) const {
  std::map<Suite, std::unordered_set<std::string_view>> benchmarksBySuite;
  for (const Result* result : results) benchmarksBySuite[result->suite].insert(result->benchmark);
  ResultPtrs all;
  for (const auto& [suite, benchmarks] : benchmarksBySuite) {
    std::size_t loadedCount = 0;
    ResultPtrs loaded;
    for (const Result& result : snapshot_->results()) {
      if (!result.isCatalogued() || result.suite != suite) continue;
      ++loadedCount;
      if (benchmarks.contains(result.benchmark)) loaded.push_back(&result);
    }
    if (loadedCount == bundledCatalogAbout(suite).results) {
      all.insert(all.end(), loaded.begin(), loaded.end());
      continue;
    }
    std::unordered_map<std::string_view, const Result*> stored;
    for (const Result* result : loaded) stored.emplace(result->key, result);
    for (const auto& [result, detail] : parsedCatalog(suite)) {
      if (benchmarks.contains(result.benchmark)) all.push_back(stored.try_emplace(result.key, &result).first->second);
    }
  }
  return all;
}

Drawing Explorer::draw(const View& view, Database& database, const BrandPtr& brand) {
  const auto oneState = database.reading();
  ResultSource source = sourceOf(database);
  ResultPtrs results = chosenBy(view);
  const Baseline baseline(*snapshot_, view.baseline);
  const std::size_t gone = view.hasPicks() ? view.picked.size() + view.pickedRefs.size() - results.size() : 0;
  Drawing drawing;
  if (gone > 0 && results.empty()) {
    drawing.chart.whyEmpty =
        "The picked results have been deleted, or lie outside the filter. Import them again, or pick others.";
    return drawing;
  }
  if (view.table) {
    if (takesSortOrder(*view.table)) sortResults(results, view.sort, baseline);
    drawing.table = buildTable(tableRequestOf(view, baseline, brand), results, source);
  } else {
    ChartSurroundings around{
        .source = &source, .baseline = baseline, .published = [&] { return published(results); }, .brand = brand};
    const Suite suite = leadingSuiteOf(results, view.filter);
    if (view.chart.kind->usesWholeCatalog) {
      around.absent = bundledCatalogAbout(suite).absent;
      around.rounds = view.filter.chosen(Field::Round);
    } else if (view.picked.size() == 1 && results.size() == 1 && takesFocus(view.chart.kind)) {
      around.focus = results.front();
      around.absent = bundledCatalogAbout(suite).absent;
      results.clear();
      for (const Result& result : snapshot_->results()) {
        if (result.benchmark == around.focus->benchmark && workloadKey(result) == workloadKey(*around.focus))
          results.push_back(&result);
      }
    } else if (view.picked.empty()) {
      around.absent = absentResults(view.filter, results, suite);
    }
    drawing.chart = buildChart(view.chart, results, around);
  }
  if (gone > 0)
    (drawing.table ? drawing.table->author : drawing.chart.author)
        .leftOut.push_back({countOf(gone, "picked result") + " now deleted or outside the filter"});
  return drawing;
}

std::vector<PublishingCheck> Explorer::publishingChecks(const View& view, const Drawing& drawing) const {
  if (!drawing.whyEmpty().empty()) return {};
  const std::set<ResultId> ids(drawing.author().cited.begin(), drawing.author().cited.end());
  ResultPtrs cited;
  for (const ResultId id : ids) {
    if (const Result* result = snapshot_->find(id)) cited.push_back(result);
  }
  // Published results that are not in the database have no ids, so such a chart may cite more than these.
  const bool citesAll = view.table || !view.chart.kind->usesWholeCatalog;
  return publishingChecksOf(drawing.author(), cited, citesAll);
}

std::optional<UnsuitableCharts> Explorer::unsuitableCharts(const Filter& filter,
                                                           const std::function<bool()>& isWanted) {
  const ResultPtrs results = snapshot_->passing(rejectionsOf(filter));
  // Many kinds accept none of the results. They all test one batch while it is in the cache, so that the results are
  // read from memory once, and not once for each kind.
  constexpr std::ptrdiff_t batchSize = 256;
  std::vector<ChartKind> acceptingNone(allCharts().begin(), allCharts().end());
  const auto batchAt = [&results](std::ptrdiff_t start) {
    return ResultPtrs(results.begin() + start, results.begin() + std::min(start + batchSize, std::ssize(results)));
  };
  for (std::ptrdiff_t start = 0; start < std::ssize(results); start += batchSize) {
    if (!isWanted()) return std::nullopt;
    std::erase_if(acceptingNone, [batch = batchAt(start)](ChartKind kind) { return kind->acceptsAny(batch); });
  }
  const ResultPtrs firstBatch = batchAt(0);
  UnsuitableCharts unsuitable;
  for (const ChartKind kind : allCharts()) {
    if (!isWanted()) return std::nullopt;
    std::string why = whyUnsuitable(kind, std::ranges::count(acceptingNone, kind) > 0 ? firstBatch : results);
    if (!why.empty()) unsuitable[kind] = std::move(why);
  }
  return unsuitable;
}

}  // namespace pitwall
