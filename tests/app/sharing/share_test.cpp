// What `pitwall share` puts into a bundle, and what it keeps out.
#include "app/services/log_excerpt.h"
#include "core/model/text.h"
#include "db/node_store.h"
#include "db/result_queries.h"
#include "tests/app/sharing/sharing_fixture.h"

namespace pitwall::test {
namespace {

TEST_F(Sharing, AnEmptyDatabaseGetsTheSameResultsEditsAndViews) {
  prepareResults();
  scratch.write("t.csv",
                "Model,GPU,Sequence length,Images/sec\nBERT,V100,128,300\nBERT,V100,128,300\nBERT,P100,64,0.5\n");
  output("pitwall import t.csv");
  EXPECT_THAT(handOver(), AllOf(HasSubstr("Imported 8 results (8 new)."), HasSubstr("4 edits"), HasSubstr("2 views")));
  std::filesystem::remove(scratch.path("ada.pitwall"));

  std::vector<Row> sent = rowsOf(output("pitwall results --format csv"));
  std::vector<Row> received = rowsOf(bob("pitwall results --format csv"));
  for (std::vector<Row>* rows : {&sent, &received}) {
    for (Row& row : *rows) row.erase("path");
  }
  EXPECT_EQ(received, sent);
  for (const char* table : {"runs", "run_details", "result_details"}) {
    const std::string columns =
        std::string(table) == "runs" ? "result_id, number, line, start_ms, duration_ms, role, value" : "*";
    const std::string query = fmt::format("SELECT {} FROM {}", columns, table);
    EXPECT_EQ(runSql(scratch.path("bob/bob.db"), query), runSql(scratch.path("test.db"), query)) << table;
  }
  EXPECT_EQ(bob("pitwall table results --view Scaling"), output("pitwall table results --view Scaling"));
}

TEST_F(Sharing, TheSendersNameIsShownWhereverTheSourceIs) {
  prepareResults();
  output(
      "USER=lovelace LOGNAME=lovelace pitwall share -o 'launch day.pitwall'; pitwall share --name 'Ada & co' --system "
      "2xbox -o x.pitwall");
  bob("pitwall import x.pitwall 'launch day.pitwall'");
  EXPECT_EQ(bob("pitwall imports --format csv"), "path,results\nBundle: Ada & co,1\nBundle: launch day,4\n");
  EXPECT_THAT(bobsColumn("system", "--source 'Bundle: Ada & co'"), ElementsAre("2xbox"));
  EXPECT_THAT(bob("pitwall show --ref " + bobsColumn("ref", "--system 2xbox").at(0)),
              HasSubstr("Ada & co. The score and the runs are as its sender had them"));
  EXPECT_THAT(failure("pitwall share --name ../up -o y.pitwall", 2), HasSubstr("no slash"));
}

TEST_F(Sharing, ItSaysWhatItHoldsAndADryRunWritesNothing) {
  preparePost();
  const std::string summary = output("pitwall share --name Ada --logs --dry-run -o ada.pitwall");
  EXPECT_EQ(summary,
            "Name         Ada\n"
            "Results      5 results with 35 runs, curves and settings\n"
            "Systems      2xbox, 4xbox, box, box-NVBRIDGE\n"
            "Edits        1 note, 1 result ID, 1 corrected system, 1 tag (blog)\n"
            "Run history  none\n"
            "Views        Scaling, BERT\n"
            "Posts        launch (launch.md, images/rack.gif, launch.md.figures.json, brand.toml, brand-logo.svg)\n"
            "Brand        brand.toml, brand-logo.svg\n"
            "Logs         35 files\n"
            "Left out     node profiles, likely secrets and local paths\n");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("ada.pitwall")));
  EXPECT_EQ(output("pitwall share --name Ada --logs -o ada.pitwall"), summary);
  EXPECT_EQ(membersOf().size(), 1 + 5 + 2 + 35);
  EXPECT_THAT(failure("pitwall share", 2), HasSubstr("-o is required"));
  EXPECT_THAT(failure("pitwall share --submitter Acne -o x.pitwall"), HasSubstr("Acme"));
  EXPECT_THAT(failure("pitwall share --view Scalling -o x.pitwall"), HasSubstr("Did you mean \"Scaling\""));
  EXPECT_THAT(failure("pitwall share -o test.db"), HasSubstr("database"));
  EXPECT_THAT(failure("pitwall share --db empty.db -o x.pitwall"), HasSubstr("nothing of your own"));
}

