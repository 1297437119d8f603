#include "app/services/view_validation.h"

#include <algorithm>

#include "app/services/saved_views.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "db/ref_store.h"

namespace pitwall {

OptionValues addedToSavedView(Database& database, const std::string& name, const OptionValues& given) {
  OptionValues options = optionsOf(savedView(database, name));
  if (std::ranges::count(given, "chart", &OptionValues::value_type::first) > 0)
    std::erase_if(options, [](const auto& option) { return option.first == "table"; });
  options.insert(options.end(), given.begin(), given.end());
  return options;
}

void requireKnownRefs(const OptionValues& given, Database& database) {
  const View view = withIds(viewFrom(given), database);
  std::set<std::string> unknown = view.pickedRefs;
  unknown.insert(view.baselineRef);
  for (const Field field : {Field::Ref, Field::Id}) unknown.merge(view.filter.chosen(field));
  std::erase_if(unknown,
                [&database](const std::string& name) { return !looksLikeRef(name) || idOfRef(database, name); });
  if (unknown.empty()) return;
  throw Error("This database has no result with the ref " + join({unknown.begin(), unknown.end()}, ", ") + ".",
              "Import its files or run `pitwall catalog`, or choose another database with --db.");
}

Baseline requireBaseline(const View& view, const ResultIndex& index) {
  Baseline baseline(index, view.baseline);
  const std::string name = view.baseline == 0 ? view.baselineRef : std::to_string(view.baseline);
  if (!name.empty() && baseline.pinned() == nullptr)
    throw Error("There is no result " + name + " with a score to be the baseline.", "`pitwall results` lists the ids.");
  return baseline;
}

std::optional<UnknownDimension> unknownDimensionOf(const ChartRequest& chart, const ResultPtrs& results) {
  for (const auto& [flag, dimension] :
       {std::pair("--group-by", chart.groupBy), {"--colour-by", chart.colourBy}, {"--compare", chart.compare}}) {
    if (!dimension || !dimension->isParameter()) continue;
    std::vector<std::string> names = parameterNamesOf(results);
    if (std::ranges::any_of(names, std::bind_front(isSameParameterName, dimension->parameter))) continue;
    std::ranges::copy(Dimension::fieldNames(), std::back_inserter(names));
    return UnknownDimension{.flag = flag, .name = dimension->parameter, .known = names};
  }
  return std::nullopt;
}

}  // namespace pitwall
