#include "core/table/table_notes.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/figures.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
#include "core/model/text.h"

namespace pitwall {

void noteLeftOut(const ResultPtrs& results, const std::string& why, TableSpec& spec) {
  if (!results.empty()) spec.author.leftOut.push_back(leftOutNote(results, why));
}

void keepFirstResults(ResultPtrs& results, std::size_t limit, TableSpec& spec) {
  if (results.size() <= limit) return;
  noteLeftOut({results.begin() + static_cast<std::ptrdiff_t>(limit), results.end()},
              "after the first " + countOf(limit, ""), spec);
  results.resize(limit);
}

void citeWithBaseline(const ResultPtrs& results, const Baseline& baseline, TableSpec& spec) {
  ResultPtrs counterparts;
  for (const Result* result : results) {
    const Result* counterpart = baseline.ratioOf(*result) ? baseline.counterpartOf(*result) : nullptr;
    if (counterpart != nullptr && std::ranges::count(counterparts, counterpart) == 0)
      counterparts.push_back(counterpart);
  }
  std::string derivedFigures;
  if (!counterparts.empty()) {
    const Result& first = *counterparts.front();
    derivedFigures = fmt::format("Ratios to {} are derived from the scores",
                                 joinNonEmpty({systemTitle(first), roundLabel(first)}, ", "));
  }
  ResultPtrs cited = results;
  std::ranges::copy(allExcept(counterparts, results), std::back_inserter(cited));
  spec.author.notices = noticesFor(cited);
  spec.footnote = cite(cited, derivedFigures, spec.author);
}

}  // namespace pitwall
