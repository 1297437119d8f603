#include "core/post/footnotes.h"

#include <algorithm>
#include <set>

#include "core/chart/footnote.h"
#include "core/model/text.h"

namespace pitwall {

std::size_t Footnotes::numberOf(const std::string& key) {
  const auto [known, isNew] = numbers_.try_emplace(key, entries_.size() + 1);
  if (isNew) entries_.emplace_back();
  return known->second;
}

std::vector<std::size_t> Footnotes::cite(const ResultPtrs& results, const std::string& derivedFigures) {
  std::set<std::size_t> numbers;
  for (const Result* result : results) {
    const std::size_t number = *numbers.insert(numberOf("cited " + citationHeadingOf(*result))).first;
    entries_[number - 1].results.push_back(result);
  }
  const bool anyMlperf =
      std::ranges::any_of(results, [](const Result* result) { return result->origin != Origin::NonMlperf; });
  if (anyMlperf && !derivedFigures.empty()) {
    const std::size_t number = *numbers.insert(numberOf("derived")).first;
    std::vector<std::string>& known = entries_[number - 1].derivedFigures;
    if (std::ranges::count(known, derivedFigures) == 0) known.push_back(derivedFigures);
  }
  return {numbers.begin(), numbers.end()};
}

std::size_t Footnotes::remark(const std::string& text) {
  const std::size_t number = numberOf("remark " + text);
  entries_[number - 1].note.text = text;
  return number;
}

std::size_t Footnotes::ownNote(std::size_t index) {
  const std::size_t number = numberOf("own " + std::to_string(index));
  entries_[number - 1].note.ownNote = index;
  return number;
}

std::vector<Footnotes::Note> Footnotes::notes() const {
  std::vector<Note> all;
  for (const Entry& entry : entries_) {
    Note& note = all.emplace_back(entry.note);
    if (!entry.results.empty()) note.text = mergedCitationOf(entry.results);
    if (!entry.derivedFigures.empty())
      note.text = join(entry.derivedFigures, ". ") + ". Derived figures are unverified. " + notVerifiedText;
  }
  return all;
}

std::vector<std::string> Footnotes::closing() const {
  ResultPtrs cited;
  for (const Entry& entry : entries_) cited.insert(cited.end(), entry.results.begin(), entry.results.end());
  return closingParagraphsOf(cited);
}

}  // namespace pitwall
