#include "app/posts/post_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/posts/post_files.h"
#include "core/model/text.h"
#include "core/view/view_edits.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

using PostCheckKind = PostCheck::Kind;

/// Returns the pairs that a reader of the figure compares. Only figures of scores have any, and a history
/// allows for the scatter by itself.
std::vector<ComparedPair> pairsOfFigure(const PostFigure& figure) {
  const std::optional<TableKind>& table = figure.view.table;
  if (table == TableKind::Testbed || table == TableKind::Accelerators || showsHistory(figure.view)) return {};
  if (!table && !figure.view.chart.kind->needsScores) return {};
  std::vector<ComparedPair> stated = statedPairsOf(figure.drawing.chart, figure.cited);
  return stated.empty() ? neighboursAmong(figure.cited) : stated;
}

class PostChecker {
 public:
  PostChecker(const FigureRecord& accepted, Database& database) : accepted_(accepted), source_(sourceOf(database)) {}

  void checkItem(const DrawnItem& item) {
    const auto add = [&](PostCheckKind kind, const std::string& text) {
      if (text.empty()) return;
      const std::string whole = item.figure ? item.figure->name() + ": " + text : text;
      // Many values of one table often have the same thing to say.
      if (kind == PostCheckKind::Error || kind == PostCheckKind::Changed || said_.insert(whole).second)
        checks.push_back({.kind = kind, .line = item.source.line, .text = whole});
    };
    if (item.error) return add(PostCheckKind::Error, joinNonEmpty({item.error->cause, item.error->nextStep}, " "));
    add(PostCheckKind::Changed, changeOf(item, accepted_));
    for (const std::string& warning : item.warnings) add(PostCheckKind::Caution, warning);
    if (!item.localOption.empty())
      add(PostCheckKind::Caution, item.localOption + " means something else in another database. Use refs.");
    if (!item.figure && !item.value) return;
    for (const std::string& notice : item.figure ? item.figure->drawing.author().notices : item.value->notices)
      add(PostCheckKind::Rule, notice);
    if (item.figure) {
      for (const ResultNote& remark : item.figure->drawing.author().remarks) add(PostCheckKind::Caution, remark.text);
    }
    const std::vector<ComparedPair> pairs = item.figure ? pairsOfFigure(*item.figure) : item.value->pairs;
    if (item.figure) {
      add(PostCheckKind::Caution, scatterWarning(pairs, source_));
    } else {
      addPairsOfValue(pairs, item.source.line);
    }
    for (const ComparedPair& pair : pairs) hasUntestedPairs_ = hasUntestedPairs_ || !isWithinScatter(pair, source_);
    const ResultPtrs& cited = item.figure ? item.figure->cited : item.value->cited;
    std::ranges::copy_if(cited, std::back_inserter(cited_),
                         [this](const Result* one) { return keys_.insert(one->key).second; });
    const std::string& derived =
        item.figure ? item.figure->drawing.author().derivedFigures : item.value->derivedFigures;
    if (!derived.empty() && std::ranges::any_of(cited, isOfMlperf)) ++derivedItems_;
  }

