#include <algorithm>
#include <iostream>

#include "app/cli/commands.h"
#include "app/services/brand_files.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

struct BrandArguments {
  std::string file;
  std::string use;
  std::string output;
  bool clear = false;
  OutputFormat format = OutputFormat::Table;
};

void printBrand(const Brand& brand, const std::string& file, OutputFormat format) {
  std::vector<std::string> colours;
  std::ranges::transform(brand.palette, std::back_inserter(colours), hexOf);
  const OutputTable table{.columns = {"setting", "value"},
                          .rows = {{"file", file},
                                   {"submitter", brand.submitter},
                                   {"palette", join(colours, " ")},
                                   {"font", brand.fontFamily},
                                   {"logo", brand.logo ? brand.logo->name : ""},
                                   {"source", brand.sourceLine}}};
  std::cout << tableText(table, format);
  printWarnings(brandWarnings(brand));
}

void clearBrand(const std::string& databasePath) {
  const std::filesystem::path kept = clearDatabaseBrand(databasePath);
  std::cerr << (kept.empty() ? "The database has no brand."
                             : "The brand is off. Its file is kept as " + printable(kept.string()) + ".")
            << '\n';
}

void runBrandCommand(const BrandArguments& arguments, const std::string& databasePath) {
  if (arguments.clear) return clearBrand(databasePath);
  const std::string own = brandFileOf(databasePath);
  if (!arguments.use.empty()) setDatabaseBrand(*loadBrand(arguments.use), databasePath, arguments.use);
  const BrandPtr brand = arguments.file.empty() ? databaseBrand(databasePath) : loadBrand(arguments.file);
  if (!brand) {
    const std::string advice = "Set one with `pitwall brand --use FILE.toml`, or with Edit > Brand in the window.";
    if (!arguments.output.empty()) throw Error("The database has no brand.", advice);
    std::cerr << "The database has no brand. " << advice << '\n';
    return;
  }
  const std::string& file = arguments.file.empty() ? own : arguments.file;
  if (!arguments.output.empty()) saveBrand(*brand, arguments.output, file);
  printBrand(*brand, file, arguments.format);
}

}  // namespace

void addBrandCommand(CLI::App& app, Session& session) {
  CLI::App* command = addCommand(
      app, "brand",
      "Show, set or clear the brand of charts, tables and posts\n"
      "A brand is a TOML file with a palette, font, logo, source line and submitter. This "
      "also warns of colours that are hard to see or to tell apart.",
      {{"Show the database's brand", "pitwall brand"}, {"Go back to Pitwall's own look", "pitwall brand --clear"}});
  auto arguments = std::make_shared<BrandArguments>();
  CLI::Option* file =
      command->add_option("FILE", arguments->file, "A brand file to check and show; by default the database's");
  CLI::Option* use =
      command
          ->add_option("--use", arguments->use, "Makes a copy of this file, its logo and its font the database's brand")
          ->type_name("FILE")
          ->excludes(file);
  CLI::Option* output =
      command->add_option("-o,--output", arguments->output, "Writes a copy as a .toml file, with its logo and font")
          ->type_name("FILE");
  command->add_flag("--clear", arguments->clear, "Turns the database's brand off")->excludes(file, use, output);
  addFormatOption(*command, arguments->format);
  command->callback([&session, arguments] { runBrandCommand(*arguments, session.databasePath()); });
}

}  // namespace pitwall
