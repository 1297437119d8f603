#pragma once

#include <vector>

#include "core/chart/chart_spec.h"

namespace pitwall {

/// Recolours the charts of a post, so that a submitter or an accelerator has one colour in all of them. The brand's
/// submitter gets its first colour. Two series of a chart share a colour only if the palette runs out. Greys, and the
/// colours of the parts of stacked bars, stay as they are.
void shareColours(const std::vector<ChartSpec*>& charts);

}  // namespace pitwall
