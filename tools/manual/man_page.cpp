#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/model/text.h"
#include "tools/manual/writers.h"

namespace pitwall {
namespace {

constexpr std::string_view closingSections = R"(.SH EXIT STATUS
.TP
.B 0
Done, even with warnings.
.TP
.B 1
Failed, or nothing could be imported or matched.
.TP
.B 2
Wrong usage.
.TP
.B 3
A check found fault, or \fBpitwall compare\fR found a slowdown.
.SH ENVIRONMENT
.TP
.B PITWALL_DB
The database, unless \fB\-\-db\fR names one.
.TP
.B XDG_DATA_HOME
Holds the default database, \fIpitwall/pitwall.db\fR.
By default it is \fI\(ti/.local/share\fR.
.SH SEE ALSO
.BR ssh_config (5),
.BR sbatch (1),
.BR fio (1)
)";

/// Escapes text for roff, so that it can be copied from the page unchanged. Text in backquotes is set in bold.
std::string roff(const std::string& text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  bool isBold = false;
  for (const char character : text) {
    switch (character) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '"': escaped += "\\(dq"; break;
      case '~': escaped += "\\(ti"; break;
      case '`': escaped += std::exchange(isBold, !isBold) ? "\\fR" : "\\fB"; break;
      default: escaped += character;
    }
  }
  return escaped;
}

std::string manOptions(const std::vector<OptionManual>& options) {
  std::string text;
  for (const OptionManual& option : options) {
    const std::string flags = option.flags.empty() ? "" : "\\fB" + roff(join(option.flags, ", ")) + "\\fR";
    const std::string value = option.flags.empty() ? option.heading() : option.value;
    text +=
        fmt::format(".TP\n{}\n{}.\n", joinNonEmpty({flags, value.empty() ? "" : "\\fI" + roff(value) + "\\fR"}, " "),
                    roff(option.text()));
  }
  return text;
}

std::string manDescription(const CommandManual& command) {
  std::string text = ".PP\n" + roff(command.summary) + ".\n";
  for (const std::string& paragraph : command.paragraphs) text += roff(paragraph) + "\n";
  return text;
}

std::string manExamples(const CommandManual& command) {
  std::string text;
  for (const Example& example : command.examples) {
    // roff may wrap the command, since a line that fits the help's 80 columns may not fit after the page's margin.
    text += fmt::format(".PP\n{}:\n.RS 4\n\\fB{}\\fR\n.RE\n", roff(example.purpose), roff(example.command));
  }
  return text;
}

std::string manCommands(const CommandManual& program) {
  std::string text;
  std::vector<std::pair<OptionGroup, std::string>> written;
  for (const CommandManual* command : program.withDescendants()) {
    if (command == &program) continue;
    text += fmt::format(".SS {} {}\n", roff(command->path), roff(command->synopsis));
    text += manDescription(*command) + manOptions(command->arguments);
    for (const OptionGroup& group : command->groups) {
      if (group.title == program.groups.back().title) continue;
      if (group.title == "Options") {
        text += manOptions(group.options);
        continue;
      }
      text += fmt::format(".PP\n\\fI{}:\\fR\n", roff(group.title));
      const auto earlier = std::ranges::find(written, group, &std::pair<OptionGroup, std::string>::first);
      text += earlier == written.end() ? manOptions(group.options) : "as for \\fB" + roff(earlier->second) + "\\fR.\n";
      written.emplace_back(group, command->path);
    }
    text += manExamples(*command);
  }
  return text;
}

}  // namespace

std::string manPage(const CommandManual& program) {
  // The page has no date, so that builds are reproducible. Hyphenation is off, because it would break flags.
  return fmt::format(R"(.TH PITWALL 1 "" "Pitwall {}" "User Commands"
.nr HY 0
.nh
.ds AD l
.ad l
.SH NAME
pitwall \- {}
.SH SYNOPSIS
.B pitwall
{}
.SH DESCRIPTION
{}.SH OPTIONS
Every command takes these.
{}.SH EXAMPLES
{}.SH COMMANDS
{}{})",
                     PITWALL_VERSION, roff(lowercase(program.summary.substr(0, 1)) + program.summary.substr(1)),
                     roff(program.synopsis), manDescription(program), manOptions(program.options()),
                     manExamples(program), manCommands(program), closingSections);
}

}  // namespace pitwall
