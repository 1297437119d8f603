#pragma once

#include <random>
#include <string>
#include <vector>

#include "tests/support/samples.h"

namespace pitwall::test {

inline constexpr std::int64_t firstRerunSeconds = 1'796'040'000;  // Noon on 30 November 2026.
inline constexpr std::int64_t secondsBetweenReruns = 86'400;

/// Results of the engine on one machine, one on each day.
inline std::vector<Result> rerunsOf(const std::vector<double>& scores, const std::string& machine = "gpu3",
                                    const Metric& metric = Metric::throughput("images/s")) {
  static ResultId lastId = 0;
  const auto system = std::make_shared<System>(System{.id = machine, .name = machine, .machine = machine, .nodes = 1});
  std::vector<Result> results;
  results.reserve(scores.size());
  for (const double score : scores) {
    results.push_back({.id = ++lastId,
                       .provenance = Provenance::Engine,
                       .origin = Origin::NonMlperf,
                       .suite = metric.lowerIsBetter ? Suite::Training : Suite::Throughput,
                       .system = system,
                       .benchmark = "resnet",
                       .measuredAtMs = 1000 * (firstRerunSeconds + secondsBetweenReruns * std::ssize(results)),
                       .metric = metric,
                       .status = Status::Valid,
                       .value = score});
  }
  return results;
}

/// Draws scores whose standard deviation is `noise` times the level.
inline std::vector<double> scatterAround(double level, double noise, int count, std::mt19937& random) {
  std::normal_distribution<double> distribution(level, noise * level);
  std::vector<double> scores(count);
  for (double& score : scores) score = distribution(random);
  return scores;
}

/// Writes logs/DAY/, with the log of one run on the system "box" and a description that has this driver.
inline void writeRerunLog(const Scratch& scratch, int day, double minutes, const std::string& driver = "580.65") {
  const std::string folder = "logs/" + std::to_string(day);
  const auto start = static_cast<double>(firstRerunSeconds + day * secondsBetweenReruns);
  scratch.write(folder + "/result_0.txt", LogSample{.minutes = minutes, .startSeconds = start}.text());
  scratch.write(folder + "/system.json", R"({"other_software_stack": {"cuda_driver_version": ")" + driver + "\"}, " +
                                             systemJson("box").substr(1));
}

/// A command that runs, as the user's own benchmark, a script that prints the log of that day.
inline std::string rerunCommand(int day) {
  return "pitwall run command --repeats 1 -- cat \"$PWD/logs/" + std::to_string(day) + "/result_0.txt\"";
}

}  // namespace pitwall::test
