#include "app/posts/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/services/saved_views.h"
#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/chart/naming.h"
#include "core/model/text.h"
#include "core/post/portable_views.h"
#include "core/post/reruns.h"
#include "core/view/no_match.h"

namespace pitwall {
namespace {

/// Returns false if the result has no such value.
bool requireValueOf(const Result& result, Field field, Filter& filter) {
  std::vector<std::string> values = listedValues(field, valueOf(result, field));
  std::erase(values, "");
  if (!values.empty()) filter.values[field] = {values.begin(), values.end()};
  return !values.empty();
}

}  // namespace

Draft::Draft(const View& view, const PostSources& from) : sources(from) {
  const ResultIndex& index = *sources.explorer.snapshot();
  scope.filter = view.filter;
  scope.picked = view.picked;
  scope.pickedRefs = view.pickedRefs;
  scope.chart.compare = view.chart.compare;
  scope.chart.over = view.chart.over;
  scope = withoutLocalPaths(withRefs(scope, sources.database), index);
  // A single pick would bring its series or pair along in some charts, and not in the text.
  if (scope.hasPicks()) scope.filter.values[Field::Ref] = std::exchange(scope.pickedRefs, {});
  if (sources.explorer.chosenBy(withIds(scope, sources.database)).empty()) throw noMatch(index, view.filter);
  followsReruns_ = std::ranges::any_of(sources.explorer.chosenBy(withIds(scope, sources.database)),
                                       [](const Result* result) { return mayBeRerun(*result); });
  results = resultsOf(scope);
  if (results.empty()) throw Error("None of these results has a score.", "Choose others.");
}

ResultPtrs Draft::resultsOf(const View& view) const {
  const View resolved = withIds(view, sources.database);
  ResultPtrs chosen =
      sources.explorer.chosenBy(followsReruns_ ? withLatestReruns(resolved, *sources.explorer.snapshot()) : resolved);
  std::erase_if(chosen, [](const Result* result) { return result->value.value_or(0) <= 0; });
  return chosen;
}

void Draft::narrow(Field field, const std::string& value) {
  if (!value.empty()) scope.filter.values[field] = {value};
  results = resultsOf(scope);
}

View Draft::asChart(ChartKind kind) const { return {.filter = scope.filter, .chart = {.kind = kind}}; }

View Draft::asTable(TableKind kind) const { return {.filter = scope.filter, .table = kind}; }

View Draft::viewOfOnly(const ResultPtrs& results) {
  View view;
  for (const Result* result : results) view.filter.values[Field::Ref].insert(result->ref);
  return view;
}

std::string Draft::valueOf(ValueKind kind, const View& view) const { return valueSpan(kind, view, followsReruns_); }

View Draft::viewOfOne(const Result& result, const std::vector<Field>& stated) {
  View view{.filter = filterOfOnly(result)};
  for (const Field field : stated) requireValueOf(result, field, view.filter);
  return view;
}

View Draft::viewOfPair(const ComparedPair& pair, const std::vector<Field>& stated) {
  View view = viewOfOne(*pair.result, stated);
  view.filter.values.erase(Field::Round);
  view.baselineRef = pair.baseline->ref;
  return view;
}

std::optional<View> Draft::narrowedUntil(View view, const Result& result,
                                         const std::function<bool(const View&)>& isRight) {
  using enum Field;
  requireValueOf(result, Benchmark, view.filter);
  for (const Field field : {Accelerators, Scenario, Where, Precision, Division, Interconnect, Framework}) {
    if (requireValueOf(result, field, view.filter) && isRight(view)) return view;
  }
  return std::nullopt;
}

bool Draft::isOf(ValueKind kind, const View& view, const ResultPtrs& expected) const {
  const DrawnItem item = drawPostItem(valueOf(kind, view), sources);
  return item.value && item.value->cited == expected;
}

bool Draft::isSettled(const std::string& value) const { return !drawPostItem(value, sources).error; }

void Draft::addTitle(const std::string& title) { text_ += "# " + plainInMarkdown(title) + "\n"; }

void Draft::addHeading(const std::string& heading) { text_ += "\n## " + plainInMarkdown(heading) + "\n"; }

void Draft::addParagraph(const std::vector<std::string>& sentences) {
  if (const std::string text = joinNonEmpty(sentences, "\n"); !text.empty()) text_ += "\n" + text + "\n";
}

void Draft::addTable(const std::vector<std::string>& titles, const std::vector<std::vector<std::string>>& rows) {
  std::string rule;
  text_ += '\n';
  for (const std::string& title : titles) {
    text_ += "| " + title.substr(title.starts_with('>') ? 1 : 0) + " ";
    rule += title.starts_with('>') ? "|--:" : "|---";
  }
  text_ += "|\n" + rule + "|\n";
  for (const std::vector<std::string>& row : rows) {
    // A bar ends a cell even within code. Plain text has had its bars escaped already.
    for (const std::string& cell : row)
      text_ += "| " + (cell.starts_with('`') ? join(split(cell, '|'), "\\|") : cell) + " ";
    text_ += "|\n";
  }
}

bool Draft::canDraw(const View& view) const { return !drawPostItem(figureBlock(view, followsReruns_), sources).error; }

DrawnItem Draft::requireFigure(const View& view) const {
  DrawnItem item = drawPostItem(figureBlock(view, followsReruns_), sources);
  if (item.error) throw Error(item.error->cause, item.error->nextStep);
  return item;
}

void Draft::addFigure(const View& view) {
  if (canDraw(view)) text_ += "\n" + figureBlock(view, followsReruns_);
}

void Draft::addTestbed(const ResultPtrs& shown) {
  // More systems side by side do not fit a page, and the footnotes name them all.
  constexpr std::size_t mostSystems = 4;
  if (countSystems(shown) > mostSystems) return;
  View view = viewOfOnly(shown);
  view.table = TableKind::Testbed;
  if (!canDraw(view)) return;
  addHeading("Hardware and software");
  addFigure(view);
}

std::string provenanceSentence(const ResultPtrs& results) {
  if (std::ranges::all_of(results, [](const Result* result) { return result->origin == Origin::NonMlperf; }))
    return "These measurements are not MLPerf® results.";
  const std::string shared = ChartContext(results).sharedWithRounds();
  return shared.empty() ? "" : "The results are of " + plainInMarkdown(shared) + ".";
}

std::string plainInMarkdown(const std::string& text) { return escapeMarkdown(printable(text)); }

}  // namespace pitwall
