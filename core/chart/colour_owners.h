#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_spec.h"

namespace pitwall {

/// What a series' colour was chosen from.
struct ColourSource {
  std::string colourName;  ///< As in SeriesLook. Series that have the same one share their colour.
  ResultPtrs results;
};

/// Names a result's value in a way that is the same in every chart: "accelerator=B200".
std::string colourOwnerOf(const Result& result, const Dimension& dimension);

/// Says what the colour of each series stands for, so that shareColours() can find it in other charts. `colouredBy` is
/// the field that the colours tell apart, if the chart knows of one. There is one source for each series.
void assignColourOwners(std::vector<ChartSeries>& series, const std::vector<ColourSource>& sources,
                        const std::optional<Dimension>& colouredBy);

}  // namespace pitwall
