#include <fmt/format.h>

#include "core/chart/chart_registry.h"
#include "core/chart/highlight.h"
#include "core/view/option_makers.h"

namespace pitwall {
namespace {

/// Starts an option's help with the charts that it applies to, as in "For scaling: ...".
ViewOption withChartsInHelp(ViewOption option) {
  option.help = fmt::format("For {}: {}", join(chartsWithOption(option.name), ", "), option.help);
  return option;
}

template <typename Member>
ViewOption rangeOption(const char* name, const char* help, Member member) {
  return {name,
          ViewOption::Use::Chart,
          help,
          {},
          false,
          [member](const View& view) {
            return member(view) ? OptionTexts{exactText(member(view)->min) + ":" + exactText(member(view)->max)}
                                : OptionTexts();
          },
          [member](View& view, const std::string& text) {
            const OptionTexts ends = split(text, ':');
            const auto min = ends.size() == 2 ? parseNumber(ends[0]) : std::nullopt;
            const auto max = ends.size() == 2 ? parseNumber(ends[1]) : std::nullopt;
            if (!min || !max || *min >= *max) refuseValue(text, "a smaller and a larger number, as in 10:50");
            member(view) = Range{*min, *max};
          }};
}

ViewOption dimensionOption(const char* name, const char* help, std::optional<Dimension> ChartRequest::* member,
                           ViewOption::Use use = ViewOption::Use::Chart) {
  const auto get = [member](const View& view) {
    const std::optional<Dimension>& dimension = view.chart.*member;
    return dimension ? OptionTexts{dimension->name()} : OptionTexts();
  };
  const auto set = [member](View& view, const std::string& text) {
    const Dimension dimension = Dimension::named(text);
    if (dimension.isParameter() && trimmed(dimension.parameter).empty()) refuseValue(text, "a field or a parameter");
    view.chart.*member = dimension;
  };
  return {.name = name, .use = use, .help = help, .get = get, .set = set};
}

ViewOption demandOption() {
  return {
      "demand",
      ViewOption::Use::Chart,
      "the GB/s that one node reads in training, in place of a measured figure",
      {},
      false,
      [](const View& view) { return view.chart.demand ? OptionTexts{exactText(*view.chart.demand)} : OptionTexts(); },
      [](View& view, const std::string& text) {
        view.chart.demand = parseNumber(text);
        if (!(view.chart.demand >= 1e-6 && view.chart.demand <= 1e6))
          refuseValue(text, "GB/s as a number above zero, such as 2.5");
      }};
}

ViewOption targetOption() {
  const auto get = [](const View& view) {
    return view.chart.target ? OptionTexts{exactText(*view.chart.target)} : OptionTexts();
  };
  const auto set = [](View& view, const std::string& text) {
    view.chart.target = parseNumber(text);
    if (!(view.chart.target >= 1e-9 && view.chart.target <= 1e15))
      refuseValue(text, "a number above zero in the score's own unit, such as 5 for 5 minutes to train");
  };
  return {.name = "target",
          .help = "For sizing: the score that a system must reach, in the score's unit, as in 5 for 5 minutes to train",
          .get = get,
          .set = set};
}

ViewOption thresholdOption() {
  const auto get = [](const View& view) {
    return view.chart.threshold ? OptionTexts{exactText(*view.chart.threshold)} : OptionTexts();
  };
  const auto set = [](View& view, const std::string& text) {
    std::string_view number = trimmed(text);
    if (number.ends_with('%')) number.remove_suffix(1);
    view.chart.threshold = parseNumber(trimmed(number));
    if (!(view.chart.threshold >= 0 && view.chart.threshold <= 1000))
      refuseValue(text, "a percentage from 0 to 1000, such as 10");
  };
  return {.name = "threshold",
          .help = "For history and compare: the smallest change that counts; by default 5",
          .get = get,
          .set = set};
}

ViewOption priceOption() {
  const auto get = [](const View& view) {
    OptionTexts prices;
    for (const auto& [model, price] : view.chart.prices) prices.push_back(model + "=" + exactText(price));
    return prices;
  };
  const auto set = [](View& view, const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const std::string model(trimmed(std::string_view(text).substr(0, equals)));
    std::string_view amount = equals == std::string::npos ? "" : trimmed(std::string_view(text).substr(equals + 1));
    if (amount.starts_with('$')) amount.remove_prefix(1);
    const std::optional<double> price = parseNumber(amount);
    if (model.empty() || !(price >= 1e-6 && price <= 1e6))
      refuseValue(text, "an accelerator's model and its price in dollars an hour, as in H100=2.50");
    std::erase_if(view.chart.prices, [&model](const auto& known) { return squashed(known.first) == squashed(model); });
    view.chart.prices[model] = *price;
  };
  return {
      .name = "price",
      .help = "For sizing and --per dollar: what one accelerator of a model costs in dollars an hour, as in H100=2.50",
      .repeats = true,
      .get = get,
      .set = set};
}

ViewOption highlightOption() {
  const auto get = [](const View& view) {
    return OptionTexts(view.chart.highlight.begin(), view.chart.highlight.end());
  };
  const auto set = [](View& view, const std::string& text) { view.chart.highlight.insert(canonicalHighlight(text)); };
  return {.name = "highlight",
          .help =
              "Draws these results in the brand's colour and the rest in grey, as in submitter=Dell; ours is the "
              "brand's submitter",
          .repeats = true,
          .get = get,
          .set = set};
}

}  // namespace

void addFigureOptions(std::vector<ViewOption>& options) {
  options.insert(
      options.end(),
      {withChartsInHelp(choiceOption<ScalingMeasure>("measure", "the figure to show",
                                                     [](auto& view) -> auto& { return view.chart.measure; })),
       withChartsInHelp(choiceOption<SizeUnit>("by", "the unit of system size",
                                               [](auto& view) -> auto& { return view.chart.sizeUnit; })),
       withChartsInHelp(choiceOption<Track>("track", "what to follow from round to round",
                                            [](auto& view) -> auto& { return view.chart.track; })),
       withChartsInHelp(choiceOption<Progress>("progress", "quality against time or samples, or the split of the time",
                                               [](auto& view) -> auto& { return view.chart.progress; })),
       choiceOption<Marks>("marks", "How a chart of rows draws a score",
                           [](auto& view) -> auto& { return view.chart.marks; }),
       choiceOption<Scale>("scale", "Whether the axes are logarithmic",
                           [](auto& view) -> auto& { return view.chart.scale; }),
       withChartsInHelp(dimensionOption("group-by", "the field or parameter that makes the sections or series",
                                        &ChartRequest::groupBy)),
       dimensionOption("colour-by", "The field or parameter that the colours tell apart", &ChartRequest::colourBy),
       highlightOption(),
       dimensionOption("compare", "The field or parameter whose values speed-up, throughput and gains compare",
                       &ChartRequest::compare, ViewOption::Use::Both),
       withChartsInHelp(textOption("over", ViewOption::Use::Chart,
                                   "the value of --compare that is the 1x baseline, such as H200",
                                   [](auto& view) -> auto& { return view.chart.over; })),
       targetOption(), thresholdOption(), priceOption(),
       choiceOption<Per>(
           "per", "Divides each score by its accelerators, its measured energy or its cost",
           [](auto& view) -> auto& { return view.chart.per; }, ViewOption::Use::Both),
       withChartsInHelp(demandOption()),
       rangeOption("range", "The ends of the figures' axis, as in 10:50",
                   [](auto& view) -> auto& { return view.chart.zoom.value; }),
       rangeOption("x-range", "The ends of the other axis, in a chart that has one",
                   [](auto& view) -> auto& { return view.chart.zoom.x; })});
}

}  // namespace pitwall
