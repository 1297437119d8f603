#pragma once

#include <string>

#include "core/chart/chart_spec.h"

namespace pitwall {

/// Draws the highlighted points in the brand's colour and the others in grey, and says so in the legend. Where series
/// could then no longer be told apart, they keep their colours, and the other points turn pale. At least one point
/// must be highlighted.
void colourHighlight(ChartSpec& spec, const std::string& label);

}  // namespace pitwall
