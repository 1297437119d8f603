// What importing a bundle does to a database that has work of its own.
#include "tests/app/sharing/sharing_fixture.h"

namespace pitwall::test {
namespace {

constexpr const char* tinySweep = "pitwall run bert --preset tiny --steps 2 --warmup 1 --sweep sequence_length=32,64";

TEST_F(Sharing, ImportingTwiceGivesWhatOnceGives) {
  preparePost();
  output(tinySweep);
  handOver("--logs");
  const std::vector<std::string> once = bobsState();
  EXPECT_THAT(bob("pitwall import ada.pitwall"),
              HasSubstr("Imported 7 results (7 unchanged). It is listed as \"Bundle: Ada\".\n"));
  EXPECT_EQ(bobsState(), once);

  const std::string lists = "pitwall results --format csv; pitwall runs --format csv; pitwall views";
  const std::string before = output(lists);
  EXPECT_THAT(output("pitwall import ada.pitwall 2>&1"), Not(HasSubstr("warning")));
  EXPECT_EQ(output(lists), before) << "The sender's own bundle adds nothing to the sender's results";
}

TEST_F(Sharing, AResultThatTheReceiverHasIsNotAddedAgain) {
  prepareResults();
  bob("mkdir copy; cp -r v1.0/Acme copy; pitwall import copy/Acme/results/box --round 1.1");
  EXPECT_THAT(handOver(), AllOf(HasSubstr("(3 new, 2 unchanged)"), HasSubstr("valid, v1.1, and the bundle has it as"),
                                HasSubstr("Yours was kept")));
  EXPECT_THAT(bobsColumn("round", "--system box"), ElementsAre("1.1", "1.1"));

  bob("pitwall import v1.0/Acme/results/2xbox");
  EXPECT_EQ(bobsColumn("ref").size(), 5);
  EXPECT_THAT(bobsColumn("path", "--tag blog"), ElementsAre(HasSubstr("/v1.0/Acme/results/2xbox")));
}

TEST_F(Sharing, TheReceiversOwnWorkIsKeptAndWhatDiffersIsSaid) {
  preparePost();
  scratch.write("bob/bob-brand/brand.toml", "palette = [\"#008000\"]\n");
  bob(R"(pitwall import v1.0
         pitwall annotate --system 2xbox --note mine --add-tag own --result-id 1.0-8
         pitwall correct --system 4xbox --set name=Mine
         pitwall chart scaling --title Mine --save Scaling)");
  const std::string said = handOver();
  EXPECT_THAT(
      said,
      AllOf(HasSubstr(R"(was kept. It is "mine", and the bundle's is "new fans".)"),
            HasSubstr(R"(It is "1.0-8", and the bundle's is "1.0-7".)"),
            HasSubstr(R"(Your correction to name of 4xbox was kept. It is "Mine", and the bundle's is "Big box".)"),
            HasSubstr(R"x(is saved as "Scaling (Ada)")x"), HasSubstr("Your brand differs")));
  EXPECT_THAT(bobsColumn("note", "--tag blog"), ElementsAre("mine"));
  EXPECT_THAT(bobsColumn("result_id", "--tag own"), ElementsAre("1.0-8"));
  EXPECT_THAT(bobsColumn("system_name", "--system 4xbox"), ElementsAre("Mine"));
  EXPECT_THAT(bob("pitwall views --format csv | grep ^Scaling,"), HasSubstr("--title Mine"));
  EXPECT_EQ(output("cat bob/bob-brand/*"), "palette = [\"#008000\"]\n");
  const std::vector<std::string> once = bobsState();
  bob("pitwall import ada.pitwall");
  EXPECT_EQ(bobsState(), once);
}

TEST_F(Sharing, ANewerBundleUpdatesOnlyWhatTheReceiverHasNotTouched) {
  preparePost();
  scratch.write("test-posts/second.md", "First draft\n");
  output("pitwall annotate --system 4xbox --note draft --add-tag old --add-tag wip");
  EXPECT_THAT(handOver(), HasSubstr("You had no brand, so the bundle's is now this database's."));
  const std::vector<std::string> ids = bobsColumn("id");
  bob(R"(cp ada.pitwall older.pitwall
         pitwall annotate --system 4xbox --note 'checked by Bob' --remove-tag wip
         pitwall chart time-to-train --view BERT --title Mine --save BERT
         echo Bob >> bob/bob-posts/Ada/second/second.md)");

  scratch.write("v1.0/Acme/results/2xbox/resnet/result_2.txt", LogSample{.minutes = 28, .startSeconds = 5e6}.text());
  output(R"(pitwall import v1.0
            pitwall annotate --system 2xbox --note 'newer fans'
            pitwall annotate --system 4xbox --note final --remove-tag old
            pitwall correct --system 4xbox --set name=Bigger
            pitwall chart scaling --view Scaling --title Newer --save Scaling
            pitwall chart time-to-train --view BERT --title Newer --save BERT
            echo Newer | tee -a test-posts/launch.md test-posts/second.md
            sed -i s/0b5fa5/123456/ test-brand/brand.toml)");
  EXPECT_THAT(handOver(), AllOf(HasSubstr("(1 updated, 4 unchanged)"), HasSubstr(R"(the bundle's is "final")"),
                                HasSubstr("You have changed second.md"), HasSubstr("\"wip\", which you have removed")));
  const auto expectMerged = [&] {
    EXPECT_EQ(bobsColumn("id"), ids);
    EXPECT_EQ(bobsColumn("ref"), column("ref", ""));
    EXPECT_THAT(bobsColumn("value", "--system 2xbox"), ElementsAre("26"));
    EXPECT_THAT(bobsColumn("note", "--system 2xbox --system 4xbox"), ElementsAre("newer fans", "checked by Bob"));
    EXPECT_THAT(bobsColumn("tags", "--system 4xbox"), ElementsAre(""));
    EXPECT_THAT(bobsColumn("system_name", "--system 4xbox"), ElementsAre("Bigger"));
    EXPECT_THAT(bob("pitwall views --format csv | grep ^Scaling,"), HasSubstr("--title Newer"));
    EXPECT_THAT(bob("pitwall views --format csv | grep ^BERT,"), HasSubstr("--title Mine"));
    EXPECT_EQ(scratch.read("bob/bob-posts/Ada/launch/launch.md"), scratch.read("test-posts/launch.md"));
    EXPECT_EQ(scratch.read("bob/bob-posts/Ada/second/second.md"), "First draft\nBob\n");
    EXPECT_THAT(scratch.read("bob/bob-brand/brand.toml"), HasSubstr("123456"));
  };
  expectMerged();
  EXPECT_THAT(bob("pitwall import older.pitwall"), HasSubstr("You have imported a newer bundle of that name"));
  expectMerged();
}

TEST_F(Sharing, RemovingTheImportUndoesItAndKeepsTheReceiversWork) {
  preparePost();
  output(tinySweep);
  bob("pitwall import v1.0/Acme/results/4xbox");
  EXPECT_THAT(handOver("--logs"), HasSubstr("sets the correction to name of your system 4xbox to \"Big box\""));
  bob("pitwall annotate --system 2xbox --note mine; pitwall chart time-to-train --view BERT --title Mine --save BERT");
  EXPECT_THAT(bob("pitwall remove 'Bundle: Ada'"), HasSubstr("Removed the import of 6 results"));
  EXPECT_THAT(bobsColumn("system_name"), ElementsAre("4xbox"));
  EXPECT_THAT(bob("pitwall imports; pitwall views; pitwall runs"),
              AllOf(Not(HasSubstr("Ada")), Not(HasSubstr("Scaling")), HasSubstr("BERT")));
  EXPECT_EQ(output("ls bob/bob-bundles bob/bob-posts/Ada"), "bob/bob-bundles:\n\nbob/bob-posts/Ada:\nlaunch\n");

  bob("pitwall import ada.pitwall");
  EXPECT_THAT(bobsColumn("note", "--tag blog"), ElementsAre("mine"));
}

TEST_F(Sharing, RunHistoryArrivesAndItsSweepsStayApartFromTheReceivers) {
  output(tinySweep);
  scratch.write("test-posts/sweep.md", "```pitwall\ntable results --tag sweep-1\n```\n");
  bob("pitwall run resnet50 --preset tiny --steps 2 --warmup 1 --sweep batch=2,4");
  EXPECT_THAT(handOver(), HasSubstr("Change the tag in the post to sweep-3."));
  const std::vector<Row> sent = rowsOf(output("pitwall runs --format csv"));
  const std::vector<Row> runs = rowsOf(bob("pitwall runs --format csv"));
  ASSERT_EQ(runs.size(), 4);
  for (const char* name : {"workload", "state", "created", "label", "steps_done", "precision", "device"})
    EXPECT_EQ(runs[3].at(name), sent[1].at(name)) << name;
  EXPECT_EQ(runs[3].at("sweep"), "3");
  EXPECT_EQ(runs[3].at("nodes"), "the machine of Ada");
  EXPECT_THAT(runs[3].at("message"), HasSubstr("A record from the bundle \"Ada\"."));
  EXPECT_EQ(bobsColumn("ref", "--id " + runs[3].at("result")), column("ref", "--id " + sent[1].at("result")));
  EXPECT_THAT(bobsColumn("benchmark", "--tag sweep-1"), ElementsAre("resnet", "resnet"));
  EXPECT_THAT(bobsColumn("benchmark", "--tag sweep-3"), ElementsAre("bert", "bert"));

  output("pitwall share --db bob/bob.db --name Bob -o bob.pitwall; pitwall import bob.pitwall");
  EXPECT_EQ(rowsOf(output("pitwall runs --format csv")).size(), 4);
  EXPECT_THAT(column("tags", "--benchmark bert"), ElementsAre("sweep-1", "sweep-1"));
}

TEST_F(Sharing, AnImportThatFailsHalfWayChangesNothing) {
  preparePost();
  output("pitwall share --name Ada --logs -o ada.pitwall");
  // The copy of the bundle is written last.
  scratch.write("bob/bob-bundles", "in the way");
  bob("pitwall imports");
  const std::vector<std::string> before = bobsState();
  EXPECT_THAT(failure("pitwall import --db bob/bob.db ada.pitwall"),
              AllOf(HasSubstr("bob-bundles"), HasSubstr("Nothing was imported")));
  EXPECT_EQ(bobsState(), before);
  EXPECT_EQ(output("ls bob"), "bob-bundles\nbob.db\n");
}

}  // namespace
}  // namespace pitwall::test
