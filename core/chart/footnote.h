#pragma once

#include <string>

#include "core/chart/result_note.h"

namespace pitwall {

/// Returns the footnote that MLCommons' messaging guidelines require beside published results, with paragraphs on
/// separate lines. A result ID that the user has not entered is marked as missing.
/// `derivedFigures` says which figures are derived and from what; it is empty if none are.
std::string footnoteFor(const ResultPtrs& results, const std::string& derivedFigures);

/// Returns the same footnote, and records in `author` what it cites.
std::string cite(const ResultPtrs& results, const std::string& derivedFigures, AuthorNotes& author);

}  // namespace pitwall
