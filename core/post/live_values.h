#pragma once

#include <string>
#include <vector>

#include "core/chart/build_chart.h"
#include "core/post/post_command.h"
#include "core/post/scatter.h"

// A figure in a post's prose, which is computed from the results each time that the post is drawn.
namespace pitwall {

struct LiveValue {
  std::string text;  ///< "10.32 min", "1.45×", "2nd of 11". It says so if a score behind it is unverified.
  ResultPtrs cited{};
  std::string derivedFigures{};       ///< For the footnote, if it is not a score.
  std::vector<ComparedPair> pairs{};  ///< The comparisons that it states or implies.
  std::vector<std::string> notices{};
};

/// Says what a kind of value gives, for help texts.
std::string describeValue(ValueKind kind);

/// True if the kind compares results with the published ones, whether or not the filter has those.
bool isOfRivals(ValueKind kind);

/// True if the kind compares results with a baseline, which --baseline or --compare with --over must then name.
bool needsBaseline(ValueKind kind);

/// Computes a value of the results that a view has chosen. `around` must have a source. Throws Error if the results do
/// not settle it.
LiveValue evaluateValue(ValueKind kind, const ChartRequest& request, const ResultPtrs& results,
                        const ChartSurroundings& around);

}  // namespace pitwall
