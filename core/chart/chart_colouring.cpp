// The part of ChartBuilder that groups the points into series, and colours them.
#include <algorithm>
#include <map>
#include <set>

#include "core/chart/chart_builder.h"
#include "core/chart/colour_owners.h"
#include "core/chart/highlight_colours.h"
#include "core/chart/shared_colours.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr const char* otherValues = "Other";
/// The palette's last colours are dull, and used only once these are taken.
constexpr int vividColours = 6;

/// Gives each name the colour that its hash selects, or the next free colour if this chart already uses that one.
class ColourChooser {
 public:
  /// A brand's colours come first in the palette, so with those the colours are handed out in order.
  explicit ColourChooser(const BrandPtr& brand) : hashedColours_(brand && !brand->palette.empty() ? 1 : vividColours) {}

  int colourOf(const SeriesLook& look) {
    if (look.colour || look.colourName.empty()) return look.colour.value_or(neutralColour);
    const auto [entry, isNew] = byName_.try_emplace(look.colourName);
    if (!isNew) return entry->second;
    const int preferred = std::stoi(stableHash(look.colourName).substr(6, 4), nullptr, 16) % hashedColours_;
    if (taken_.size() == paletteSize) taken_.clear();
    for (entry->second = preferred; !taken_.insert(entry->second).second;)
      entry->second = (entry->second + 1) % paletteSize;
    return entry->second;
  }

 private:
  int hashedColours_;
  std::map<std::string, int> byName_;
  std::set<int> taken_;
};

std::size_t countPaletteColours(const ChartSpec& spec) {
  std::set<int> colours;
  for (const ChartSeries& series : spec.series) {
    if (series.colour >= 0) colours.insert(series.colour);
  }
  return colours.size();
}

}  // namespace

void ChartBuilder::colourByField() {
  std::map<std::string, int> counts;
  for (const Entry& entry : entries_) ++counts[groupLabel(*entry.result, *colourBy)];
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  for (std::size_t index = paletteSize; index < ranked.size(); ++index) counts.erase(ranked[index].first);
  for (Entry& entry : entries_) {
    if (entry.look.colour) continue;
    const std::string label = groupLabel(*entry.result, *colourBy);
    entry.look.colourName = counts.contains(label) ? label : "";
    if (entry.look.style == SeriesStyle::Dots) {
      entry.look.name = counts.contains(label) || ranked.size() == paletteSize + 1 ? label : otherValues;
    } else if (!contains(entry.look.name, label)) {
      const std::string name = entry.look.name + " (" + label + ")";
      spec.renameReferences(entry.look.name, name);
      entry.look.name = name;
      entry.look.shortName.clear();
    }
  }
  spec.showLegend = spec.showLegend || request.colourBy || counts.size() > 1;
}

ResultPtrs ChartBuilder::makeSeries() {
  ColourChooser colours(spec.brand);
  std::vector<ColourSource> sources;
  std::map<std::pair<std::string, std::string>, std::size_t> indexes;

  std::set<const Result*> seen;
  ResultPtrs cited;
  for (Entry& entry : entries_) {
    const auto [index, isNew] = indexes.try_emplace({entry.look.name, entry.look.colourName}, spec.series.size());
    if (isNew) {
      const bool hidden = spec.showLegend && request.hidden.contains(entry.look.name);
      const bool shapesHelp = spec.showLegend && (spec.layout == ChartSpec::Layout::Lines || spec.marks == Marks::Dots);
      spec.series.push_back({.name = entry.look.name,
                             .colour = colours.colourOf(entry.look),
                             .style = entry.look.style,
                             .marker = shapesHelp ? spec.series.size() : 0,
                             .hidden = hidden,
                             .shortName = entry.look.shortName,
                             .summary = hidden ? "" : entry.look.summary});
      sources.push_back({.colourName = entry.look.colourName});
    }
    // A curve has thousands of points of one result.
    if (ResultPtrs& own = sources[index->second].results; own.empty() || own.back() != entry.result)
      own.push_back(entry.result);
    ChartSeries& series = spec.series[index->second];
    // A hidden result is still cited if a ratio in the chart may be derived from it.
    if ((!series.hidden || !derivedFigures.empty()) && seen.insert(entry.result).second) cited.push_back(entry.result);
    if (!series.hidden) series.points.push_back(std::move(entry.point));
  }
  std::ranges::copy_if(baselines_, std::back_inserter(cited),
                       [&seen](const Result* result) { return seen.insert(result).second; });
  assignColourOwners(spec.series, sources, colourBy ? colourBy : coloursStandFor);
  sortSeries();
  const auto isHidden = [this](const auto& reference) {
    return spec.showLegend && request.hidden.contains(reference.series);
  };
  std::erase_if(spec.references, isHidden);
  std::erase_if(spec.bands, isHidden);
  return cited;
}

void ChartBuilder::sortSeries() {
  if (!legendOrder.empty()) {
    std::ranges::stable_sort(spec.series, {},
                             [this](const ChartSeries& one) { return std::ranges::find(legendOrder, one.name); });
  } else if (colourBy && spec.series.front().style == SeriesStyle::Dots && !entries_.front().look.colour) {
    std::ranges::stable_sort(spec.series, [](const ChartSeries& a, const ChartSeries& b) {
      // The series of all other values is neutral, and comes last.
      if ((a.colour == neutralColour) != (b.colour == neutralColour)) return b.colour == neutralColour;
      return naturalLess(a.name, b.name);
    });
  }
}

/// Returns the results that have points.
ResultPtrs ChartBuilder::markHighlighted(const Highlight& highlight) {
  ResultPtrs shown;
  bool matches = false;
  for (Entry& entry : entries_) {
    const Result* result = measured(entry.result);
    if (shown.empty() || shown.back() != result) {
      shown.push_back(result);
      matches = highlight.matches(*result);
    }
    entry.point.isHighlighted = matches;
  }
  // Rows have labels, so the colours that a chart would add unasked can give way.
  const bool hasAny = std::ranges::any_of(entries_, [](const Entry& entry) { return entry.point.isHighlighted; });
  if (hasAny && spec.layout == ChartSpec::Layout::Rows && !request.colourBy && request.hidden.empty()) colourBy.reset();
  return shown;
}

void ChartBuilder::chooseColours(const Highlight& highlight, const ResultPtrs& shown) {
  if (spec.brand) shareColours({&spec});
  highlight.describe(shown, spec.options, spec.author);
  const bool hasHighlight = std::ranges::any_of(spec.series, [](const ChartSeries& series) {
    return std::ranges::any_of(series.points, &ChartPoint::isHighlighted);
  });
  if (hasHighlight) {
    colourHighlight(spec, highlight.label(shown));
    const Result* example = *std::ranges::find_if(shown, [&](const Result* one) { return highlight.matches(*one); });
    if (const auto field = highlight.onlyField()) spec.highlightOwner = colourOwnerOf(*example, *field);
  } else if (!spec.showLegend && spec.layout == ChartSpec::Layout::Rows && countPaletteColours(spec) > 1) {
    addMethodNote("Colours tell the systems apart.");
  }
}

}  // namespace pitwall
