#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/standing.h"
#include "core/chart/chart_builder.h"
#include "core/chart/naming.h"
#include "core/chart/ranked_rows.h"
#include "core/model/text.h"
#include "core/rules/benchmarks.h"

namespace pitwall {
namespace {

constexpr std::size_t defaultSubjectLimit = 8;
/// A longer ranking shows only its top and the subject's neighbours, unless the request's limit allows more.
constexpr std::size_t maxWholeRanking = 25;
constexpr std::size_t topPeers = 10;
constexpr std::size_t peersOnEachSide = 5;

/// Names the rounds that ranks cover: "v5.1", "v5.0 and v5.1", "v1.0 to v5.0". A filter may skip rounds, so with one
/// they are all listed.
std::string coveredRoundsText(std::vector<std::string> rounds, const ChartBuilder& chart) {
  std::ranges::sort(rounds, naturalLess);
  rounds.erase(std::ranges::unique(rounds).begin(), rounds.end());
  const bool isFiltered = chart.surroundings.rounds.contains(rounds.front());
  for (std::string& round : rounds) round = valueLabel(Field::Round, round);
  return rounds.size() > 2 && !isFiltered ? rounds.front() + " to " + rounds.back() : listInWords(rounds);
}

/// Says what the peers run on: "8 × H200-SXM-141GB", "any hardware".
std::string peerHardwareText(const Standing& standing) {
  const System& system = *standing.subject->system;
  switch (standing.scope) {
    case PeerScope::SameHardware: return printable(hardwareSummary(system));
    case PeerScope::SameCount:
      return system.accelerators() == 0 ? "CPUs alone"
                                        : countOf(*system.accelerators(), "accelerator") + " of any model";
    case PeerScope::AnyHardware: break;
  }
  return "any hardware";
}

std::string distancesText(const Standing& standing) {
  const Metric& metric = standing.subject->metric;
  const double own = *standing.subject->value;
  const double best = *standing.peers.front()->value;
  const auto against = [&](const std::string& what, double value) {
    return fmt::format("Against {} ({} {}): {}.", what, formatValue(value, metric), printable(metric.unit),
                       metric.lowerIsBetter ? timeChangeText(value / own) : percentGainText(own / value));
  };
  if (standing.peers.size() == 1) return against("the only other", best);
  return against(fmt::format("the best of the {} others", countOf(standing.peers.size(), "")), best) + " " +
         against("their median", standing.median);
}

struct PlacedResult {
  const Result* result = nullptr;
  std::size_t rank = 1;
};

/// Returns the subject and the best of its peers, or with `whole` as many of them as fit, in the order of their ranks.
std::vector<PlacedResult> placesToDraw(const Standing& standing, bool whole, const ChartBuilder& chart) {
  ResultPtrs ranked = whole ? standing.peers : ResultPtrs{standing.peers.front()};
  const std::size_t own = std::min(ranked.size(), standing.rank - 1);
  ranked.insert(ranked.begin() + static_cast<std::ptrdiff_t>(own), standing.subject);
  const bool fits = ranked.size() <= std::max(maxWholeRanking, chart.request.limit.value_or(0));
  std::vector<PlacedResult> places;
  std::size_t rank = 1;
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    if (ranked[index]->value != ranked[rank - 1]->value) rank = index + 1;
    const bool isNeighbour = index + peersOnEachSide >= own && index <= own + peersOnEachSide;
    if (fits || index < topPeers || isNeighbour) places.push_back({ranked[index], index == own ? standing.rank : rank});
  }
  return places;
}

/// Removes the hardware from the start of a row's second line, if the heading names it already.
std::string withoutHardware(const std::string& sublabel, const Standing& standing) {
  const std::string hardware = peerHardwareText(standing) + ", ";
  if (!(sublabel + ", ").starts_with(hardware)) return sublabel;
  return sublabel.substr(std::min(hardware.size(), sublabel.size()));
}

/// Adds the rows of one ranking: the subject among its peers if `whole`, and otherwise beside the best of them.
/// Returns their results.
ResultPtrs addRanking(const Standing& standing, bool whole, const ChartContext& context, ChartBuilder& chart) {
  const std::vector<PlacedResult> places = placesToDraw(standing, whole, chart);
  ResultPtrs ranked;
  std::ranges::transform(places, std::back_inserter(ranked), &PlacedResult::result);
  const std::vector<ResultName> names = namesOf(ranked, context);
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    const Result& result = *ranked[index];
    const bool isSubject = &result == standing.subject;
    const std::size_t rank = places[index].rank;
    ChartPoint point = chart.pointOf(result);
    point.detailText = joinNonEmpty({isSubject ? "this result" : "", point.detailText}, ", ");
    point.data->label = joinNonEmpty({workloadTitle(result, false), names[index].label, roundLabel(result)}, ", ");
    point.data->columns.insert(point.data->columns.end(), {{"rank", std::to_string(rank)},
                                                           {"of", std::to_string(standing.peers.size() + 1)},
                                                           {"best", exactText(*standing.peers.front()->value)},
                                                           {"median", exactText(standing.median)}});
    chart.addRow({fmt::format("{}. {}", rank, names[index].label), withoutHardware(names[index].sublabel, standing)},
                 result, std::move(point),
                 isSubject ? SeriesLook{"This result", lookOf(result).colourName} : SeriesLook{"Published", ""});
  }
  return ranked;
}

