#include "core/chart/highlight.h"

#include <algorithm>
#include <map>

#include "core/model/diagnostic.h"
#include "core/model/spelling.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// Adds "FIELD=VALUE" to a filter. A name that is no field's is a parameter's.
void addHighlightTerm(const std::string& term, Filter& filter) {
  const std::size_t equals = term.find('=');
  const Dimension dimension = Dimension::named(term.substr(0, equals));
  const std::string value = term.substr(equals + 1);
  filter.addTyped(dimension.field, dimension.isParameter() ? dimension.parameter + "=" + value : value);
}

bool hasWantedValue(const Result& result, Field field, const std::set<std::string>& wanted) {
  if (acceptsAny(field, wanted, valueOf(result, field))) return true;
  return field == Field::Accelerator && (acceptsAny(field, wanted, result.system->accelerator.name()) ||
                                         acceptsAny(field, wanted, result.system->described("accelerator_model_name")));
}

std::string highlightValueLabel(Field field, const std::string& wanted, const ResultPtrs& shown) {
  const auto example = std::ranges::find_if(
      shown, [&](const Result* result) { return lowercase(valueOf(*result, field)) == lowercase(wanted); });
  const bool namesOne = field == Field::Id || field == Field::Ref;
  if (example != shown.end()) return groupLabel(**example, namesOne ? Field::System : field);
  return namesOne ? "result " + printable(wanted) : valueLabel(field, wanted);
}

/// Offers each value of the fields that vary among the results.
void offerHighlights(const ResultPtrs& shown, std::vector<ControlChoice>& offered) {
  constexpr std::size_t mostValues = 30;
  for (const Field field : {Field::Submitter, Field::Accelerator, Field::Round}) {
    std::map<std::string, const Result*, decltype(&naturalLess)> examples(naturalLess);
    for (const Result* result : shown) {
      if (examples.size() < mostValues) examples.try_emplace(valueOf(*result, field), result);
    }
    if (examples.size() < 2) continue;
    examples.erase("");
    for (const auto& [value, example] : examples)
      offered.push_back({nameOf(field) + "=" + value, fieldTitle(field) + ": " + groupLabel(*example, field)});
  }
}

}  // namespace

std::string canonicalHighlight(const std::string& typed) {
  if (lowercase(trimmed(typed)) == ourResults) return ourResults;
  const std::size_t equals = typed.find('=');
  const std::string_view name = trimmed(std::string_view(typed).substr(0, equals));
  const std::string_view value = equals == std::string::npos ? "" : trimmed(std::string_view(typed).substr(equals + 1));
  const Dimension dimension = Dimension::named(name);
  if (value.empty() || (dimension.isParameter() && trimmed(dimension.parameter).empty()))
    throw Error("\"" + printable(typed) + "\" cannot be highlighted.",
                "Give FIELD=VALUE, as in submitter=Dell, or ours for the brand's submitter.");
  std::string term = dimension.name() + "=" + std::string(value);
  Filter checked;
  addHighlightTerm(term, checked);
  return term;
}

Highlight::Highlight(std::set<std::string> terms, BrandPtr brand) : terms_(std::move(terms)), brand_(std::move(brand)) {
  if (lacksOurSubmitter()) return;
  for (const std::string& term : terms_)
    addHighlightTerm(term == ourResults ? "submitter=" + brand_->submitter : term, filter_);
}

bool Highlight::lacksOurSubmitter() const {
  return terms_.contains(ourResults) && (!brand_ || brand_->submitter.empty());
}

bool Highlight::matches(const Result& result) const {
  return !filter_.values.empty() && std::ranges::all_of(filter_.values, [&result](const auto& entry) {
    return hasWantedValue(result, entry.first, entry.second);
  });
}

std::string Highlight::label(const ResultPtrs& shown) const {
  std::vector<std::string> fields;
  for (const auto& [field, values] : filter_.values) {
    std::vector<std::string> labels;
    for (const std::string& value : values) labels.push_back(highlightValueLabel(field, value, shown));
    fields.push_back(join(labels, " or "));
  }
  return join(fields, ", ");
}

std::optional<Field> Highlight::onlyField() const {
  if (filter_.values.size() != 1 || filter_.values.begin()->second.size() != 1) return std::nullopt;
  return filter_.values.begin()->first;
}

std::string Highlight::whyNoMatch(const ResultPtrs& shown) const {
  if (lacksOurSubmitter()) return "no brand says which submitter is ours. Name one in the brand.";
  std::string cause = "none of the results that are shown matches " + label(shown) + ".";
  const std::optional<Field> field = onlyField();
  if (!field) return cause;
  const std::string wanted = *filter_.chosen(*field).begin();
  if (field == Field::Where)
    return joinNonEmpty({cause, withSuggestion(wanted.substr(0, wanted.find('=')), Dimension::fieldNames())}, " ");
  std::set<std::string> values;
  for (const Result* result : shown) values.insert(printable(valueOf(*result, *field)));
  return joinNonEmpty({cause, withSuggestion(wanted, {values.begin(), values.end()})}, " ");
}

void Highlight::describe(const ResultPtrs& shown, OptionStates& options, AuthorNotes& author) const {
  OptionState& state = options["highlight"];
  if (brand_ && !brand_->submitter.empty()) state.offered.push_back({ourResults, "Ours: " + brand_->submitter});
  offerHighlights(shown, state.offered);
  if (terms_.empty()) return;
  for (const std::string& term : terms_) {
    if (std::ranges::count(state.offered, term, &ControlChoice::value) == 0)
      state.offered.push_back({term, printable(term)});
  }
  state.chosen = label(shown);
  if (std::ranges::none_of(shown, [this](const Result* result) { return matches(*result); }))
    author.notices.push_back("Nothing is highlighted: " + whyNoMatch(shown));
}

}  // namespace pitwall
