#include "app/cli/commands.h"

#include <unistd.h>

#include <iostream>
#include <utility>

#include "app/cli/follow.h"
#include "app/runs/run_follower.h"
#include "app/services/library.h"
#include "app/services/saved_views.h"
#include "core/model/text.h"
#include "core/run/run_spec.h"
#include "core/table/list_columns.h"
#include "core/view/no_match.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// What help and completion need of a view's option, beyond what the view knows.
struct ValueHint {
  std::string name = "NAME";
  std::string help;  ///< For an option that has none.
  std::vector<std::string> offers;
};

ValueHint hintFor(const std::string& option) {
  static const std::map<std::string, ValueHint> hints = [] {
    std::vector<std::string> columns;
    for (const ListColumn& column : allListColumns()) columns.emplace_back(column.name);
    std::vector<std::string> sizes(sizePresets.size());
    std::ranges::transform(sizePresets, sizes.begin(), &SizePreset::name);
    return std::map<std::string, ValueHint>{{"round", {"ROUND"}},
                                            {"submitter", {"NAME", "Such as Dell or NVIDIA"}},
                                            {"accelerators", {"N"}},
                                            {"nodes", {"N", "The system's number of nodes"}},
                                            {"interconnect", {"NAME", "", allNames<Interconnect>()}},
                                            {"division", {"NAME", "", {"closed", "open"}}},
                                            {"category", {"NAME", "", {"available", "preview", "research"}}},
                                            {"precision", {"NAME", "Such as fp32 or bf16", precisionNames()}},
                                            {"tag", {"TAG", "One that `pitwall annotate` or a sweep gave"}},
                                            {"source", {"PATH", "", {std::string(catalogSource)}}},
                                            {"framework", {"GLOB"}},
                                            {"system", {"GLOB"}},
                                            {"id", {"ID"}},
                                            {"search", {"WORDS"}},
                                            {"machine", {"NODE,..."}},
                                            {"where", {"NAME=VALUE"}},
                                            {"ref", {"REF"}},
                                            {"pick", {"REF,..."}},
                                            {"baseline", {"REF"}},
                                            {"limit", {"N"}},
                                            {"columns", {"NAME,...", "", columns}},
                                            {"sort", {"COLUMN", "", columns}},
                                            {"group-by", {"FIELD", "", Dimension::fieldNames()}},
                                            {"colour-by", {"FIELD", "", Dimension::fieldNames()}},
                                            {"compare", {"FIELD", "", Dimension::fieldNames()}},
                                            {"highlight", {"FIELD=VALUE", "", {"ours"}}},
                                            {"demand", {"GB/S"}},
                                            {"threshold", {"PERCENT"}},
                                            {"range", {"MIN:MAX"}},
                                            {"x-range", {"MIN:MAX"}},
                                            {"title", {"TEXT"}},
                                            {"subtitle", {"TEXT"}},
                                            {"rename", {"OLD=>NEW"}},
                                            {"hide", {"SERIES"}},
                                            {"size", {"SIZE", "", sizes}},
                                            {"pixel-ratio", {"N"}}};
  }();
  return hints.contains(option) ? hints.at(option) : ValueHint();
}

void addViewOption(CLI::App& command, const ViewOption& option, const std::function<void(const std::string&)>& take) {
  const auto takeAll = [take, isSource = option.name == nameOf(Field::Source)](const std::vector<std::string>& values) {
    for (const std::string& value : values) take(isSource && value != catalogSource ? storedPath(value) : value);
  };
  const std::string flag = "--" + option.name + (option.name == "colour-by" ? ",--color-by" : "");
  const ValueHint hint = hintFor(option.name);
  const std::string& help = option.help.empty() ? hint.help : option.help;
  CLI::Option* added =
      option.repeats
          ? command.add_option_function<std::vector<std::string>>(flag, takeAll, help)->allow_extra_args(false)
          : command.add_option_function<std::string>(flag, take, help);
  // A colon would end the name of a type, so the help gets the name separately.
  added->type_name(hint.name)->option_text(hint.name)->group(
      option.use == ViewOption::Use::Filter ? "Filters (each may repeat: any value of one flag, and all flags together)"
                                            : "What is shown, and how");
  if (!option.choices.empty()) added->transform(oneOfInAnyCase(option.choices));
  if (!hint.offers.empty()) added->check(offering(hint.offers));
  added->check([&option](const std::string& value) {
    try {
      View scratch;
      option.set(scratch, value);
      return std::string();
    } catch (const Error& error) {
      return std::string(error.what());
    }
  });
}

}  // namespace

std::shared_ptr<Filter> addFilterOptions(CLI::App& command) {
  auto view = std::make_shared<View>();
  for (const ViewOption& option : viewOptions()) {
    if (option.use == ViewOption::Use::Filter)
      addViewOption(command, option, [view, &option](const std::string& value) { option.set(*view, value); });
  }
  return {view, &view->filter};
}

std::shared_ptr<OptionValues> addViewOptions(CLI::App& command, const std::set<ViewOption::Use>& uses) {
  auto values = std::make_shared<OptionValues>();
  for (const ViewOption& option : viewOptions()) {
    if (uses.contains(option.use))
      addViewOption(command, option,
                    [values, &option](const std::string& value) { values->emplace_back(option.name, value); });
  }
  return values;
}

std::shared_ptr<OptionValues> addNamedViewOption(CLI::App& command, const std::string& name) {
  auto values = std::make_shared<OptionValues>();
  addViewOption(command, *std::ranges::find(viewOptions(), name, &ViewOption::name),
                [values, name](const std::string& value) { values->emplace_back(name, value); });
  return values;
}

ResultIndex currentResults(Session& session) {
  for (const Launch& run : refreshRuns(session.database())) {
    if (run.isAsLastSeen) printNotices(run);  // It may have a result that is missing here.
  }
  return ResultIndex(loadResults(session.database()));
}

std::vector<Result> matchingResults(const ResultIndex& index, const Filter& filter) {
  std::vector<Result> results;
  for (const Result* result : index.matching(filter)) results.push_back(*result);
  if (!results.empty()) printWarnings(misspeltValuesOf(index, filter));
  return results;
}

std::vector<Result> requireResults(Session& session, const Filter& filter) {
  const ResultIndex index = currentResults(session);
  std::vector<Result> results = matchingResults(index, withIds(filter, session.database()));
  if (results.empty()) throw noMatch(index, filter);
  return results;
}

void showProgress(const std::string& text) {
  static bool isShown = false;
  if (::isatty(STDERR_FILENO) != 0 && (std::exchange(isShown, !text.empty()) || isShown))
    std::cerr << "\r\033[K" << printable(text) << std::flush;
}

void printWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "warning: " << printable(warning) << '\n';
}

void printDiagnostics(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += printable(diagnostic.toText()) + '\n';
  std::cerr << text;
}

}  // namespace pitwall
