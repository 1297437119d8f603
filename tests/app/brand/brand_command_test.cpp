#include <gmock/gmock.h>

#include "app/services/brand_files.h"
#include "tests/app/brand/brand_samples.h"
#include "tests/support/command_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class BrandCommand : public CommandFixture {
 protected:
  void SetUp() override {
    scratch.write("look/acme.toml", sampleBrandText);
    scratch.write("look/logo.svg", sampleLogo);
  }
};

TEST_F(BrandCommand, TheDatabasesBrandAppliesUntilItIsOverriddenOrCleared) {
  writeSubmission(scratch);
  scratch.write("other.toml", "source = 'Other'\npalette = ['#ffcc00']");
  output("pitwall import v1.0; pitwall brand --use look/acme.toml; rm -r look");
  EXPECT_THAT(output("pitwall brand"), HasSubstr("#d6303f #0a84c8"));
  EXPECT_THAT(output("pitwall table results"), HasSubstr("Acme <Labs>"));
  EXPECT_THAT(output("pitwall table results --brand none"), Not(HasSubstr("Labs")));
  EXPECT_THAT(output("pitwall table results --brand other.toml 2>&1"),
              AllOf(HasSubstr("\nOther\n"), HasSubstr("warning: Colour 1"), Not(HasSubstr("Labs"))));
  output("pitwall chart scaling --brand other.toml --save Mine; pitwall chart --view Mine -o a.svg");
  EXPECT_THAT(output("pitwall views"), Not(HasSubstr("other.toml")));
  EXPECT_THAT(scratch.read("a.svg"), AllOf(HasSubstr("Acme &lt;Labs&gt;"), HasSubstr("#0a84c8"), HasSubstr("<image")));
  output("pitwall brand -o copy/ours.toml; pitwall brand --clear");
  EXPECT_THAT(scratch.read("copy/ours.toml"), AllOf(HasSubstr("# Our look"), HasSubstr("\"ours-logo.svg\"")));
  EXPECT_EQ(*loadBrand(scratch.path("copy/ours.toml")), *sampleBrand());
  EXPECT_THAT(output("pitwall table results"), Not(HasSubstr("Labs")));
}

TEST_F(BrandCommand, ABrandReadsNothingOutsideItsFolder) {
  scratch.write("private.svg", sampleLogo);
  output("ln -s ../private.svg look/link.svg");
  for (const std::string& logo :
       {std::string("../private.svg"), std::string("link.svg"), scratch.path("private.svg")}) {
    scratch.write("look/bad.toml", "\nlogo = '" + logo + "'");
    EXPECT_THAT(failure("pitwall brand --use look/bad.toml"),
                AllOf(HasSubstr("bad.toml:2:"), HasSubstr("lies outside")));
  }
  EXPECT_THAT(failure("pitwall table results --brand absent.toml"), HasSubstr("absent.toml"));
  EXPECT_EQ(output("pitwall brand"), "");
}

TEST_F(BrandCommand, FilesNameNoPathAndAChangeOnDiskIsSeen) {
  scratch.write("look/fonts/mine.ttf", sampleFont());
  scratch.write("look/acme.toml", sampleBrandText + std::string("font = 'fonts/mine.ttf'"));
  const BrandPtr brand = loadBrand(scratch.path("look/acme.toml"));
  const std::string database = scratch.path("a.db");
  EXPECT_EQ(databaseBrand(database), nullptr);
  std::vector<std::string> names;
  for (const OutputFile& file : filesOfBrand(*brand))
    scratch.write("a-brand/" + names.emplace_back(file.path), file.contents);
  EXPECT_THAT(names, testing::ElementsAre("brand.toml", "brand-logo.svg", "brand-font.ttf"));
  EXPECT_EQ(*databaseBrand(database), *brand);
  scratch.write("a-brand/brand-logo.svg", "<svg><circle r='3'/></svg>");
  EXPECT_NE(databaseBrand(database)->logo, brand->logo);

  scratch.write("a-brand/brand.toml", "half typed");
  setDatabaseBrand(*brand, database);
  EXPECT_EQ(scratch.read("a-brand/cleared.toml"), "half typed");
  EXPECT_EQ(*databaseBrand(database), *brand);
}

}  // namespace
}  // namespace pitwall::test