TEST_F(Sharing, AFilterTakesOnlyTheViewsAndPostsThatRevealNothingElse) {
  preparePost();
  EXPECT_THAT(output("pitwall share --benchmark bert --dry-run"),
              AllOf(HasSubstr("2 results"), HasSubstr("Views        BERT\n"), HasSubstr("Posts        none"),
                    HasSubstr("Edits        none")));
  EXPECT_THAT(output("pitwall share --benchmark resnet --dry-run"),
              AllOf(HasSubstr("Views        Scaling\n"), HasSubstr("Posts        launch")));
  EXPECT_THAT(output("pitwall share --system 2xbox --dry-run"),
              AllOf(HasSubstr("Views        none"), HasSubstr("Posts        none")));
  EXPECT_THAT(output("pitwall share --results-only --dry-run"),
              AllOf(HasSubstr("5 results"), HasSubstr("Views        none"), HasSubstr("Brand        none")));
  EXPECT_THAT(output("pitwall share --view BERT --dry-run"),
              AllOf(HasSubstr("2 results"), HasSubstr("Posts        none")));
}

TEST_F(Sharing, APostAloneExportsIdenticallyInAnotherDatabase) {
  preparePost();
  scratch.write("bob/bob-brand/brand.toml", "palette = [\"#008000\"]\n");
  handOver("--post test-posts/launch.md");
  EXPECT_THAT(bobsColumn("benchmark"), ElementsAre("resnet", "resnet", "resnet"));
  EXPECT_THAT(output("pitwall share --post test-posts/launch.md --dry-run"),
              HasSubstr("Brand        only each post's own"));
  EXPECT_FALSE(membersOf().contains("brand/brand.toml"));
  output("pitwall report test-posts/launch.md -o sent");
  bob("pitwall report bob/bob-posts/Ada/launch/launch.md -o received");
  EXPECT_THAT(output("ls sent"), HasSubstr(".png"));
  // A PDF has the time at which it was written.
  EXPECT_EQ(output("diff -r -x '*.pdf' sent received"), "");
}

