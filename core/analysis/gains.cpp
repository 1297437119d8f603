#include "core/analysis/gains.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/model/text.h"
#include "core/rules/names.h"

namespace pitwall {
namespace {

constexpr std::array gainTraits{Field::Framework,   Field::Interconnect, Field::Precision,
                                Field::Accelerator, Field::Accelerators, Field::Nodes,
                                Field::Submitter,   Field::Round,        Field::Division};

/// Whether a trait may differ along with the compared field, since it is a part of it.
bool goesWith(Field trait, Field compared) {
  const auto isSize = [](Field field) { return field == Field::Accelerators || field == Field::Nodes; };
  const bool isOfWork = trait == Field::Precision || trait == Field::Round || trait == Field::Division;
  return trait == compared || (isSize(trait) && isSize(compared)) || (compared == Field::System && !isOfWork) ||
         (compared == Field::Round && trait == Field::Framework);
}

bool varies(const ResultRefs& results, Field field) {
  return std::ranges::any_of(results, [field, first = valueOf(*results.front(), field)](const Result* result) {
    return valueOf(*result, field) != first;
  });
}

void sortFromSlowest(ResultRefs& results) {
  std::ranges::stable_sort(results, [](const Result* a, const Result* b) { return speedUp(*a, *b) < 1; });
}

std::vector<ResultRefs> groupsAlikeBut(const ResultRefs& results, Field compared) {
  std::vector<ResultRefs> groups = groupBy(results, [compared](const Result& result) {
    // A bridged card and a module are one model over two links.
    std::string traits = goesWith(Field::Accelerator, compared) || compared == Field::Interconnect
                             ? ""
                             : result.system->accelerator.name();
    for (const Field trait : gainTraits) traits += goesWith(trait, compared) ? "" : "|" + valueOf(result, trait);
    return std::tuple_cat(modelKey(result), std::tuple(traits));
  });
  for (ResultRefs& group : groups) {
    ResultRefs best;
    for (const ResultRefs& alike :
         groupBy(group, [compared](const Result& result) { return std::tuple(groupLabel(result, compared)); }))
      best.push_back(std::ranges::min(alike, [](const Result* a, const Result* b) { return isBetter(*a, *b); }));
    sortFromSlowest(group = std::move(best));
  }
  std::erase_if(groups, [](const ResultRefs& group) { return group.size() < 2; });
  return groups;
}

Gains gainsBy(const ResultRefs& results, Field compared, const Result* pinned) {
  std::vector<ResultRefs> groups = groupsAlikeBut(results, compared);
  Gains gains{compared, {}, results.size()};
  if (groups.empty()) return gains;
  std::map<std::string, int> timesSlowest;
  for (const ResultRefs& group : groups) ++timesSlowest[groupLabel(*group.front(), compared)];
  const std::string base =
      pinned != nullptr
          ? groupLabel(*pinned, compared)
          : std::ranges::max_element(timesSlowest, {}, [](const auto& entry) { return entry.second; })->first;
  ResultRefs baselines;
  for (ResultRefs& group : groups) {
    const auto found =
        std::ranges::find(group, base, [compared](const Result* result) { return groupLabel(*result, compared); });
    if (found == group.end()) continue;
    std::rotate(group.begin(), found, found + 1);
    baselines.push_back(group.front());
    gains.unmatched -= group.size();
    gains.groups.push_back({std::move(group)});
  }
  const bool oneModel = groupBy(baselines, modelKey).size() == 1;
  for (GainGroup& group : gains.groups) group.title = oneModel ? "" : modelTitle(*group.members.front());
  for (const Field trait : gainTraits) {
    if (baselines.empty() || goesWith(trait, compared) || !varies(baselines, trait)) continue;
    for (GainGroup& group : gains.groups)
      group.title = join({group.title, groupLabel(*group.members.front(), trait)}, ", ");
  }
  return gains;
}

Gains gainsOver(const ResultRefs& results, const Result& baseline) {
  ResultRefs members;
  std::ranges::copy_if(results, std::back_inserter(members), [&](const Result* result) {
    return result != &baseline && modelKey(*result) == modelKey(baseline);
  });
  const std::size_t unmatched = results.size() - members.size() - std::ranges::count(results, &baseline);
  if (members.empty()) return {.unmatched = unmatched};
  sortFromSlowest(members);
  members.insert(members.begin(), &baseline);
  return {std::nullopt, {{members}}, unmatched};
}

}  // namespace

Gains findGains(const ResultRefs& results, std::optional<Field> compared, const Result* pinned) {
  if (compared) return gainsBy(results, *compared, pinned);
  if (pinned != nullptr) return gainsOver(results, *pinned);
  for (const Field field : {Field::Accelerator, Field::Precision, Field::Interconnect, Field::Framework}) {
    if (Gains gains = gainsBy(results, field, nullptr); !gains.groups.empty()) return gains;
  }
  if (results.empty()) return {};
  ResultRefs alike = std::ranges::max(groupBy(results, modelKey), {}, &ResultRefs::size);
  sortFromSlowest(alike);
  return gainsOver(results, *alike.front());
}

std::string otherDifferencesIn(const Gains& gains, ResultSource& source) {
  std::set<std::string> headings;
  for (const GainGroup& group : gains.groups) {
    const Result& baseline = *group.members.front();
    if (!baseline.isFromTable()) continue;
    const TextMap& base = source.whole(baseline).detail.settings;
    for (const Result* member : group.members) {
      for (const auto& [heading, cell] : source.whole(*member).detail.settings) {
        if (base.contains(heading) && lowercase(base.at(heading)) != lowercase(cell)) headings.insert(heading);
      }
    }
  }
  return headings.empty()
             ? ""
             : "Results also differ from their baseline in: " + join({headings.begin(), headings.end()}, ", ") + ".";
}

std::string sharedTraitsOf(const ResultRefs& results) {
  std::vector<std::string> shared;
  for (const Field trait :
       {Field::Accelerators, Field::Accelerator, Field::Interconnect, Field::Precision, Field::Framework}) {
    if (!varies(results, trait) && !isBlank(valueOf(*results.front(), trait)))
      shared.push_back(groupLabel(*results.front(), trait));
  }
  return join(shared, ", ");
}

std::vector<std::string> traitsOf(const ResultRefs& results) {
  std::vector<std::string> texts;
  if (results.empty()) return texts;
  const bool linksVary = varies(results, Field::Interconnect);
  // A submission's framework is a paragraph, and its system's name says enough.
  const bool frameworksVary = varies(results, Field::Framework);
  const bool nodesVary = varies(results, Field::Nodes);
  for (const Result* result : results) {
    const System& system = *result->system;
    texts.push_back(printable(
        join({hardwareSummary(system),
              nodesVary && system.nodes && !system.accelerators() ? countOf(*system.nodes, "node") : "",
              result->precision, linksVary && system.interconnect != Interconnect::Unknown ? linkLabel(system) : "",
              frameworksVary && result->origin == Origin::NonMlperf ? system.described("framework") : ""},
             ", ")));
  }
  return texts;
}

}  // namespace pitwall
