#include "ui/posts/posts_page.h"

#include "tests/app/brand/brand_samples.h"
#include "tests/ui/window_fixture.h"
#include "ui/posts/post_editor.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class PostsWindow : public Window {
 protected:
  PostEditor& editor() const { return find<PostEditor>(); }
  bool previewHas(const QString& text) const { return find<QTextBrowser>("postPreview").toPlainText().contains(text); }
  bool checksHave(const QString& text) const { return find<QTextBrowser>("postChecks").toPlainText().contains(text); }

  /// Offscreen, no window manager gives the focus back after a dialog.
  void focusWindow() const {
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  }

  void showPage(Qt::Key key) const {
    focusWindow();
    QTest::keyClick(window.get(), key, Qt::ControlModifier | Qt::ShiftModifier);
  }

  void openWithPost(const std::string& text) {
    scratch.write("test-posts/a.md", text);
    openWithSubmission();
    showPage(Qt::Key_P);
    ASSERT_EVENTUALLY(editor().markdown() == text && find<PostsPage>().isSettled());
  }

  void acceptOpenDialog() const {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    ASSERT_NE(dialog, nullptr);
    QTest::mouseClick(dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok), Qt::LeftButton);
  }
};

TEST_F(PostsWindow, AFirstStartLeadsToABrandedPostThatAColleagueReproduces) {
  scratch.write("logo.svg", sampleLogo);
  open();
  ASSERT_EVENTUALLY(!chart().isEmpty());
  click("clearFilters");
  for (const char* words : {"5.1", "Dell"}) addFilter(words);
  ASSERT_EQ(rowCount(), 34);
  showPage(Qt::Key_P);
  trigger("newPost");
  ASSERT_EVENTUALLY(find<QRadioButton>("template-round").isChecked());
  acceptOpenDialog();
  ASSERT_EVENTUALLY(previewHas("Dell has at least 34 results") && checksHave("have no result ID"));

  trigger("brand");
  ASSERT_EVENTUALLY(find<QLineEdit>("brandSource").isEnabled());
  find<QLineEdit>("brandPalette").setText("#7a1fa2, #00897b");
  find<QLineEdit>("brandSource").setText("Acme Labs");
  find<QComboBox>("brandSubmitter").setEditText("Dell");
  ASSERT_EVENTUALLY(find<QPushButton>("chooseLogo").isEnabled());
  click("chooseLogo");
  enterFile("logo.svg");
  ASSERT_EVENTUALLY(find<QLabel>("brandLogo").text() == "logo.svg");
  acceptOpenDialog();
  ASSERT_EVENTUALLY(chart().brand != nullptr);

  focusWindow();
  QTest::keyClick(window.get(), Qt::Key_E, Qt::ControlModifier);
  ASSERT_EVENTUALLY(window->findChild<QLineEdit*>("postFolder") != nullptr);
  find<QLineEdit>("postFolder").setText(QString::fromStdString(scratch.path("ours")));
  acceptOpenDialog();
  ASSERT_EVENTUALLY(message().startsWith("Exported the post"));
  EXPECT_THAT(scratch.read("ours/report.html"), AllOf(HasSubstr("--accent: #7a1fa2"), HasSubstr("<header><img"),
                                                      HasSubstr("1st of 11"), HasSubstr("5th of 5")));

  trigger("sharePost");
  find<QLineEdit>("bundleName").setText("Launch day");
  ASSERT_EVENTUALLY(
      find<QTextBrowser>("bundleContents").toPlainText().contains("dell-in-mlperf") &&
      find<QDialog>("shareDialog").findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->isEnabled());
  acceptOpenDialog();
  enterFile("dell.pitwall");
  ASSERT_EVENTUALLY(std::filesystem::exists(scratch.path("dell.pitwall")));
  const ProcessOutcome colleague = scratch.shell(R"sh(set -e; mkdir colleague; export PITWALL_DB=$PWD/colleague/new.db
    pitwall import dell.pitwall
    pitwall report "$(pitwall post list)" -o theirs
    diff --recursive --exclude report.pdf ours theirs)sh");
  EXPECT_EQ(colleague.exitCode, 0) << colleague.output.substr(0, 2000) << colleague.errors;
  EXPECT_THAT(colleague.errors, testing::Not(HasSubstr("changed:")));
  EXPECT_EQ(scratch.shell("ls theirs/figure-*.png | wc -l").output, "3\n");
}

TEST_F(PostsWindow, AddToPostInsertsTheFigureWithoutALocalPath) {
  writeSubmission(scratch);
  open();
  drop("v1.0");
  ASSERT_EVENTUALLY(rowCount() == 5);
  clickChartKind(&scalingChart);
  settle();
  trigger("addToPost");
  ASSERT_EVENTUALLY(editor().markdown().find("chart scaling") != std::string::npos);
  clickKind("Testbed table");
  settle();
  trigger("addToPost");
  showPage(Qt::Key_P);
  ASSERT_EVENTUALLY(previewHas("Figure 1.") && previewHas("Table 1.") && find<PostsPage>().isSettled());
  EXPECT_EQ(scratch.read("test-posts/untitled-post.md"), editor().markdown());
  EXPECT_THAT(editor().markdown(), testing::Not(HasSubstr(scratch.root())));
}

TEST_F(PostsWindow, EachKeyIsOnDiskWithoutSaving) {
  openWithPost("# A\u00a0b\n");
  QTest::keyClicks(&editor(), "Typed");
  ASSERT_EVENTUALLY(scratch.read("test-posts/a.md") == "# A\u00a0b\nTyped");
  ASSERT_EVENTUALLY(previewHas("Typed"));
  editor().selectAll();
  QTest::keyClick(&editor(), Qt::Key_C, Qt::ControlModifier);
  EXPECT_THAT(copied(), HasSubstr("Typed"));
}

TEST_F(PostsWindow, AnotherEditorsChangeAppears) {
  openWithPost("# One\n");
  scratch.write("test-posts/a.md", "# Two\n\n`pitwall value scor`\n");
  ASSERT_EVENTUALLY(previewHas("Two") && checksHave("Line 3: There is no value"));
  trigger("exportPost");
  ASSERT_EVENTUALLY(message().contains("cannot be exported"));
  EXPECT_EQ(scratch.shell("ls test-posts").output, "a.md\n");
}

TEST_F(PostsWindow, AnInsertedValueFollowsACorrectionAndTheChangeIsShown) {
  openWithPost("# A\n\nIt takes\n");
  trigger("insertValue");
  auto& values = find<QTableWidget>("values");
  ASSERT_EVENTUALLY(values.rowCount() > 0);
  auto& subjects = find<QComboBox>("valueSubject");
  subjects.setCurrentIndex(subjects.findText("40.00 min", Qt::MatchEndsWith));
  emit subjects.activated(subjects.currentIndex());
  ASSERT_EVENTUALLY(values.item(0, 1)->text() == "40.00 min (unverified)");
  values.selectRow(0);
  acceptOpenDialog();
  ASSERT_EVENTUALLY(previewHas("40.00 min (unverified)") && find<PostsPage>().isSettled());
  EXPECT_FALSE(find<QPushButton>("acceptChanges").isVisible());

  writeRuns(scratch, "v1.0/Acme/results/box/resnet", {49, 50, 50, 50, 51});
  scratch.shell("pitwall import v1.0");
  ASSERT_EVENTUALLY(previewHas("50.00 min") && checksHave("40.00 min (unverified) → 50.00 min (unverified)"));
  click("acceptChanges");
  ASSERT_EVENTUALLY(!checksHave("→"));
}

}  // namespace
}  // namespace pitwall::test
