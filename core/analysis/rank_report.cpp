#include "core/analysis/rank_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/figures.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t maxNamedCulprits = 3;

/// One straggler, or all ranks of a node if they straggle for one cause.
struct Culprit {
  std::string name;
  std::string particulars;
  Straggler slowest;
  std::size_t ranks = 1;
};

std::vector<Culprit> culpritsOf(const RankReport& report) {
  std::map<std::string, std::size_t> ranksOfNode;
  for (const RankSteps& rank : report.ranks) ++ranksOfNode[rank.node];
  std::map<std::pair<std::string, StragglerCause>, std::size_t> stragglersOfNode;
  for (const Straggler& one : report.verdict.stragglers) ++stragglersOfNode[{report.ranks[one.rank].node, one.cause}];

  std::vector<Culprit> culprits;
  std::set<std::string> namedNodes;
  for (const Straggler& one : report.verdict.stragglers) {
    const RankSteps& rank = report.ranks[one.rank];
    const std::size_t count = ranksOfNode[rank.node];
    if (count == 1 || rank.node.empty() || stragglersOfNode[{rank.node, one.cause}] < count) {
      const std::string bus = rank.pciBusId.empty() ? "" : ", PCI " + rank.pciBusId;
      culprits.push_back({rankName(rank), rank.gpu ? fmt::format("rank {}{}", rank.rank, bus) : "", one});
    } else if (namedNodes.insert(rank.node).second) {
      const std::string all = count == 2 ? "both" : fmt::format("all {}", count);
      culprits.push_back({"node " + rank.node, all + (rank.gpu ? " GPUs" : " ranks"), one, count});
    }
  }
  return culprits;
}

std::string describeCulprit(const Culprit& culprit) {
  const Straggler& slowest = culprit.slowest;
  return fmt::format("{}{} {} for {}{} a step, against {} on a typical rank", culprit.name,
                     culprit.particulars.empty() ? "" : " (" + culprit.particulars + ")",
                     slowest.cause == StragglerCause::Compute ? "computes" : "waits on its data loader",
                     culprit.ranks > 1 ? "up to " : "", millisecondsText(slowest.seconds),
                     millisecondsText(slowest.typicalSeconds));
}

}  // namespace

std::string rankName(const RankSteps& rank, bool withNode) {
  const std::string device = rank.gpu ? fmt::format("GPU {}", *rank.gpu) : fmt::format("rank {}", rank.rank);
  return withNode ? joinNonEmpty({device, rank.node}, " on ") : device;
}

std::string millisecondsText(double seconds) {
  const double milliseconds = 1000 * seconds;
  if (milliseconds >= 100) return fmt::format("{:.0f} ms", milliseconds);
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds >= 10 ? 1 : 2);
}

bool RankReport::isStraggler(std::size_t rank) const {
  return std::ranges::count(verdict.stragglers, rank, &Straggler::rank) > 0;
}

bool RankReport::spansNodes() const {
  return std::ranges::count(ranks, ranks.front().node, &RankSteps::node) < std::ssize(ranks);
}

std::string RankReport::culprit() const {
  const std::vector<Culprit> culprits = culpritsOf(*this);
  if (culprits.empty()) return "";
  return culprits.size() == 1 ? culprits.front().name : countOf(verdict.stragglers.size(), "rank");
}

std::string RankReport::finding(const std::string& subject) const {
  if (!verdict.isJudged)
    return fmt::format("The ranks were not compared, because that takes at least {} timed steps.",
                       minStepsForStragglers);
  if (!hasStragglers()) return "No rank was steadily slower than the typical one by more than the scatter.";
  std::vector<std::string> clauses;
  std::size_t unnamed = 0;
  for (const Culprit& one : culpritsOf(*this)) {
    if (clauses.size() < maxNamedCulprits) {
      clauses.push_back(describeCulprit(one));
    } else {
      unnamed += one.ranks;
    }
  }
  const std::string heading =
      joinNonEmpty({clauses.size() > 1 ? "Stragglers" : "Straggler",
                    repeats > 1 ? fmt::format("{} of {} repeats", repeatsWithStragglers, repeats) : "", subject},
                   " in ");
  if (unnamed > 0) clauses.push_back("and " + countOf(unnamed, "more rank"));
  std::string text = fmt::format("{}: {}.", heading, join(clauses, "; "));
  // A loader that is a little faster fills its queue while its rank waits for the straggler, and so shows no wait.
  if (verdict.stragglers.front().cause == StragglerCause::Data)
    text += " The other ranks prefetch meanwhile, so their loaders may be only a little faster.";
  return text;
}

std::string RankReport::repeatText() const {
  return repeats > 1 ? fmt::format("repeat {} of {}", repeat + 1, repeats) : "";
}

std::vector<std::size_t> RankReport::ranksToShow(std::size_t limit) const {
  std::vector<std::size_t> order = slowestRanksFirst(ranks);
  if (order.size() <= limit) {
    std::ranges::sort(order);
  } else if (limit < 3) {
    order.resize(limit);
  } else {
    const std::size_t typical = typicalRankOf(order);
    const std::size_t fastest = order.back();
    order.resize(limit - 2);
    if (std::ranges::count(order, typical) == 0) order.push_back(typical);
    order.push_back(fastest);
  }
  return order;
}

std::string RankReport::selectionText(std::size_t limit) const {
  if (ranks.size() <= limit) return "";
  const std::size_t slowest = limit < 3 ? limit : limit - 2;
  return fmt::format("The slowest {}of {}{}.", slowest == 1 ? "" : fmt::format("{} ", slowest),
                     countOf(ranks.size(), "rank"), limit < 3 ? "" : ", the typical one and the fastest");
}

}  // namespace pitwall
