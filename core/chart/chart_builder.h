#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "core/chart/build_chart.h"
#include "core/chart/derived_results.h"
#include "core/chart/highlight.h"

namespace pitwall {

/// The name, colour and style of the series that a point joins, unless the request colours by a field.
struct SeriesLook {
  std::string name;
  std::string colourName;  ///< Hashed to choose a colour that is stable across charts. Empty for the neutral colour.
  SeriesStyle style = SeriesStyle::Dots;
  std::optional<int> colour{};  ///< A fixed colour, as for a part of a stacked bar. `--colour-by` leaves it alone.
  std::string shortName{};
  std::string summary{};
};

/// Collects a chart's rows and points. A descriptor's `build` function adds them, or sets `spec.whyEmpty`. finish()
/// then groups the points into series, hides the series that the request names, and fits the axes.
class ChartBuilder {
 public:
  ChartBuilder(const ChartRequest& wanted, const ChartSurroundings& around, ResultSource& from);

  /// Records "3 results <why>" with their ids, unless there are none.
  void leaveOut(const ResultPtrs& results, const std::string& why);
  /// Removes the results for which `isLeftOut` returns true, and records them.
  template <typename Predicate>
  void leaveOutIf(ResultPtrs& results, const Predicate& isLeftOut, const std::string& why) {
    const auto dropped =
        std::ranges::stable_partition(results, [&isLeftOut](const Result* result) { return !isLeftOut(result); });
    leaveOut(ResultPtrs(dropped.begin(), dropped.end()), why);
    results.erase(dropped.begin(), dropped.end());
  }
  /// Cuts the results down to the first `limit`, and records the others.
  void leaveOutAfter(ResultPtrs& results, std::size_t limit, const std::string& why);
  /// Returns a point with the result's score, runs, tooltip and data row. It marks an unverified or incomplete score.
  ChartPoint pointOf(const Result& result);
  /// Adds the ratio to the point's label and data. Does nothing unless a baseline is pinned.
  void addRatioToBaseline(const Result& result, ChartPoint& point);
  /// Returns the result with its own score, which is the argument itself unless the chart shows derived figures.
  const Result* measured(const Result* result) const {
    return derived == nullptr ? result : &derived->measuredOf(*result);
  }
  /// Adds a sentence to the method under the plot.
  void addMethodNote(const std::string& sentence);
  void add(const Result& result, ChartPoint point, SeriesLook look);
  /// Adds the point on a new row.
  void addRow(ChartRow row, const Result& result, ChartPoint point, SeriesLook look);
  void addHeading(std::string label, std::string sublabel = "");

  /// Adds a notice if the catalogue lacks a published result for which `isRival` returns true.
  void warnOfAbsentRivals(const std::function<bool(const AbsentResult&)>& isRival);
  /// Adds a notice for each round of these results that the catalogue may have only in part. Those of the results that
  /// are drawn get one anyway.
  void noteIncompleteRounds(const ResultPtrs& ranked);
  /// Describes the value axis: "Minutes to train, log scale; lower is better".
  std::string captionOf(const Metric& metric) const;
  /// Completes `spec`, and returns the results that the footnote must cite.
  ResultPtrs finish();

  const ChartRequest& request;
  const ChartSurroundings& surroundings;
  ResultSource& source;
  ChartSpec spec;
  std::optional<Dimension> colourBy;
  /// The field that the series' colours stand for, if the chart sets those itself.
  std::optional<Dimension> coloursStandFor;
  /// If there are any, the legend lists the series in the order of these names.
  std::vector<std::string> legendOrder;
  std::string derivedFigures;               ///< Says in the footnote which figures are derived, and from what.
  ResultPtrs candidates;                    ///< The results that the descriptor's `build` function gets.
  const DerivedResults* derived = nullptr;  ///< Set if those are derived figures, such as scores per accelerator.
  /// If true, sections that hold different workloads become small multiples, with an axis for each workload.
  bool givesWorkloadsOwnAxes = false;

 private:
  struct Entry {
    const Result* result;
    ChartPoint point;
    SeriesLook look;
  };

  void markListedResults();
  void addInferenceColumns();
  void colourByField();
  ResultPtrs makeSeries();
  void sortSeries();
  ResultPtrs markHighlighted(const Highlight& highlight);
  void chooseColours(const Highlight& highlight, const ResultPtrs& shown);
  void dropEmptyRows();
  void assignAxesToRows();
  void describeBaseline();

  std::vector<Entry> entries_;
  ResultPtrs baselines_;  ///< Those that ratios are over. The footnote cites them although they may have no point.
  std::optional<RatioFormat> baselineFormat_;
};

/// Names the series after the result's system. A platform has the same colour at every size.
SeriesLook lookOf(const Result& result, SeriesStyle style = SeriesStyle::Dots);

/// True if an absent result may have the same round, benchmark and number of accelerators as one of these results.
bool mayBeOfSameSize(const AbsentResult& absent, const ResultPtrs& results);

/// Returns a title for the metric's axis: "Minutes to train", "Images/s".
std::string metricTitle(const Metric& metric);

}  // namespace pitwall
