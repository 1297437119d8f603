#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/differences.h"
#include "core/analysis/figures.h"
#include "core/analysis/gains.h"
#include "core/analysis/group_by.h"
#include "core/chart/chart_builder.h"
#include "core/chart/naming.h"
#include "core/chart/speed_up_names.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultSpeedUpColumns = 36;
/// With the baseline's grey, each of this many values has a vivid colour of its own.
constexpr std::size_t defaultComparedValues = 6;

/// Keeps the last values, which are the fastest, newest or largest. Dropping one of those would crown another.
void keepLeadingValues(SpeedUps& found, ChartBuilder& chart) {
  std::set<std::string> drawable;
  for (const ResultPtrs& group : found.groups) {
    for (const Result* member : group | std::views::drop(1)) drawable.insert(comparedValueOf(*member, found.compared));
  }
  if (drawable.size() <= defaultComparedValues) return;
  std::vector<std::string> values;
  for (const Result* example : found.examples | std::views::reverse) {
    std::string value = comparedValueOf(*example, found.compared);
    if (drawable.contains(value) && values.size() < defaultComparedValues) values.push_back(std::move(value));
  }
  chart.addMethodNote(fmt::format("The leading {} of {} beside the baseline.", values.size(), drawable.size()));
  for (ResultPtrs& group : found.groups) {
    const auto isDropped = [&](const Result* member) {
      return std::ranges::count(values, comparedValueOf(*member, found.compared)) == 0;
    };
    group.erase(std::remove_if(group.begin() + 1, group.end(), isDropped), group.end());
  }
  std::erase_if(found.groups, [](const ResultPtrs& group) { return group.size() < 2; });
}

/// One inference test is often entered for two accuracy targets, which would count its speed-up twice.
void dropTwinGroups(std::vector<ResultPtrs>& groups) {
  std::set<std::vector<std::tuple<Count, std::string, std::string, double>>> seen;
  std::erase_if(groups, [&seen](const ResultPtrs& group) {
    decltype(seen)::value_type figures;
    for (const Result* result : group)
      figures.emplace_back(result->system->accelerators(), result->benchmark, result->scenario, *result->value);
    return isMlperfInference(*group.front()) && !seen.insert(std::move(figures)).second;
  });
}

/// Cuts the groups down to what a chart can hold. The choice never depends on a ratio, which would flatter one side.
/// Returns "19 of 39 comparisons" if it has cut any.
std::string limitSpeedUps(SpeedUps& found, ChartBuilder& chart) {
  std::vector<ResultPtrs>& groups = found.groups;
  if (!chart.request.limit) {
    const ResultPtrs withTwins = found.members();
    dropTwinGroups(groups);
    chart.leaveOut(allExcept(withTwins, found.members()), "entered again for another accuracy target");
  }
  const ResultPtrs all = found.members();
  const std::size_t ratios = all.size() - groups.size();
  if (!chart.request.limit) keepLeadingValues(found, chart);
  std::ranges::stable_sort(groups, std::greater(), &ResultPtrs::size);
  std::size_t room = std::max<std::size_t>(chart.request.limit.value_or(defaultSpeedUpColumns), 2);
  groups.front().resize(std::min(groups.front().size(), room));
  for (ResultPtrs& group : groups) {
    if (group.size() > room) group.clear();
    room -= group.size();
  }
  std::erase_if(groups, [](const ResultPtrs& group) { return group.empty(); });
  const ResultPtrs kept = found.members();
  chart.leaveOut(allExcept(all, kept), "beyond the limit");
  std::ranges::stable_sort(groups, {}, [&found](const ResultPtrs& group) {
    const Count size = found.isOfEqualSize ? group.front()->system->accelerators() : Count();
    return std::pair(size, -speedUp(*group.back(), *group.front()));
  });
  return kept.size() < all.size() ? fmt::format("{} of {}", kept.size() - groups.size(), countOf(ratios, "comparison"))
                                  : "";
}

/// Tells the author what else differs between the results of a group, since that may explain the ratio.
void remarkOnOtherDifferences(const SpeedUps& found, ChartBuilder& chart) {
  constexpr std::size_t mostExamined = 100;  // Each needs its whole description from the database.
  constexpr std::array<std::string_view, 8> weighty{"nodes",   "form factor", "power limit", "host processor",
                                                    "network", "cooling",     "framework",   "global batch"};
  std::set<std::string> topics;
  ResultPtrs examined;
  for (const ResultPtrs& group : found.groups) {
    if (examined.size() + group.size() > mostExamined) continue;
    std::vector<const FullResult*> whole;
    for (const Result* member : group)
      whole.push_back(&chart.source.whole(*examined.emplace_back(chart.measured(member))));
    for (const ComparedFact& fact : compareFacts(whole)) {
      if (fact.differs() && std::ranges::count(fact.values, "") == 0) topics.insert(fact.topic);
    }
  }
  std::vector<std::string> named;
  for (const std::string_view topic : weighty) {
    if (topic != found.compared.name() && topics.contains(std::string(topic))) named.emplace_back(topic);
  }
  if (!named.empty())
    chart.spec.author.remarks.push_back(
        {"The compared systems also differ in: " + join(named, ", ") + ".", idsOf(examined)});
}

