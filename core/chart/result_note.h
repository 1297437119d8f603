#pragma once

#include <string>
#include <vector>

#include "core/model/result.h"

// What the author of a chart or table should know. It is shown beside the figure, and not in it.
namespace pitwall {

/// A sentence, and the results that it is about.
struct ResultNote {
  std::string text;
  /// Empty if the note is about something else, such as runs, or about published results that are not loaded.
  std::vector<ResultId> results{};

  bool operator==(const ResultNote&) const = default;
};

/// The notes that charts and tables have in common.
struct AuthorNotes {
  std::vector<std::string> notices;     ///< Publishing rules that the comparison breaks, and gaps in a ranking.
  std::vector<ResultNote> remarks;      ///< What else may explain a difference: "The hosts and cooling also differ."
  std::vector<std::string> assurances;  ///< What makes the comparison fair: "Equal numbers of GPUs".
  std::vector<ResultNote> leftOut;      ///< "2 results with no score"
  std::vector<ResultId> cited;          ///< The results that the footnote cites.
  std::vector<Result> citedUnloaded;    ///< The published results that it cites and that are not in the database.
  std::string derivedFigures;           ///< Which figures the footnote calls derived, and from what.

  /// Returns the notices, the remarks and what was left out, as paragraphs for a caption.
  std::vector<std::string> paragraphs() const;
};

/// Returns the ids of those results that are in the database.
std::vector<ResultId> idsOf(const ResultPtrs& results);
/// Returns the note "3 results <why>".
ResultNote leftOutNote(const ResultPtrs& results, const std::string& why);
std::vector<std::string> textsOf(const std::vector<ResultNote>& notes);
/// Returns the results of `all` that are not in `some`, in their order.
ResultPtrs allExcept(ResultPtrs all, const ResultPtrs& some);

}  // namespace pitwall
