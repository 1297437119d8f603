#include "core/view/view_edits.h"

#include <utility>

#include "core/chart/chart_descriptor.h"
#include "core/chart/chart_registry.h"
#include "core/view/view_options.h"

namespace pitwall {

std::vector<ChartControl> controlsOf(const View& view) {
  std::vector<ChartControl> controls = view.table ? controlsOf(*view.table) : view.chart.kind->controls;
  if (view.table != TableKind::Accelerators) controls.push_back(highlightControl());
  return controls;
}

void forgetFigures(View& view) {
  view.chart.title = view.chart.subtitle = "";
  view.chart.zoom = {};
  view.chart.hidden = {};
}

View withKind(View view, std::optional<TableKind> table, ChartKind chart) {
  if (table == view.table && (table || chart == view.chart.kind)) return view;
  const std::string oldName = view.kindName();
  const ChartRequest old = std::exchange(view.chart, {.kind = chart});
  view.table = table;
  view.chart.highlight = old.highlight;
  if (showsHistory(view)) view.chart.threshold = old.threshold;
  if (view.kindName() == oldName) {
    view.chart.target = old.target;
    view.chart.prices = old.prices;
    view.chart.per = old.per;
  }
  return view;
}

bool showsHistory(const View& view) {
  return view.table ? view.table == TableKind::Compare : view.chart.kind == &historyChart;
}

View withChosenOption(const View& view, const std::string& name, const std::string& value) {
  if (name == "highlight") {
    // The figures stay the same, so a typed title does too. Each choice adds a value, or takes it back.
    View changed = view;
    if (value.empty()) changed.chart.highlight.clear();
    if (!value.empty() && changed.chart.highlight.erase(value) == 0) changed.chart.highlight.insert(value);
    return changed;
  }
  View changed = withOption(view, name, value);
  forgetFigures(changed);
  if (name == "marks" || name == "scale" || name == "colour-by") changed.chart.title = view.chart.title;
  // The baseline was a value of the field that was compared before, and the target was a figure of another kind.
  if (changed.chart.compare != view.chart.compare) changed.chart.over.clear();
  if (changed.chart.per != view.chart.per) changed.chart.target.reset();
  return changed;
}

}  // namespace pitwall
