#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "core/model/spelling.h"
#include "core/model/system.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "tests/support/samples.h"

namespace pitwall::test {
namespace {

class Help : public testing::Test {
 protected:
  /// The help of every command, by its words, as the lists of commands lead to them.
  TextMap everyHelp(const std::string& command = "pitwall") const {
    const ProcessOutcome outcome = scratch.shell(command + " --help");
    EXPECT_EQ(outcome.exitCode, 0) << command;
    TextMap helps{{command, outcome.output}};
    for (const std::string& line : section(outcome.output, "Commands:")) {
      // The rest of a wrapped line would pass for a command, whose help is this one again.
      if (!contains(line, "  ")) {
        ADD_FAILURE() << "a summary in the help of " << command << " takes two lines: " << line;
        continue;
      }
      helps.merge(everyHelp(joinNonEmpty({command, splitNonEmpty(line, ' ').at(0)}, " ")));
    }
    return helps;
  }

  static std::vector<std::string> section(const std::string& help, const std::string& title) {
    std::vector<std::string> lines;
    std::istringstream text(help.substr(std::min(help.find("\n" + title), help.size())));
    std::string line;
    std::getline(std::getline(text, line), line);
    while (std::getline(text, line) && !line.empty()) lines.emplace_back(trimmed(line));
    return lines;
  }

  static std::string generated(const std::string& file) { return programFolder() / "../share" / file; }

  /// What bash offers at the end of the line, with "<default>" or "<dirnames>" where it would list files.
  std::string bashOffers(const std::string& line) const {
    const std::string script = R"(
        source "$1"
        compopt() { COMPREPLY+=("<$2>"); }
        COMP_LINE=$2 COMP_POINT=${#2}
        read -ra COMP_WORDS <<<"${2//=/ = }"
        [[ $2 == *' ' ]] && COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _pitwall
        echo -n "${COMPREPLY[*]}")";
    const ProcessOutcome outcome = scratch.shell(script, {generated("bash-completion/completions/pitwall"), line});
    return outcome.output + outcome.errors;
  }

