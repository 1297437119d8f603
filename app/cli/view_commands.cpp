#include <algorithm>
#include <iostream>
#include <limits>

#include "app/cli/commands.h"
#include "app/runs/run_follower.h"
#include "app/services/brand_files.h"
#include "app/services/explorer.h"
#include "app/services/saved_views.h"
#include "app/services/view_validation.h"
#include "core/chart/chart_registry.h"
#include "core/model/spelling.h"
#include "core/model/text.h"
#include "core/view/ineffective_options.h"
#include "core/view/no_match.h"
#include "core/view/view_options.h"
#include "core/view/view_refs.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

/// The arguments that `chart` and `table` share.
struct ViewArguments {
  std::shared_ptr<OptionValues> options;
  std::string kind;
  std::string savedName;
  std::string saveAs;
  std::string file;
  std::string brand;
};

std::shared_ptr<ViewArguments> addViewArguments(CLI::App& command, ViewOption::Use use,
                                                const std::vector<std::string>& kinds) {
  auto arguments = std::make_shared<ViewArguments>();
  command.add_option("KIND", arguments->kind)->check(oneOf(kinds));
  command.add_option("--view", arguments->savedName, "Starts from a saved view, which the other options add to")
      ->type_name("NAME");
  command.add_option("--save", arguments->saveAs, "Saves it as a view, for the window and for `pitwall report`")
      ->type_name("NAME");
  command.add_option("--brand", arguments->brand, "A brand's .toml file, or none; by default the database's brand")
      ->type_name("FILE");
  arguments->options = addViewOptions(command, {ViewOption::Use::Filter, ViewOption::Use::Both, use});
  return arguments;
}

View viewOf(const ViewArguments& arguments, const std::string& command, Session& session) {
  if (arguments.kind.empty() && arguments.savedName.empty())
    throw CLI::RequiredError("The kind of " + command + ", or --view,");
  OptionValues options = *arguments.options;
  if (!arguments.kind.empty()) options.emplace(options.begin(), command, arguments.kind);
  if (!arguments.savedName.empty()) options = addedToSavedView(session.database(), arguments.savedName, options);
  View view = withIds(viewFrom(options), session.database());
  if (view.table.has_value() != (command == "table")) {
    throw Error("The view \"" + arguments.savedName + "\" is not a " + command + ".",
                view.table ? "Use `pitwall table`." : "Use `pitwall chart`.");
  }
  return view;
}

/// A saved view may keep the options of another kind that it once was, so only those that were typed count.
void warnOfIneffectiveOptions(const View& view, const OptionValues& typed, const Drawing& drawing) {
  std::set<std::string> given;
  for (const auto& [name, value] : typed) given.insert(name);
  printWarnings(drawing.table ? ineffectiveOptions(view, given, *drawing.table)
                              : ineffectiveOptions(view, given, drawing.chart));
}

/// Saves the view for --save. It is read again within the transaction, because the saved view that it starts from may
/// have changed while it was drawn.
void saveRequestedView(const ViewArguments& arguments, const std::string& command, Session& session) {
  auto transaction = session.database().writing();
  saveView(session.database(), arguments.saveAs, viewOf(arguments, command, session));
  transaction.commit();
}

/// Draws the view, and saves it if asked to. Throws Error if there is nothing to show.
/// The default limits only keep an image readable, so a data file gets all results, or all ranks of one.
Drawing drawAndSave(View view, const ViewArguments& arguments, bool isData, Session& session) {
  Database& database = session.database();
  if (!arguments.file.empty()) checkOutputFile(arguments.file);
  const BrandPtr brand = chosenBrand(arguments.brand, session.databasePath());
  refreshRuns(database);
  Drawing drawing;
  {
    const auto transaction = database.reading();
    Explorer explorer(loadSnapshot(database));
    requireKnownRefs(*arguments.options, database);
    const ResultList list = explorer.list(view);
    if (const auto unknown = unknownDimensionOf(view.chart, list.rows); unknown && !list.rows.empty())
      throw CLI::ValidationError(unknown->flag, choiceProblem(unknown->name, unknown->known));
    if (list.rows.empty() && view.table != TableKind::Accelerators) throw noMatch(*list.snapshot, view.filter);
    printWarnings(misspeltValuesOf(*list.snapshot, view.filter));
    requireBaseline(view, *list.snapshot);
    if (isData && !view.chart.limit) {
      const bool mayDrawRanks = view.chart.kind == &ranksChart;
      view.chart.limit = mayDrawRanks ? std::numeric_limits<std::size_t>::max() : explorer.snapshot()->results().size();
    }
    drawing = explorer.draw(view, database, brand);
  }
  if (!drawing.whyEmpty().empty()) throw Error(drawing.whyEmpty(), "");
  if (!arguments.saveAs.empty()) saveRequestedView(arguments, view.table ? "table" : "chart", session);
  // `pitwall brand` has warned of the database's own brand already.
  if (brand && !arguments.brand.empty() && !isData) printWarnings(brandWarnings(*brand));
  warnOfIneffectiveOptions(view, *arguments.options, drawing);
  if (const auto& leftOut = drawing.author().leftOut; !leftOut.empty())
    std::cerr << "Left out: " << joinNonEmpty(textsOf(leftOut), "; ") << ".\n";
  return drawing;
}

