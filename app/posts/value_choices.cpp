#include "app/posts/value_choices.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/services/saved_views.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/speed_up.h"
#include "core/model/text.h"
#include "core/post/portable_views.h"
#include "core/post/reruns.h"

namespace pitwall {
namespace {

constexpr std::size_t mostOfferedResults = 300;
constexpr std::size_t mostOfferedBaselines = 20;

std::string choiceLabelOf(const Result& result) {
  return printable(joinNonEmpty({workloadTitle(result, false), systemTitle(result), hardwareSummary(*result.system),
                                 roundLabel(result), formatScore(result)},
                                ", "));
}

void addComparedValues(const View& view, const ResultPtrs& results, const Result* pinned, ValueChoices& choices) {
  const SpeedUps found =
      findSpeedUps(results, {.compared = view.chart.compare, .over = view.chart.over, .pinned = pinned});
  if (found.groups.empty()) return;
  const std::string chosen = comparedValueOf(*found.groups.front().front(), found.compared);
  for (const Result* example : found.examples) {
    const std::string value = comparedValueOf(*example, found.compared);
    if (value != chosen && choices.baselines.size() >= mostOfferedBaselines) continue;
    if (value == chosen) choices.baseline = choices.baselines.size();
    choices.baselines.push_back({printable(fmt::format("{}: {}, at equal size", fieldTitle(found.compared),
                                                       groupLabel(*example, found.compared))),
                                 {.chart = {.compare = found.compared, .over = value}}});
  }
}

}  // namespace

ValueChoices valueChoicesFor(const View& view, const PostSources& sources) {
  const auto oneState = sources.database.reading();
  const ResultIndex& index = *sources.explorer.snapshot();
  const View whole{.filter = view.filter};
  ResultPtrs results = sources.explorer.chosenBy(whole);
  ValueChoices choices;
  choices.subjects.push_back({"All of the filter's " + countOf(results.size(), "result"),
                              withoutLocalPaths(withRefs(whole, sources.database), index)});
  std::erase_if(results, [](const Result* result) { return result->value.value_or(0) <= 0; });
  const Result* pinned = Baseline(index, view.baseline).pinned();
  if (!results.empty()) addComparedValues(view, results, pinned, choices);
  std::ranges::stable_partition(results, [&view](const Result* result) { return view.picked.contains(result->id); });
  results.resize(std::min(results.size(), mostOfferedResults));
  if (!results.empty() && view.picked.contains(results.front()->id)) choices.subject = 1;
  if (pinned != nullptr && std::ranges::count(results, pinned) == 0) results.push_back(pinned);
  for (const Result* result : results) {
    choices.subjects.push_back({choiceLabelOf(*result), {.filter = filterOfOnly(*result)}});
    if (result == pinned) choices.baseline = choices.baselines.size();
    choices.baselines.push_back({choiceLabelOf(*result), {.baselineRef = result->ref}});
  }
  return choices;
}

std::vector<OfferedValue> offeredValues(const View& subject, const View& baseline, const PostSources& sources) {
  const auto oneState = sources.database.reading();
  View compared = baseline;
  compared.filter = subject.filter;
  std::vector<OfferedValue> values;
  for (const std::string& name : allNames<ValueKind>()) {
    const ValueKind kind = *enumNamed<ValueKind>(name);
    const View& view = needsBaseline(kind) ? compared : subject;
    const std::string span =
        valueSpan(kind, view, shouldFollowReruns(withIds(view, sources.database), *sources.explorer.snapshot()));
    const DrawnItem item = drawPostItem(span, sources);
    values.push_back(item.error ? OfferedValue{kind, "", item.error->cause}
                                : OfferedValue{kind, span, item.value->text});
  }
  return values;
}

}  // namespace pitwall
