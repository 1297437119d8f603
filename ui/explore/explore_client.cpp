#include "ui/explore/explore_client.h"

#include <set>
#include <utility>

#include "app/services/brand_files.h"
#include "core/model/diagnostic.h"
#include "db/result_queries.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

constexpr std::size_t maxCompletions = 8;

}  // namespace

ExploreClient::ExploreClient(const std::string& databasePath, QObject* parent)
    : QObject(parent),
      databasePath_(databasePath),
      thread_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }) {}

void ExploreClient::setSnapshot(ResultSnapshot snapshot) {
  thread_.post([this, snapshot = std::move(snapshot)](Database&) {
    explorer_.emplace(snapshot);
    listedView_.reset();
    judgedFilter_.reset();
  });
}

void ExploreClient::request(View view) {
  thread_.post([this, view = std::move(view), number = ++latestRequest_](Database& database) {
    if (number == latestRequest_ && explorer_) answer(view, number, database);
  });
}

BrandPtr ExploreClient::currentBrand() try {
  BrandPtr brand = databaseBrand(databasePath_);
  brandFault_.clear();
  return brand;
} catch (const Error& error) {
  if (std::exchange(brandFault_, error.what()) != error.what())
    emit failed(tr("The brand is not used. %1").arg(qtText(error.what())));
  return nullptr;
}

void ExploreClient::answer(View view, std::uint64_t number, Database& database) {
  const auto listKey = [](const View& of) { return std::tie(of.filter, of.sort, of.baseline); };
  if (!listedView_ || listKey(*listedView_) != listKey(view)) {
    emit listed(explorer_->list(view, filterFields()));
    listedView_ = view;
  }
  if (number != latestRequest_) return;
  // The table has dropped from its selection the rows that it no longer shows.
  view.picked = explorer_->stillShown(view);
  view.chart.zoom = {};
  view.chart.title = view.chart.subtitle = "";
  view.chart.renames = {};
  Drawing drawing = explorer_->draw(view, database, currentBrand());
  std::vector<PublishingCheck> checks = explorer_->publishingChecks(view, drawing);
  QMetaObject::invokeMethod(this, [this, number, drawing = std::move(drawing), checks = std::move(checks)] {
    lastAnswered_ = number;
    if (number == latestRequest_) emit drawn(drawing, checks);
  });
  // This comes last, so that it runs while the window paints the chart, and it gives way to the next request.
  if (judgedFilter_ == view.filter) return;
  if (const auto unsuitable = explorer_->unsuitableCharts(view.filter, [&] { return number == latestRequest_; })) {
    judgedFilter_ = view.filter;
    emit chartsJudged(*unsuitable);
  }
}

void ExploreClient::requestDrawing(View view, std::function<void(const Drawing&)> then) {
  thread_.post([this, view = std::move(view), then = std::move(then)](Database& database) {
    if (explorer_)
      QMetaObject::invokeMethod(this,
                                [then, drawing = explorer_->draw(view, database, currentBrand())] { then(drawing); });
  });
}

void ExploreClient::requestDrawing(View view, BrandPtr brand, std::function<void(const Drawing&)> then) {
  thread_.post([this, view = std::move(view), brand = std::move(brand), then = std::move(then)](Database& database) {
    if (explorer_)
      QMetaObject::invokeMethod(this, [then, drawing = explorer_->draw(view, database, brand)] { then(drawing); });
  });
}

void ExploreClient::requestSubmitters(std::function<void(const std::vector<std::string>&)> then) {
  thread_.post([this, then = std::move(then)](Database&) {
    if (!explorer_) return;
    std::set<std::string> names;
    for (const Result& result : explorer_->snapshot()->results()) names.insert(result.submitter);
    names.erase("");
    QMetaObject::invokeMethod(this, [then, sorted = std::vector(names.begin(), names.end())] { then(sorted); });
  });
}

void ExploreClient::requestCompletions(Filter filter) {
  thread_.post([this, filter = std::move(filter), number = ++latestCompletion_](Database&) {
    if (number == latestCompletion_ && explorer_)
      emit completed(filter, completionsOf(*explorer_->snapshot(), filter, maxCompletions));
  });
}

void ExploreClient::requestResult(ResultId id, std::function<void(const FullResult&)> then) {
  thread_.post([this, id, then = std::move(then)](Database& database) {
    const Result* result = explorer_ ? explorer_->snapshot()->find(id) : nullptr;
    if (result == nullptr) return;
    const auto transaction = database.reading();
    QMetaObject::invokeMethod(this, [then, full = sourceOf(database).whole(*result)] { then(full); });
  });
}

void ExploreClient::discard(ResultList list) {
  thread_.post([list = std::move(list)](Database&) {});
}

}  // namespace pitwall
