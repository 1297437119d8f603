#include <algorithm>

#include "core/model/result_ref.h"
#include "core/view/option_makers.h"

namespace pitwall {
namespace {

ResultId idFrom(const std::string& text) {
  const Count id = asCount(parseNumber(text));
  if (!id || *id < 1) refuseValue(text, "a result's ref or id, as `pitwall show` prints them");
  return *id;
}

std::string filterHelp(Field field) {
  switch (field) {
    case Field::Round: return "Such as 1.0";
    case Field::Benchmark: return "Such as resnet or bert";
    case Field::Accelerator: return "A model (A100), a full name (A100-PCIe-40GB), or a glob";
    case Field::Accelerators: return "The total over all nodes";
    case Field::Interconnect: return join(allNames<Interconnect>(), ", ");
    case Field::Division: return "closed, open";
    case Field::Category: return "available, preview, research";
    case Field::Source: return "A path that `pitwall imports` lists, or catalog";
    case Field::Framework: return "A glob, such as 'pytorch*'";
    case Field::System: return "A glob on the system's id";
    case Field::Id: return "As `pitwall results` shows it";
    case Field::Scenario: return "Such as Offline or Server; for fio, read or randread";
    case Field::Machine: return "The nodes of a run that Pitwall started, as in gpu1,gpu2";
    case Field::Where: return "A parameter's value, as in sequence_length=128";
    case Field::Ref: return "Like an id, but the same in every database";
    default: return "";
  }
}

OptionTexts filterChoices(Field field) {
  switch (field) {
    case Field::Origin: return allNames<Origin>();
    case Field::Suite: return allNames<Suite>();
    case Field::Status: return allNames<Status>();
    default: return {};
  }
}

ViewOption filterOption(Field field) {
  const OptionTexts choices = filterChoices(field);
  return {nameOf(field),
          ViewOption::Use::Filter,
          filterHelp(field),
          choices,
          true,
          [field](const View& view) {
            const std::set<std::string> chosen = view.filter.chosen(field);
            return OptionTexts(chosen.begin(), chosen.end());
          },
          [field](View& view, const std::string& text) { view.filter.addTyped(field, text); }};
}

std::string columnNamed(const std::string& name) {
  OptionTexts names;
  for (const ListColumn& column : allListColumns()) names.emplace_back(column.name);
  if (findListColumn(name) == nullptr) refuseValue(name, "one of " + joinNonEmpty(names, ", "), names);
  return name;
}

ViewOption pickOption() {
  const auto get = [](const View& view) {
    OptionTexts names(view.pickedRefs.begin(), view.pickedRefs.end());
    for (const ResultId id : view.picked) names.push_back(std::to_string(id));
    return names.empty() ? names : OptionTexts{joinNonEmpty(names, ",")};
  };
  const auto set = [](View& view, const std::string& text) {
    for (const std::string& name : splitNonEmpty(text, ',')) {
      if (looksLikeRef(name)) {
        view.pickedRefs.insert(name);
      } else {
        view.picked.insert(idFrom(name));
      }
    }
  };
  return {.name = "pick",
          .help = "Refs or ids of the results to draw, as in 3,4,7. A single one brings its series or pair along",
          .repeats = true,
          .get = get,
          .set = set};
}

ViewOption baselineOption() {
  const auto get = [](const View& view) {
    if (!view.baselineRef.empty()) return OptionTexts{view.baselineRef};
    return view.baseline == 0 ? OptionTexts() : OptionTexts{std::to_string(view.baseline)};
  };
  const auto set = [](View& view, const std::string& text) {
    const bool isRef = looksLikeRef(text);
    view.baseline = isRef ? 0 : idFrom(text);
    view.baselineRef = isRef ? text : "";
  };
  return {.name = "baseline", .help = "The ref or id of the result to state ratios to", .get = get, .set = set};
}

}  // namespace

void addSelectionOptions(std::vector<ViewOption>& options) {
  for (const std::string& name : allNames<Field>()) options.push_back(filterOption(*enumNamed<Field>(name)));
  options.push_back(textOption("search", ViewOption::Use::Filter, "Words in names, notes or tags",
                               [](auto& view) -> auto& { return view.filter.search; }));
  options.push_back(pickOption());
  options.push_back(baselineOption());
  options.push_back({"limit",
                     ViewOption::Use::Both,
                     "The most results, series, pairs or systems to show",
                     {},
                     false,
                     [](const View& view) {
                       return view.chart.limit ? OptionTexts{std::to_string(*view.chart.limit)} : OptionTexts();
                     },
                     [](View& view, const std::string& text) { view.chart.limit = countWithin(text, 1, 1'000'000); }});
  options.push_back(
      {"columns",
       ViewOption::Use::Table,
       "The columns of a results table, as in system,value,nodes",
       {},
       false,
       [](const View& view) { return view.columns.empty() ? OptionTexts() : OptionTexts{join(view.columns, ",")}; },
       [](View& view, const std::string& text) {
         view.columns.clear();
         std::ranges::transform(splitNonEmpty(text, ','), std::back_inserter(view.columns), columnNamed);
       }});
  options.push_back({"sort",
                     ViewOption::Use::Table,
                     "The column to sort by, as in value or value:descending",
                     {},
                     false,
                     [](const View& view) {
                       if (view.sort.column.empty()) return OptionTexts();
                       return OptionTexts{view.sort.column + (view.sort.descending ? ":descending" : "")};
                     },
                     [](View& view, const std::string& text) {
                       view.sort.descending = text.ends_with(":descending");
                       view.sort.column = columnNamed(view.sort.descending ? text.substr(0, text.rfind(':')) : text);
                     }});
}

}  // namespace pitwall
