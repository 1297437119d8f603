#include "core/post/portable_views.h"

#include <algorithm>

#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "core/view/view_refs.h"

namespace pitwall {
namespace {

bool namesImport(const Filter& filter) {
  return std::ranges::any_of(filter.chosen(Field::Source),
                             [](const std::string& source) { return source != catalogSource; });
}

}  // namespace

Filter filterOfOnly(const Result& result) {
  Filter filter{.values = {{Field::Ref, {result.ref}}}};
  if (!result.round.empty()) filter.values[Field::Round] = {result.round};
  return filter;
}

View withoutLocalPaths(View view, const ResultIndex& index) {
  view = withSweepsAsRefs(std::move(view), index.results());
  if (!namesImport(view.filter)) return view;
  std::set<std::string> refs;
  for (const Result* result : index.matching(view.filter)) refs.insert(result->ref);
  if (refs.empty()) return view;
  view.filter.values.erase(Field::Source);
  view.filter.values.erase(Field::Id);
  view.filter.values[Field::Ref] = std::move(refs);
  return view;
}

std::string localOptionOf(const View& view) {
  if (namesImport(view.filter)) return "--source with a path";
  const auto isSweep = [](const std::string& tag) { return tag.starts_with(sweepTagPrefix); };
  if (std::ranges::any_of(view.filter.chosen(Field::Tag), isSweep)) return "--tag with a sweep's number";
  if (!view.picked.empty()) return "--pick with an id";
  if (view.baseline != 0) return "--baseline with an id";
  const auto isId = [](const std::string& text) { return parseNumber(text).has_value(); };
  return std::ranges::any_of(view.filter.chosen(Field::Id), isId) ? "--id" : "";
}

}  // namespace pitwall
