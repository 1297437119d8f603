#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/result_index.h"
#include "core/chart/chart_spec.h"
#include "core/view/publishing_checks.h"
#include "core/view/view.h"
#include "db/database.h"

namespace pitwall {

/// An immutable list of all results, which threads share.
using ResultSnapshot = std::shared_ptr<const ResultIndex>;

ResultSnapshot loadSnapshot(Database& database);

/// The rows of the results table for a view.
struct ResultList {
  ResultSnapshot snapshot;  ///< Owns the results that the other members point to.
  Filter filter;
  ResultPtrs rows;  ///< Those that pass the filter, in the table's order.
  Baseline baseline;
  std::size_t countInSuite = 0;  ///< How many results the filter would give if it chose only the suite.
  std::vector<Facet> facets;
  std::vector<std::string> parameterNames;  ///< Of the rows. Filled in along with the facets.
};

/// A view's chart or table.
struct Drawing {
  ChartSpec chart;
  std::optional<TableSpec> table;

  const std::string& whyEmpty() const { return table ? table->whyEmpty : chart.whyEmpty; }
  const std::string& title() const { return table ? table->title : chart.title; }
  const AuthorNotes& author() const { return table ? table->author : chart.author; }
  const OptionStates& options() const { return table ? table->options : chart.options; }
};

/// Why results do not suit a kind of chart. Those that they may suit are not listed.
using UnsuitableCharts = std::map<ChartKind, std::string>;

/// Lists and draws views of one snapshot, for both the window and the command line. It caches the last filter and sort
/// order, and must be used from one thread.
class Explorer {
 public:
  explicit Explorer(ResultSnapshot snapshot) : snapshot_(std::move(snapshot)) {}

  const ResultSnapshot& snapshot() const { return snapshot_; }
  ResultList list(const View& view, const std::vector<Field>& facets = {});
  /// The view's picked results that pass its filter.
  std::set<ResultId> stillShown(const View& view);
  /// The results that the view's filter and picks choose.
  ResultPtrs chosenBy(const View& view);
  /// All published results of these results' benchmarks, whether or not they are loaded, because a rank among part of
  /// them would mislead. A result that is in the database is taken from there, so that it has the user's edits.
  ResultPtrs published(const ResultPtrs& results) const;
  Drawing draw(const View& view, Database& database, const BrandPtr& brand = nullptr);
  std::vector<PublishingCheck> publishingChecks(const View& view, const Drawing& drawing) const;
  /// Gives up, and returns nothing, as soon as `isWanted` returns false.
  std::optional<UnsuitableCharts> unsuitableCharts(const Filter& filter, const std::function<bool()>& isWanted);

 private:
  const ResultIndex::Rejections& rejectionsOf(const Filter& filter);

  ResultSnapshot snapshot_;
  std::optional<Filter> filter_;
  ResultIndex::Rejections rejections_;
  std::pair<SortOrder, ResultId> sortedBy_;
  ResultPtrs sorted_;
};

}  // namespace pitwall
