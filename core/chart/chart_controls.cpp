#include "core/chart/chart_controls.h"

namespace pitwall {
namespace {

std::vector<ControlChoice> fieldChoices() {
  std::vector<ControlChoice> choices{{"", automaticLabel}};
  for (const std::string& name : Dimension::fieldNames()) {
    if (name != nameOf(Field::Id)) choices.push_back({name, fieldTitle(*enumNamed<Field>(name))});
  }
  return choices;
}

}  // namespace

ChartControl ChartControl::onlyIf(bool (*newCondition)(const ChartRequest&)) const {
  ChartControl control = *this;
  control.condition = newCondition;
  return control;
}

ChartControl marksControl() {
  return {.option = "marks", .title = "Style", .choices = {{"", "Dots"}, {"bars", "Bars"}, {"columns", "Columns"}}};
}

ChartControl scaleControl() {
  return {.option = "scale", .title = "Scale", .choices = {{"", automaticLabel}, {"log", "Log"}, {"linear", "Linear"}}};
}

ChartControl groupByControl() {
  return {.option = "group-by", .title = "Group", .choices = fieldChoices(), .takesParameter = true};
}

ChartControl compareControl() {
  return {.option = "compare", .title = "Compare", .choices = fieldChoices(), .takesParameter = true};
}

ChartControl colourByControl() {
  return {.option = "colour-by", .title = "Colour", .choices = fieldChoices(), .takesParameter = true};
}

ChartControl highlightControl() { return {.option = "highlight", .title = "Highlight", .choices = {{"", "None"}}}; }

ChartControl perControl() {
  return {.option = "per",
          .title = "Per",
          .choices = {{"", "System"}, {"accelerator", "Accelerator"}, {"joule", "Joule"}, {"dollar", "Dollar"}}};
}

ChartControl priceControl() { return {.option = "price", .title = "Prices", .takesPrices = true}; }

ChartControl targetControl() {
  return {.option = "target",
          .title = "Target",
          .number = NumberInput{.max = 1e12,
                                .decimals = 2,
                                .defaultLabel = automaticLabel,
                                .description = "The score that a system must reach"}};
}

ChartControl thresholdControl() {
  return {.option = "threshold",
          .title = "Threshold",
          .number = NumberInput{.max = 1000,
                                .decimals = 1,
                                .unit = "%",
                                .defaultLabel = automaticLabel,
                                .description = "The smallest change that counts, by default 5%"}};
}

ChartControl limitControl() {
  ChartControl control{.option = "limit", .title = "Limit", .choices = {{"", automaticLabel}}};
  for (const char* limit : {"1", "3", "6", "12", "25", "100", "500"}) control.choices.push_back({limit, limit});
  return control;
}

}  // namespace pitwall
