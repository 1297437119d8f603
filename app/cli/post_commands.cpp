#include <iostream>

#include "app/cli/commands.h"
#include "app/runs/run_follower.h"
#include "app/services/report.h"
#include "app/services/saved_views.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

void addReport(CLI::App& app, Session& session) {
  struct Options {
    std::vector<std::string> views;
    std::string folder;
    std::string title;
    std::string images = "png";
  };
  CLI::App* command = addCommand(app, "report", "Write saved views into a folder, as Markdown and HTML pages",
                                 {{"A post from a saved view; name more, and they follow in order",
                                   "pitwall report Scaling --title 'Gaudi in v1.1' -o post"}});
  auto options = std::make_shared<Options>();
  command->add_option("VIEW", options->views, "The names of saved views, in order; by default all");
  command->add_option("-o,--output", options->folder, "Where the pages and their images go")
      ->type_name("FOLDER")
      ->required();
  command->add_option("--title", options->title, "The pages' heading");
  command->add_option("--images", options->images, "The charts' format; by default png")
      ->type_name("FORMAT")
      ->check(oneOf({"png", "svg"}));
  command->callback([&session, options] {
    session.graphics.require();
    Database& database = session.database();
    refreshRuns(database);
    std::vector<ReportPart> parts;
    {
      const auto transaction = database.reading();
      Explorer explorer(loadSnapshot(database));
      parts = drawReport(database, explorer, options->views.empty() ? savedViewNames(database) : options->views);
    }
    const Exported report = writeReport(parts, options->title, options->folder,
                                        *enumNamed<ExportFormat>(options->images), session.graphics.renderImage);
    printWarnings(report.warnings);
    std::cout << printable(report.files[0]) << '\n' << printable(report.files[1]) << '\n';
  });
}

}  // namespace

void addPostCommands(CLI::App& app, Session& session) { addReport(app, session); }

}  // namespace pitwall
