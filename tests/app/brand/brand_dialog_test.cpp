#include "app/services/brand_files.h"
#include "core/brand/colour.h"
#include "tests/app/brand/brand_samples.h"
#include "tests/ui/window_fixture.h"

namespace pitwall::test {
namespace {

class BrandWindow : public Window {
 protected:
  void openDialog() const {
    trigger("brand");
    ASSERT_EVENTUALLY(find<QLineEdit>("brandSource").isEnabled() && !preview().isNull());
  }
  QImage preview() const { return find<QLabel>("brandPicture").pixmap().toImage(); }
  QString warnings() const { return find<QLabel>("brandWarnings").text(); }
  void choose(const char* button, const std::string& file) const {
    ASSERT_EVENTUALLY(find<QPushButton>(button).isEnabled());
    click(button);
    enterFile(file);
  }
};

TEST_F(BrandWindow, ABrandIsTypedPreviewedSavedAndExportedAsByTheCommand) {
  scratch.write("logo.svg", sampleLogo);
  scratch.write("notes.png", "not an image");
  openWithSubmission();
  openDialog();
  const QImage before = preview();
  find<QLineEdit>("brandPalette").setText("#ffcc00, blue");
  ASSERT_EVENTUALLY(warnings().contains("\"blue\" is not a colour") && warnings().contains("contrast of 1.5:1"));
  EXPECT_FALSE(find<QDialogButtonBox>().button(QDialogButtonBox::Ok)->isEnabled());
  ASSERT_EVENTUALLY(preview() != before);
  click("colour1");
  find<QColorDialog>().setCurrentColor(0xd6303fU);
  find<QColorDialog>().accept();
  find<QComboBox>("brandSubmitter").setEditText("Acme");
  find<QLineEdit>("brandSource").setText("Acme Labs");
  choose("chooseLogo", "notes.png");
  ASSERT_EVENTUALLY(find<QLabel>("brandStatus").text().contains("neither a PNG nor an SVG"));
  choose("chooseLogo", "logo.svg");
  ASSERT_EVENTUALLY(find<QLabel>("brandLogo").text() == "logo.svg" && warnings().isEmpty());
  EXPECT_EQ(chart().brand, nullptr);
  acceptDialog();

  ASSERT_EVENTUALLY(chart().brand != nullptr);
  EXPECT_THAT(chart().brand->palette, testing::ElementsAre(rgbOf(0xd6303f)));
  chooseOption("highlight", "Ours: Acme");
  EXPECT_EQ(chart().series.back().colour, highlightColour);
  openExport();
  click("copyCommand");
  exportTo("window.png");
  ASSERT_EQ(scratch.shell(copied()).exitCode, 0) << copied();
  EXPECT_EQ(QImage(QString::fromStdString(scratch.path("window.png"))),
            QImage(QString::fromStdString(scratch.path("time-to-train.png"))));
  clickKind("Results table");
  settle();
  EXPECT_THAT(find<QTextBrowser>("publishedTable").toPlainText().toStdString(),
              testing::AllOf(testing::HasSubstr("In bold: Acme."), testing::HasSubstr("Acme Labs")));
}

TEST_F(BrandWindow, AFileIsOpenedAndCopiedWithoutBeingChanged) {
  scratch.write("logo.svg", sampleLogo);
  scratch.write("theirs.toml", sampleBrandText);
  openWithSubmission();
  openDialog();
  choose("openBrand", "theirs.toml");
  ASSERT_EVENTUALLY(warnings().contains("no result of Dell"));
  find<QLineEdit>("brandSource").setText("Mine");
  choose("saveBrandCopy", "mine.toml");
  ASSERT_EVENTUALLY(find<QLabel>("brandStatus").text().startsWith("Saved"));
  acceptDialog();
  ASSERT_EVENTUALLY(chart().brand != nullptr);
  EXPECT_EQ(*loadBrand(scratch.path("mine.toml")), *chart().brand);
  EXPECT_THAT(scratch.read("test-brand/brand.toml"), testing::HasSubstr("# red, blue"));
  EXPECT_EQ(scratch.read("theirs.toml"), sampleBrandText);

  openDialog();
  click("clearBrand");
  acceptDialog();
  ASSERT_EVENTUALLY(chart().brand == nullptr);
}

TEST_F(BrandWindow, ABrokenBrandIsReportedAndTheChartIsStillDrawn) {
  scratch.write("test-brand/brand.toml", "colour = 'red'");
  openWithSubmission();
  ASSERT_EVENTUALLY(message().contains("brand.toml:1:"));
  EXPECT_FALSE(chart().isEmpty());
}

}  // namespace
}  // namespace pitwall::test
