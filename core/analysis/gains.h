#pragma once

#include "core/analysis/fields.h"
#include "core/model/result_source.h"

namespace pitwall {
/// The metric of a table's figure that is neither a rate nor a time, such as watts. More of it may be better or worse.
inline constexpr const char* plainFigure = "figure";
inline bool measuresSpeed(const Result& result) { return result.metric.name != plainFigure; }

/// Results that do the same work and differ in one thing.
struct GainGroup {
  ResultRefs members;  ///< The baseline first, and then from the slowest to the fastest.
  std::string title;   ///< What its members share, and other groups do not.
};

struct Gains {
  std::optional<Field> compared;  ///< Missing if each result stands against one, whatever differs.
  std::vector<GainGroup> groups;
  std::size_t unmatched = 0;
};

/// Of results with positive values. With a field, each is set against the one that is like it in all but that field,
/// where it has the pinned result's value or else the slowest; of results alike in all, the best is taken.
/// Without, all stand against the pinned result, or with none pinned the first field that gives pairs is chosen.
Gains findGains(const ResultRefs& results, std::optional<Field> compared, const Result* pinned);

/// A sentence that names the tables' other columns in which a result differs from its baseline; empty if none does.
std::string otherDifferencesIn(const Gains& gains, ResultSource& source);

/// "4 chips, NV-Caffe": of what gains can be about, that in which none of the results differs.
std::string sharedTraitsOf(const ResultRefs& results);

/// "4 × V100, fp16, PCIe, NV-Caffe": the hardware and the precision, and whatever else varies among the results.
std::vector<std::string> traitsOf(const ResultRefs& results);

}  // namespace pitwall
