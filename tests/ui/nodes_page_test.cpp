#include "core/model/text.h"
#include "tests/ui/runs_fixture.h"

namespace pitwall::test {
namespace {

TEST_F(RemoteWindow, AChecklistOutlivesTheWindowUntilItsNodeChanges) {
  scratch.output("start_node n1; start_node n2");
  openWithNodes(2);
  EXPECT_EQ(label("checkSummary"), "2 not checked yet");
  find<QTableView>("nodeList").selectAll();
  click("checkNodes");
  ASSERT_EVENTUALLY(label("checkSummary") == "2 passed");
  const QString checklist = textOf("checklist");
  const std::string time = label("checkTime");
  EXPECT_TRUE(checklist.contains("n1|Reach between the nodes|✓ Passed") && checklist.contains("n2|Login|✓ Passed"));
  EXPECT_THAT(time, testing::ContainsRegex("^Checked .*[0-9]{4}, [0-9]{2}:[0-9]{2}"));

  openWithNodes(2);
  EXPECT_EQ(textOf("checklist"), checklist);
  EXPECT_EQ(label("checkTime"), time);

  // What was found between the nodes no longer holds once either of them has been edited.
  scratch.output("pitwall node add n2 --replace --engine $worker --data /no/such/folder");
  ASSERT_EVENTUALLY(label("checkSummary") == "1 passed, 1 not checked yet");
  EXPECT_TRUE(textOf("checklist").contains("n1|Login"));
  EXPECT_FALSE(textOf("checklist").contains("n2|") || textOf("checklist").contains("between the nodes"));

  scratch.failure("pitwall node check n2");
  ASSERT_EVENTUALLY(label("checkSummary") == "1 failed, 1 passed");
  EXPECT_TRUE(textOf("checklist").startsWith("n2|Data folder|✗ Failed"));

  trigger("newRun");
  press("n2");
  EXPECT_THAT(label("remark"), testing::StartsWith("The last check of n2 failed: /no/such/folder"));
  find<NewRunDialog>().reject();

  auto& nodes = find<QTableView>("nodeList");
  QTest::mouseClick(nodes.viewport(), Qt::LeftButton, {}, nodes.visualRect(nodes.model()->index(1, 0)).center());
  click("removeNode");
  acceptDialog();
  ASSERT_EVENTUALLY(label("checkSummary") == "1 passed");
  scratch.output("pitwall node add n2 --engine $worker");
  ASSERT_EVENTUALLY(label("checkSummary") == "1 passed, 1 not checked yet");
}

TEST_F(RemoteWindow, ACheckIsNotStoredForANodeThatWasEditedMeanwhile) {
  scratch.output(R"sh(start_node n1
      program n1/bin/getconf 'touch ~/asked; until [ -e ~/go ]; do sleep 0.1; done; echo glibc 2.36'
      pitwall node check n1 & wait_until test -e n1/asked
      pitwall node add n1 --replace --engine $worker --data /no/such/folder; touch n1/go; wait $!)sh");
  openWithNodes(1);
  EXPECT_EQ(label("checkSummary"), "1 not checked yet");
  EXPECT_TRUE(textOf("nodeList").endsWith("Not checked yet|"));
}

TEST_F(RemoteWindow, TheDialogForANodeKeepsWhatWasTypedUntilItIsValid) {
  scratch.output("start_node n1");
  openWithNodes(1);
  trigger("addNode");
  find<QComboBox>("host").setCurrentText("n1");
  acceptDialog();
  EXPECT_THAT(label("nodeProblem"), testing::HasSubstr("There is a node n1 already"));
  find<QLineEdit>("name").setText("two words");
  acceptDialog();
  EXPECT_THAT(label("nodeProblem"), testing::HasSubstr("not a valid name"));
}

TEST_F(RemoteWindow, AStudyAsksWhatToRunOnceAndThenTakesOneClick) {
  scratch.output("start_node n1; start_node n2; pitwall node check n1 n2");
  openWithNodes(2);
  EXPECT_FALSE(find<QPushButton>("weakStudy").isEnabled());
  find<QTableView>("nodeList").selectAll();
  EXPECT_EQ(find<QPushButton>("weakStudy").text(), "Weak scaling study…");
  click("weakStudy");
  EXPECT_EQ(find<QListWidget>("questions").currentItem()->text(), "Scaling");
  EXPECT_THAT(label("plan"), testing::HasSubstr("2 sizes × 1 repeat, with up to 2 ranks on CPUs."));
  EXPECT_TRUE(scratch.runs().empty());
  field<QComboBox>("preset").setCurrentText("tiny");
  field<QSpinBox>("steps").setValue(2);
  field<QSpinBox>("batch").setValue(4);
  acceptDialog();
  ASSERT_EVENTUALLY(textOf("runs").count("succeeded") == 2);

  openWithNodes(2);
  find<QTableView>("nodeList").selectAll();
  EXPECT_THAT(label("strongStudyChoices"), testing::StartsWith("ResNet-50, tiny, global batch 4"));
  click("strongStudy");
  EXPECT_FALSE(hasRunDialog());
  ASSERT_EVENTUALLY(textOf("runs").count("succeeded") == 4);
  EXPECT_EQ(textOf("runs").count("resnet50, tiny, global batch 4"), 2);

  trigger("showResult");
  ASSERT_EVENTUALLY(find<ExplorePage>().view().chart.kind == &scalingChart && rowCount() == 2);
  EXPECT_EQ(chart().series.at(0).points.size(), 2);
}

}  // namespace
}  // namespace pitwall::test
