#include "core/analysis/gains.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "core/analysis/among.h"
#include "core/analysis/baseline_order.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/like_for_like.h"
#include "core/analysis/pairing.h"
#include "core/analysis/repeats.h"
#include "core/model/text.h"
#include "core/rules/accelerator_specs.h"
#include "core/rules/names.h"

namespace pitwall {
namespace {

constexpr std::array gainTraits{Field::Framework,   Field::Interconnect, Field::Precision,
                                Field::Accelerator, Field::Accelerators, Field::Nodes,
                                Field::Submitter,   Field::Round,        Field::Division};

/// Whether a trait may differ along with the compared field, since it is a part of it.
bool goesWith(Field trait, const Dimension& compared) {
  const auto isSize = [](Field field) { return field == Field::Accelerators || field == Field::Nodes; };
  const Field field = compared.field;
  if (field == Field::System || field == Field::Machine)
    return trait != Field::Precision && trait != Field::Round && trait != Field::Division;
  if (compared.isParameter()) return compared.parameter == "ranks" && trait == Field::Accelerators;
  return trait == field || (isSize(trait) && isSize(field)) || (field == Field::Round && trait == Field::Framework);
}

/// What a result's work must agree in with its counterpart's. The preset is a label for the parameters that define the
/// work, so if one of those is compared, the others take its place. So do a sweep's other axes.
std::string workBesides(const Result& result, const Dimension& compared) {
  return compared.isParameter() ? parametersBesides(result, compared, true) : result.preset;
}

/// Returns the compared parameter if it defines the result's work, and null otherwise.
const Parameter* comparedWorkOf(const Result& result, const Dimension& compared) {
  const Parameter* parameter = compared.isParameter() ? findParameter(result.parameters, compared.parameter) : nullptr;
  return parameter != nullptr && parameter->definesWork ? parameter : nullptr;
}

bool varies(const ResultPtrs& results, const Dimension& dimension) {
  const std::string first = valueOf(*results.front(), dimension);
  return std::ranges::any_of(results, [&](const Result* result) { return valueOf(*result, dimension) != first; });
}

/// Names a trait as far as it sets results apart. Descriptions word one link in several ways, and a submission's
/// framework is free text, which differs even between twins.
std::string traitLabel(const Result& result, Field trait) {
  const bool isSubmission = result.origin != Origin::NonMlperf;
  if (trait == Field::Interconnect) return nameOf(effectiveLinkOf(*result.system));
  if (trait == Field::Framework && isSubmission) return "";
  if (trait == Field::Accelerator && isSubmission && result.system->accelerators() > 0)
    return printable(result.system->accelerator.name());
  return groupLabel(result, trait);
}

/// True for a submission whose accelerators are joined by their maker's own fabric, such as NVLink or Infinity Fabric.
/// That comes with the accelerator, so it keeps no two makers' accelerators apart.
bool usesMakersFabric(const Result& result) {
  if (result.origin == Origin::NonMlperf) return false;
  const Interconnect link = effectiveLinkOf(*result.system);
  if (link == Interconnect::Pcie || isNvLink(link)) return link == Interconnect::NvLink;
  if (link != Interconnect::Unknown) return result.system->accelerator.formFactor != "PCIe";
  return std::ranges::any_of(acceleratorSpecs(), [&result](const AcceleratorSpec& spec) {
    return spec.accelerator.model == result.system->accelerator.model && spec.maker != "NVIDIA";
  });
}

/// A result's value of the compared field. NVSwitch differs from NVLink only in the user's own measurements.
std::string positionOf(const Result& result, const Dimension& compared) {
  const bool isDescribedLink = compared == Field::Interconnect && result.origin != Origin::NonMlperf;
  return isDescribedLink ? traitLabel(result, Field::Interconnect) : groupLabel(result, compared);
}

/// Separates the links again where the user has measured one value of the compared field on each of them.
std::vector<ResultPtrs> withinMeasuredLinks(const std::vector<ResultPtrs>& groups, const Dimension& compared) {
  const auto linkOf = [](const Result& result) { return std::tuple(result.system->interconnect); };
  const auto placeOf = [&compared](const Result& result) { return std::tuple(positionOf(result, compared)); };
  const auto hasSeveralLinks = [&linkOf](const ResultPtrs& alike) { return groupBy(alike, linkOf).size() > 1; };
  std::vector<ResultPtrs> parts;
  for (const ResultPtrs& group : groups) {
    if (group.front()->origin == Origin::NonMlperf && std::ranges::any_of(groupBy(group, placeOf), hasSeveralLinks)) {
      std::ranges::move(groupBy(group, linkOf), std::back_inserter(parts));
    } else {
      parts.push_back(group);
    }
  }
  return parts;
}

std::vector<ResultPtrs> withinComparableRounds(const std::vector<ResultPtrs>& groups) {
  std::vector<ResultPtrs> parts;
  for (const ResultPtrs& group : groups) std::ranges::move(splitByComparableRounds(group), std::back_inserter(parts));
  return parts;
}

std::vector<ResultPtrs> groupsAlikeBut(const ResultPtrs& results, const Dimension& compared) {
  std::vector<ResultPtrs> groups = groupBy(results, [&compared](const Result& result) {
    // To compare links, a PCIe card and an SXM module of one model must count as the same accelerator.
    const Accelerator& accelerator = result.system->accelerator;
    std::string traits = compared == Field::Interconnect ? accelerator.model : accelerator.name();
    if (goesWith(Field::Accelerator, compared)) traits.clear();
    for (const Field trait : gainTraits) {
      if (trait == Field::Accelerator || goesWith(trait, compared)) continue;
      const bool comesWithIt =
          trait == Field::Interconnect && compared == Field::Accelerator && usesMakersFabric(result);
      traits += "|" + (comesWithIt ? "fabric" : traitLabel(result, trait));
    }
    return std::tuple_cat(std::tie(result.suite, result.benchmark, result.scenario, result.metric.unit),
                          std::tuple(datasetBesides(result, compared), workBesides(result, compared), traits));
  });
  std::erase_if(groups, [](const ResultPtrs& group) { return group.size() < 2; });
  if (!goesWith(Field::Interconnect, compared)) groups = withinMeasuredLinks(groups, compared);
  groups = splitLikeForLike(groups, [&compared](const Result& result) { return positionOf(result, compared); });
  return compared == Field::Round ? withinComparableRounds(groups) : groups;
}

ResultPtrs bestOfEachValue(const ResultPtrs& group, const Dimension& compared) {
  ResultPtrs best;
  for (const ResultPtrs& alike :
       groupBy(group, [&compared](const Result& result) { return std::tuple(positionOf(result, compared)); }))
    best.push_back(std::ranges::min(alike, [](const Result* a, const Result* b) { return isBetter(*a, *b); }));
  return best;
}

/// The value that comes first in the most groups.
std::string commonestFirstValue(const std::vector<ResultPtrs>& groups, const Dimension& compared) {
  std::map<std::string, int> counts;
  for (const ResultPtrs& group : groups) ++counts[positionOf(*group.front(), compared)];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// Removes the members that have the runs of an earlier member, or whose gain another group states already.
void dropRepeatedGains(Gains& gains) {
  std::set<std::pair<RunsKey, RunsKey>> stated;
  for (GainGroup& group : gains.groups) {
    const RunsKey base = runsKeyOf(*group.members.front());
    ResultPtrs kept{group.members.front()};
    for (const Result* member : group.members | std::views::drop(1)) {
      const RunsKey runs = runsKeyOf(*member);
      (runs != base && stated.emplace(base, runs).second ? kept : gains.repeated).push_back(member);
    }
    if (kept.size() == 1) gains.repeated.push_back(kept.front());
    group.members = std::move(kept);
  }
  std::erase_if(gains.groups, [](const GainGroup& group) { return group.members.size() < 2; });
}

void collectUnmatched(const ResultPtrs& results, Gains& gains) {
  ResultPtrs placed = gains.outdone;
  placed.insert(placed.end(), gains.repeated.begin(), gains.repeated.end());
  for (const GainGroup& group : gains.groups) placed.insert(placed.end(), group.members.begin(), group.members.end());
  gains.unmatched = results;
  std::erase_if(gains.unmatched, isAmong(placed));
}

/// Adds to each group's title the parameters that set it apart from the others.
void nameOtherParameters(Gains& gains) {
  std::vector<ResultPtrs> groups;
  std::ranges::transform(gains.groups, std::back_inserter(groups), &GainGroup::members);
  const std::vector<std::string> parameters = parametersOfGroups(groups);
  for (std::size_t index = 0; index < groups.size(); ++index)
    gains.groups[index].title = joinNonEmpty({gains.groups[index].title, parameters[index]}, ", ");
}

/// A submission's link is named only if its description has one that Pitwall knows.
std::string traitInTitle(const Result& result, Field trait) {
  if (result.origin == Origin::NonMlperf) return groupLabel(result, trait);
  const Interconnect link = effectiveLinkOf(*result.system);
  const bool isUnnamed = link == Interconnect::Unknown || link == Interconnect::Other;
  return trait == Field::Interconnect && isUnnamed ? "" : traitLabel(result, trait);
}

/// Names each group by what sets it apart from the others, and names their baselines.
void nameGroups(Gains& gains) {
  if (gains.groups.empty()) return;
  const Dimension& compared = *gains.compared;
  ResultPtrs baselines;
  baselines.reserve(gains.groups.size());
  for (const GainGroup& group : gains.groups) baselines.push_back(group.members.front());
  const auto differ = [&baselines](const auto& labelOf) {
    return std::ranges::count(baselines, labelOf(baselines.front()), labelOf) < std::ssize(baselines);
  };
  const bool oneModel = groupBy(baselines, modelKey).size() == 1;
  for (GainGroup& group : gains.groups) group.title = oneModel ? "" : modelTitleBesides(group.members, compared);
  for (const Field trait : gainTraits) {
    const auto labelOf = [trait](const Result* result) { return traitInTitle(*result, trait); };
    if (goesWith(trait, compared) || !differ(labelOf)) continue;
    for (GainGroup& group : gains.groups) {
      const std::string label = labelOf(group.members.front());
      const bool isShared = std::ranges::count(group.members, label, labelOf) == std::ssize(group.members);
      if (isShared || trait != Field::Interconnect) group.title = joinNonEmpty({group.title, label}, ", ");
    }
  }
  nameOtherParameters(gains);
  gains.baseline = positionOf(*baselines.front(), compared);
  if (differ([&compared](const Result* result) { return positionOf(*result, compared); }))
    gains.baseline = compared == Field::Round ? "the earliest round" : "the lowest value";
}

Gains gainsBy(const ResultPtrs& results, const Dimension& compared, const Result* pinned) {
  std::vector<ResultPtrs> wholeGroups;
  std::vector<ResultPtrs> groups;
  for (ResultPtrs& alike : groupsAlikeBut(results, compared)) {
    ResultPtrs best = bestOfEachValue(alike, compared);
    if (best.size() < 2) continue;
    groups.push_back(std::move(best));
    wholeGroups.push_back(std::move(alike));
  }
  if (groups.empty()) return {.compared = compared, .unmatched = results};
  const BaselineOrder order = baselineOrderOf(groups, compared);
  for (ResultPtrs& group : groups) sortBaselineFirst(group, order, compared);
  // Where the values have an order, each group starts from its own first. Otherwise one value is the baseline of all.
  const bool startsFromOwnFirst = pinned == nullptr && order == BaselineOrder::ByValue;
  const std::string base = pinned != nullptr ? positionOf(*pinned, compared) : commonestFirstValue(groups, compared);
  const auto isBase = [&](const Result* result) { return startsFromOwnFirst || positionOf(*result, compared) == base; };
  Gains gains{.compared = compared};
  for (std::size_t index = 0; index < groups.size(); ++index) {
    ResultPtrs& group = groups[index];
    const auto found = std::ranges::find_if(group, isBase);
    if (found == group.end()) continue;
    std::rotate(group.begin(), found, found + 1);
    std::ranges::remove_copy_if(wholeGroups[index], std::back_inserter(gains.outdone), isAmong(group));
    gains.groups.push_back({std::move(group)});
  }
  dropRepeatedGains(gains);
  collectUnmatched(results, gains);
  nameGroups(gains);
  return gains;
}

/// Compares those of the candidates that run the baseline's model with it.
Gains gainsOver(const ResultPtrs& candidates, const Result& baseline, const ResultPtrs& results) {
  ResultPtrs members;
  std::ranges::copy_if(candidates, std::back_inserter(members), [&](const Result* result) {
    return result != &baseline && modelKey(*result) == modelKey(baseline);
  });
  if (members.empty()) return {.unmatched = results};
  sortFromSlowest(members);
  members.insert(members.begin(), &baseline);
  Gains gains{.groups = {{members}}};
  dropRepeatedGains(gains);
  collectUnmatched(results, gains);
  return gains;
}

}  // namespace

std::string datasetBesides(const Result& result, const Dimension& compared) {
  const Parameter* size = result.isFromTable() ? comparedWorkOf(result, compared) : nullptr;
  if (size == nullptr) return result.dataset;
  std::vector<std::string> parts;
  for (const std::string& part : split(result.dataset, ',')) parts.emplace_back(trimmed(part));
  std::erase(parts, lowercase(size->name + " " + size->value));
  return joinNonEmpty(parts, ", ");
}

std::string modelTitleBesides(const ResultPtrs& results, const std::optional<Dimension>& compared) {
  const auto variesWork = [&compared](const Result* result) { return comparedWorkOf(*result, *compared) != nullptr; };
  Result model = *results.front();
  if (!compared || std::ranges::none_of(results, variesWork)) return modelTitle(model);
  model.dataset = datasetBesides(model, *compared);
  std::erase_if(model.parameters, [&](const Parameter& one) {
    return model.isFromTable() || !one.definesWork || isSameParameterName(one.name, compared->parameter);
  });
  model.preset = parametersText(model.parameters);
  return modelTitle(model);
}

Gains findGains(const ResultPtrs& results, const std::optional<Dimension>& compared, const Result* pinned) {
  if (compared) return gainsBy(results, *compared, pinned);
  if (pinned != nullptr) return gainsOver(results, *pinned, results);
  for (const Field field :
       {Field::Accelerator, Field::Precision, Field::Interconnect, Field::Framework, Field::Round}) {
    if (Gains gains = gainsBy(results, field, nullptr); !gains.groups.empty()) return gains;
  }
  if (results.empty()) return {};
  const ResultPtrs alike = std::ranges::max(withinComparableRounds(groupBy(results, modelKey)), {}, &ResultPtrs::size);
  return gainsOver(alike, naturalBaselineOf(alike), results);
}

std::string otherDifferencesIn(const Gains& gains) {
  std::set<std::string> headings;
  for (const GainGroup& group : gains.groups) {
    const Result& baseline = *group.members.front();
    for (const Result* member : group.members) {
      const bool isOtherFramework =
          squashed(valueOf(*member, Field::Framework)) != squashed(valueOf(baseline, Field::Framework));
      if (isOtherFramework && gains.compared != Field::Framework) headings.insert("framework");
      const bool isOtherLink =
          isNvLink(effectiveLinkOf(*member->system)) != isNvLink(effectiveLinkOf(*baseline.system));
      if (isOtherLink && gains.compared == Field::Accelerator) headings.insert("interconnect");
      for (const Parameter& own : member->parameters) {
        const Parameter* base = findParameter(baseline.parameters, own.name);
        const bool isCompared = gains.compared && (isSameParameterName(own.name, gains.compared->parameter) ||
                                                   own.name == gains.compared->name());
        if (!isCompared && base != nullptr && lowercase(base->value) != lowercase(own.value)) headings.insert(own.name);
      }
    }
  }
  return headings.empty()
             ? ""
             : "Results also differ from their baseline in: " + join({headings.begin(), headings.end()}, ", ") + ".";
}

std::string sharedTraitsOf(const ResultPtrs& results) {
  std::vector<std::string> shared;
  for (const Field trait :
       {Field::Accelerators, Field::Accelerator, Field::Interconnect, Field::Precision, Field::Framework}) {
    if (!varies(results, trait) && !isBlank(valueOf(*results.front(), trait)))
      shared.push_back(groupLabel(*results.front(), trait));
  }
  return joinNonEmpty(shared, ", ");
}

std::vector<std::string> traitsOf(const ResultPtrs& results) {
  std::vector<std::string> texts;
  if (results.empty()) return texts;
  const bool linksVary = varies(results, Field::Interconnect);
  // Only non-MLPerf results show their framework, since a submission's is often a whole paragraph.
  const bool frameworksVary = varies(results, Field::Framework);
  const bool nodesVary = varies(results, Field::Nodes);
  for (const Result* result : results) {
    const System& system = *result->system;
    const bool isLinkNamed = system.interconnect != Interconnect::Unknown &&
                             (system.interconnect != Interconnect::Other || result->origin == Origin::NonMlperf);
    texts.push_back(printable(
        joinNonEmpty({hardwareSummary(system),
                      nodesVary && system.nodes && !system.accelerators() ? countOf(*system.nodes, "node") : "",
                      result->precision, linksVary && isLinkNamed ? linkLabel(system) : "",
                      frameworksVary && result->origin == Origin::NonMlperf ? system.described("framework") : ""},
                     ", ")));
  }
  return texts;
}

}  // namespace pitwall
