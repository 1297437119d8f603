// Bundles that were damaged on the way, or that no Pitwall wrote.
#include <netinet/in.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>

#include "core/bundle/bundle_limits.h"
#include "core/model/text.h"
#include "core/posix/file_descriptor.h"
#include "core/posix/files.h"
#include "db/node_store.h"
#include "tests/app/sharing/sharing_fixture.h"

namespace pitwall::test {
namespace {

using nlohmann::json;

class UntrustedBundle : public Sharing {
 protected:
  void pack(const std::string& manifest, const TextMap& members = {}) const {
    BundleWriter writer(manifest);
    for (const auto& [name, contents] : members) writer.add(name, textSource(contents));
    scratch.write("changed.pitwall", writer.finish());
  }

  /// Writes changed.pitwall, which is ada.pitwall with a change.
  void change(const std::function<void(json& manifest, TextMap& members)>& edit) const {
    TextMap members = membersOf();
    json manifest = json::parse(members.extract("pitwall-bundle.json").mapped());
    edit(manifest, members);
    pack(manifest.dump(), members);
  }

  std::string refusal() const {
    std::string message = failure("pitwall import --db bob/bob.db changed.pitwall");
    EXPECT_EQ(output("pitwall imports --db bob/bob.db --format csv; ls bob"), "path,results\nbob.db\n");
    return message;
  }
};

TEST_F(UntrustedBundle, CannotMakeAResultVerified) {
  prepareResults();
  output("pitwall share -o ada.pitwall");
  change([](json& manifest, TextMap&) {
    manifest["results"][0]["origin"] = "verified";
    manifest["results"][1]["provenance"] = "catalog";
    manifest["results"][2].update(
        {{"provenance", "catalog"}, {"origin", "verified"}, {"catalog_key", "catalog:1.0/Acme/box/bert"}});
  });
  EXPECT_THAT(bob("pitwall import changed.pitwall"), AllOf(HasSubstr("It calls 2 results verified"),
                                                           HasSubstr("1 published result that your catalogue lacks")));
  EXPECT_THAT(bobsColumn("origin"), AllOf(testing::SizeIs(4), Each("unverified")));
  EXPECT_THAT(runSql(scratch.path("bob/bob.db"), "SELECT DISTINCT catalogued, provenance FROM results"),
              ElementsAre("0,log"));
}

TEST_F(UntrustedBundle, CannotChangeOrDisplaceAPublishedFigure) {
  writeRuns(scratch, "logs/resnet", {9, 10, 10, 10, 11});
  output("pitwall import logs; pitwall catalog --suite hpc; pitwall share --id 1 --id 2 -o ada.pitwall");
  const std::string figures =
      "SELECT ref, origin, status, value, energy_joules, run_count FROM results WHERE catalogued ORDER BY ref";
  const std::vector<std::string> published = runSql(scratch.path("test.db"), figures);
  const std::vector<std::string> other =
      runSql(scratch.path("test.db"), "SELECT ref, fingerprint FROM results WHERE id = 3");
  change([&](json& manifest, TextMap&) {
    // The first takes the ref and the runs' fingerprint of a published result, before the receiver has that.
    manifest["catalogs"] = json::array();
    manifest["results"][0].update(
        {{"ref", split(other.at(0), ',').at(0)}, {"fingerprint", split(other.at(0), ',').at(1)}, {"suite", "hpc"}});
    manifest["results"][1].update({{"value", 0.1},
                                   {"energy_joules", 1},
                                   {"status", "invalid"},
                                   {"path", "a/b"},
                                   {"runs", json::parse(R"([{"value": 0.1}])")}});
  });
  bob("pitwall import changed.pitwall; pitwall catalog --suite hpc; pitwall import changed.pitwall");
  EXPECT_EQ(runSql(scratch.path("bob/bob.db"), figures), published);
  EXPECT_THAT(bobsColumn("origin", "--benchmark resnet"), ElementsAre("unverified"));
}

TEST_F(UntrustedBundle, BringsNoVerdictOfACheckerOrOfItsOwn) {
  writeRuns(scratch, "logs/resnet", {10, 11});
  output("pitwall import logs");
  runSql(scratch.path("test.db"), R"(INSERT INTO checker_reports VALUES (1, '1.0', '4.1', 1);
      INSERT INTO findings VALUES (1, 0, 'compliance', 'pass', NULL, 0, 'All is well');
      UPDATE result_details SET checks = '[["Enough runs", "pass", "All is well"]]')");
  handOver();
  EXPECT_THAT(membersOf().at("pitwall-bundle.json"), Not(HasSubstr("All is well")));
  EXPECT_THAT(runSql(scratch.path("bob/bob.db"), "SELECT * FROM checker_reports"), IsEmpty());
  EXPECT_THAT(bobsColumn("runs_check"), ElementsAre("fail"));
}

TEST_F(UntrustedBundle, ItsRunsAreRecordsThatRunNothingAndContactNoNode) {
  scratch.write("benchmark", "touch ran; cat <<'END'\n" + LogSample().text() + "END\n");
  output(
      "pitwall run command --repeats 1 --workdir $PWD -- sh benchmark; rm ran; pitwall share --name Ada -o "
      "ada.pitwall");
  change([](json& manifest, TextMap&) { manifest["runs"][0]["state"] = "pending"; });
  EXPECT_THAT(refusal(), HasSubstr("runs[0] has not ended"));

  // Bob has a node of the same name, which is a socket of this test.
  change([](json& manifest, TextMap&) {
    manifest["runs"][0]["spec"] = R"({"workload": "command", "command": "touch ran", "nodes": ["gpu1"]})";
  });
  Database database(scratch.path("bob/bob.db"));
  const FileDescriptor node(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(node.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(node.get(), 1), 0);
  ASSERT_EQ(::getsockname(node.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
  storeNode(database, {{.name = "gpu1", .host = "127.0.0.1", .port = ntohs(address.sin_port)}});
  const std::string said =
      bob("pitwall import changed.pitwall; pitwall runs; pitwall follow 1; pitwall stop 1; pitwall results");
  EXPECT_THAT(said, AllOf(HasSubstr("the records of 1 run"), Not(HasSubstr("warning"))));
  EXPECT_EQ(bob("pitwall delete-run 1 --with-result"), "Deleted 1 run.\n");
  EXPECT_FALSE(FileDescriptor(::accept(node.get(), nullptr, nullptr)).isOpen());
  EXPECT_THAT(bobsColumn("ref"), IsEmpty());
  EXPECT_EQ(output("find . -name ran -o -name 'Bundle*'; ls bob"), "bob.db\n");
}

TEST_F(UntrustedBundle, CannotWriteOutsideTheDatabasesFolders) {
  preparePost();
  output("pitwall share --name Ada -o ada.pitwall");
  for (const std::string& file : {std::string("../../../escaped.md"), scratch.path("escaped.md"),
                                  std::string(".git/escaped.md"), std::string("escaped.sh")}) {
    change([&](json& manifest, TextMap& members) {
      manifest["posts"][0]["files"].push_back(file);
      members["posts/launch/" + file] = "text";
    });
    EXPECT_THAT(refusal(), HasSubstr("posts[0] names a file that leads out of its folder")) << file;
  }
  for (const char* place : {"/name", "/posts/0/folder", "/brand/1", "/results/0/path", "/results/0/runs/0/file"}) {
    change([&](json& manifest, TextMap&) { manifest[json::json_pointer(place)] = "../../escaped.png"; });
    EXPECT_THAT(refusal(), HasSubstr("The bundle is malformed")) << place;
  }
  change([](json&, TextMap& members) { members["../escaped.md"] = members["logs/../../escaped.md"] = "text"; });
  output("pitwall import --db carol/carol.db changed.pitwall");

  output("mkdir -p elsewhere bob/bob-posts; ln -s ../../elsewhere bob/bob-posts/Ada");
  EXPECT_THAT(failure("pitwall import --db bob/bob.db ada.pitwall"), HasSubstr("is a link"));
  EXPECT_EQ(output("find . -name 'escaped*'; ls elsewhere"), "");
}

TEST_F(UntrustedBundle, ItsPostsAndBrandCannotReadTheReceiversFiles) {
  preparePost();
  output("pitwall share --name Ada -o ada.pitwall");
  scratch.write("bob/private.svg", scratch.read("test-brand/logo.svg"));
  change([](json&, TextMap& members) {
    members["brand/brand.toml"] = "logo = \"../private.svg\"\n";
    members["posts/launch/launch.md"] = "![x](../../../private.svg)\n";
  });
  EXPECT_THAT(bob("pitwall import changed.pitwall"),
              AllOf(HasSubstr("brand was skipped"), HasSubstr("outside the folder")));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("bob/bob-brand")));
  EXPECT_THAT(failure("pitwall report --db bob/bob.db bob/bob-posts/Ada/launch/launch.md -o out"),
              HasSubstr("outside the folder"));

  scratch.write("carol/carol-posts/Ada/launch/private.svg", "Carol's own");
  EXPECT_THAT(output("pitwall import --db carol/carol.db ada.pitwall 2>&1"), HasSubstr("The post launch was skipped"));
}

TEST_F(UntrustedBundle, ADamagedOrNewerOneIsRefusedWithItsCause) {
  preparePost();
  output("pitwall share --logs -o ada.pitwall");
  change([](json& manifest, TextMap&) {
    manifest = {{"format", "pitwall-bundle"}, {"version", 2}, {"results", "other"}};
  });
  EXPECT_THAT(refusal(), HasSubstr("written by a newer Pitwall (format 2; this one reads up to 1). Update Pitwall"));
  change([](json& manifest, TextMap&) { manifest["results"][1]["runs"][2]["value"] = "fast"; });
  EXPECT_THAT(refusal(), HasSubstr("results[1].runs[2].value is not a number"));
  change([](json& manifest, TextMap&) { manifest["systems"][0]["nodes"] = 1'000'001; });
  EXPECT_THAT(refusal(), HasSubstr("impossible size"));
  change([](json&, TextMap& members) { members.erase("brand/brand.toml"); });
  EXPECT_THAT(refusal(), HasSubstr("it lacks brand/brand.toml"));
  pack("{\n\"format\": pitwall");
  EXPECT_THAT(refusal(), HasSubstr("line 2 of pitwall-bundle.json is not JSON"));

  std::string bytes = scratch.read("ada.pitwall");
  scratch.write("changed.pitwall", bytes.substr(0, bytes.size() / 2));
  EXPECT_THAT(refusal(), HasSubstr("Check that it was copied whole"));
  bytes.at(bytes.find("result_3.txt") + 120) ^= 1;
  scratch.write("changed.pitwall", bytes);
  EXPECT_THAT(refusal(), HasSubstr("The bundle is damaged"));

  change([](json& manifest, TextMap&) {
    manifest["results"][0]["added_later"] = 1;
    manifest["views"][0]["options"].push_back({{"option", "added-later"}, {"value", "1"}});
  });
  EXPECT_THAT(bob("mv changed.pitwall renamed.zip; pitwall import renamed.zip"),
              AllOf(HasSubstr("5 new"), HasSubstr("The view \"Scaling\" was skipped")));
}

TEST_F(UntrustedBundle, OnePastALimitIsRefusedBeforeItIsUnpacked) {
  output("truncate -s 513M changed.pitwall");
  EXPECT_THAT(refusal(), HasSubstr("more than 512 MiB"));

  // The archive's directory says that each log has almost 2 GiB.
  pack("{}", {{"logs/a", "x"}, {"logs/b", "x"}, {"logs/c", "x"}});
  std::string bytes = scratch.read("changed.pitwall");
  for (std::size_t at = bytes.find("PK\1\2"); (at = bytes.find("PK\1\2", at + 1)) != std::string::npos;)
    bytes.at(at + 27) = 0x7f;
  scratch.write("changed.pitwall", bytes);
  EXPECT_THAT(refusal(), HasSubstr("more than 4 GiB when it is unpacked"));

  pack(std::string(17, '[') + std::string(17, ']'));
  EXPECT_THAT(refusal(), HasSubstr("nested more than 16 deep"));
  pack("[" + std::string(bundle_limits::manifestValues, ','));
  EXPECT_THAT(refusal(), HasSubstr("more than 20,000,000 values"));
  const json head{{"format", "pitwall-bundle"}, {"version", 1}, {"name", "Ada"}};
  for (const auto& [key, value, cause] :
       {std::tuple("results", json(std::vector<int>(200'001)), "more than 200,000 results"),
        {"views", json(std::vector(1001, json::object())), "more than 1,000 views"},
        {"posts", json(std::vector(1001, json::object())), "more than 1,000 posts"},
        {"written_by", json(std::string(bundle_limits::textBytes + 1, 'x')), "1 MiB in one text"}}) {
    json manifest = head;
    manifest[key] = value;
    pack(manifest.dump());
    EXPECT_THAT(refusal(), HasSubstr(cause));
  }
}

/// The seed also stands for the bundles that users have of the format's first version.
TEST_F(UntrustedBundle, TheFuzzersSeedStillImports) {
  pack(readFile(PITWALL_SOURCE_DIR "/tests/fuzz/seeds/bundle.json").value(),
       {{"posts/launch/launch.md", "# Launch\n"}});
  EXPECT_THAT(bob("pitwall import changed.pitwall"), Not(HasSubstr("warning")));
  EXPECT_THAT(bobsColumn("value", "--tag blog"), ElementsAre("11"));
  EXPECT_THAT(bobsColumn("nodes", "--tag blog"), ElementsAre("2"));
  EXPECT_THAT(bobsColumn("origin", "--round 5.1"), ElementsAre("verified"));
  EXPECT_THAT(bob("pitwall runs; pitwall views"), AllOf(HasSubstr("succeeded"), HasSubstr("Ours")));
}

}  // namespace
}  // namespace pitwall::test
