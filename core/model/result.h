#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/readings.h"
#include "core/model/run.h"
#include "core/model/system.h"

namespace pitwall {

using ResultId = std::int64_t;

enum class Origin { Verified, Unverified, NonMlperf };
template <>
struct EnumNames<Origin> {
  static constexpr std::array<std::string_view, 3> names{"verified", "unverified", "non-mlperf"};
};

enum class Suite { Training, Inference, Collective, Storage, Throughput };
template <>
struct EnumNames<Suite> {
  static constexpr std::array<std::string_view, 5> names{"training", "inference", "collective", "storage",
                                                         "throughput"};
};

enum class Status { Valid, Incomplete, Invalid };
template <>
struct EnumNames<Status> {
  static constexpr std::array<std::string_view, 3> names{"valid", "incomplete", "invalid"};
};

struct Metric {
  std::string name;
  std::string unit;
  bool lowerIsBetter = true;

  static Metric timeToTrain() { return {"time_to_train", "min", true}; }
  static Metric throughput(std::string unit) { return {"throughput", std::move(unit), false}; }
  static Metric latency() { return {"latency", "ms", true}; }
  static Metric busBandwidth() { return {"bus_bandwidth", "GB/s", false}; }
  static Metric storageBandwidth() { return {"bandwidth", "bytes/s", false}; }

  bool operator==(const Metric&) const = default;
};

/// What a user has added to a result. It outlives re-imports.
struct Annotation {
  std::string publishedId;  ///< MLCommons' result ID, such as "1.0-1007". Logs do not hold it.
  std::string note;
  std::vector<std::string> tags;

  bool operator==(const Annotation&) const = default;
};

/// Tags as a user types them, parted by commas: trimmed, sorted, each once.
std::vector<std::string> parseTags(std::string_view text);

/// A score over runs. Empty texts and optionals are unknowns.
struct Result {
  ResultId id = 0;
  std::string key;          ///< Identifies the result across imports; annotations hang on it.
  std::string fingerprint;  ///< Of the runs' timestamps and durations; empty if no run started.
  bool catalogued = false;  ///< It is one of the published results that Pitwall ships.
  Origin origin = Origin::Unverified;
  Suite suite = Suite::Training;
  std::string round;  ///< "1.0"
  std::string division;
  std::string category;
  std::string submitter;
  std::shared_ptr<const System> system;  ///< Never null.
  std::string benchmark;
  std::string scenario;
  std::string preset;
  std::string dataset;
  std::string precision;
  Count globalBatch;

  Metric metric;
  Status status = Status::Invalid;
  std::optional<double> value;  ///< With the scaling factor applied.
  std::optional<double> scalingFactor;
  std::optional<double> energyJoules;
  std::optional<double> samples;  ///< Mean samples to converge over the kept runs.
  Readings readings;
  std::vector<Run> runs;       ///< Empty in a result that is only listed, until a ResultSource loads them.
  std::size_t listedRuns = 0;  ///< How many runs such a result has.

  std::string path;        ///< The folder or file that it came from; empty for the catalogue.
  std::string importPath;  ///< What the user chose to import.
  Annotation annotation;

  std::size_t runCount() const { return runs.empty() ? listedRuns : runs.size(); }
  /// Whether it is a row of a table of figures. Only those have a key that is a place in their own file, and no times.
  bool isFromTable() const { return origin == Origin::NonMlperf && fingerprint.empty() && key.starts_with(path + '#'); }
  /// The score before the scaling factor.
  std::optional<double> rawValue() const;
  /// The values of the runs that succeeded, on the score's scale, in ascending order.
  std::vector<double> scaledRunValues() const;
};

/// Borrowed results, in the order in which the user sees them.
using ResultRefs = std::vector<const Result*>;

ResultRefs refsTo(const std::vector<Result>& results);

/// The bulky part of a result, which is loaded only on demand.
struct ResultDetail {
  TextMap settings;                   ///< Those on which all runs agree.
  std::vector<RunDetail> runs;        ///< Parallel to Result::runs, with each run's other settings; may be empty.
  std::vector<std::string> warnings;  ///< What the import had to say about its files.
  std::vector<Readings> sweep;        ///< By ascending message size, or by a search's load.
};

/// Among a detail's settings: what the accuracy that was read is a figure of, such as "f1".
inline constexpr const char* accuracyMetricSetting = "submission_accuracy_metric";

struct FullResult {
  Result result;
  ResultDetail detail;
};

/// A published result whose logs could not be had, so that the catalogue lacks its figure.
struct AbsentResult {
  std::string round;
  std::string submitter;
  std::string system;
  std::string benchmark;
};

}  // namespace pitwall
