#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/gains.h"
#include "core/analysis/repeats.h"
#include "core/chart/footnote.h"
#include "core/chart/naming.h"
#include "core/chart/notices.h"
#include "core/model/text.h"
#include "core/table/table_notes.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultGainRows = 200;

/// Removes the results that have no speed, and records them.
void keepSpeeds(ResultPtrs& results, TableSpec& spec) {
  const auto leaveOutIf = [&](auto isLeftOut, const char* why) {
    ResultPtrs dropped;
    std::ranges::copy_if(results, std::back_inserter(dropped), isLeftOut);
    std::erase_if(results, isLeftOut);
    noteLeftOut(dropped, why, spec);
  };
  leaveOutIf([](const Result* result) { return !measuresSpeed(*result); },
             "with a figure that is neither a rate nor a time");
  leaveOutIf([](const Result* result) { return hasFixedRate(*result); }, atFixedRate);
  leaveOutIf([](const Result* result) { return !(result->value > 0); }, "with no score");
}

std::string whyNoGains(const ResultPtrs& results, bool hasSpeeds, const Gains& gains) {
  if (!hasSpeeds && std::ranges::any_of(results, [](const Result* result) { return hasFixedRate(*result); }))
    return "These runs used a fixed query rate, so they show no gain in speed. Chart their latency instead.";
  if (!hasSpeeds && std::ranges::any_of(results, [](const Result* result) { return !measuresSpeed(*result); }))
    return "These figures are neither rates nor times, so they show no gain in speed. Check their unit.";
  if (!gains.repeated.empty())
    return "These results are the same runs, submitted again, so there is no gain to show. Choose other results.";
  return "No two of these results run the same workload and differ only in the compared field. Compare by another "
         "field, or pin a baseline and compare by none.";
}

/// Cuts the groups down to this many rows. Returns the results that were cut.
ResultPtrs cutToRows(std::vector<GainGroup>& groups, std::size_t rows) {
  ResultPtrs cut;
  for (GainGroup& group : groups) {
    ResultPtrs& members = group.members;
    const std::size_t kept = rows == 0 ? 0 : std::min(members.size(), rows + 1);
    cut.insert(cut.end(), members.begin() + static_cast<std::ptrdiff_t>(kept), members.end());
    members.resize(kept);
    if (kept > 0) rows -= kept - 1;
  }
  std::erase_if(groups, [](const GainGroup& group) { return group.members.empty(); });
  return cut;
}

/// Reruns that are alike in everything are told apart by their batch sizes, their dates or else their ids.
std::vector<std::string> gainMemberNames(const ResultPtrs& members, const std::optional<Dimension>& compared) {
  const std::vector<std::string> traits = traitsOf(members);
  std::vector<std::string> names;
  for (std::size_t index = 0; index < members.size(); ++index) {
    const Result& member = *members[index];
    const System& system = *member.system;
    const bool isNamedByChip =
        system.id == system.described("accelerator_model_name") || system.id == system.accelerator.model;
    const std::string owner = isNamedByChip ? member.submitter : systemTitle(member);
    names.push_back(compared ? groupLabel(member, *compared)
                             : joinNonEmpty({owner, traits[index], roundLabel(member)}, ", "));
  }
  const std::vector<std::string> parameters = distinguishingParameters(members, names);
  for (std::size_t index = 0; index < members.size(); ++index)
    names[index] = joinNonEmpty({names[index], parameters[index]}, ", ");
  const auto tellApart = [&](const auto& textOf) {
    std::map<std::string, std::set<std::string>> textsByName;
    for (std::size_t index = 0; index < members.size(); ++index)
      textsByName[names[index]].insert(textOf(*members[index]));
    for (std::size_t index = 0; index < members.size(); ++index) {
      if (textsByName.at(names[index]).size() > 1)
        names[index] = joinNonEmpty({names[index], textOf(*members[index])}, ", ");
    }
  };
  tellApart(
      [](const Result& result) { return result.globalBatch ? "batch " + std::to_string(*result.globalBatch) : ""; });
  tellApart(measuredAtText);
  tellApart([](const Result& result) { return "id " + std::to_string(result.id); });
  return names;
}

RatioFormat formatOfGains(const std::vector<GainGroup>& groups) {
  std::vector<double> ratios;
  for (const GainGroup& group : groups) {
    for (const Result* member : group.members) ratios.push_back(speedUp(*member, *group.members.front()));
  }
  return RatioFormat(ratios);
}

void addGainRows(const GainGroup& group, const std::optional<Dimension>& compared, const RatioFormat& format,
                 OutputTable& table) {
  const ResultPtrs& members = group.members;
  const std::vector<std::string> names = gainMemberNames(members, compared);
  const std::string title = group.title.empty() ? modelTitleBesides(members, compared) : group.title;
  const auto score = [](const Result& result) {
    return Cell(result.value).shownAs(joinNonEmpty({formatScore(result), caveatOf(result)}, ", "));
  };
  const Result& baseline = *members.front();
  for (std::size_t index = 1; index < members.size(); ++index) {
    const double ratio = speedUp(*members[index], baseline);
    table.rows.push_back({title, names[index], score(*members[index]), names.front(), score(baseline),
                          baseline.metric.unit, Cell(std::optional(ratio)).shownAs(format(ratio) + "×"),
                          Cell(std::optional(100 * (ratio - 1))).shownAs(percentGainText(ratio)), members[index]->id,
                          baseline.id});
  }
}

}  // namespace

TableSpec buildGainsTable(const TableRequest& request, const ResultPtrs& results) {
  TableSpec spec;
  ResultPtrs speeds = results;
  keepSpeeds(speeds, spec);
  Gains gains = findGains(speeds, request.compare, request.baseline.pinned());
  if (gains.groups.empty()) return {.whyEmpty = whyNoGains(results, !speeds.empty(), gains)};

  spec.title = gains.compared ? "Gains by " + fieldNoun(*gains.compared) : "Gains over the baseline";
  spec.options["compare"].chosen = gains.compared ? fieldTitle(*gains.compared) : "With the baseline";
  spec.table = {.columns = {"group", "result", "value", "baseline", "baseline_value", "unit", "ratio", "gain_percent",
                            "id", "baseline_id"},
                .titles = {"Of", "Result", "Score", "Baseline", "Its score", "", "As fast", "Gain", "", ""}};
  const ResultPtrs pastLimit = cutToRows(gains.groups, request.limit.value_or(defaultGainRows));
  const RatioFormat format = formatOfGains(gains.groups);
  ResultPtrs cited;
  for (const GainGroup& group : gains.groups) {
    addGainRows(group, gains.compared, format, spec.table);
    cited.insert(cited.end(), group.members.begin(), group.members.end());
  }
  noteLeftOut(gains.unmatched, "with no counterpart to compare with", spec);
  noteLeftOut(gains.outdone, "slower than one just like it", spec);
  noteLeftOut(gains.repeated, repeatsOtherRuns, spec);
  noteLeftOut(pastLimit, "after the first " + countOf(spec.table.rows.size(), "row"), spec);
  spec.author.notices = noticesFor(cited);
  spec.footnote = joinNonEmpty({"A gain is in speed: +100% is twice as fast.", otherDifferencesIn(gains)}, " ") + "\n" +
                  cite(cited, "Gains are derived from the scores", spec.author);
  return spec;
}

}  // namespace pitwall
