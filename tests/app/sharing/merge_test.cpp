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

TEST_F(Sharing, APostDrawsItsSendersViewWhateverTheReceiverHasOfThatName) {
  preparePost();
  scratch.write("test-posts/launch.md", scratch.read("test-posts/launch.md") +
                                            "\n> ```pitwall\n> # Why\n> chart --view=Scaling\n>   --caption \"It's "
                                            "fast\" --title Again\n> ```\n\nEnd\n");
  handOver("--results-only");
  bob(R"x(pitwall chart time-to-train --benchmark bert --save Scaling
          pitwall chart time-to-train --benchmark bert --save 'Scaling (Ada)')x");
  EXPECT_THAT(handOver(), HasSubstr(R"x(saved as "Scaling (Ada 2)", which its posts draw)x"));
  EXPECT_THAT(scratch.read("bob/bob-posts/Ada/launch/launch.md"), HasSubstr("> # Why\n> chart --title Again --view"));
  EXPECT_THAT(scratch.read("bob/bob-posts/Ada/launch/launch.md.figures.json"), HasSubstr("Scaling (Ada 2)"));
  const std::vector<std::string> once = bobsState();
  EXPECT_THAT(bob("pitwall import ada.pitwall"), Not(HasSubstr("left as it is")));
  EXPECT_EQ(bobsState(), once);
  output("pitwall report test-posts/launch.md -o sent");
  EXPECT_THAT(bob("pitwall report bob/bob-posts/Ada/launch/launch.md -o received"), Not(HasSubstr("changed")));
  EXPECT_EQ(output("cd sent; for f in *.png *.md; do cmp $f ../received/$f; done"), "");
}

TEST_F(Sharing, APostKeepsItsIdentityAndNeverReplacesAnotherOfItsName) {
  scratch.write("q1/launch.md", "Q1\n");
  scratch.write("q2/launch.md", "Q2\n");
  const auto received = [this] { return output("cd bob/bob-posts/Ada; grep Q */launch.md | LC_ALL=C sort"); };
  handOver("--post q1/launch.md");
  handOver("--post q2/launch.md");
  EXPECT_EQ(received(), "2 launch/launch.md:Q2\nlaunch/launch.md:Q1\n");
  output("sed -i 's/$/ final/' q?/launch.md");
  handOver("--post ./q2/launch.md --post $PWD/q1/launch.md");
  EXPECT_EQ(received(), "2 launch/launch.md:Q2 final\nlaunch/launch.md:Q1 final\n");

  bob("pitwall remove 'Bundle: Ada'; echo Bob >> bob/bob-posts/Ada/launch/launch.md");
  EXPECT_THAT(bob("pitwall import ada.pitwall"),
              AllOf(HasSubstr("you or its sender have changed launch.md"), HasSubstr("1 warning")));
  bob("mv bob/bob-posts/Ada/launch bob/bob-posts/Ada/mine; pitwall import ada.pitwall");
  EXPECT_EQ(scratch.read("bob/bob-posts/Ada/mine/launch.md"), "Q1 final\nBob\n");
  EXPECT_THAT(received(), HasSubstr("launch/launch.md:Q1 final\n"));
}

TEST_F(Sharing, TheSendersOwnPostKeepsThePlainName) {
  scratch.write("test-posts/gen.md", "Ada\n");
  handOver();
  bob("echo Bob >> bob/bob-posts/Ada/gen/gen.md; pitwall share --name Bob -o bob.pitwall");
  output("pitwall import bob.pitwall");
  handOver();
  EXPECT_EQ(membersOf().at("posts/gen/gen.md"), "Ada\n");
  EXPECT_EQ(membersOf().at("posts/gen (Bob)/gen.md"), "Ada\nBob\n");
}

