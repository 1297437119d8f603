#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "app/cli/commands.h"
#include "app/posts/post_checks.h"
#include "app/posts/post_files.h"
#include "app/posts/post_templates.h"
#include "app/posts/view_report.h"
#include "app/runs/run_follower.h"
#include "app/services/brand_files.h"
#include "app/services/saved_views.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr int faultFoundStatus = 3;

Explorer currentExplorer(Session& session) {
  refreshRuns(session.database());
  return Explorer(loadSnapshot(session.database()));
}

CLI::Option* addPostBrandOption(CLI::App& command, std::string& argument) {
  return command
      .add_option("--brand", argument,
                  "A brand file, or none; by default the brand.toml beside the post, or else the database's")
      ->type_name("FILE");
}

DrawnPost drawPostFile(const std::string& path, const std::string& brandArgument, Session& session) {
  std::string text = readPost(path).text;
  const std::string database = session.databasePath();
  const BrandPtr brand = brandArgument.empty() ? brandOfPost(path, database) : chosenBrand(brandArgument, database);
  Explorer explorer = currentExplorer(session);
  return drawPost(std::move(text), path, {explorer, session.database(), brand});
}

std::string checkLine(const std::string& path, const PostCheck& check) {
  const std::string place = check.line == 0 ? path : fmt::format("{}:{}", path, check.line);
  return printable(fmt::format("{}: {}: {}", place, nameOf(check.kind), check.text)) + '\n';
}

struct ReportArguments {
  std::vector<std::string> names;
  std::string folder;
  std::string title;
  std::string images = "png";
  std::string brand;
  std::vector<std::string> formats;
};

void reportOnPost(const ReportArguments& arguments, Session& session) {
  const std::string& path = arguments.names.front();
  if (arguments.names.size() > 1) throw CLI::ValidationError("VIEW", "Give one post, or the names of saved views.");
  if (!arguments.title.empty()) throw CLI::ValidationError("--title", "A post's title is its first heading.");
  const DrawnPost post = drawPostFile(path, arguments.brand, session);
  FigureRecord accepted;
  const std::vector<PostCheck> checks = checkPostAgainstItsRecord(post, session.database(), accepted);
  const auto errors = std::ranges::count(checks, PostCheck::Kind::Error, &PostCheck::kind);
  for (const PostCheck& check : checks) {
    if (errors > 0 ? check.kind == PostCheck::Kind::Error : check.kind != PostCheck::Kind::Passed)
      std::cerr << checkLine(path, check);
  }
  if (errors > 0) throw Error("The post has " + countOf(errors, "error") + ", so nothing was exported.", "");
  PostExportRequest request{.folder = arguments.folder, .imageFormat = *enumNamed<ExportFormat>(arguments.images)};
  if (!arguments.formats.empty()) request.formats.clear();
  for (const std::string& format : arguments.formats) request.formats.insert(*enumNamed<PostFormat>(format));
  const Exported exported = exportPost(post, request, session.graphics.renderImage, session.graphics.renderPdf);
  printWarnings(exported.warnings);
  try {
    writeFigureRecord(path, post.record());
  } catch (const Error& error) {
    printWarnings({"Later changes to the figures will not be pointed out. " + error.cause()});
  }
  for (std::size_t index = 0; index < request.formats.size(); ++index)
    std::cout << printable(exported.files[index]) << '\n';
}

void reportOnViews(const ReportArguments& arguments, Session& session) {
  if (!arguments.formats.empty()) throw CLI::ValidationError("--format", "It applies only to a post.");
  Database& database = session.database();
  const BrandPtr brand = chosenBrand(arguments.brand, session.databasePath());
  Explorer explorer = currentExplorer(session);
  const DrawnPost report = drawReport(arguments.names.empty() ? savedViewNames(database) : arguments.names,
                                      arguments.title, {explorer, database, brand});
  const Exported exported =
      writeReport(report, arguments.folder, *enumNamed<ExportFormat>(arguments.images), session.graphics.renderImage);
  printWarnings(exported.warnings);
  std::cout << printable(exported.files[0]) << '\n' << printable(exported.files[1]) << '\n';
}

