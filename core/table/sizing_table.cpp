#include <algorithm>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/build_chart.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
#include "core/chart/sizing.h"
#include "core/model/text.h"
#include "core/table/table_highlight.h"

namespace pitwall {
namespace {

OutputTable sizingCells(const ResultPtrs& chosen, const Prices& prices, bool trains) {
  const auto anyHas = [&](std::optional<double> ResourceUse::* figure) {
    return std::ranges::any_of(
        chosen, [&](const Result* result) { return (resourceUseOf(*result, prices).*figure).has_value(); });
  };
  const std::string period = trains ? "" : " an hour";
  // People see only the columns that have a figure.
  OutputTable table{.columns = {"accelerator_model", "accelerators", "value", "unit", "accelerator_minutes",
                                "energy_kwh", "cost", "totals_for", "name", "submitter", "system", "round", "id"},
                    .titles = {"Accelerator", "Count", "Score", "", trains ? "Accelerator-minutes" : "",
                               anyHas(&ResourceUse::kilowattHours) ? "kWh" + period : "",
                               anyHas(&ResourceUse::dollars) ? "Cost" + period : "", "", "System", "", "", "", ""}};
  for (const Result* result : chosen) {
    const ResourceUse use = resourceUseOf(*result, prices);
    table.rows.push_back(
        {Cell(result->system->accelerator.model).shownAs(printable(result->system->accelerator.name())),
         result->system->accelerators(),
         Cell(result->value).shownAs(joinNonEmpty({formatScore(*result), caveatOf(*result)}, ", ")),
         result->metric.unit, use.acceleratorMinutes,
         Cell(use.kilowattHours).shownAs(use.kilowattHours ? formatFigure(*use.kilowattHours) : "not measured"),
         Cell(use.dollars).shownAs(use.dollars ? dollarText(*use.dollars) : "no price"), trains ? "run" : "hour",
         joinNonEmpty({systemTitle(*result), roundLabel(*result), result->precision}, ", "), result->submitter,
         result->system->id, result->round, result->id});
  }
  return table;
}

}  // namespace

TableSpec buildSizingTable(const TableRequest& request, const ResultPtrs& results) {
  DrawableResults drawable = drawableResultsOf({.kind = &sizingChart}, results);
  TableSpec spec{.author = {.leftOut = std::move(drawable.leftOut)}, .whyEmpty = drawable.whyEmpty};
  if (drawable.results.empty()) return spec;
  Sizing sizing = findSizing(drawable.results, request.target, request.prices);
  spec.whyEmpty = sizing.whyEmpty;
  if (sizing.series.empty()) return spec;
  spec.options = sizing.options();
  std::ranges::move(sizing.leftOut, std::back_inserter(spec.author.leftOut));

  ResultPtrs chosen;
  ResultPtrs otherSizes;
  ResultPtrs missing;
  std::vector<std::string> missingModels;
  for (const SizingSeries& series : sizing.series) {
    if (series.smallest == nullptr) {
      missing.insert(missing.end(), series.bestBySize.begin(), series.bestBySize.end());
      missingModels.push_back(printable(series.model));
    } else {
      chosen.push_back(series.smallest);
      std::ranges::remove_copy(series.bestBySize, std::back_inserter(otherSizes), series.smallest);
    }
  }
  if (chosen.empty()) {
    const Result* best = std::ranges::min(missing, [](const Result* a, const Result* b) { return isBetter(*a, *b); });
    spec.whyEmpty = printable(sizing.finding(0) + " in " + modelTitle(*best) + "; the best is " + formatScore(*best) +
                              ". Choose an easier target, or include more results.");
    return spec;
  }
  if (!otherSizes.empty()) spec.author.leftOut.push_back(leftOutNote(otherSizes, "at smaller or larger sizes"));
  if (!missing.empty())
    spec.author.leftOut.push_back(
        leftOutNote(missing, "of accelerators that miss the target at every size (" + join(missingModels, ", ") + ")"));
  spec.title = modelTitle(sizing.example()) + ": the smallest systems that reach " + sizing.targetText();
  spec.table = sizingCells(chosen, request.prices, sizing.example().measures(Measurement::TimeToTrain));
  spec.author.notices = noticesFor(chosen);
  std::ranges::copy(sizing.notices, std::back_inserter(spec.author.notices));
  spec.footnote = "Only measured sizes count, so a size between two of them may also reach the target.\n" +
                  cite(chosen, sizingBasis(chosen, request.prices), spec.author);
  highlightRows(request, oneEach(chosen), spec);
  return spec;
}

}  // namespace pitwall
