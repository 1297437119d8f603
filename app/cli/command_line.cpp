#include "app/cli/command_line.h"

#include <cerrno>
#include <csignal>
#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/terminal_prompter.h"
#include "app/cli/version.h"
#include "app/services/library.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// Remembers why a write to standard output failed, since the stream only knows that one did.
class OutputWatch : public std::streambuf {
 public:
  OutputWatch() : target_(std::cout.rdbuf(this)) {}
  OutputWatch(const OutputWatch&) = delete;
  OutputWatch& operator=(const OutputWatch&) = delete;
  ~OutputWatch() override { std::cout.rdbuf(target_); }

  /// Throws Error if any of the output was lost.
  void finish() {
    sync();
    if (errorNumber_ != 0)
      throw Error("The output cannot be written: " + systemMessage(errorNumber_) + ".",
                  "Check where it goes, and that the disk has room.");
  }

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    return noted(target_->sputn(text, size) == size) ? size : 0;
  }
  int_type overflow(int_type character) override {
    if (character == traits_type::eof()) return traits_type::not_eof(character);
    return noted(target_->sputc(traits_type::to_char_type(character)) == character) ? character : traits_type::eof();
  }
  int sync() override { return noted(target_->pubsync() == 0) ? 0 : -1; }

 private:
  bool noted(bool succeeded) {
    if (!succeeded && errorNumber_ == 0) errorNumber_ = errno;
    return succeeded;
  }

  std::streambuf* target_;
  int errorNumber_ = 0;
};

void defineProgram(CLI::App& app, Session& session) {
  describeCommand(app,
                  "Import, compare, chart and run benchmarks of AI systems\n"
                  "With no command, Pitwall opens its window. No command needs a display. `pitwall COMMAND --help` "
                  "shows a command's options, with examples.",
                  {{"Load the published MLPerf results, and list some",
                    "pitwall catalog && pitwall results --round 1.0 --submitter Dell"},
                   {"Chart how training sped up with more accelerators",
                    "pitwall chart scaling --submitter Habana --benchmark resnet -o scaling.png"},
                   {"Import your own logs", "pitwall import my-logs"},
                   {"Try a short benchmark on this machine", "pitwall run resnet50 --preset tiny"}});
  // These must be set before the subcommands are added, which copy them.
  app.formatter_fn([](const CLI::App* command, const std::string& /*name*/, CLI::AppFormatMode /*mode*/) {
    return helpText(manualOf(*command));
  });
  app.option_defaults()->group("Options");
  app.require_subcommand(0, 1)->fallthrough();
  app.set_help_flag("-h,--help", "Print the help");
  app.set_version_flag("--version", versionText, "Print the versions of Pitwall and its libraries");
  app.add_option("--db", session.chosenDatabase,
                 "The database; by default $PITWALL_DB, or else pitwall/pitwall.db in $XDG_DATA_HOME (~/.local/share)")
      ->type_name("FILE");
  addImportCommands(app, session);
  addResultCommands(app, session);
  addCheckCommand(app, session);
  addViewCommands(app, session);
  addCompareCommand(app, session);
  addBrandCommand(app, session);
  addPostCommands(app, session);
  addShareCommand(app, session);
  addEditCommands(app, session);
  addRunCommands(app, session);
  addNodeCommands(app, session);
  addPrepareCommand(app, session);
}

}  // namespace

Database& Session::database() {
  if (!database_) database_.emplace(databasePath());
  return *database_;
}

NodeLinks& Session::links() {
  if (!links_) links_.emplace(askOnTerminal);
  return *links_;
}

std::string Session::databasePath() const { return chosenDatabase.empty() ? defaultDatabasePath() : chosenDatabase; }

CommandManual programManual() {
  const Graphics none;
  Session session(none);
  CLI::App app("", "pitwall");
  defineProgram(app, session);
  return manualOf(app);
}

int runCommandLine(int argc, char** argv, const Graphics& graphics) try {
  // Past a quota on file size, a write must fail with a message and a rollback, not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  OutputWatch output;
  Session session(graphics);
  CLI::App app("", "pitwall");
  defineProgram(app, session);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::cerr << wrongUsageText(app, error, std::span(argv, argc).subspan(1));
    return 2;
  }
  if (app.get_subcommands().empty()) {
    graphics.require();
    return graphics.openWindow(session.databasePath());
  }
  output.finish();
  return session.exitStatus;
} catch (const std::exception& error) {
  std::cerr << "pitwall: " << printable(error.what()) << '\n';
  return 1;
}

}  // namespace pitwall
