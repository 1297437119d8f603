#include "app/sharing/shared_views.h"

#include <algorithm>

#include "app/services/saved_views.h"
#include "core/model/result_ref.h"

namespace pitwall {
namespace {

bool filtersBySweep(const Filter& filter) {
  return std::ranges::any_of(filter.chosen(Field::Tag),
                             [](const std::string& tag) { return tag.starts_with(sweepTagPrefix); });
}

/// The fields of a filter that refs have to stand in for.
std::set<Field> localFieldsOf(const Filter& filter) {
  std::set<Field> fields;
  const auto isImport = [](const std::string& source) { return source != catalogSource; };
  if (std::ranges::any_of(filter.chosen(Field::Source), isImport)) fields.insert(Field::Source);
  if (filtersBySweep(filter)) fields.insert(Field::Tag);
  if (!filter.chosen(Field::Id).empty()) fields.insert(Field::Id);
  return fields;
}

}  // namespace

std::optional<View> portableView(const View& view, Explorer& explorer, Database& database) {
  View portable = view;
  if (const std::set<Field> fields = localFieldsOf(view.filter); !fields.empty()) {
    std::set<std::string> refs;
    for (const Result* result : explorer.chosenBy(view)) refs.insert(result->ref);
    if (refs.empty()) return std::nullopt;
    for (const Field field : fields) portable.filter.values.erase(field);
    portable.filter.values[Field::Ref] = std::move(refs);
  }
  portable = withRefs(std::move(portable), database);
  // The ids that are left are those of deleted results, and would name others in another database.
  portable.picked.clear();
  portable.baseline = 0;
  return portable.hasPicks() == view.hasPicks() ? std::optional(portable) : std::nullopt;
}

std::set<ResultId> resultsOfView(const View& view, Explorer& explorer, Database& database) {
  const ResultPtrs results = explorer.chosenBy(view);
  const Drawing drawing = explorer.draw(view, database);
  std::set<ResultId> ids(drawing.author().cited.begin(), drawing.author().cited.end());
  const Baseline baseline(*explorer.snapshot(), view.baseline);
  if (baseline.pinned() != nullptr) ids.insert(baseline.pinned()->id);
  for (const Result* result : results) {
    ids.insert(result->id);
    if (const Result* counterpart = baseline.counterpartOf(*result)) ids.insert(counterpart->id);
  }
  std::erase_if(ids, [&explorer](ResultId id) { return explorer.snapshot()->find(id) == nullptr; });
  return ids;
}

}  // namespace pitwall
