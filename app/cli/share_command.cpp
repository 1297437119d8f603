#include <fmt/format.h>

#include <filesystem>
#include <iostream>

#include "app/cli/commands.h"
#include "app/runs/run_follower.h"
#include "app/services/explorer.h"
#include "app/services/output_file.h"
#include "app/services/saved_views.h"
#include "app/sharing/share_plan.h"
#include "core/analysis/figures.h"
#include "core/bundle/bundle_names.h"
#include "core/model/text.h"
#include "core/view/no_match.h"

namespace pitwall {
namespace {

struct ShareOptions {
  std::shared_ptr<Filter> filter;
  std::string output;
  std::string name;
  std::vector<std::string> views;
  std::vector<std::string> posts;
  bool withLogs = false;
  bool resultsOnly = false;
  bool isDryRun = false;
};

ShareRequest shareRequestOf(const ShareOptions& options) {
  const bool hasFilter = !options.filter->isEmpty();
  const bool namesDocuments = !options.views.empty() || !options.posts.empty();
  const std::string stem = std::filesystem::path(options.output).stem();
  ShareRequest request{.name = options.name.empty() ? toPlainName(stem) : std::string(trimmed(options.name)),
                       .chosen = {.filter = *options.filter},
                       .withLogs = options.withLogs};
  if (hasFilter || namesDocuments) request.scope = hasFilter ? ShareScope::Chosen : ShareScope::Needed;
  if (namesDocuments || options.resultsOnly) {
    request.views = options.views;
    request.posts.emplace(options.posts.begin(), options.posts.end());
  }
  // A post has its brand beside it.
  request.withBrand = !options.resultsOnly && (hasFilter || options.posts.empty() || !options.views.empty());
  return request;
}

void requireMatches(Database& database, const Filter& filter) {
  if (filter.isEmpty()) return;
  const ResultSnapshot snapshot = loadSnapshot(database);
  if (snapshot->matching(withIds(filter, database)).empty()) throw noMatch(*snapshot, filter);
  printWarnings(misspeltValuesOf(*snapshot, filter));
}

void share(Session& session, const ShareOptions& options) {
  if (options.output.empty() && !options.isDryRun) throw CLI::RequiredError("-o");
  if (!options.isDryRun) checkOutputFile(options.output);
  Database& database = session.database();
  refreshRuns(database);
  requireMatches(database, *options.filter);
  const SharePlan plan = planShare(database, shareRequestOf(options));
  printWarnings(plan.warnings);
  if (plan.isEmpty()) {
    throw Error("There is nothing of your own to share.",
                "Import or measure results first, or choose published ones with a filter.");
  }
  std::ostream& stream = !options.isDryRun && isOutputStream(options.output) ? std::cerr : std::cout;
  for (const auto& [topic, text] : summaryOf(plan)) stream << fmt::format("{:<13}{}\n", topic, printable(text));
  stream.flush();
  if (options.isDryRun) return;
  const std::size_t bytes = writeBundle(plan, options.output);
  std::cerr << printable(fmt::format("Wrote {} ({}).", options.output, formatBytes(static_cast<double>(bytes))))
            << '\n';
}

}  // namespace

void addShareCommand(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "share",
      "Write results, views and posts into one file for a colleague\n"
      "Without a filter, --post or --view, it takes all that you have imported, measured, edited and written. With a "
      "filter, it takes the results that match, and the views and posts that show them and no others of yours.\n"
      "It first prints what the file holds. Node profiles, likely secrets and local paths are left out. "
      "`pitwall import` reads the file.",
      {{"Everything", "pitwall share --name Ada -o ada.pitwall"},
       {"All that it takes to check one post, down to the logs",
        "pitwall share --post launch.md --logs -o launch.pitwall"},
       {"See what a filter would hand over", "pitwall share --tag blog --dry-run"}});
  auto options = std::make_shared<ShareOptions>();
  command->add_option("-o,--output", options->output, "The file to write, such as results.pitwall")->type_name("FILE");
  command
      ->add_option("--name", options->name, "What the receiver's Pitwall calls this source; by default the file's name")
      ->type_name("NAME")
      ->check([](const std::string& name) {
        return isPlainName(trimmed(name)) ? "" : "a name has 1 to 80 bytes, no slash, and no dot at its start";
      });
  CLI::Option* post = command->add_option("--post", options->posts, "A post to share, with its results; may repeat");
  post->type_name("FILE")->allow_extra_args(false);
  CLI::Option* view =
      command->add_option("--view", options->views, "A saved view to share, with its results; may repeat");
  view->type_name("NAME")->allow_extra_args(false);
  command->add_flag("--results-only", options->resultsOnly, "Leave out views, posts and the brand")
      ->excludes(post, view);
  command->add_flag("--logs", options->withLogs, "Add the results' logs, with likely secrets and paths masked");
  command->add_flag("--dry-run", options->isDryRun, "Print what the file would hold, and write nothing");
  options->filter = addFilterOptions(*command);
  command->callback([&session, options] { share(session, *options); });
}

}  // namespace pitwall
