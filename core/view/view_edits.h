#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_controls.h"
#include "core/view/view.h"

// What a choice in the window changes in a view, besides the thing that was chosen.
namespace pitwall {

/// The controls of the view's chart or table, including those that its options leave without effect.
std::vector<ChartControl> controlsOf(const View& view);

/// Discards the typed titles, the zoom and the hidden series, which would misstate other figures.
void forgetFigures(View& view);

/// Returns the view as another kind of chart, or as a table. The options of the old kind are dropped, except that a
/// chart and the table of the same name keep what decides their figures.
View withKind(View view, std::optional<TableKind> table, ChartKind chart);

/// Like withOption, but also drops what the new value makes out of date. Throws Error.
View withChosenOption(const View& view, const std::string& name, const std::string& value);

/// True for the chart and the table that hold reruns against each other, and so need the earlier ones too.
bool showsHistory(const View& view);

}  // namespace pitwall