/// Rates share an axis, as in the throughput chart, since each ranking names its unit. Other figures do not.
std::string axisOf(const Result& result) { return result.metric.unit.ends_with("/s") ? "/s" : result.metric.unit; }

struct RankedSubjects {
  std::vector<Standing> standings;
  ResultPtrs peerless;
  ResultPtrs inOtherUnits;
  ResultPtrs pastLimit;
};

/// Ranks the first results that have peers. The user's own come before the published ones.
RankedSubjects rankSubjects(ResultPtrs subjects, const PublishedRanking& published, std::size_t limit) {
  std::ranges::stable_partition(subjects, [](const Result* result) { return !result->isCatalogued(); });
  RankedSubjects ranked;
  for (const Result* subject : subjects) {
    if (ranked.standings.size() == limit) {
      ranked.pastLimit.push_back(subject);
    } else if (!ranked.standings.empty() && axisOf(*subject) != axisOf(*ranked.standings.front().subject)) {
      ranked.inOtherUnits.push_back(subject);
    } else if (auto standing = published.standingOf(*subject)) {
      ranked.standings.push_back(std::move(*standing));
    } else {
      ranked.peerless.push_back(subject);
    }
  }
  return ranked;
}

/// A result that has no rank of its own may still be a peer, and is then not counted among the others.
void leaveOutUnranked(const RankedSubjects& ranked, ResultPtrs drawn, ChartBuilder& chart) {
  if (ranked.standings.size() == 1) {
    const ResultPtrs unseen = allExcept(ranked.standings.front().peers, drawn);
    chart.leaveOut(unseen, "further from the top and from this one, which count in the rank");
    if (!unseen.empty()) chart.addMethodNote(fmt::format("The top {}, and this result's neighbours.", topPeers));
    drawn.insert(drawn.end(), unseen.begin(), unseen.end());
  }
  chart.leaveOut(allExcept(ranked.peerless, drawn), "with no published peer");
  chart.leaveOut(allExcept(ranked.inOtherUnits, drawn), "in another unit");
  chart.leaveOut(allExcept(ranked.pastLimit, drawn), fmt::format("after the first {}", ranked.standings.size()));
}

std::string whyNoStanding(const Result& subject, bool isFiltered) {
  if (!traitsOf(subject.suite).servesQueries || subject.isCatalogued()) {
    const std::string cause =
        "No other verified result has this benchmark and division on the same accelerator and count, ";
    if (isFiltered) return cause + "in the chosen rounds. Include more rounds.";
    return cause + "in a comparable round. If the system's accelerator or count is missing or wrong, correct it.";
  }
  if (subject.origin == Origin::NonMlperf)
    return "This is not a result of MLPerf Inference, so it cannot be ranked among the published ones. Try Throughput.";
  if (subject.benchmark == "unknown") {
    return "LoadGen's logs do not name their benchmark, so there is nothing to rank them against. Put them in a folder "
           "named after it, such as resnet50/, and import them again.";
  }
  return "No verified result has this benchmark, accuracy target, scenario, unit and division, in a comparable round. "
         "Try Throughput or Latency.";
}

std::string standingTitle(const RankedSubjects& ranked, const std::string& rounds) {
  const std::size_t count = ranked.standings.size();
  if (count > 1) {
    const std::string subjects =
        ranked.pastLimit.empty()
            ? countOf(count, "result")
            : fmt::format("the first {} of {}", count, countOf(count + ranked.pastLimit.size(), "result"));
    return fmt::format("Where {} stand among their peers in {}", subjects, rounds);
  }
  const Standing& standing = ranked.standings.front();
  const Result& subject = *standing.subject;
  return fmt::format("{} ranks {} on {}, among results on {} in {}", systemTitle(subject), rankText(standing),
                     workloadTitle(subject, false), peerHardwareText(standing), rounds);
}

void explainStandings(const std::vector<Standing>& standings, ChartBuilder& chart) {
  if (standings.size() > 1) chart.addMethodNote("Each is drawn beside the best of its peers.");
  chart.addMethodNote("Ranks are derived and unverified.");
  chart.derivedFigures = standings.front().subject->measures(Measurement::TimeToTrain)
                             ? "Ranks and distances are derived from the times to train"
                             : "Ranks and distances are derived from the scores";
  ResultPtrs widened;
  ResultPtrs withoutTarget;
  for (const Standing& standing : standings) {
    if (standing.scope != PeerScope::SameHardware) widened.push_back(standing.subject);
    if (standing.subject->preset != standing.peers.front()->preset) withoutTarget.push_back(standing.subject);
  }
  AuthorNotes& author = chart.spec.author;
  if (widened.empty()) {
    author.assurances.emplace_back("Peers have the same model and number of accelerators");
  } else {
    author.remarks.push_back(
        {"Where a system's hardware is not described, or no published result has it, the peers run "
         "on other hardware, as the heading says.",
         idsOf(widened)});
  }
  if (!withoutTarget.empty())
    author.remarks.push_back({"A result with no accuracy target is ranked under the lowest.", idsOf(withoutTarget)});
  author.assurances.emplace_back("Runs that were submitted twice count once");
}

