#pragma once

#include "core/chart/chart_builder.h"

namespace pitwall {

/// Draws the step-time chart of one result, with a row for each rank. Returns false, and draws nothing, unless the
/// result has the times of several ranks.
bool drawRankRows(const Result& result, std::size_t limit, ChartBuilder& chart);

}  // namespace pitwall
