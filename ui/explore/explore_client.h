#pragma once

#include <QObject>
#include <atomic>
#include <memory>
#include <optional>

#include "app/services/explorer.h"
#include "core/view/filter_completion.h"
#include "ui/database_thread.h"

namespace pitwall {

/// Filters and sorts results and builds charts on a worker thread. If several requests are queued, only the latest is
/// answered.
class ExploreClient : public QObject {
  Q_OBJECT

 public:
  explicit ExploreClient(const std::string& databasePath, QObject* parent = nullptr);

  void setSnapshot(ResultSnapshot snapshot);
  /// Emits `listed` if the rows may have changed, then `drawn`, and then `chartsJudged` if the filter has changed. The
  /// drawing ignores the view's zoom, custom titles and renamed labels, which the caller applies.
  void request(View view);
  /// Draws a view other than the one that the page shows.
  void requestDrawing(View view, std::function<void(const Drawing&)> then);
  /// The same with a brand other than the database's.
  void requestDrawing(View view, BrandPtr brand, std::function<void(const Drawing&)> then);
  void requestSubmitters(std::function<void(const std::vector<std::string>&)> then);
  /// Emits `completed` for the filter's search words, unless a later request has come by then.
  void requestCompletions(Filter filter);
  void requestResult(ResultId id, std::function<void(const FullResult&)> then);
  /// Destroys the list on the worker thread, because freeing a large snapshot would stall the GUI thread.
  void discard(ResultList list);
  /// Whether the latest request has been answered.
  bool isSettled() const { return lastAnswered_ == latestRequest_; }

 signals:
  void listed(const pitwall::ResultList& list);
  void drawn(const pitwall::Drawing& drawing, const std::vector<pitwall::PublishingCheck>& checks);
  void chartsJudged(const pitwall::UnsuitableCharts& unsuitable);
  void completed(const pitwall::Filter& filter, const std::vector<pitwall::Completion>& completions);
  void failed(const QString& message);

 private:
  void answer(View view, std::uint64_t number, Database& database);
  /// Returns null if the brand cannot be read, and reports each such fault once.
  BrandPtr currentBrand();

  std::atomic<std::uint64_t> latestRequest_ = 0;
  std::uint64_t lastAnswered_ = 0;
  std::atomic<std::uint64_t> latestCompletion_ = 0;
  const std::string databasePath_;
  // Only the worker thread uses these four.
  std::string brandFault_;
  std::optional<Explorer> explorer_;
  std::optional<View> listedView_;
  std::optional<Filter> judgedFilter_;
  DatabaseThread thread_;
};

}  // namespace pitwall
