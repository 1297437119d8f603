#include "core/chart/colour_owners.h"

#include <algorithm>
#include <map>
#include <set>

namespace pitwall {
namespace {

/// Returns an empty text if the results differ in the field, or do not state it.
std::string sharedColourOwner(const ResultPtrs& results, const Dimension& dimension) {
  const std::string value = valueOf(*results.front(), dimension);
  const auto hasValue = [&](const Result* result) { return valueOf(*result, dimension) == value; };
  return !value.empty() && std::ranges::all_of(results, hasValue) ? colourOwnerOf(*results.front(), dimension) : "";
}

/// For series that are named after systems or tests: the accelerator if one submitter has several, else the submitter.
Field fieldThatVaries(const std::vector<ColourSource>& sources) {
  std::set<std::string> submitters;
  std::set<std::string> accelerators;
  for (const ColourSource& source : sources) {
    if (source.colourName.empty()) continue;
    submitters.insert(sharedColourOwner(source.results, Field::Submitter));
    accelerators.insert(sharedColourOwner(source.results, Field::Accelerator));
  }
  return submitters.size() == 1 && accelerators.size() > 1 ? Field::Accelerator : Field::Submitter;
}

/// Returns the submitter or the accelerator, if the series has the name of the one that all its results share.
std::optional<Dimension> fieldThatNames(const ChartSeries& series, const ResultPtrs& results) {
  for (const Field field : {Field::Submitter, Field::Accelerator}) {
    if (series.name == groupLabel(*results.front(), field) && !sharedColourOwner(results, field).empty()) return field;
  }
  return std::nullopt;
}

}  // namespace

std::string colourOwnerOf(const Result& result, const Dimension& dimension) {
  return dimension.name() + "=" + valueOf(result, dimension);
}

void assignColourOwners(std::vector<ChartSeries>& series, const std::vector<ColourSource>& sources,
                        const std::optional<Dimension>& colouredBy) {
  const Dimension usual = colouredBy && colouredBy != Field::System ? *colouredBy : fieldThatVaries(sources);
  std::map<std::string, std::string> ownersByColourName;
  std::set<std::string> taken;
  for (std::size_t index = 0; index < series.size(); ++index) {
    const auto& [colourName, results] = sources[index];
    const std::optional<Dimension> named = fieldThatNames(series[index], results);
    if (series[index].colour < 0 || (colourName.empty() && !named)) continue;
    const Dimension dimension = named.value_or(usual);
    const std::string shared = sharedColourOwner(results, dimension);
    const auto [entry, isNew] = ownersByColourName.try_emplace(colourName.empty() ? shared : colourName, shared);
    // A submitter's second system needs a colour of its own.
    if (isNew && (shared.empty() || !taken.insert(shared).second)) entry->second = "series=" + entry->first;
    series[index].colourOwner = entry->second;
    const bool standsForSystems =
        dimension == Field::Submitter || (!named && (!colouredBy || colouredBy == Field::System));
    if (standsForSystems && !sharedColourOwner(results, Field::Submitter).empty())
      series[index].submitter = results.front()->submitter;
  }
}

}  // namespace pitwall
