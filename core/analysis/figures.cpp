#include "core/analysis/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/model/text.h"
#include "core/posix/clock.h"

namespace pitwall {

std::string formatFigure(double value) {
  const double size = std::abs(value);
  if (size < 1) return decimalText(value, 3);
  if (size >= 1e15) return fmt::format("{:.3g}", value);
  if (size < 10'000) return fmt::format("{:.2f}", value);
  return (value < 0 ? "-" : "") + countOf(static_cast<std::size_t>(std::llround(size)), "");
}

std::string decimalText(double value, int digits) {
  const double rounded = parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value);
  const double size = std::abs(rounded);
  if (std::isnan(size) || size < 1e-12 || size >= 1e15) return fmt::format("{}", rounded);
  std::array<char, 40> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), rounded, std::chars_format::fixed);
  return {buffer.data(), written.ptr};
}

std::string withoutExponent(const std::string& text) {
  const auto number = containsIgnoringCase(text, "e") ? parseNumber(text) : std::nullopt;
  return number ? decimalText(*number) : text;
}

std::string formatRatio(double ratio) { return RatioFormat({ratio})(ratio); }

RatioFormat::RatioFormat(const std::vector<double>& ratios) {
  if (std::ranges::all_of(ratios, [](double ratio) { return ratio > 0.8 && ratio < 1.25; })) {
    decimals_ = 3;
  } else if (std::ranges::all_of(ratios, [](double ratio) { return ratio >= 10 || ratio == 1; })) {
    decimals_ = 1;
  }
}

std::string RatioFormat::operator()(double ratio) const {
  return ratio < 0.1 ? decimalText(ratio, 3) : fmt::format("{:.{}f}", ratio, decimals_);
}

std::string timeChangeText(double ratio) {
  if (std::abs(ratio - 1) < 5e-5) return "the same time";
  const double saved = 100 * (1 - 1 / ratio);
  return fmt::format("{:.{}f}% {} time", std::abs(saved), std::abs(saved) < 0.1 ? 2 : 1, saved < 0 ? "more" : "less");
}

std::string gainText(double ratio, const Metric& metric) { return gainText(ratio, metric, RatioFormat({ratio})); }

std::string gainText(double ratio, const Metric& metric, const RatioFormat& format) {
  return format(ratio) + "× as fast, " + (metric.lowerIsBetter ? timeChangeText(ratio) : percentGainText(ratio));
}

std::string percentGainText(double ratio) {
  std::string size = fmt::format("{:.1f}%", 100 * std::abs(ratio - 1));
  if (size == "0.0%") return size;
  return (ratio < 1 ? "−" : "+") + size;
}

std::string formatBytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1023.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.4g} {}", bytes, units.at(unit));
}

std::string formatByteRate(double bytesPerSecond) {
  constexpr std::array units{"B/s", "kB/s", "MB/s", "GB/s", "TB/s"};
  std::size_t unit = 0;
  for (; bytesPerSecond >= 999.5 && unit + 1 < units.size(); ++unit) bytesPerSecond /= 1000;
  return fmt::format("{:.3g} {}", bytesPerSecond, units.at(unit));
}

std::string formatValue(double value, const Metric& metric) {
  if (metric == Metric::storageBandwidth()) return formatByteRate(value);
  const bool needsNoDecimals =
      !metric.lowerIsBetter && value >= 1 && value < 1e15 && (value >= 1000 || value == std::round(value));
  return needsNoDecimals ? countOf(std::llround(value), "") : formatFigure(value);
}

bool isOfTraining(const Result& result) {
  if (result.measures(Measurement::TimeToTrain)) return true;
  return result.provenance == Provenance::Engine && result.measures(Measurement::Speed) &&
         !traitsOf(result.suite).servesQueries;
}

std::string asFastText(const Result& result, double ratio) { return asFastText(result, ratio, RatioFormat({ratio})); }

std::string asFastText(const Result& result, double ratio, const RatioFormat& format) {
  return (isOfTraining(result) ? "trains " : "runs ") + format(ratio) + "× as fast";
}

std::string caveatOf(const Result& result) {
  return joinNonEmpty({result.origin == Origin::Unverified ? "unverified" : "",
                       result.status == Status::Incomplete ? "incomplete" : ""},
                      ", ");
}

std::string formatScore(const Result& result) {
  if (!result.value) return "no score";
  return formatValue(*result.value, result.metric) +
         (result.metric == Metric::storageBandwidth() ? "" : " " + result.metric.unit);
}

std::string hardwareSummary(const System& system) {
  const Count count = system.accelerators();
  if (count == 0) return countOf(*system.nodes, "node") + ", CPU only";
  std::string name = system.accelerator.name();
  if (!count) return name;
  return name.empty() ? countOf(*count, "accelerator") : fmt::format("{} × {}", countOf(*count, ""), name);
}

std::string systemTitle(const Result& result) {
  const std::string& name = result.system->name;
  return printable(squashed(name).starts_with(squashed(result.submitter)) ? name : result.submitter + " " + name);
}

std::string runTitle(const Run& run, std::size_t index) {
  return run.file.empty() ? fmt::format("Run {}", index + 1) : printable(run.file.substr(run.file.rfind('/') + 1));
}

std::string roundLabel(const Result& result) { return result.round.empty() ? "" : "v" + result.round; }

std::string measuredAtText(const Result& result) { return result.measuredAtMs ? formatUtc(*result.measuredAtMs) : ""; }

std::string suiteTitle(const Result& result, bool withRound) {
  if (result.origin == Origin::NonMlperf) return "Not an MLPerf benchmark";
  return joinNonEmpty({"MLPerf®", std::string(traitsOf(result.suite).title), withRound ? roundLabel(result) : ""}, " ");
}

std::string linkLabel(const System& system) {
  return nameOf(system.interconnect) + (system.inferred.contains(SystemField::Interconnect) ? " (inferred)" : "");
}

std::string listInWords(std::vector<std::string> items, const std::string& conjunction) {
  if (items.empty()) return "";
  const std::string last = std::move(items.back());
  items.pop_back();
  return joinNonEmpty({join(items, ", "), last}, " " + conjunction + " ");
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

}  // namespace pitwall