TEST_F(Sharing, RemovingABundleKeepsWhatAnotherHasSuppliedToo) {
  preparePost();
  handOver();
  bob("pitwall share --name Bob --benchmark resnet -o bob.pitwall");
  const auto carol = [this](const std::string& script) {
    return output("exec 2>&1; export PITWALL_DB=$PWD/carol.db; " + script);
  };
  carol("pitwall import ada.pitwall; pitwall import bob.pitwall");
  EXPECT_THAT(carol("pitwall remove 'Bundle: Ada'"), HasSubstr("of 2 results"));
  EXPECT_EQ(carol("pitwall imports --format csv"), "path,results\nBundle: Bob,3\n");
  EXPECT_THAT(carol("pitwall views"), AllOf(HasSubstr("Scaling"), Not(HasSubstr("BERT"))));
  EXPECT_THAT(carol("pitwall report carol-posts/Bob/launch*/launch.md -o out"), Not(HasSubstr("changed")));
  const auto expectEdits = [this] {
    EXPECT_THAT(column("note", "--db carol.db --tag blog"), ElementsAre("new fans"));
    EXPECT_THAT(column("system_name", "--db carol.db --system 4xbox"), ElementsAre("Big box"));
  };
  expectEdits();
  EXPECT_THAT(carol("pitwall import bob.pitwall"), AllOf(HasSubstr("(3 unchanged)"), Not(HasSubstr("warning"))));
  expectEdits();
  EXPECT_THAT(carol("pitwall remove 'Bundle: Bob'; pitwall views"),
              AllOf(HasSubstr("of 3 results"), Not(HasSubstr("Scaling"))));
}

TEST_F(Sharing, ResultsThatANewerBundleLacksAreCounted) {
  scratch.write("t.csv", "Model,GPU,Images/sec\nBERT,V100,300\nBERT,P100,100\nBERT,T4,50\n");
  output("pitwall import t.csv");
  EXPECT_THAT(handOver(), Not(HasSubstr("no longer")));
  scratch.write("t.csv", "Model,GPU,Images/sec\nBERT,V100,300\n");
  output("pitwall import t.csv");
  EXPECT_THAT(handOver(), AllOf(HasSubstr("no longer has 2 results"), HasSubstr("pitwall remove 'Bundle: Ada'")));
  bob("pitwall remove 'Bundle: Ada'; pitwall import ada.pitwall");
  EXPECT_THAT(bobsColumn("value"), ElementsAre("300"));
}

TEST_F(Sharing, AMaskedCopyOfOnesOwnTextIsNoConflict) {
  prepareResults();
  output(R"(pitwall annotate --system 2xbox --note DATA=/home/ada/a/data
            pitwall chart scaling --view Scaling --title 'From /home/ada/a/data' --save Scaling)");
  handOver();
  EXPECT_THAT(bobsColumn("note", "--tag blog"), ElementsAre("DATA=…/data"));
  bob("pitwall share --name Bob -o bob.pitwall");
  EXPECT_THAT(output("pitwall import bob.pitwall 2>&1"), Not(HasSubstr("warning")));
  EXPECT_THAT(column("note", "--tag blog"), ElementsAre("DATA=/home/ada/a/data"));
}

TEST_F(Sharing, AKeptEditOfAnotherSenderIsNotCalledYours) {
  prepareResults();
  handOver();
  output("pitwall annotate --system 2xbox --note other; pitwall share --name Eve -o eve.pitwall");
  EXPECT_THAT(bob("pitwall import eve.pitwall"),
              AllOf(HasSubstr("from \"Bundle: Ada\" was kept"), Not(HasSubstr("Your note"))));
}

TEST_F(Sharing, RunHistoryArrivesAndItsSweepsStayApartFromTheReceivers) {
  output(tinySweep);
  scratch.write("test-posts/sweep.md", "```pitwall\ntable results --tag sweep-1\n```\n");
  bob("pitwall run resnet50 --preset tiny --steps 2 --warmup 1 --sweep batch=2,4");
  EXPECT_THAT(failure("pitwall share --post test-posts/sweep.md -o ada.pitwall"),
              HasSubstr("sweep.md:1: --tag with a sweep's number means something else"));
  handOver();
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