void addReport(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "report",
      "Export a post or saved views into a folder\n"
      "A post is a Markdown file in which each fenced `pitwall` block is a figure. It is written as Markdown, as one "
      "self-contained HTML page, as an HTML fragment and as PDF. Saved views are written as Markdown and HTML.",
      {{"A post in every format", "pitwall report dell.md -o post"},
       {"A page from a saved view; name more, and they follow in order",
        "pitwall report Scaling --title 'Gaudi in v1.1' -o post"}});
  auto arguments = std::make_shared<ReportArguments>();
  command->add_option("VIEW", arguments->names,
                      "A post's .md file, or the names of saved views, in order; by default all views");
  command->add_option("-o,--output", arguments->folder, "Where the pages and their images go")
      ->type_name("FOLDER")
      ->required();
  command->add_option("--format", arguments->formats, "For a post: write only this format. It may repeat")
      ->type_name("FORMAT")
      ->allow_extra_args(false)
      ->check(oneOf(allNames<PostFormat>()));
  command->add_option("--title", arguments->title, "For saved views: the pages' heading");
  command->add_option("--images", arguments->images, "The charts' format; by default png")
      ->type_name("FORMAT")
      ->check(oneOf({"png", "svg"}));
  addPostBrandOption(*command, arguments->brand);
  command->callback([&session, arguments] {
    session.graphics.require();
    // A saved view may have a name that ends in .md, and scripts rely on it.
    const std::vector<std::string> views = savedViewNames(session.database());
    const auto isPost = [&views](const std::string& name) {
      return isNameOfPost(name) && std::ranges::count(views, name) == 0;
    };
    std::ranges::any_of(arguments->names, isPost) ? reportOnPost(*arguments, session)
                                                  : reportOnViews(*arguments, session);
  });
}

/// Adds the filters, and the options that choose results and what to compare them by.
std::shared_ptr<OptionValues> addChoiceOptions(CLI::App& command, bool withBaseline) {
  auto options = addViewOptions(command, {ViewOption::Use::Filter, ViewOption::Use::Both, ViewOption::Use::Chart});
  for (const ViewOption& option : viewOptions()) {
    const bool isWanted = isOptionOfValues(option) && (withBaseline || option.name != "baseline");
    if (CLI::Option* added = command.get_option_no_throw("--" + option.name); added != nullptr && !isWanted)
      command.remove_option(added);
  }
  return options;
}

void addDraft(CLI::App& post, Session& session) {
  std::string description = "Draft a post on the results that the filters match\nThe templates are:";
  for (const std::string& name : allNames<PostTemplate>())
    description += fmt::format("\n{}: {}.", name, titleOf(*enumNamed<PostTemplate>(name)));
  CLI::App* command =
      addCommand(post, "draft", description,
                 {{"Launch day", "pitwall post draft round --round 5.1 --submitter Dell -o dell.md"},
                  {"Two GPUs", "pitwall post draft generations --accelerator H200 --accelerator B200"}});
  auto kind = std::make_shared<std::string>();
  auto file = std::make_shared<std::string>();
  command->add_option("TEMPLATE", *kind)->required()->check(oneOf(allNames<PostTemplate>()));
  command->add_option("-o,--output", *file, "A new .md file; by default standard output")
      ->type_name("FILE")
      ->check([](const std::string& name) { return isNameOfPost(name) ? "" : "End the name in .md."; });
  const auto options = addChoiceOptions(*command, false);
  command->callback([&session, kind, file, options] {
    std::error_code ignored;
    if (std::filesystem::exists(*file, ignored))
      throw Error(printable(*file) + " exists, and a draft would replace its text.",
                  "Choose another name, or delete it.");
    Explorer explorer = currentExplorer(session);
    const PostSources sources{explorer, session.database(), brandOfPost(*file, session.databasePath())};
    const std::string text = draftPost(*enumNamed<PostTemplate>(*kind), viewFrom(*options), sources);
    if (file->empty()) {
      std::cout << text;
      return;
    }
    writePost(*file, {text});
    writeFigureRecord(*file, drawPost(text, *file, sources).record());
  });
}