void addChart(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "chart",
      "Export a chart, with caption files beside an image\n"
      "It draws the results that the filters match. It needs KIND or --view, and -o or --save.",
      {{"One system's times to train", "pitwall chart time-to-train --system DSS8440x8A100-PCIE-40GB -o dell.png"},
       {"The numbers behind a chart of scaling",
        "pitwall chart scaling --submitter Habana --benchmark resnet -o gaudi.csv"},
       {"Keep a chart as a view, for the window and for reports",
        "pitwall chart scaling --submitter Habana --benchmark bert --save Scaling"}});
  const auto arguments = addViewArguments(*command, ViewOption::Use::Chart, allChartNames());
  command->add_option("-o,--output", arguments->file, "A .png, .svg or .pdf file, or .csv for the plotted numbers")
      ->type_name("FILE")
      ->check([](const std::string& file) {
        return exportFormatOf(file) ? "" : adviceOnEnding(file, allNames<ExportFormat>());
      });
  command->callback([&session, arguments] {
    if (arguments->file.empty() && arguments->saveAs.empty()) throw CLI::RequiredError("--output");
    const auto format = exportFormatOf(arguments->file);
    if (format && format != ExportFormat::Csv) session.graphics.require();
    const View view = viewOf(*arguments, "chart", session);
    const Drawing drawing = drawAndSave(view, *arguments, format == ExportFormat::Csv, session);
    printWarnings(format
                      ? exportChart(drawing.chart, view.style, arguments->file, session.graphics.renderImage).warnings
                      : drawing.author().notices);
  });
}

void addTable(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "table",
                                 "Print or export a table for publication, with its footnote\n"
                                 "It takes the results that the filters match. It needs KIND or --view.",
                                 {{"Some systems' hardware and software, in Markdown",
                                   "pitwall table testbed --round 1.0 --system 'DSS8440*' -o testbed.md"},
                                  {"Chosen columns, in order of the score",
                                   "pitwall table results --submitter Habana --columns system,value --sort value"}});
  const auto arguments = addViewArguments(*command, ViewOption::Use::Table, allNames<TableKind>());
  auto chosen = std::make_shared<OutputFormat>(OutputFormat::Table);
  const CLI::Option* formatOption =
      addFormatOption(*command, *chosen, "By default what the file's name says, or else table");
  command
      ->add_option("-o,--output", arguments->file, "A .md, .html, .csv, .json or .txt file; by default standard output")
      ->type_name("FILE");
  command->callback([&session, arguments, chosen, formatOption] {
    const std::string& file = arguments->file;
    const auto format = file.empty() || formatOption->count() > 0 ? *chosen : tableFormatOf(file);
    if (!format)
      throw CLI::ValidationError("--output",
                                 adviceOnEnding(file, {"md", "html", "csv", "json", "txt"}) + " Or give --format.");
    const TableSpec table =
        *drawAndSave(viewOf(*arguments, "table", session), *arguments, isDataFormat(*format), session).table;
    if (!file.empty()) exportTable(table, *format, file);
    if (file.empty() && arguments->saveAs.empty()) std::cout << table.text(*format);
    printWarnings(table.author.notices);
  });
}

void addViews(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(app, "views",
                                 "List the saved views, each with its command, or delete one\n"
                                 "A view is a chart or table with its filters and options. The window saves them, and "
                                 "so does --save of `pitwall chart` and `pitwall table`.",
                                 {{"List them", "pitwall views"}, {"Delete one", "pitwall views --delete Scaling"}});
  auto format = std::make_shared<OutputFormat>(OutputFormat::Table);
  auto nameToDelete = std::make_shared<std::string>();
  addFormatOption(*command, *format);
  const CLI::Option* deletion =
      command->add_option("--delete", *nameToDelete, "Delete this view, and list nothing")->type_name("NAME");
  command->callback([&session, format, nameToDelete, deletion] {
    if (deletion->count() > 0) return deleteSavedView(session.database(), *nameToDelete);
    OutputTable table{{"name", "kind", "command"}, {}};
    const std::vector<Result> results = listResults(session.database());
    for (const std::string& name : savedViewNames(session.database())) {
      const View view = withSweepsAsRefs(withRefs(savedView(session.database(), name), session.database()), results);
      table.rows.push_back(
          {name, view.kindName(), commandFor(view, view.kindName() + (view.table ? ".md" : ".png"), "")});
    }
    std::cout << tableText(table, *format);
  });
}

}  // namespace

void addViewCommands(CLI::App& app, Session& session) {
  addChart(app, session);
  addTable(app, session);
  addViews(app, session);
}

}  // namespace pitwall
