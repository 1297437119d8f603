#include "core/formats/table_headings.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/model/system.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

std::vector<std::string> wordsOfHeading(const std::string& heading) {
  std::string text;
  for (const char c : lowercase(heading))
    text += c == '/' ? " per " : contains("()[],_-.", {&c, 1}) ? " " : std::string(1, c);
  return split(text, ' ');
}

bool isAmong(const std::string& word, std::string_view words) {
  return contains(" " + std::string(words) + " ", " " + word + " ");
}

constexpr std::string_view wordsForSeconds = "s sec secs second seconds";

}  // namespace

std::optional<TableUnit> unitOfFigures(const std::string& text) {
  static const TextMap nouns{{"img", "images"},     {"imgs", "images"},    {"image", "images"}, {"seq", "sequences"},
                             {"seqs", "sequences"}, {"sample", "samples"}, {"tok", "tokens"},   {"token", "tokens"},
                             {"gb", "GB"},          {"mb", "MB"}};
  std::vector<std::string> words = wordsOfHeading(text);
  const bool isThroughput = words == std::vector<std::string>{"throughput"};
  std::erase_if(words, [](const std::string& word) {
    return isAmong(word, "throughput performance speed training train inference time to in value score bandwidth");
  });
  if (isThroughput) return TableUnit{"samples/s"};
  if (words.size() == 3 && words[1] == "per" && isAmong(words[2], wordsForSeconds))
    return TableUnit{printable(nouns.contains(words[0]) ? nouns.at(words[0]) : words[0]) + "/s"};
  if (words.size() != 1) return std::nullopt;
  if (isAmong(words[0], "fps ips qps")) return TableUnit{words[0] == "qps" ? "queries/s" : "images/s"};
  if (isAmong(words[0], "min mins minutes")) return TableUnit{"min"};
  if (isAmong(words[0], "h hr hrs hours")) return TableUnit{"min", 60};
  return isAmong(words[0], wordsForSeconds) ? std::optional(TableUnit{"min", 1.0 / 60}) : std::nullopt;
}

std::optional<TableUnit> unitOfLatency(const std::string& text) {
  for (const std::string& word : wordsOfHeading(text)) {
    if (isAmong(word, "ms msec milliseconds")) return TableUnit{"ms"};
    if (isAmong(word, "us µs μs usec microseconds")) return TableUnit{"ms", 1e-3};
    if (word == "ns") return TableUnit{"ms", 1e-6};
    if (isAmong(word, wordsForSeconds)) return TableUnit{"ms", 1e3};
  }
  return std::nullopt;
}

ColumnRole roleOfHeading(const std::string& heading) {
  using enum ColumnRole;
  static const std::map<ColumnRole, std::string_view> synonyms{
      {Value, "value score result timetotrain"},
      {Unit, "unit units"},
      {System, "system server machine platform"},
      {Benchmark, "benchmark model workload"},
      {Accelerator, "accelerator gpu gpumodel gputype device chip"},
      {Accelerators, "accelerators gpus gpucount numgpus ngpus numberofgpus ofgpus chips"},
      {Nodes, "nodes nodecount numberofnodes"},
      {Interconnect, "interconnect link"},
      {Precision, "precision dtype datatype"},
      {Framework, "framework"},
      {Batch, "batch batchsize globalbatch globalbatchsize"},
      {Scenario, "scenario"},
      {Dataset, "dataset"},
      {Submitter, "submitter vendor organization lab"}};
  for (const auto& [role, words] : synonyms) {
    if (isAmong(squashed(heading), words)) return role;
  }
  if (containsIgnoringCase(heading, "latency")) return Latency;
  return unitOfFigures(heading) ? Value : Other;
}

}  // namespace pitwall
