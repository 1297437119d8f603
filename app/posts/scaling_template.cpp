// The template for a scaling study, and the part on scaling in the one for a round.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/posts/draft.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/scaling.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// In a test of storage, only the clients grow, and nobody expects the storage to keep up with them.
bool growsOnlyClients(const ScalingSeries& series) {
  return series.points.front().result->measures(Measurement::StorageBandwidth);
}

/// The fields that sizeInSeries() states.
std::vector<Field> sizeFieldsOf(const ScalingSeries& series) {
  return series.unit == SizeUnit::Nodes ? std::vector{Field::Nodes}
                                        : std::vector{Field::Accelerator, Field::Accelerators};
}

ComparedPair endsOfSeries(const ScalingSeries& series) {
  return {series.points.back().result, series.points.front().result};
}

/// "16 × B200", "2 nodes".
std::string sizeInSeries(const ScalingPoint& point, const ScalingSeries& series) {
  const auto size = static_cast<std::size_t>(point.size);
  const std::string& model = point.result->system->accelerator.model;
  if (series.unit == SizeUnit::Nodes) return countOf(size, growsOnlyClients(series) ? "client node" : "node");
  return model.empty() ? countOf(size, "accelerator") : countOf(size, "") + " × " + plainInMarkdown(model);
}

ResultPtrs membersOfSeries(const ScalingSeries& series) {
  ResultPtrs members;
  std::ranges::transform(series.points, std::back_inserter(members), &ScalingPoint::result);
  return members;
}

std::string batchSentence(const ScalingSeries& series) {
  const Count first = series.points.front().result->globalBatch;
  const Count last = series.points.back().result->globalBatch;
  if (!first || !last) return "";
  if (std::ranges::all_of(series.points,
                          [&first](const ScalingPoint& one) { return one.result->globalBatch == first; }))
    return fmt::format("The global batch is {} at every size, so this is strong scaling.", countOf(*first, ""));
  const bool converges = series.points.front().result->measures(Measurement::TimeToTrain);
  return fmt::format(
      "The global batch changes with the size{}.",
      converges ? ". That can change the samples needed to converge, so the efficiency is not the hardware's alone"
                : "");
}

}  // namespace

void addScalingSeries(const ScalingSeries& series, Draft& draft) {
  const ScalingPoint& first = series.points.front();
  const ScalingPoint& last = series.points.back();
  const std::vector<Field> stated = sizeFieldsOf(series);
  const View ends = Draft::viewOfPair(endsOfSeries(series), stated);
  const std::string efficiency = draft.valueOf(ValueKind::Efficiency, ends);
  const bool hasEfficiency = !growsOnlyClients(series) && draft.isSettled(efficiency);
  draft.addParagraph(
      {fmt::format("{} scores {} on {}, and {} on {}.", plainInMarkdown(workloadTitle(*first.result, false)),
                   draft.valueOf(ValueKind::Score, Draft::viewOfOne(*first.result, stated)),
                   sizeInSeries(first, series), draft.valueOf(ValueKind::Score, Draft::viewOfOne(*last.result, stated)),
                   sizeInSeries(last, series)),
       fmt::format("With {}× as many, it is {} as fast{}.", decimalText(last.growth, 3),
                   draft.valueOf(ValueKind::Ratio, ends),
                   hasEfficiency ? ", which is " + efficiency + " of linear scaling" : ""),
       batchSentence(series)});
  View chart = Draft::viewOfOnly(membersOfSeries(series));
  chart.chart.kind = &scalingChart;
  draft.addFigure(chart);
}

void addScalingTable(const std::vector<ScalingSeries>& all, Draft& draft) {
  std::vector<std::vector<std::string>> rows;
  for (const ScalingSeries& series : all | std::views::take(maxDraftRows)) {
    const Result& smallest = *series.points.front().result;
    const std::vector<Field> stated = sizeFieldsOf(series);
    const View ends = Draft::viewOfPair(endsOfSeries(series), stated);
    const std::string efficiency = draft.valueOf(ValueKind::Efficiency, ends);
    const auto scoreAt = [&](const ScalingPoint& point) {
      return draft.valueOf(ValueKind::Score, Draft::viewOfOne(*point.result, stated)) + " on " +
             sizeInSeries(point, series);
    };
    rows.push_back({plainInMarkdown(workloadTitle(smallest, false) + ", " + shortSystemName(smallest, false)),
                    scoreAt(series.points.front()), scoreAt(series.points.back()),
                    draft.valueOf(ValueKind::Ratio, ends),
                    !growsOnlyClients(series) && draft.isSettled(efficiency) ? efficiency : ""});
  }
  draft.addParagraph(
      {growsOnlyClients(all.front())
           ? ""
           : "With linear scaling, which is an efficiency of 100%, a system of twice the size is twice as fast.",
       all.size() > rows.size() ? fmt::format("These are the {} longest of {} series.", rows.size(), all.size()) : ""});
  draft.addTable({"Benchmark and system", "Smallest", "Largest", ">Speed-up", ">Efficiency"}, rows);
}

void draftScaling(Draft& draft) {
  constexpr std::size_t mostSeries = 6;
  std::vector<ScalingSeries> all = findScalingSeries(draft.results);
  if (all.empty()) {
    throw Error("These results hold no scaling series, which is one benchmark on one platform at two or more sizes.",
                "Include more sizes in the filter.");
  }
  const std::size_t found = all.size();
  all.resize(std::min(found, mostSeries));
  ResultPtrs shown;
  for (const ScalingSeries& series : all) std::ranges::copy(membersOfSeries(series), std::back_inserter(shown));
  const std::string submitter = sharedSubmitter(shown);
  draft.addTitle(fmt::format("How {} scales{}",
                             sharedWorkloadTitle(shown, isOfTraining(*shown.front()) ? "training" : "performance"),
                             submitter.empty() ? "" : " on " + submitter + " systems"));
  draft.addParagraph(
      {growsOnlyClients(all.front()) ? "Each series adds client nodes, and measures what the storage delivers to them."
                                     : "With linear scaling, a system of twice the size would be twice as fast.",
       provenanceSentence(shown),
       found > all.size() ? fmt::format("This post has the {} longest of {} series.", all.size(), found) : ""});
  for (const ScalingSeries& series : all) {
    const Result& first = *series.points.front().result;
    if (all.size() > 1) {
      draft.addHeading(joinNonEmpty({workloadTitle(first, false), submitter.empty() ? first.submitter : "",
                                     first.system->accelerator.name(), ChartContext(shown).particular(first)},
                                    ", "));
    }
    addScalingSeries(series, draft);
  }
  draft.addTestbed(shown);
}

}  // namespace pitwall