/// "B200 trains 1.45× to 2.63× as fast as H200". It speaks only of the series that are not hidden.
std::string speedUpTitle(const SpeedUps& found, const SpeedUpNames& names, const RatioFormat& format,
                         const ChartBuilder& chart) {
  std::vector<std::string> values;
  std::vector<double> ratios;
  for (const ResultPtrs& group : found.groups) {
    for (const Result* member : group | std::views::drop(1)) {
      if (chart.request.hidden.contains(names.series(*member))) continue;
      ratios.push_back(speedUp(*member, *group.front()));
      if (std::ranges::count(values, names.value(*member)) == 0) values.push_back(names.value(*member));
    }
  }
  const Result& baseline = *found.groups.front().front();
  // One range for many values would suggest that each of them spans it.
  if (values.empty() || values.size() > 2)
    return fmt::format("Speed-up over {}, by {}", names.value(baseline),
                       comparesSizes(found.compared) ? "size" : fieldNoun(found.compared));
  const auto [low, high] = std::ranges::minmax(ratios);
  const std::string range =
      format(low) == format(high) ? format(low) + "×" : fmt::format("{}× to {}×", format(low), format(high));
  const bool isPlural = values.size() > 1 || comparesSizes(found.compared);
  if (chart.derived != nullptr) {
    return fmt::format("{} {} {} as much work per {} as {}", join(values, " and "), isPlural ? "do" : "does", range,
                       nameOf(*chart.request.per), names.value(baseline));
  }
  return fmt::format("{} {}{} {} as fast as {}", join(values, " and "), isOfTraining(baseline) ? "train" : "run",
                     isPlural ? "" : "s", range, names.value(baseline));
}

void addSpeedUpGroup(const ResultPtrs& group, const SpeedUpNames& names, const RatioFormat& format,
                     ChartBuilder& chart) {
  const Result& baseline = *group.front();
  const std::string heading = joinNonEmpty({chart.spec.rows.back().label, chart.spec.rows.back().sublabel}, ", ");
  for (const Result* result : group) {
    const bool isBaseline = result == &baseline;
    ChartPoint point = chart.pointOf(*result);
    point.runs.clear();
    point.value = speedUp(*result, baseline);
    point.valueText = isBaseline ? "1×" : format(point.value) + "×";
    point.detailText =
        joinNonEmpty({printable(formatScore(*result)), names.particular(*result, group), point.detailText},
                     chart.spec.marks == Marks::Columns ? "\n" : ", ");
    if (!isBaseline && chart.derived == nullptr)
      point.tooltip += fmt::format("\nAgainst {}: {}", names.value(baseline), gainText(point.value, result->metric));
    point.data->label = heading + ", " + names.series(*result);
    point.data->columns.insert(
        point.data->columns.end(),
        {{"ratio", exactText(point.value)}, {"baseline_id", baseline.id > 0 ? std::to_string(baseline.id) : ""}});
    const SeriesLook look{.name = names.series(*result),
                          .colourName = names.series(*result),
                          .colour = isBaseline ? mutedColour : names.colour(*result)};
    chart.addRow({names.series(*result)}, *result, std::move(point), look);
  }
}

/// Warns the reader where the ratios are not the doing of the compared field alone.
std::string speedUpCaution(const SpeedUps& found) {
  const auto anyGroupDiffers = [&found](Field field) {
    return std::ranges::any_of(found.groups, [field](const ResultPtrs& group) {
      const std::string first = valueOf(*group.front(), field);
      return std::ranges::any_of(group, [&](const Result* member) { return valueOf(*member, field) != first; });
    });
  };
  const bool namesHardware = found.compared == Field::Accelerator || found.compared == Field::System;
  const bool differInSize = !comparesSizes(found.compared) && anyGroupDiffers(Field::Accelerators);
  return joinNonEmpty(
      {!namesHardware && anyGroupDiffers(Field::Accelerator) ? "The accelerators differ too, as the columns state."
                                                             : "",
       differInSize ? "The systems differ in size, which favours the smaller." : ""},
      " ");
}

/// Returns the baseline, and then the other series from the slowest, oldest or smallest on.
std::vector<std::string> speedUpLegendOrder(const SpeedUps& found, const SpeedUpNames& names) {
  const ResultPtrs drawn = found.members();
  std::vector<std::string> order{names.series(*drawn.front())};
  for (const Result* example : found.examples) {
    const auto member =
        std::ranges::find(drawn, comparedValueOf(*example, found.compared),
                          [&found](const Result* one) { return comparedValueOf(*one, found.compared); });
    if (member != drawn.end()) order.push_back(names.series(**member));
  }
  return order;
}

