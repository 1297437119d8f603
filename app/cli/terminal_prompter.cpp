#include "app/cli/terminal_prompter.h"

#include <fcntl.h>
#include <termios.h>

#include <algorithm>

#include "core/model/text.h"
#include "core/posix/file_descriptor.h"
#include "core/posix/files.h"
#include "core/posix/process.h"

namespace pitwall {
namespace {

std::optional<std::string> readAnswer(const FileDescriptor& terminal, const std::string& prompt, bool isSecret) {
  termios before{};
  ::tcgetattr(terminal.get(), &before);
  termios asking = before;
  // Ctrl-C ends the line and declines the question. If it ended the program, the terminal's echo would stay off.
  asking.c_lflag &= ~static_cast<tcflag_t>(ISIG | (isSecret ? ECHO : 0));
  asking.c_lflag |= ECHONL;
  asking.c_cc[VEOL] = before.c_cc[VINTR];
  ::tcsetattr(terminal.get(), TCSAFLUSH, &asking);
  writeAll(terminal.get(), prompt);
  std::string answer;
  char last = 0;
  while (::read(terminal.get(), &last, 1) == 1 && last != '\n' && last != static_cast<char>(asking.c_cc[VEOL]))
    answer += last;
  ::tcsetattr(terminal.get(), TCSANOW, &before);
  return last == '\n' ? std::optional(answer) : std::nullopt;
}

}  // namespace

std::optional<std::string> askOnTerminal(const Question& question) {
  const bool isYesOrNo = question.kind == Question::Kind::YesOrNo;
  std::vector<std::string> lines;
  std::ranges::transform(splitNonEmpty(question.text, '\n'), std::back_inserter(lines), printable);
  const std::string prompt = "(" + printable(question.host) + ") " + std::string(trimmed(joinNonEmpty(lines, "\n"))) +
                             (isYesOrNo ? " (yes/no) " : " ");
  const FileDescriptor terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC));
  const bool inForeground = terminal.isOpen() && ::tcgetpgrp(terminal.get()) == ::getpgrp();
  const std::string program = environmentVariable("SSH_ASKPASS");
  std::optional<std::string> answer;
  if (!program.empty() && (!inForeground || environmentVariable("SSH_ASKPASS_REQUIRE") == "force")) {
    const ProcessOutcome outcome = runProcess({program, prompt}, "", std::chrono::minutes(5));
    if (outcome.exitCode == 0) answer = outcome.output.substr(0, outcome.output.find('\n'));
  } else if (inForeground) {
    answer = readAnswer(terminal, prompt, question.kind == Question::Kind::Secret);
  }
  return isYesOrNo && lowercase(trimmed(answer.value_or(""))) != "yes" ? std::nullopt : answer;
}

}  // namespace pitwall
