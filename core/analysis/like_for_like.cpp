#include "core/analysis/like_for_like.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/fields.h"
#include "core/analysis/group_by.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

std::string parameterValueOf(const Result& result, const std::string& name) {
  const Parameter* parameter = findParameter(result.parameters, name);
  return parameter == nullptr ? "" : lowercase(parameter->value);
}

bool isCrossedWithAxis(const ResultPtrs& group, const std::string& name,
                       const std::function<std::string(const Result&)>& positionOf) {
  std::map<std::string, std::set<std::string>> valuesByPosition;
  std::map<std::string, std::set<std::string>> positionsByValue;
  for (const Result* result : group) {
    const std::string position = positionOf(*result);
    const std::string value = parameterValueOf(*result, name);
    valuesByPosition[position].insert(value);
    positionsByValue[value].insert(position);
  }
  const auto hasSeveral = [](const auto& entry) { return entry.second.size() > 1; };
  return std::ranges::any_of(valuesByPosition, hasSeveral) && std::ranges::any_of(positionsByValue, hasSeveral);
}

Parameters sharedParametersOf(const ResultPtrs& group) {
  constexpr std::size_t maxValueBytes = 40;  // A longer cell is a remark, which would crowd out the label.
  Parameters shared = group.front()->parameters;
  std::erase_if(shared, [&group](const Parameter& one) {
    if (one.definesWork || one.value.size() > maxValueBytes) return true;
    if (one.isSwept && (one.name == "workload" || !Dimension::named(one.name).isParameter())) return true;
    return std::ranges::any_of(
        group, [&one](const Result* member) { return parameterValueOf(*member, one.name) != lowercase(one.value); });
  });
  return shared;
}

}  // namespace

std::vector<ResultPtrs> splitLikeForLike(const std::vector<ResultPtrs>& groups,
                                         const std::function<std::string(const Result&)>& positionOf) {
  std::vector<ResultPtrs> all;
  for (const ResultPtrs& group : groups) {
    std::vector<ResultPtrs> parts{group};
    for (const std::string& name : parameterNamesOf(group)) {
      std::vector<ResultPtrs> finer;
      for (ResultPtrs& part : parts) {
        if (!isCrossedWithAxis(part, name, positionOf)) {
          finer.push_back(std::move(part));
          continue;
        }
        std::ranges::move(
            groupBy(part, [&name](const Result& result) { return std::tuple(parameterValueOf(result, name)); }),
            std::back_inserter(finer));
      }
      parts = std::move(finer);
    }
    std::ranges::move(parts, std::back_inserter(all));
  }
  return all;
}

std::string parametersBesides(const Result& result, const Dimension& compared, bool withSwept) {
  Parameters others = result.parameters;
  std::erase_if(others, [&](const Parameter& parameter) {
    const bool isCompared = compared.isParameter() && isSameParameterName(parameter.name, compared.parameter);
    return isCompared || !(parameter.definesWork || (withSwept && parameter.isSwept));
  });
  std::ranges::sort(others, {}, &Parameter::name);
  return parametersText(others);
}

std::vector<std::string> parametersOfGroups(const std::vector<ResultPtrs>& groups) {
  std::vector<Parameters> shared;
  std::map<std::pair<std::string, std::string>, std::size_t> uses;
  for (const ResultPtrs& group : groups) {
    for (const Parameter& one : shared.emplace_back(sharedParametersOf(group))) ++uses[{one.name, one.value}];
  }
  std::vector<std::string> texts;
  for (Parameters& own : shared) {
    std::erase_if(own, [&](const Parameter& one) { return uses.at({one.name, one.value}) == groups.size(); });
    texts.push_back(parametersText(own));
  }
  return texts;
}

}  // namespace pitwall
