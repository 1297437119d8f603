#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/view/view_options.h"

// In a post, each figure and live value is written as the command that would print it.
namespace pitwall {

enum class ValueKind { Score, Best, BestSystem, ResultCount, Ratio, Change, Verdict, Efficiency, Rank, Lead, Tally };
template <>
struct EnumNames<ValueKind> {
  static constexpr std::array<std::string_view, 11> names{"score",   "best",       "system", "count", "ratio", "change",
                                                          "verdict", "efficiency", "rank",   "lead",  "tally"};
};

/// Inline code that starts with these words is a live value.
inline constexpr std::string_view liveValuePrefix = "pitwall value ";

struct PostCommand {
  std::optional<ValueKind> value;  ///< Set for a live value, and not for a figure.
  bool isTable = false;
  OptionValues options;        ///< With the kind of chart or table first, unless the saved view gives it.
  std::string savedView;       ///< The name of a view that the options add to.
  bool followsReruns = false;  ///< Set by `--reruns latest`.
  std::string caption;
  std::string altText;

  /// Equal for commands that differ only in their spacing, quoting, caption or alt text.
  std::string key() const;
};

/// Reads "chart speed-up --round 5.1", with or without "pitwall" before it. Words are split and quoted as in a shell,
/// but nothing is expanded or run. Throws Error.
PostCommand parsePostCommand(std::string_view text);

/// True if a live value takes this option of a view.
bool isOptionOfValues(const ViewOption& option);

/// Returns the fenced block for a view, which should name results by their refs. It ends with a line break.
std::string figureBlock(const View& view, bool followsReruns = false);

/// The same for a saved view, by its name.
std::string savedViewBlock(const std::string& name, bool isTable);

/// Returns the inline code for a live value of the view's results.
std::string valueSpan(ValueKind kind, const View& view, bool followsReruns = false);

}  // namespace pitwall