  void checkWhole(const DrawnPost& post) {
    flushPairsOfValues();
    const auto caution = [this](std::string text, std::size_t line = 0) {
      checks.push_back({.kind = PostCheckKind::Caution, .line = line, .text = std::move(text)});
    };
    for (const Diagnostic& warning : post.outline.warnings)
      caution(warning.cause + " " + warning.nextStep, warning.line);
    const bool isComplete =
        std::ranges::none_of(post.items, [](const DrawnItem& item) { return item.error.has_value(); });
    for (PublishingCheck& check : publishingChecksOf({}, cited_, isComplete)) {
      const bool hasPassed = check.level == PublishingCheck::Level::Passed;
      checks.push_back({.kind = hasPassed ? PostCheckKind::Passed : PostCheckKind::Caution,
                        .text = std::move(check.text),
                        .action = check.action,
                        .results = std::move(check.results)});
    }
    if (derivedItems_ > 0) {
      caution(
          fmt::format("Ratios, ranks and other derived figures stand in {}. They count as unverified, as the "
                      "footnotes say.",
                      countOf(derivedItems_, "place")));
    }
    if (hasUntestedPairs_) caution("Some compared results have too few runs to tell a difference from scatter.");
    if (const std::size_t at = post.text.find("MLPerf"); at != std::string::npos && !contains(post.text, "MLPerf®"))
      caution("Write MLPerf® where the name first appears.", 1 + std::ranges::count(post.text.substr(0, at), '\n'));
    for (const std::string& warning : post.brand ? brandWarnings(*post.brand) : std::vector<std::string>())
      caution("Brand: " + warning);
    if (isComplete && std::ranges::any_of(cited_, isOfMlperf) &&
        std::ranges::count(checks, PostCheckKind::Rule, &PostCheck::kind) == 0)
      checks.push_back({.text = "No comparison breaks a rule that Pitwall checks"});
  }

  std::vector<PostCheck> checks;

 private:
  static bool isOfMlperf(const Result* result) { return result->origin != Origin::NonMlperf; }

  /// The values on neighbouring lines, which are those of one paragraph or table, get one warning together.
  void addPairsOfValue(const std::vector<ComparedPair>& pairs, std::size_t line) {
    if (line > lastLineOfValues_ + 1) flushPairsOfValues();
    lastLineOfValues_ = line;
    for (const ComparedPair& pair : pairs) {
      const auto isSame = [&pair](const ComparedPair& known) {
        return std::minmax(known.result, known.baseline) == std::minmax(pair.result, pair.baseline);
      };
      if (isWithinScatter(pair, source_) != true || std::ranges::any_of(doubtfulPairs_, isSame)) continue;
      if (doubtfulPairs_.empty()) firstDoubtfulLine_ = line;
      doubtfulPairs_.push_back(pair);
    }
  }

  void flushPairsOfValues() {
    if (doubtfulPairs_.empty()) return;
    checks.push_back({.kind = PostCheckKind::Caution,
                      .line = firstDoubtfulLine_,
                      .text = scatterWarning(std::exchange(doubtfulPairs_, {}), source_)});
  }

  const FigureRecord& accepted_;
  ResultSource source_;
  std::set<std::string> said_;
  ResultPtrs cited_;
  std::set<std::string> keys_;  ///< Of the cited results.
  std::size_t derivedItems_ = 0;
  bool hasUntestedPairs_ = false;
  std::vector<ComparedPair> doubtfulPairs_;
  std::size_t firstDoubtfulLine_ = 0;
  std::size_t lastLineOfValues_ = 0;
};

}  // namespace

std::string changeOf(const DrawnItem& item, const FigureRecord& accepted) {
  const auto before = item.figure || item.value ? accepted.find(item.command.key()) : accepted.end();
  return before == accepted.end() ? "" : describeChanges(before->second, item.shown());
}

std::vector<PostCheck> checkPost(const DrawnPost& post, const FigureRecord& accepted, Database& database) {
  const auto oneState = database.reading();
  PostChecker checker(accepted, database);
  for (const DrawnItem& item : post.items) checker.checkItem(item);
  checker.checkWhole(post);
  std::ranges::stable_sort(checker.checks, {},
                           [](const PostCheck& check) { return std::pair(check.kind, check.line); });
  return std::move(checker.checks);
}

std::vector<PostCheck> checkPostAgainstItsRecord(const DrawnPost& post, Database& database, FigureRecord& accepted) {
  try {
    accepted = readFigureRecord(post.path);
  } catch (const Error& error) {
    std::vector<PostCheck> checks = checkPost(post, {}, database);
    checks.insert(checks.begin(), {.kind = PostCheckKind::Changed, .text = error.what()});
    return checks;
  }
  return checkPost(post, accepted, database);
}

}  // namespace pitwall
