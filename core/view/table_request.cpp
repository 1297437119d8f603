#include "core/view/table_request.h"

namespace pitwall {

TableRequest tableRequestOf(const View& view, const Baseline& baseline, BrandPtr brand) {
  return {.kind = *view.table,
          .limit = view.chart.limit,
          .columns = view.columns,
          .baseline = baseline,
          .title = view.chart.title,
          .everyAccelerator = view.table == TableKind::Accelerators && view.filter.isEmpty() && view.picked.empty(),
          .compare = view.chart.compare,
          .target = view.chart.target,
          .prices = view.chart.prices,
          .per = view.chart.per,
          .cellEdits = view.cellEdits,
          .brand = std::move(brand),
          .highlight = view.chart.highlight,
          .threshold = view.chart.threshold};
}

}  // namespace pitwall
