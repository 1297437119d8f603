#pragma once

#include <gmock/gmock.h>

#include "core/model/text.h"
#include "tests/support/samples.h"

namespace pitwall::test {

inline std::size_t occurrencesOf(const std::string& part, const std::string& text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Runs the real commands in a folder of its own.
class PostCommands : public testing::Test {
 protected:
  std::string output(const std::string& script) const {
    const ProcessOutcome outcome = scratch.shell("set -e; " + script);
    EXPECT_EQ(outcome.exitCode, 0) << script << ": " << outcome.errors;
    return outcome.output;
  }

  std::string failure(const std::string& script) const {
    const ProcessOutcome outcome = scratch.shell(script);
    EXPECT_EQ(outcome.exitCode, 1) << script << ": " << outcome.errors;
    return outcome.errors;
  }

  void importSubmission() const {
    writeSubmission(scratch);
    output("pitwall import v1.0");
  }

  /// Exports a post with this text as Markdown, and returns that.
  std::string exported(const std::string& text) const {
    scratch.write("post.md", text);
    output("pitwall report post.md -o out --format markdown");
    return scratch.read("out/report.md");
  }

  Scratch scratch;
};

}  // namespace pitwall::test