  Scratch scratch;
};

TEST_F(Help, EveryCommandEndsWithExamplesThatItTakes) {
  const TextMap helps = everyHelp();
  ASSERT_TRUE(helps.contains("pitwall node add"));
  ASSERT_EQ(scratch.shell("pitwall catalog --db catalog.db").exitCode, 0);
  // Each example has a database with no nodes, and a run is only checked and saved, so nothing is started or reached.
  const std::string prelude = R"sh(
      rm -f test.db*; cp catalog.db test.db; export HOME=$PWD
      pitwall() {
        if [[ $1 == run ]]; then command pitwall run --save-recipe r.toml "${@:2}"; else command pitwall "$@"; fi
      }
      )sh";
  const std::set<std::string> needNoFiles{"pitwall results",  "pitwall show", "pitwall chart",   "pitwall table",
                                          "pitwall annotate", "pitwall run",  "pitwall node add"};
  for (const auto& [command, help] : helps) {
    const std::vector<std::string> lines = section(help, "Example");
    ASSERT_FALSE(lines.empty()) << command;
    EXPECT_THAT(help, testing::EndsWith(lines.back() + "\n"));
    for (const std::string& example : lines) {
      if (example.starts_with('#')) continue;
      EXPECT_THAT(example, testing::StartsWith(command));
      const ProcessOutcome outcome = scratch.shell(prelude + example);
      EXPECT_THAT(outcome.exitCode, testing::AnyOf(0, needNoFiles.contains(command) ? 0 : 1))
          << example << ": " << outcome.errors;
    }
  }
}

TEST_F(Help, FitsEightyColumnsAndLeavesNoOptionUnexplained) {
  for (const auto& [command, help] : everyHelp()) {
    for (const std::string& line : splitNonEmpty(help, '\n')) {
      EXPECT_LE(line.size(), 80) << command << ": " << line;
      // An option with no text leaves only the padding behind its name.
      EXPECT_FALSE(line.ends_with(' ')) << command << ": " << line;
    }
  }
}

TEST(Spelling, OnlyWhatIsNearIsSuggested) {
  const std::vector<std::string> names{"run", "runs", "results", "resnet50", "time-to-train", "A10", "H100", "1.1", ""};
  const TextMap nearest{{"rn", "run"},
                        {"rnus", "runs"},
                        {"reslts", "results"},
                        {"RESULTS", "results"},
                        {"resnet", "resnet50"},
                        {"time", "time-to-train"},
                        {"time_to_train", "time-to-train"},
                        {"H10", "H100"},
                        {"r", ""},
                        {"", ""},
                        {"--", ""},
                        {"alexnet", ""},
                        {"1.2", ""}};
  for (const auto& [typed, name] : nearest) EXPECT_EQ(nearestName(typed, names).value_or(""), name) << typed;
  EXPECT_EQ(nearestName(std::string(1'000'000, 'x'), names), std::nullopt);
}

TEST_F(Help, AMisspeltNameSuggestsTheNearest) {
  writeSubmission(scratch);
  scratch.write("key.toml", "workload = \"bert\"\nstepz = 3");
  scratch.write("table.toml", "workload = \"bert\"\n[swep]\nbatch = [1]");
  scratch.write("figures.csv", "System,Speed\nbox,3\n");
  ASSERT_EQ(scratch
                .shell("pitwall import v1.0 && pitwall node add trainer && pitwall table results --save Overview && "
                       "pitwall annotate --system box --add-tag blog --add-tag draft")
                .exitCode,
            0);
  struct Slip {
    std::string arguments;
    int status = 0;
    std::string meant;
  };
  const std::vector<Slip> slips{{"reslts --round 1.0", 2, "results"},
                                {"nod remove x", 2, "node"},
                                {"node lst", 2, "list"},
                                {"hosts", 2, "pitwall node hosts"},
                                {"help", 2, "--help"},
                                {"results --formt csv", 2, "--format"},
                                {"results --submiter=Acme", 2, "--submitter"},
                                {"chart --rond 1.0 scaling -o a.csv", 2, "--round"},
                                {"node add x --hots y", 2, "--host"},
                                {"results --format jsno", 2, "json"},
                                {"results --origin verifed", 2, "verified"},
                                {"chart scalin -o a.csv", 2, "scaling"},
                                {"chart scaling --size slid -o a.csv", 2, "slide"},
                                {"chart scaling -o a.pgn", 2, "a.png"},
                                {"table results -o a.b.htlm", 2, "a.b.html"},
                                {"table testbad", 2, "testbed"},
                                {"table results --columns system,valeu", 2, "value"},
                                {"run resnet", 2, "resnet50"},
                                {"run suit", 2, "suite"},
                                {"run bert --preset tini", 2, "tiny"},
                                {"run bert --precision bf61", 2, "bf16"},
                                {"run bert --mode inference", 2, "infer"},
                                {"run bert --learning-rat 1", 2, "--learning-rate"},
                                {"run bert --sweep bacth=1,2", 2, "batch"},
                                {"run bert --sweep optimizer=lamp", 2, "lamb"},
                                {"run key.toml", 1, "steps"},
                                {"run table.toml", 1, "sweep"},
                                {"node remove traner", 1, "trainer"},
                                {"table --view Overveiw", 1, "Overview"},
                                {"views --delete overview", 1, "Overview"},
                                {"correct --system box --set nodse=1", 2, "nodes"},
                                {"import figures.csv --column Speed=valeu", 2, "value"},
                                {"import figures.csv --column Sped=value --unit ms", 1, "Speed"},
                                {"results --submitter Acm", 1, "Acme"},
                                {"results --submitter Acme --submitter Acne", 0, "Acme"},
                                {"results --tag drfat", 1, "draft"},
                                {"results --search Amce", 1, "Acme"},
                                {"show --accelerator A100-PCIe-40G", 1, "A100-PCIe-40GB"},
                                {"chart time-to-train --benchmark brt -o a.csv", 1, "bert"},
                                {"frobnicate", 2, ""},
                                {"results --quux", 2, ""},
                                {"chart pie -o a.csv", 2, ""},
                                {"run alexnet", 2, ""},
                                {"results --submitter Zebra", 1, ""},
                                {"results --round 1.1", 1, ""},
                                {"results --id 9999", 1, ""}};
  for (const auto& [arguments, status, meant] : slips) {
    const ProcessOutcome outcome = scratch.shell("pitwall " + arguments);
    EXPECT_EQ(outcome.exitCode, status) << arguments;
    const std::string suggestion = meant.empty() ? "Did you mean" : "Did you mean \"" + meant + "\"?";
    EXPECT_EQ(contains(outcome.errors, suggestion), !meant.empty()) << arguments << ": " << outcome.errors;
  }
}

TEST_F(Help, TheVersionListsWhatPitwallIsBuiltWith) {
  const std::vector<std::string> lines = splitNonEmpty(scratch.shell("pitwall --version").output, '\n');
  EXPECT_EQ(lines.at(0), "Pitwall " PITWALL_VERSION);
  for (const std::string name :
       {"Qt", "Qt Charts", "SQLite", "libssh", "libarchive", "FreeXL", "cmark-gfm", "Expat", "simdjson", "ICU",
        "LibTorch", "LoadGen", "libjpeg-turbo", "nlohmann/json", "toml[+][+]", "fmt", "CLI11", "(GCC|Clang)"})
    EXPECT_THAT(lines, testing::Contains(testing::MatchesRegex(name + " [0-9]+[.][0-9.]+")));
  EXPECT_THAT(lines, testing::Contains(testing::MatchesRegex("CPU engine: /.*/pitwall-worker")));
}

TEST_F(Help, BashCompletesCommandsFlagsChoicesAndFiles) {
  const TextMap offers{
      {"pitwall res", "results result-ids"},        {"pitwall --db chart node ", "add check clean list remove hosts"},
      {"pitwall node add x --kn", "--known-hosts"}, {"pitwall results --format ", "table csv json markdown html"},
      {"pitwall results --format=j", "json"},       {"pitwall results --interconnect NVL", "NVLink NVLink\\ bridge"},
      {"pitwall results --submitter ", ""},         {"pitwall chart --round 1.0 sc", "scoreboard scaling"},
      {"pitwall chart scaling -o ", "<default>"},   {"pitwall report -o ", "<dirnames>"},
      {"pitwall import a b ", "<default>"},         {"pitwall run --env A=b --detach resn", "resnet50 <default>"},
      {"pitwall run bert --mode ", "train infer"},  {"pitwall run command -- ./", "<default>"}};
  for (const auto& [line, offered] : offers) EXPECT_EQ(bashOffers(line), offered) << line;
}

TEST_F(Help, TheManPageHasEveryCommandAndSetsWithoutWarnings) {
  REQUIRE_OR_SKIP(isInstalled("groff"), "groff");
  const ProcessOutcome page =
      scratch.shell(R"(groff -man -ww -Tascii -P-cbou "$1")", {generated("man/man1/pitwall.1")});
  EXPECT_EQ(page.errors, "");
  for (const auto& [command, help] : everyHelp()) EXPECT_TRUE(contains(page.output, "   " + command + " ")) << command;
}

}  // namespace
}  // namespace pitwall::test