TEST_F(Sharing, PublishedResultsTravelAsReferencesAndKeepTheSendersOrder) {
  writeRuns(scratch, "before/resnet", {9, 10, 10, 10, 11});
  writeRuns(scratch, "after/resnet", {9, 10, 10, 10, 11});
  output(R"(pitwall import before; pitwall catalog --suite hpc; pitwall import after
            pitwall annotate --id 5 --note 'worth a look')");
  EXPECT_THAT(handOver(), AllOf(HasSubstr("of MLPerf HPC from your catalogue"),
                                HasSubstr("The count includes 1 published result,")));
  EXPECT_THAT(
      membersOf().at("pitwall-bundle.json"),
      testing::ContainsRegex(
          R"(\{"catalog_key":"catalog:[^"]+","id":5,"note":"worth a look","provenance":"catalog","ref":"r[0-9a-z]+","suite":"hpc"\})"));
  for (const char* name : {"id", "ref", "origin", "value", "note"})
    EXPECT_EQ(bobsColumn(name), column(name, "")) << name;
}

TEST_F(Sharing, ThePublishedResultsOfImportedLogsKeepTheirCurves) {
  REQUIRE_OR_SKIP(!sharedFolder().empty(), "../shared");
  output(fmt::format(
      "mkdir logs; tar -C logs -xJf {}/data/training/v5.1-events.tar.xz --wildcards '*/Dell/*'; pitwall import logs",
      shellWord(sharedFolder())));
  handOver();
  EXPECT_THAT(bobsColumn("origin"), AllOf(Not(IsEmpty()), Each("verified")));
  const std::string draw = "pitwall chart convergence --pick " + column("ref", "").front() + " -o ";
  output(draw + "sent.svg");
  bob(draw + "received.svg");
  EXPECT_EQ(output("cmp sent.svg received.svg"), "");
  bob("pitwall catalog; pitwall remove ada.pitwall");
  output("pitwall catalog --db fresh.db");
  const std::string published = "SELECT path, settings FROM results JOIN result_details ON result_id = id ORDER BY key";
  EXPECT_TRUE(runSql(scratch.path("bob/bob.db"), published) == runSql(scratch.path("fresh.db"), published));
}

TEST_F(Sharing, ItHoldsNoSecretNoNodeProfileAndNoLocalPath) {
  const std::string folder = scratch.path("my data");
  const std::string noisy = record(1, "data_dir", "\"/mnt/private-share/imagenet\"") +
                            record(1, "wandb_api_key", "\"w4ndb-SECRET-1\"") +
                            "export HF_TOKEN=hub-SECRET-2\nlogging in with w4ndb-SECRET-1\nreading " + folder +
                            "/train.txt\n" + LogSample().text() + ":::MLLOG {broken\n";
  scratch.write("my data/resnet/result_0.txt", noisy);
  scratch.write("my data/resnet/system.json", R"({"system_name": "box", "hw_notes": "see /srv/private-share/notes"})");
  scratch.write("benchmark", "#!/bin/sh\necho \"$DB_PASSWORD $PASSED_TOKEN $PWD\"; cat <<'END'\n" +
                                 LogSample{.startSeconds = 9000}.text() + "END\n");
  scratch.write("t.csv", "Model,GPU,Weights,Images/sec\nBERT,V100,/opt/private-share/bert,300\n");
  scratch.write("test-posts/notes.md", "See " + folder + "/train.txt and `/v1/models`.\n");
  Database database(scratch.path("test.db"));
  storeNode(database,
            {{.name = "gpu1", .host = "private-host.example", .user = "private-user", .identity = "/keys/private-id"}});
  const std::string warnings = output(R"(exec 2>&1; export PASSED_TOKEN=passed-SECRET-3; chmod +x benchmark
      pitwall import 'my data' t.csv
      pitwall run command --repeats 1 --workdir "$PWD" --env DB_PASSWORD=db-SECRET-4 --env PASSED_TOKEN \
        --env ODD_NAME=odd-SECRET-5 --env NCCL_ALGO=Ring -- "$PWD/benchmark" --api-key cli-SECRET-6
      pitwall annotate --id 1 --note "copied from $PWD/old, AWS_SECRET_ACCESS_KEY=aws-SECRET-7"
      pitwall table results --source 'my data' --save Mine
      pitwall share --name Ada --logs -o ada.pitwall)");
  EXPECT_THAT(warnings, HasSubstr("posts/notes/notes.md has a local path or a likely secret"));
  EXPECT_THAT(warnings, Not(HasSubstr("PASSED_TOKEN")));
  EXPECT_THAT(output("pitwall share --logs --dry-run 2>&1"),
              AllOf(HasSubstr("PASSED_TOKEN was passed to a run by name and is not set now"),
                    HasSubstr("2 files, which may show the value of PASSED_TOKEN\n")));
  EXPECT_THAT(output("pitwall share --dry-run 2>&1"), Not(HasSubstr("PASSED_TOKEN")));

  const TextMap members = membersOf();
  EXPECT_EQ(std::ranges::count_if(members, [](const auto& member) { return member.first.starts_with("logs/"); }), 2);
  for (const auto& [name, contents] : members) {
    for (const std::string& part :
         {scratch.root(), std::string("SECRET-"), std::string("private-"), std::string("gpu1")})
      EXPECT_THAT(name + contents, Not(HasSubstr(part))) << name;
  }
  EXPECT_THAT(members.at("pitwall-bundle.json"),
              AllOf(HasSubstr("…/imagenet"), HasSubstr("Ring"), HasSubstr("ODD_NAME")));
  EXPECT_THAT(members.at("posts/notes/notes.md"), HasSubstr("See …/train.txt and `/v1/models`."));
  bob("pitwall import ada.pitwall");
  EXPECT_THAT(runSql(scratch.path("bob/bob.db"), "SELECT * FROM nodes"), IsEmpty());
  EXPECT_EQ(output("pitwall table results --db bob/bob.db --view Mine --columns value --format csv"),
            "value,unit\n10,min\n");
}

TEST_F(Sharing, LogsComeOnlyOnRequestAndFollowTheDatabase) {
  writeRuns(scratch, "logs/resnet", {9, 10, 10, 10, 11});
  output("gzip logs/resnet/result_0.txt; tar -cf logs.tar logs; rm -r logs; pitwall import logs.tar");
  const auto firstRun = [this](const std::string& file) {
    Database database(scratch.path(file));
    return loadResults(database).at(0).runs.at(0);
  };
  const auto lineOf = [](const pitwall::Run& run) { return readLogAround(run.file, run.line, 0).lines.at(0); };
  handOver();
  EXPECT_EQ(membersOf().size(), 1);
  EXPECT_THAT([&] { lineOf(firstRun("bob/bob.db")); },
              testing::ThrowsMessage<Error>(HasSubstr("\"Ada\" came without this log")));

  handOver("--logs");
  handOver();
  output("rm ada.pitwall logs.tar; mv bob moved");
  EXPECT_THAT(lineOf(firstRun("moved/bob.db")), HasSubstr("run_start"));
  EXPECT_THAT(output("pitwall share --logs --dry-run 2>&1"), HasSubstr("5 logs cannot be found"));
  EXPECT_THAT(output("pitwall share --db moved/bob.db --logs -o on.pitwall"), HasSubstr("5 files"));
  EXPECT_EQ(output("pitwall remove --db moved/bob.db 'Bundle: Ada'; ls moved/bob-bundles"), "");
}

}  // namespace
}  // namespace pitwall::test
