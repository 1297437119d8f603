#pragma once

#include <string>
#include <vector>

#include "core/model/result.h"

// How figures and results are worded, the same in tables, charts and captions.
namespace pitwall {

/// Two decimals, as MLPerf publishes minutes; three significant digits below 1, and no decimals from 10,000.
std::string formatFigure(double value);

/// Rounds to at most this many significant digits, and uses an exponent only below 1e-12 or from 1e15: "0.00001".
/// With the default, the text reads back as exactly the same number.
std::string decimalText(double value, int digits = 17);
/// Rewrites a number that was logged with an exponent, such as "1e-05", in decimals. Other texts stay as they are.
std::string withoutExponent(const std::string& text);

/// Formats a ratio that stands alone: "1.106", "1.45", "16.6". It has more digits where it is near 1.
std::string formatRatio(double ratio);

/// Formats the ratios of one chart or table with the same number of decimals.
class RatioFormat {
 public:
  explicit RatioFormat(const std::vector<double>& ratios);
  /// Returns "1.45". A ratio that would be rounded to one digit or to zero gets more decimals than the others.
  std::string operator()(double ratio) const;

 private:
  int decimals_ = 2;
};

/// "9.6% less time", for a result that is `ratio` times as fast as another.
std::string timeChangeText(double ratio);

/// "1.106× as fast, 9.6% less time": both readings of "faster", since readers confuse them.
/// For a rate, "1.423× as fast, +42.3%".
std::string gainText(double ratio, const Metric& metric = Metric::timeToTrain());
/// The same for one of several ratios in a chart or table.
std::string gainText(double ratio, const Metric& metric, const RatioFormat& format);
/// "+42.3%", "−9.6%", or "0.0%" without a sign.
std::string percentGainText(double ratio);

/// "4 KiB", in powers of two.
std::string formatBytes(double bytes);
/// "697 MB/s", in powers of ten.
std::string formatByteRate(double bytesPerSecond);
/// Formats a value without its unit. A byte rate is the exception, since its prefix varies: "697 MB/s".
std::string formatValue(double value, const Metric& metric);

/// True for a time to train, and for the throughput of a training run of the engine.
bool isOfTraining(const Result& result);
/// "trains 1.90× as fast", or "runs 1.90× as fast".
std::string asFastText(const Result& result, double ratio);
std::string asFastText(const Result& result, double ratio, const RatioFormat& format);

/// "unverified", "incomplete", both or neither: what must stand beside a published score.
std::string caveatOf(const Result& result);

/// "36.37 min", or "no score".
std::string formatScore(const Result& result);

/// "8 × A100-PCIe-40GB", with the total over all nodes; "2 nodes, CPU only".
std::string hardwareSummary(const System& system);

/// The submitter and the system's name, without saying the submitter twice.
std::string systemTitle(const Result& result);

/// The file name of the run's log, or "Run 1" and so on if there is no log.
std::string runTitle(const Run& run, std::size_t index);

/// "v1.0"; empty if the round is unknown.
std::string roundLabel(const Result& result);

/// "MLPerf® Training v1.0", or "Not an MLPerf benchmark".
std::string suiteTitle(const Result& result, bool withRound = true);

/// "PCIe", or "PCIe (inferred)".
std::string linkLabel(const System& system);

/// "a", "a and b", "a, b and c".
std::string listInWords(std::vector<std::string> items, const std::string& conjunction = "and");

std::string capitalized(std::string text);

/// In UTC, as ISO 8601: "2026-03-01T12:00:00Z". Empty if it is not known.
std::string measuredAtText(const Result& result);

}  // namespace pitwall
