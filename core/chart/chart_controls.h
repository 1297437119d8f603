#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/chart/chart_request.h"

namespace pitwall {

struct ControlChoice {
  std::string value;  ///< As the option takes it on the command line. Empty for the default.
  std::string label;

  bool operator==(const ControlChoice&) const = default;
};

/// A spin box for a positive number. Zero stands for the option's default.
struct NumberInput {
  double max = 0;
  double step = 1;
  int decimals = 0;
  std::string unit;          ///< Follows the number.
  std::string defaultLabel;  ///< Shown in place of zero.
  std::string description;   ///< For screen readers.

  bool operator==(const NumberInput&) const = default;
};

/// An option of a view that applies to a chart, and how the window presents it: as a menu or as a spin box.
struct ChartControl {
  std::string option;  ///< The option's name, as in viewOptions(): "group-by".
  std::string title;
  std::vector<ControlChoice> choices;  ///< The menu's entries. The first is the default.
  std::optional<NumberInput> number;   ///< Set for a spin box, which has no choices.
  bool takesParameter = false;         ///< The menu also offers the parameters of the results that are shown.
  /// The window offers a price for each of OptionState::offered, in place of a menu. The option then repeats.
  bool takesPrices = false;
  /// Returns false if the request's other options leave this one without effect. Null means that it always applies.
  bool (*condition)(const ChartRequest& request) = nullptr;

  bool appliesTo(const ChartRequest& request) const { return condition == nullptr || condition(request); }
  /// Returns a copy that applies only to the requests that meet a condition.
  ChartControl onlyIf(bool (*newCondition)(const ChartRequest&)) const;
};

/// What a chart or table has made of an option, given its results.
struct OptionState {
  std::string chosen;                  ///< The label of the value that it has used: "H200". It may be empty.
  std::vector<ControlChoice> offered;  ///< Values that depend on the results. They follow the control's own choices.
  std::string unit;                    ///< For a number, replaces NumberInput::unit.
  bool applies = true;                 ///< False if these results are drawn in a way that leaves it without effect.

  bool operator==(const OptionState&) const = default;
};
/// By the option's name.
using OptionStates = std::map<std::string, OptionState>;

/// The label of a default that the chart works out for itself.
inline constexpr const char* automaticLabel = "Automatic";

// The controls that several charts share.

ChartControl marksControl();
ChartControl scaleControl();
ChartControl groupByControl();
ChartControl compareControl();
ChartControl colourByControl();
ChartControl highlightControl();
ChartControl limitControl();
ChartControl perControl();
ChartControl priceControl();
ChartControl targetControl();
ChartControl thresholdControl();

inline bool isPerDollar(const ChartRequest& request) { return request.per == Per::Dollar; }

}  // namespace pitwall
