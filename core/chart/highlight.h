#pragma once

#include <set>
#include <string>

#include "core/analysis/filter.h"
#include "core/brand/brand.h"
#include "core/chart/chart_controls.h"
#include "core/chart/result_note.h"

namespace pitwall {

/// Stands for the brand's submitter in a highlight.
inline constexpr const char* ourResults = "ours";

/// Returns the form of "FIELD=VALUE" or "ours" that a view stores. Throws Error.
std::string canonicalHighlight(const std::string& typed);

/// The results that a view highlights. As in a filter, a result needs any one value of a field, and all the fields.
class Highlight {
 public:
  /// The terms must be canonical.
  Highlight(std::set<std::string> terms, BrandPtr brand);

  bool matches(const Result& result) const;
  /// "Dell or HPE, B200". The results give the values their usual spelling.
  std::string label(const ResultPtrs& shown) const;
  /// The field, if the highlight is one value of one field.
  std::optional<Field> onlyField() const;
  /// Offers the window's control the values of the shown results, and adds a notice if none of them matches.
  void describe(const ResultPtrs& shown, OptionStates& options, AuthorNotes& author) const;

 private:
  bool lacksOurSubmitter() const;
  std::string whyNoMatch(const ResultPtrs& shown) const;

  std::set<std::string> terms_;
  BrandPtr brand_;
  Filter filter_;
};

}  // namespace pitwall
