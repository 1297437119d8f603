#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/bundle/bundle_file.h"
#include "core/formats/archive.h"
#include "core/model/diagnostic.h"
#include "tests/db/raw_sql.h"
#include "tests/support/command_fixture.h"

namespace pitwall::test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Ada uses the fixture's own database, and Bob uses bob/bob.db.
class Sharing : public CommandFixture {
 protected:
  /// Both streams of a script that Bob runs, whose every command must succeed.
  std::string bob(const std::string& script) const {
    return output("exec 2>&1; export PITWALL_DB=$PWD/bob/bob.db; " + script);
  }

  std::vector<std::string> bobsColumn(const std::string& name, const std::string& options = "") const {
    return column(name, options + " --db bob/bob.db");
  }

  /// Ada shares, and Bob imports. Returns what Bob is told.
  std::string handOver(const std::string& options = "") const {
    output("pitwall share --name Ada -o ada.pitwall " + options);
    return bob("pitwall import ada.pitwall");
  }

  /// Acme's five results, with an edit of each kind and two views.
  void prepareResults() const {
    writeSubmission(scratch);
    output(R"(pitwall import v1.0
              pitwall annotate --system 2xbox --note 'new fans' --add-tag blog --result-id 1.0-7
              pitwall correct --system 4xbox --set name='Big box'
              pitwall chart scaling --source v1.0 --benchmark resnet --save Scaling
              pitwall chart time-to-train --benchmark bert --save BERT)");
  }

  /// The same, with a brand and a post that has a figure, a view, a live value and an image.
  void preparePost() const {
    prepareResults();
    const std::string picture =
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>)";
    scratch.write("test-brand/logo.svg", picture);
    scratch.write("test-brand/brand.toml", "palette = [\"#0b5fa5\", \"#c2570c\"]\nlogo = \"logo.svg\"\n");
    using namespace std::string_literals;
    scratch.write("test-posts/images/rack.gif",
                  "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s);
    scratch.write("test-posts/launch.md",
                  "# Launch\n\nIt took `pitwall value score --system 2xbox`.\n\n![Rack](images/rack.gif)\n\n"
                  "```pitwall\nchart --view Scaling\n```\n\n```pitwall\nchart convergence --system 2xbox\n```\n");
  }

  /// The unpacked members of a bundle, by name.
  TextMap membersOf(const std::string& name = "ada.pitwall") const {
    TextMap members;
    forEachMember(scratch.path(name), [&members](const std::string& member, const ByteSource& contents) {
      members[member] = readAll(contents, 1 << 30);
    });
    return members;
  }

  /// Every row that Bob has and every file beside his database, to tell whether anything has changed.
  std::vector<std::string> bobsState() const {
    const std::string database = scratch.path("bob/bob.db");
    std::vector<std::string> state{output("find bob -type f ! -name bob.db | sort | xargs -r -d '\\n' md5sum")};
    for (const std::string& table :
         runSql(database, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'revision'"))
      std::ranges::move(runSql(database, "SELECT * FROM " + table), std::back_inserter(state));
    return state;
  }
};

}  // namespace pitwall::test