void offerBaselines(const SpeedUps& found, ChartBuilder& chart) {
  constexpr std::size_t mostOffered = 60;
  if (found.examples.empty()) return;
  chart.spec.options["compare"].chosen = fieldTitle(found.compared);
  OptionState& over = chart.spec.options["over"];
  for (const Result* example : found.examples | std::views::take(mostOffered)) {
    const std::string value = comparedValueOf(*example, found.compared);
    over.offered.push_back(
        {value, found.compared == Field::Interconnect ? value : groupLabel(*example, found.compared)});
  }
}

void buildSpeedUp(const ResultPtrs& candidates, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  ResultPtrs results = candidates;
  chart.leaveOutIf(
      results, [](const Result* result) { return isOpenInference(*result); },
      "of the open division, in which the model may be changed");
  chart.leaveOutIf(
      results, [](const Result* result) { return usesMig(*result->system); },
      "on GPUs that are divided into MIG instances");
  if (results.empty()) {
    spec.whyEmpty =
        "Open inference results may change the model, and MIG divides a GPU, so these give no speed-up. Include other "
        "results.";
    return;
  }
  SpeedUps found = findSpeedUps(results, {.compared = chart.request.compare,
                                          .over = chart.request.over,
                                          .pinned = chart.surroundings.baseline.pinned(),
                                          .allowsAnySize = chart.derived != nullptr});
  offerBaselines(found, chart);
  spec.whyEmpty = found.whyEmpty;
  if (found.groups.empty()) return;
  std::ranges::move(found.leftOut, std::back_inserter(spec.author.leftOut));
  const std::string part = limitSpeedUps(found, chart);

  const ResultPtrs drawn = found.members();
  const SpeedUpNames names(found);
  std::vector<double> ratios;
  for (const ResultPtrs& group : found.groups) {
    for (const Result* member : group) ratios.push_back(speedUp(*member, *group.front()));
  }
  const RatioFormat format(ratios);
  spec.marks = chart.request.marks.value_or(Marks::Columns);
  for (std::size_t index = 0; index < found.groups.size(); ++index) {
    const ResultPtrs& group = found.groups[index];
    chart.addHeading(modelTitleBesides(group, found.compared), names.groupDetails(index));
    addSpeedUpGroup(group, names, format, chart);
  }
  const std::string& baseline = names.value(*drawn.front());
  spec.options["over"].chosen = baseline;
  spec.showLegend = true;
  chart.coloursStandFor = found.compared;
  chart.legendOrder = speedUpLegendOrder(found, names);
  spec.caution = speedUpCaution(found);
  spec.legendNamesRows =
      groupBy(drawn, [&names](const Result& result) { return std::tie(names.value(result)); }).size() <= paletteSize;
  spec.valueAxis.suffix = "×";
  spec.references.push_back({.points = {{0, 1}}});
  spec.title = joinNonEmpty({speedUpTitle(found, names, format, chart), part}, ", in ");
  const std::string figure = chart.derived == nullptr ? "speed" : "work per " + nameOf(*chart.request.per);
  spec.subtitle = names.scope() + ". " + chart.captionOf(Metric::throughput(figure + " relative to " + baseline));
  if (chart.derived == nullptr && drawn.front()->origin != Origin::NonMlperf)
    chart.addMethodNote("Ratios are derived from the scores, and are unverified.");
  chart.derivedFigures = "Ratios are derived from the scores";
  const bool sizesAreKnown =
      std::ranges::all_of(drawn, [](const Result* result) { return result->system->accelerators() > 0; });
  if (found.isOfEqualSize && sizesAreKnown)
    spec.author.assurances.push_back("Equal numbers of " + names.acceleratorNoun() + "s");
  remarkOnOtherDifferences(found, chart);
}

std::string whyNothingToCompare(const ResultPtrs& results) {
  std::set<std::string_view> benchmarks;
  const auto isRepeated = [&benchmarks](const Result* result) { return !benchmarks.insert(result->benchmark).second; };
  return std::ranges::any_of(results, isRepeated) ? "" : "No benchmark has two results to compare.";
}

}  // namespace

const ChartDescriptor speedUpChart{
    .name = "speed-up",
    .title = "Speed-up",
    .question = "How many times as fast is one accelerator, round or system as another?",
    .group = ChartGroup::Compare,
    .build = buildSpeedUp,
    .accepts = timeToTrainRequirement(),
    .otherwiseAccepts = speedRequirement(),
    .whyUnfit = whyNothingToCompare,
    .comparesSpeeds = forEveryRequest,
    .takesBaseline = true,
    .controls = {compareControl(),
                 {.option = "over", .title = "Baseline", .choices = {{"", automaticLabel}}},
                 {.option = "marks",
                  .title = "Style",
                  .choices = {{"", "Columns"}, {"bars", "Bars"}, {"dots", "Dots"}}},
                 scaleControl(),
                 perControl(),
                 priceControl().onlyIf(isPerDollar),
                 limitControl()},
};

}  // namespace pitwall
