#include "tests/ui/window_fixture.h"
#include "ui/sharing/share_actions.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ShareWindow : public Window {
 protected:
  /// What the dialog says that the file holds, once it has caught up.
  std::string listed() const {
    EXPECT_TRUE(
        QTest::qWaitFor([this] { return find<QDialogButtonBox>().button(QDialogButtonBox::Ok)->isEnabled(); }, 60'000));
    return find<QTextBrowser>("bundleContents").toPlainText().simplified().toStdString();
  }

  void toggleDocument(const QString& text) const {
    QListWidgetItem* item = find<QListWidget>("sharedDocuments").findItems(text, Qt::MatchExactly).at(0);
    item->setCheckState(item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
  }
};

TEST_F(ShareWindow, ListsWhatTheFileHoldsAndWritesThat) {
  openWithSubmission();
  scratch.output("pitwall chart time-to-train --benchmark bert --save '<b>BERT'");
  addFilter("resnet");
  ASSERT_EVENTUALLY(rowCount() == 3);
  trigger("share");
  ASSERT_EVENTUALLY(find<QLabel>("shareStatus").text().startsWith("Enter a name"));
  QTest::keyClicks(&find<QLineEdit>("bundleName"), "Ada");
  EXPECT_THAT(listed(),
              AllOf(HasSubstr("Name Ada Results 5 results"), HasSubstr("Views <b>BERT"), HasSubstr("Logs none")));
  find<QComboBox>("shareScope").setCurrentText("Those that pass the filter");
  find<QAbstractButton>("shareLogs").click();
  EXPECT_THAT(listed(), AllOf(HasSubstr("3 results"), HasSubstr("Views none"), HasSubstr("Logs 15 files")));
  toggleDocument("View: <b>BERT");
  EXPECT_THAT(listed(), HasSubstr("5 results"));
  toggleDocument("View: <b>BERT");
  EXPECT_THAT(listed(), HasSubstr("3 results"));

  acceptDialog();
  enterFile("ada");
  ASSERT_EVENTUALLY(message().startsWith("Wrote "));
  EXPECT_EQ(scratch.output("export PITWALL_DB=bob.db; pitwall import ada.pitwall; pitwall imports --format csv"),
            "path,results\nBundle: Ada,3\n");
}

TEST_F(ShareWindow, APostIsSharedWithOnlyWhatItDrawsAndAFaultIsShown) {
  openWithSubmission();
  const QString post = QString::fromStdString(
      scratch.write("elsewhere/launch.md", "```pitwall\nchart time-to-train --benchmark bert\n```\n"));
  find<ShareActions>().sharePost(post);
  QTest::keyClicks(&find<QLineEdit>("bundleName"), "Ada");
  EXPECT_THAT(listed(), AllOf(HasSubstr("2 results"), HasSubstr("Posts launch (launch.md")));
  scratch.write("elsewhere/launch.md", "```pitwall\nchart nonsense\n```\n");
  find<QAbstractButton>("shareLogs").click();
  ASSERT_EVENTUALLY(find<QLabel>("shareStatus").text().contains("The post launch.md cannot be shared"));
  EXPECT_FALSE(find<QDialogButtonBox>().button(QDialogButtonBox::Ok)->isEnabled());
}

TEST_F(ShareWindow, PostsOfOneFileNameAreListedByTheirPaths) {
  scratch.write("test-posts/dell.md", "Mine\n");
  scratch.write("test-posts/Bob/dell/dell.md", "Bob's\n");
  openWithSubmission();
  trigger("share");
  ASSERT_EVENTUALLY(find<QListWidget>("sharedDocuments").count() == 2);
  EXPECT_EQ(find<QListWidget>("sharedDocuments").item(0)->text(), "Post: Bob/dell/dell.md");
  EXPECT_EQ(find<QListWidget>("sharedDocuments").item(1)->text(), "Post: dell.md");
}

TEST_F(ShareWindow, ABundleIsDroppedInspectedAndDeletedAndItsRunsCannotBeRerun) {
  scratch.writeBenchmark();
  scratch.output(R"(pitwall imports; export PITWALL_DB=ada.db
                    pitwall run command --repeats 1 --workdir $PWD -- ./benchmark; pitwall share --name Ada -o ada.pitwall)");
  open();
  drop("ada.pitwall");
  ASSERT_EVENTUALLY(message().contains("\"Bundle: Ada\" brought the records of 1 run"));
  ASSERT_EVENTUALLY(rowCount() == 1);
  EXPECT_THAT(chips(), testing::Contains(HasSubstr("Bundle: Ada")));
  clickRow(0);
  ASSERT_EVENTUALLY(inspected().contains("Ada. The score and the runs are as its sender had them"));
  ASSERT_EVENTUALLY(find<QAction>("showResult").isEnabled());
  for (const char* action : {"runAgain", "cloneRun", "stopRun"})
    EXPECT_FALSE(find<QAction>(action).isEnabled()) << action;

  chooseFile("importBundle", "ada.pitwall");
  ASSERT_EVENTUALLY(message().contains("1 unchanged"));
  trigger("deleteImport");
  ASSERT_EVENTUALLY(find<QListWidget>("imports").count() == 1);
  find<QListWidget>("imports").setCurrentRow(0);
  acceptDialog();
  ASSERT_EVENTUALLY(find<QTableView>("runs").model()->rowCount() == 0);
  EXPECT_THAT(scratch.results(), testing::IsEmpty());
}

}  // namespace
}  // namespace pitwall::test