void addPostCheck(CLI::App& post, Session& session) {
  CLI::App* command = addCommand(
      post, "check",
      "List what to look at before publishing a post\n"
      "It lists faults, figures that have changed since the last export, broken rules of MLCommons, missing result "
      "IDs, "
      "unverified figures, and differences that are within the runs' scatter. The exit status is 3 if there is a "
      "fault, a change or a broken rule.",
      {{"Check a post", "pitwall post check my-post.md"}});
  auto file = std::make_shared<std::string>();
  auto brand = std::make_shared<std::string>();
  auto format = std::make_shared<OutputFormat>(OutputFormat::Table);
  command->add_option("POST", *file, "The Markdown file")->type_name("FILE")->required();
  addPostBrandOption(*command, *brand);
  addFormatOption(*command, *format);
  command->callback([&session, file, brand, format] {
    FigureRecord accepted;
    OutputTable table{{"kind", "line", "text"}, {}};
    for (const PostCheck& check :
         checkPostAgainstItsRecord(drawPostFile(*file, *brand, session), session.database(), accepted)) {
      if (check.kind <= PostCheck::Kind::Rule) session.exitStatus = faultFoundStatus;
      if (*format == OutputFormat::Table) std::cout << checkLine(*file, check);
      table.rows.push_back({nameOf(check.kind), check.line == 0 ? Count() : Count(check.line), check.text});
    }
    if (*format != OutputFormat::Table) std::cout << tableText(table, *format);
  });
}

void addPostList(CLI::App& post, Session& session) {
  addCommand(post, "list", "List the posts in the database's folder of posts", {{"List them", "pitwall post list"}})
      ->callback([&session] {
        for (const std::filesystem::path& path : postsOf(session.databasePath()))
          std::cout << printable(path.string()) << '\n';
      });
}

void addValue(CLI::App& app, Session& session) {
  std::string description =
      "Print a score, ratio or rank as it stands in a post\n"
      "In a post, the same command between backticks is a live value. The kinds are:";
  for (const std::string& name : allNames<ValueKind>())
    description += fmt::format("\n{}: {}.", name, describeValue(*enumNamed<ValueKind>(name)));
  CLI::App* command = addCommand(
      app, "value", description,
      {{"The best score in a benchmark", "pitwall value best --round 5.1 --submitter Dell --benchmark retinanet"},
       {"One round over another", "pitwall value ratio --submitter Habana --compare round --over 1.0"}});
  auto kind = std::make_shared<std::string>();
  command->add_option("KIND", *kind)->required()->check(oneOf(allNames<ValueKind>()));
  const auto options = addChoiceOptions(*command, true);
  auto reruns = std::make_shared<std::string>();
  command->add_option("--reruns", *reruns, "With latest, a rerun takes the place of the result that it repeats")
      ->type_name("NAME")
      ->check(oneOf({"latest", "all"}));
  command->callback([&session, kind, options, reruns] {
    Explorer explorer = currentExplorer(session);
    const auto oneState = session.database().reading();
    const std::string span = valueSpan(*enumNamed<ValueKind>(*kind), viewFrom(*options), *reruns == "latest");
    const DrawnItem item = drawPostItem(span, {explorer, session.database(), nullptr});
    if (item.error) throw Error(item.error->cause, item.error->nextStep);
    printWarnings(item.warnings);
    printWarnings(item.value->notices);
    std::cout << item.value->text << '\n';
  });
}

}  // namespace

void addPostCommands(CLI::App& app, Session& session) {
  addValue(app, session);
  CLI::App& post = *addCommand(app, "post", "Draft, check and list posts\n`pitwall report` exports one.",
                               {{"Draft one", "pitwall post draft round --round 5.1 --submitter Dell -o dell.md"}});
  post.require_subcommand(1);
  addDraft(post, session);
  addPostCheck(post, session);
  addPostList(post, session);
  addReport(app, session);
}

}  // namespace pitwall
