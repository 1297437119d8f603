#include "core/post/stable_filter.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/text.h"

namespace pitwall {
namespace {

bool namesImport(const Filter& filter) {
  return std::ranges::any_of(filter.chosen(Field::Source),
                             [](const std::string& source) { return source != catalogSource; });
}

}  // namespace

std::string rerunKeyOf(const Result& result) {
  // A published result is never a rerun of another entry.
  if (result.origin == Origin::Verified) return result.key;
  std::string key =
      fmt::format("{}\n{}\n{}\n{}", result.preset, result.dataset, result.metric.unit, result.globalBatch.value_or(0));
  using enum Field;
  for (const Field field : {Suite, Round, Division, Submitter, System, Machine, Accelerator, Accelerators, Nodes,
                            Interconnect, Framework, Benchmark, Scenario, Precision, Where})
    key += '\n' + valueOf(result, field);
  // Rows of a table have no dates by which one could be the later.
  return result.measuredAtMs ? key : key + '\n' + result.key;
}

Filter stableFilterOf(const Result& result, const ResultIndex& index) {
  Filter filter;
  const auto matchesOnlyReruns = [&, key = rerunKeyOf(result)] {
    const ResultPtrs matches = index.matching(filter);
    const auto isLaterOrOther = [&](const Result* match) {
      return rerunKeyOf(*match) != key || match->measuredAtMs > result.measuredAtMs;
    };
    return !matches.empty() && std::ranges::none_of(matches, isLaterOrOther);
  };
  const auto narrowBy = [&](Field field) {
    for (const std::string& value : listedValues(field, valueOf(result, field))) {
      if (!value.empty()) filter.values[field].insert(value);
    }
  };
  const bool mayBeRerun = result.origin != Origin::Verified && result.measuredAtMs;
  using enum Field;
  if (mayBeRerun) {
    for (const Field field : {Round, Benchmark, System, Scenario, Precision, Where}) narrowBy(field);
    for (const Field field : {Submitter, Machine, Origin, Accelerators, Nodes, Interconnect}) {
      if (!matchesOnlyReruns()) narrowBy(field);
    }
    if (matchesOnlyReruns()) return filter;
  }
  filter = {};
  // The round is not needed to find the result, but limits its rank to that round.
  for (const Field field : {Round, Ref}) narrowBy(field);
  return filter;
}

View withoutLocalPaths(View view, const ResultIndex& index) {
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
  if (!view.picked.empty()) return "--pick with an id";
  if (view.baseline != 0) return "--baseline with an id";
  const auto isId = [](const std::string& text) { return parseNumber(text).has_value(); };
  return std::ranges::any_of(view.filter.chosen(Field::Id), isId) ? "--id" : "";
}

}  // namespace pitwall
