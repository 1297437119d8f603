#pragma once

#include <string>
#include <vector>

#include "core/analysis/stragglers.h"

// How the ranks of a result are named and what is said of them, the same in messages, reports and charts.
namespace pitwall {

/// The reading that counts a result's stragglers. It is absent if the ranks were not judged.
inline constexpr const char* stragglersReading = "stragglers";

/// The ranks of one repeat of a result, and the verdict on them.
struct RankReport {
  std::vector<RankSteps> ranks;  ///< At least two.
  StragglerVerdict verdict;
  std::size_t repeat = 0;  ///< Its index in the result's runs.
  std::size_t repeats = 1;
  std::size_t repeatsWithStragglers = 0;

  bool hasStragglers() const { return !verdict.stragglers.empty(); }
  bool isStraggler(std::size_t rank) const;
  bool spansNodes() const;

  /// "GPU 3 on n2", "rank 1 on n2", "node n2", or "12 ranks". Empty if there is no straggler.
  std::string culprit() const;
  /// Names the stragglers with their causes and figures, or says why it names none. `subject` may say of which result.
  std::string finding(const std::string& subject = "") const;
  /// "repeat 2 of 3", or nothing if there is only one.
  std::string repeatText() const;
  /// All ranks in their order, if there are at most `limit`. Otherwise the slowest, the typical and the fastest one.
  std::vector<std::size_t> ranksToShow(std::size_t limit) const;
  /// Says which ranks those are, unless they are all.
  std::string selectionText(std::size_t limit) const;
};

/// "GPU 3 on n2", or on a CPU "rank 1 on n2".
std::string rankName(const RankSteps& rank, bool withNode = true);

/// "104 ms", "2.35 ms"
std::string millisecondsText(double seconds);

}  // namespace pitwall
