#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/baseline.h"
#include "core/view/view_options.h"
#include "db/database.h"

// What a view that was typed, as a command or in a post, must satisfy before it is drawn.
namespace pitwall {

/// Returns a saved view's options, followed by the given ones. A kind of chart among those replaces a saved table.
/// Throws Error.
OptionValues addedToSavedView(Database& database, const std::string& name, const OptionValues& given);

/// A command that was written for another database must fail, rather than draw only some of its results. A saved view
/// may have lost a result to a deletion, which the drawing reports as left out. Throws Error.
void requireKnownRefs(const OptionValues& given, Database& database);

/// Returns the view's baseline, which may be empty. Throws Error if it names one that has no score.
Baseline requireBaseline(const View& view, const ResultIndex& index);

struct UnknownDimension {
  std::string flag;
  std::string name;
  std::vector<std::string> known;
};

/// Any name may be a parameter's, so a misspelt field can only be found once the results are known.
std::optional<UnknownDimension> unknownDimensionOf(const ChartRequest& chart, const ResultPtrs& results);

}  // namespace pitwall