void buildStanding(const ResultPtrs& results, ChartBuilder& chart) {
  ChartSpec& spec = chart.spec;
  const ChartSurroundings& around = chart.surroundings;
  const PublishedRanking published(around.published ? around.published() : ResultPtrs(), around.rounds);
  const RankedSubjects ranked = rankSubjects(results, published, chart.request.limit.value_or(defaultSubjectLimit));
  const std::vector<Standing>& standings = ranked.standings;
  if (standings.empty()) {
    spec.whyEmpty = whyNoStanding(*results.front(), !around.rounds.empty());
    return;
  }

  std::vector<std::string> allRounds;
  ResultPtrs compared;
  std::unordered_set<const Result*> seen;
  const auto isNew = [&seen](const Result* result) { return seen.insert(result).second; };
  for (const Standing& standing : standings) {
    if (isNew(standing.subject)) compared.push_back(standing.subject);
    std::ranges::copy_if(standing.peers, std::back_inserter(compared), isNew);
    allRounds.insert(allRounds.end(), standing.rounds.begin(), standing.rounds.end());
  }
  const ChartContext context(compared);
  const bool single = standings.size() == 1;
  const std::string rounds = coveredRoundsText(allRounds, chart);
  ResultPtrs drawn;
  for (const Standing& standing : standings) {
    const std::string ownRounds = coveredRoundsText(standing.rounds, chart);
    chart.addHeading(fmt::format("{} on {}{}: {}", workloadTitle(*standing.subject, false), peerHardwareText(standing),
                                 ownRounds == rounds ? "" : " in " + ownRounds, rankText(standing)),
                     distancesText(standing));
    std::ranges::copy(addRanking(standing, single, context, chart), std::back_inserter(drawn));
  }
  leaveOutUnranked(ranked, drawn, chart);
  const Standing& first = standings.front();
  const Metric& metric = first.subject->metric;
  const bool oneUnit = std::ranges::all_of(
      standings, [&metric](const Standing& standing) { return standing.subject->metric.unit == metric.unit; });
  if (single && first.peers.size() > 1)
    spec.references.push_back({.points = {{0, first.median}}, .label = "Median of the others"});
  spec.title = standingTitle(ranked, rounds);
  spec.subtitle = context.shared() + ". " + chart.captionOf(oneUnit ? metric : Metric::throughput("per second"));
  // On one axis, the bars of a short benchmark would vanish beside those of a long one, or need a log scale.
  chart.givesWorkloadsOwnAxes = spec.marks == Marks::Bars;
  explainStandings(standings, chart);
  chart.noteIncompleteRounds(compared);
  chart.warnOfAbsentRivals([&compared](const AbsentResult& missing) { return mayBeOfSameSize(missing, compared); });
}

std::string whyUnfitForStanding(const ResultPtrs& results) {
  const auto mayHavePeers = [](const Result* result) {
    return isMlperfInference(*result) ||
           (result->measures(Measurement::TimeToTrain) && !result->system->accelerator.model.empty());
  };
  return std::ranges::any_of(results, mayHavePeers) ? "" : "None of these is an MLPerf result on a known accelerator.";
}

/// The chart opens by itself only for one system's own logs of the closed division, which have published peers.
bool areNotOwnInferenceLogs(const ResultPtrs& results) {
  return !std::ranges::all_of(results, [&results](const Result* result) {
    return isMlperfInference(*result) && result->provenance == Provenance::Log && result->value > 0 &&
           result->system->id == results.front()->system->id &&
           benchmarkTitle(result->benchmark) != result->benchmark &&
           (result->division.empty() || result->division == "closed");
  });
}

}  // namespace

const ChartDescriptor standingChart{
    .name = "standing",
    .title = "Where do I stand?",
    .question = "How does a result rank among the published ones on the same hardware?",
    .group = ChartGroup::Compare,
    .build = buildStanding,
    .accepts = timeToTrainRequirement(),
    .otherwiseAccepts = inferenceRequirement(),
    .whyUnfit = whyUnfitForStanding,
    .usesWholeCatalog = true,
    .autoPriority = 40,
    .skipsAutoFor = areNotOwnInferenceLogs,
    .controls = {marksControl(), scaleControl(), colourByControl(), limitControl()},
    .filterSuggestion = FilterSuggestion{.label = "Include all rounds", .fields = {Field::Round}},
};

}  // namespace pitwall
