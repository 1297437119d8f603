#include "core/chart/shared_colours.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "core/analysis/filter.h"
#include "core/rules/names.h"

namespace pitwall {
namespace {

/// In the order in which they choose their colours.
enum class OwnerRank { Ours, Highlighted, SubmitterOrAccelerator, FurtherSystem, Other };

struct SharedColour {
  std::string owner;
  OwnerRank rank = OwnerRank::Other;
  int preferred = 0;
  bool isRival = false;  ///< It is another submitter than the brand's, and must not look like ours.
  std::set<const ChartSpec*> charts{};
};

using ColourCounts = std::array<int, paletteSize>;

/// Returns the series that may be recoloured, those with the palette's first colours first.
std::vector<ChartSeries*> ownedSeriesOf(ChartSpec& chart) {
  std::vector<ChartSeries*> owned;
  for (ChartSeries& series : chart.series) {
    if (!series.colourOwner.empty()) owned.push_back(&series);
  }
  std::ranges::stable_sort(owned, {}, &ChartSeries::colour);
  return owned;
}

SharedColour sharedColourOf(const ChartSeries& series, const BrandPtr& brand) {
  const bool knowsOurs = brand && !brand->submitter.empty() && !series.submitter.empty();
  const bool isOurs = knowsOurs && accepts(Field::Submitter, canonicalSubmitter(brand->submitter), series.submitter);
  SharedColour shared{.owner = series.colourOwner, .preferred = series.colour, .isRival = knowsOurs && !isOurs};
  const bool isSubmitter = shared.owner.starts_with("submitter=");
  if (isSubmitter || shared.owner.starts_with("accelerator=")) {
    shared.rank = isOurs && isSubmitter ? OwnerRank::Ours : OwnerRank::SubmitterOrAccelerator;
  } else if (!series.submitter.empty()) {
    shared.rank = OwnerRank::FurtherSystem;
  }
  // A brand's colours come first in the palette, and are used up before those that complete it.
  if (brand && !brand->palette.empty()) shared.preferred = 0;
  if (shared.rank == OwnerRank::Ours) shared.preferred = highlightColour;
  return shared;
}

std::vector<SharedColour> sharedColoursOf(const std::vector<ChartSpec*>& charts) {
  std::vector<SharedColour> all;
  const auto entryFor = [&all](SharedColour fresh) -> SharedColour& {
    const auto known = std::ranges::find(all, fresh.owner, &SharedColour::owner);
    return known == all.end() ? all.emplace_back(std::move(fresh)) : *known;
  };
  for (ChartSpec* chart : charts) {
    for (const ChartSeries* series : ownedSeriesOf(*chart))
      entryFor(sharedColourOf(*series, chart->brand)).charts.insert(chart);
  }
  for (const ChartSpec* chart : charts) {
    if (chart->highlightOwner.empty()) continue;
    SharedColour& shared = entryFor({.owner = chart->highlightOwner});
    shared.rank = std::min(shared.rank, OwnerRank::Highlighted);
    shared.preferred = highlightColour;
  }
  std::ranges::stable_sort(all, {}, &SharedColour::rank);
  return all;
}

/// Counts the colours that a chart uses for something that has no owner.
ColourCounts fixedColoursOf(const ChartSpec& chart) {
  ColourCounts counts{};
  for (const ChartSeries& series : chart.series) {
    if (series.colourOwner.empty() && series.colour >= 0) ++counts.at(series.colour);
  }
  return counts;
}

/// Returns the colour that clashes least within the owner's charts, and then the one that fewest others have.
int leastUsedColour(const SharedColour& shared, const ColourCounts& clashes, const ColourCounts& used) {
  const auto cost = [&](int colour) {
    return std::tuple(clashes.at(colour), shared.isRival && colour == highlightColour,
                      shared.rank == OwnerRank::Other ? 0 : used.at(colour), colour != shared.preferred);
  };
  int best = 0;
  for (int colour = 1; colour < paletteSize; ++colour) {
    if (cost(colour) < cost(best)) best = colour;
  }
  return best;
}

}  // namespace

void shareColours(const std::vector<ChartSpec*>& charts) {
  std::map<const ChartSpec*, ColourCounts> inChart;
  for (const ChartSpec* chart : charts) inChart[chart] = fixedColoursOf(*chart);
  ColourCounts inPost{};
  std::map<std::pair<const ChartSpec*, std::string>, int> chosen;
  for (const SharedColour& shared : sharedColoursOf(charts)) {
    ColourCounts clashes{};
    for (const ChartSpec* chart : shared.charts)
      std::ranges::transform(clashes, inChart[chart], clashes.begin(), std::plus());
    const int colour = leastUsedColour(shared, clashes, inPost);
    ++inPost.at(colour);
    for (const ChartSpec* chart : shared.charts) {
      // If no colour is free in all of its charts, telling the series of one apart matters more than consistency.
      ColourCounts& own = inChart[chart];
      const int used = own.at(colour) == std::ranges::min(own) ? colour : leastUsedColour(shared, own, inPost);
      ++own.at(used);
      chosen[{chart, shared.owner}] = used;
    }
  }
  for (ChartSpec* chart : charts) {
    for (ChartSeries* series : ownedSeriesOf(*chart)) series->colour = chosen.at({chart, series->colourOwner});
  }
}

}  // namespace pitwall
