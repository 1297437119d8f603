#include <archive.h>
#include <archive_entry.h>

#include "db/import_store.h"
#include "tests/support/import_fixture.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;
using ArchiveImport = ImportFixture;

void writeZip(const std::string& path, const TextMap& members) {
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_open_filename(zip, path.c_str());
  for (const auto& [name, contents] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(contents));
    archive_write_header(zip, entry);
    archive_write_data(zip, contents.data(), contents.size());
    archive_entry_free(entry);
  }
  archive_write_free(zip);
}

TEST_F(ArchiveImport, ATarGivesWhatItsFolderGives) {
  writeSubmission(scratch);
  run("gzip v1.0/Acme/results/2xbox/resnet/result_1.txt && tar czf logs.tar.gz ./v1.0 && rm -r v1.0");
  const std::vector<Result> results = import({"logs.tar.gz"});
  ASSERT_EQ(results.size(), 5);
  EXPECT_EQ(results[0].path, scratch.path("logs.tar.gz/v1.0/Acme/results/2xbox/resnet"));
  EXPECT_EQ(results[0].value, 25);
  EXPECT_EQ(results[0].runs.size(), 5);
  EXPECT_EQ(results[0].system->accelerators(), 16);
  import({"logs.tar.gz"});
  EXPECT_EQ(report.unchanged, 5);
  removeImport(database, results[0].path);
  EXPECT_EQ(import({"logs.tar.gz"}).size(), 5);
}

TEST_F(ArchiveImport, AMemberThatLeadsOutIsSkipped) {
  scratch.write("in/.keep", "");
  writeZip(scratch.path("in/logs.zip"),
           {{"../x.log", LogSample{.minutes = 1}.text()}, {"/abs/good.log", LogSample{}.text()}});
  EXPECT_EQ(importOne("in").value, 10);
  EXPECT_THAT(messages(), HasSubstr("\"../x.log\" was skipped"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("x.log")));
}

TEST_F(ArchiveImport, ADamagedArchiveImportsNothing) {
  writeSubmission(scratch);
  run("tar czf logs.tgz v1.0 && truncate --size=$(($(stat -c %s logs.tgz) * 2 / 3)) logs.tgz");
  EXPECT_TRUE(import({"logs.tgz"}).empty());
  EXPECT_THAT(messages(), HasSubstr("logs.tgz: error: It cannot be unpacked"));
}

TEST_F(ArchiveImport, WhatExpandsTooFarIsRefused) {
  run("truncate --size=400M weights.pt && tar czf big.tgz weights.pt && gzip -c weights.pt > big.log.gz");
  for (const std::string name : {"big.tgz", "big.log.gz"}) {
    EXPECT_TRUE(import({name}).empty());
    EXPECT_THAT(messages(), HasSubstr(name + ": error: It expands to more than 500 times"));
  }
}

}  // namespace
}  // namespace pitwall::test
