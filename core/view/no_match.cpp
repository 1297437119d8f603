#include "core/view/no_match.h"

#include <fmt/format.h>

#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

struct UnmatchedValue {
  std::string option;      ///< "--submitter Del".
  std::string suggestion;  ///< Empty if nothing is near.
};

std::vector<std::string> knownValues(const ResultIndex& index, const std::vector<Field>& fields) {
  std::set<std::string> known;
  for (const Field field : fields) {
    if (field == Field::Id || field == Field::Ref) continue;
    for (const std::string& value : index.distinctValues(field)) {
      for (const std::string& part : listedValues(field, value)) known.insert(part);
    }
    if (field != Field::Accelerator) continue;
    for (const Result& result : index.results()) known.insert(result.system->accelerator.name());
  }
  return {known.begin(), known.end()};
}

std::vector<UnmatchedValue> unmatchedValues(const ResultIndex& index, const Filter& filter) {
  std::vector<UnmatchedValue> unmatched;
  for (const auto& [field, values] : filter.values) {
    for (const std::string& value : values) {
      Filter alone;
      alone.values[field].insert(value);
      if (!index.matching(alone).empty()) continue;
      unmatched.push_back({fmt::format("--{} {}", nameOf(field), shellWord(value)),
                           withSuggestion(value, knownValues(index, {field}))});
    }
  }
  for (const std::string& word : splitNonEmpty(filter.search, ' ')) {
    if (!index.matching({.search = word}).empty()) continue;
    const std::vector<Field> searched{Field::Benchmark,    Field::Submitter, Field::Accelerator,
                                      Field::Interconnect, Field::Tag,       Field::System};
    unmatched.push_back({"--search " + shellWord(word), withSuggestion(word, knownValues(index, searched))});
  }
  return unmatched;
}

}  // namespace

Error noMatch(const ResultIndex& index, const Filter& filter) {
  if (index.results().empty())
    return {"No result matches, as the database is empty.", "Add results with `pitwall import` or `pitwall catalog`."};
  std::vector<std::string> sentences;
  bool suggests = false;
  for (const auto& [option, suggestion] : unmatchedValues(index, filter)) {
    sentences.insert(sentences.end(), {"No result matches " + option + ".", suggestion});
    suggests = suggests || !suggestion.empty();
  }
  return {sentences.empty() ? "No result matches the filter." : joinNonEmpty(sentences, " "),
          suggests ? "" : "Loosen the filter, or add results with `pitwall import` or `pitwall catalog`."};
}

std::vector<std::string> misspeltValuesOf(const ResultIndex& index, const Filter& filter) {
  std::vector<std::string> warnings;
  Filter ofSeveral{filter.values};
  std::erase_if(ofSeveral.values, [](const auto& entry) { return entry.second.size() < 2; });
  for (const auto& [option, suggestion] : unmatchedValues(index, ofSeveral)) {
    if (!suggestion.empty()) warnings.push_back(fmt::format("no result matches {}. {}", option, suggestion));
  }
  return warnings;
}

}  // namespace pitwall
