#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/posts/drawn_post.h"
#include "core/chart/speed_up.h"

// What the templates share. Only they include this.
namespace pitwall {

/// The most rows that a template writes into one table of live values.
inline constexpr std::size_t maxDraftRows = 40;

/// A post that is being drafted from some results.
class Draft {
 public:
  /// Throws Error if the view chooses no result with a score.
  Draft(const View& view, const PostSources& from);

  /// Keeps only the results that have this value.
  void narrow(Field field, const std::string& value);
  /// The scored results that a view chooses.
  ResultPtrs resultsOf(const View& view) const;
  /// The draft's own results, as a chart or table.
  View asChart(ChartKind kind) const;
  View asTable(TableKind kind) const;
  /// A view of exactly these results.
  static View viewOfOnly(const ResultPtrs& results);

  /// A view of one result. It also asks for the values of the fields that the text around it states, so that a
  /// correction of those is an error, and cannot leave a false sentence.
  static View viewOfOne(const Result& result, const std::vector<Field>& stated);
  static View viewOfPair(const ComparedPair& pair, const std::vector<Field>& stated);
  /// Narrows a view to the result's benchmark and size, and further until `isRight`. Unlike a ref, such a filter
  /// follows when another result becomes the best.
  static std::optional<View> narrowedUntil(View view, const Result& result,
                                           const std::function<bool(const View&)>& isRight);

  /// A live value, as inline code.
  std::string valueOf(ValueKind kind, const View& view) const;
  /// True if the value is computed from exactly these results.
  bool isOf(ValueKind kind, const View& view, const ResultPtrs& expected) const;
  /// False if the results do not settle such a value.
  bool isSettled(const std::string& value) const;

  /// These two take plain text.
  void addTitle(const std::string& title);
  void addHeading(const std::string& heading);
  /// These two take Markdown. A title that starts with ">" aligns its column to the right.
  void addParagraph(const std::vector<std::string>& sentences);
  void addTable(const std::vector<std::string>& titles, const std::vector<std::vector<std::string>>& rows);
  bool canDraw(const View& view) const;
  /// Draws a view without adding it. Throws Error if it has nothing to show.
  DrawnItem requireFigure(const View& view) const;
  /// Adds nothing if the view has nothing to show.
  void addFigure(const View& view);
  /// Ends the post with the hardware and software of these results.
  void addTestbed(const ResultPtrs& shown);

  const std::string& text() const { return text_; }

  const PostSources& sources;
  View scope;
  ResultPtrs results;

 private:
  std::string text_;
  bool followsReruns_ = false;
};

std::string plainInMarkdown(const std::string& text);
/// "The results are of MLPerf® Training v5.1, Closed."
std::string provenanceSentence(const ResultPtrs& results);

/// Adds the sentences and the chart on a comparison by one field. `view` must have `compare` and `over`.
void addSpeedUps(const View& view, const SpeedUps& found, Draft& draft);

/// Adds the sentences and the chart on one scaling series.
void addScalingSeries(const ScalingSeries& series, Draft& draft);
/// Adds a table with the smallest and the largest size of each series.
void addScalingTable(const std::vector<ScalingSeries>& all, Draft& draft);

void draftRound(Draft& draft);
void draftScaling(Draft& draft);
void draftInterconnect(Draft& draft);
void draftGenerations(Draft& draft);

}  // namespace pitwall
