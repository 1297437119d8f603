#pragma once

#include <string>

#include "core/chart/result_note.h"

namespace pitwall {

/// The guidelines prescribe this text word for word.
inline constexpr const char* notVerifiedText = "Result not verified by MLCommons Association.";

/// Returns the footnote that MLCommons' messaging guidelines require beside published results, with paragraphs on
/// separate lines. A result ID that the user has not entered is marked as missing.
/// `derivedFigures` says which figures are derived and from what; it is empty if none are.
std::string footnoteFor(const ResultPtrs& results, const std::string& derivedFigures);

/// Returns the same footnote, and records in `author` what it cites.
std::string cite(const ResultPtrs& results, const std::string& derivedFigures, AuthorNotes& author);

// A post merges the footnotes of its figures from these parts.

/// "Verified MLPerf® Training v5.1 Closed". Results with the same heading are cited in one paragraph.
std::string citationHeadingOf(const Result& result);
/// Cites results of one heading, and says only once that result IDs are missing.
std::string mergedCitationOf(const ResultPtrs& results);
/// Returns where the published results were retrieved, and the texts that the guidelines ask for once.
std::vector<std::string> closingParagraphsOf(const ResultPtrs& results);

}  // namespace pitwall
