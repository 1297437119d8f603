#include "core/model/text.h"
#include "core/posix/files.h"
#include "tests/ui/runs_fixture.h"

namespace pitwall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(RunsWindow, EveryQuestionHasAFormThatFitsASmallScreen) {
  openWithSubmission();
  trigger("newRun");
  auto& dialog = find<NewRunDialog>();
  EXPECT_TRUE(startButton().isDefault());
  press("advanced");
  for (const RunQuestion& question : runQuestions()) {
    chooseQuestion(QString::fromStdString(question.title));
    dialog.resize(1120, 698);
    QCoreApplication::processEvents();
    EXPECT_EQ(dialog.size(), QSize(1120, 698)) << question.title;
    EXPECT_EQ(field<QScrollArea>({}).horizontalScrollBar()->maximum(), 0) << question.title;
    EXPECT_TRUE(field<QSpinBox>("time_limit_minutes").isVisible()) << question.title;
    EXPECT_NE(label("plan").empty(), label("problem").empty()) << question.title;
  }
}

TEST_F(RunsWindow, TheFormHasAFieldForEachSettingOfTheChosenWork) {
  openWithSubmission();
  trigger("newRun");
  EXPECT_EQ(field<QComboBox>("precision").currentText(), "Automatic");
  EXPECT_EQ(find<NewRunDialog>().recipe().spec().precision(), "");
  EXPECT_FALSE(field<QLineEdit>("accumulate").isVisible());
  press("advanced");
  ASSERT_EVENTUALLY(field<QLineEdit>("accumulate").isVisible());
  EXPECT_EQ(field<QLineEdit>("accumulate").placeholderText(), "1");
  EXPECT_THROW(field<QCheckBox>("keep_padding"), std::runtime_error);

  chooseQuestion("Inference speed");
  field<QComboBox>("workload").setCurrentText("BERT");
  EXPECT_THROW(field<QLineEdit>("accumulate"), std::runtime_error);
  EXPECT_EQ(field<QComboBox>("kernels").currentText(), "auto");
  field<QComboBox>("kernels").setCurrentText("plain");
  field<QCheckBox>("keep_padding").click();
  type("model", "my model.pt2");
  type("latency_bound", "7");
  EXPECT_EQ(field<QComboBox>("scenario").currentText(), "Server");
  EXPECT_EQ(
      find<NewRunDialog>().recipe().spec().settings,
      (TextMap{{"keep_padding", "true"}, {"kernels", "plain"}, {"latency_bound", "7"}, {"model", "my model.pt2"}}));
  EXPECT_TRUE(field<QToolButton>("advanced").text().contains("Kernels, Keep padding, Model changed"));
}

TEST_F(RunsWindow, AMistakeShowsBesideTheFormAndKeepsTheRunFromStarting) {
  openWithSubmission();
  trigger("newRun");
  press("advanced");
  type("weight_decay", "2");
  EXPECT_THAT(label("problem"), HasSubstr("cannot be \"2\". Give a number from 0 to 1"));
  EXPECT_FALSE(startButton().isEnabled());
  QTest::keyClick(&field<QLineEdit>("weight_decay"), Qt::Key_Return);
  ASSERT_TRUE(hasRunDialog());
  type("weight_decay", "e-3");
  EXPECT_EQ(label("problem"), "");
  EXPECT_TRUE(startButton().isEnabled());
  EXPECT_TRUE(scratch.runs().empty());
}

TEST_F(RunsWindow, ASweepIsChosenFromFieldsAndItsCommandAndRecipeGiveTheSameRuns) {
  openWithSubmission();
  trigger("newRun");
  chooseQuestion("Your own benchmark");
  type("command", "echo \"$MODE\" $RANK >> " + QString::fromStdString(scratch.path("seen")));
  field<QSpinBox>("repeats").setValue(1);
  press("addAxis");
  field<QComboBox>("axis").setCurrentText("Environment variable");
  type("axisVariable", "MODE");
  find<NewRunDialog>().findChild<QLineEdit*>("axisValue")->setText("a, b");
  type("axisValue", "<i>");
  press("addAxis");
  field<QComboBox>("axis").setCurrentText("Ranks on each node");
  EXPECT_THAT(label("problem"), HasSubstr("no values"));
  type("axisNumbers", "1, 2");
  EXPECT_FALSE(field<QSpinBox>("ranks_per_node").isEnabled());
  EXPECT_THAT(label("plan"), HasSubstr("2 values of MODE × 2 rank counts × 1 repeat"));

  click("copyRunCommand");
  scratch.output(copied());
  const std::string byCommand = scratch.output("sort seen; rm seen");
  EXPECT_EQ(byCommand, scratch.output("printf '%s\\n' '<i> '{0,0,1} 'a, b '{0,0,1} | sort"));
  click("saveRecipe");
  enterFile("test-recipes/mine.toml");
  EXPECT_THAT(label("remark"), HasSubstr("Saved"));
  find<NewRunDialog>().reject();

  trigger("newRun");
  choose(*field<QPushButton>("savedRecipes").menu(), "mine");
  EXPECT_EQ(find<QListWidget>("questions").currentItem()->text(), "Your own benchmark");
  acceptDialog();
  ASSERT_EVENTUALLY(textOf("runs").count("succeeded") == 8);
  EXPECT_EQ(scratch.output("sort seen"), byCommand);
}

TEST_F(RunsWindow, ASecretInACommandStaysMaskedAndCannotBeEditedIntoDots) {
  scratch.output("pitwall run command --command 'true --token hush-hush'");
  open();
  ASSERT_EVENTUALLY(find<QAction>("cloneRun").isEnabled());
  trigger("cloneRun");
  EXPECT_EQ(field<QPlainTextEdit>("command").toPlainText(), "true --token ••••••");
  EXPECT_THAT(label("plannedWork"), Not(HasSubstr("hush")));
  EXPECT_EQ(find<NewRunDialog>().recipe().options.text("command"), "true --token hush-hush");
  type("command", "x");
  EXPECT_THAT(label("problem"), HasSubstr("Type the secret in again"));
}

TEST_F(RunsWindow, ADurationIsGivenOnlyWhereEarlierRunsOfTheSameWorkSupportIt) {
  scratch.writeBenchmark();
  // Its two repeats log 10 and 11 minutes.
  scratch.output("pitwall run command --repeats 2 -- $lab/benchmark");
  open();
  ASSERT_EVENTUALLY(find<QAction>("cloneRun").isEnabled());
  trigger("cloneRun");
  field<QSpinBox>("repeats").setValue(4);
  ASSERT_EVENTUALLY(label("uploads") == "Nothing has to be uploaded.");
  EXPECT_THAT(label("plan"), HasSubstr("About 42 min, judging by earlier runs. Ends in the chart “Time to train”."));
  field<QSpinBox>("ranks_per_node").setValue(2);
  ASSERT_EVENTUALLY(label("uploads") == "Nothing has to be uploaded.");
  EXPECT_THAT(label("plan"), Not(HasSubstr("earlier runs")));
}

TEST_F(RunsWindow, TheListHasScoresAndDatesAndShowResultChartsTheWholeSweep) {
  scratch.output("pitwall run resnet50 --preset tiny --steps 2 --sweep batch=2,4");
  open();
  ASSERT_EVENTUALLY(rowCount() == 2 && find<QAction>("showResult").isEnabled());
  for (const int row : {0, 1}) EXPECT_THAT(textOf("runs").toStdString(), HasSubstr("|" + cell(row, "value") + "|"));
  const QDateTime created = QDateTime::fromString(scratch.runs().at(0).at("created").c_str(), Qt::ISODate);
  EXPECT_TRUE(textOf("runs").contains(QLocale::c().toString(created.toLocalTime(), "|d MMM yyyy, HH:mm|")));

  // The chart must not depend on the saved view, which the user may delete, or on what was selected before.
  scratch.output("pitwall views --delete 'Sweep 1'");
  clickRow(0);
  trigger("showResult");
  ASSERT_EVENTUALLY(find<ExplorePage>().view().filter.values.contains(Field::Tag));
  EXPECT_EQ(find<ExplorePage>().view().chart.kind, &throughputChart);
  EXPECT_TRUE(find<ExplorePage>().view().picked.empty());
  EXPECT_EQ(chart().rows.size(), 2);
  EXPECT_EQ(cell(1, "varied"), "batch=4");
}

TEST_F(RunsWindow, ARunThatFailedAtOnceShowsNoEmptyAxes) {
  scratch.run("pitwall run command --command 'exit 3'");
  open();
  QTest::keyClick(window.get(), Qt::Key_R, Qt::ControlModifier);
  ASSERT_EVENTUALLY(find<QLabel>("nothingLogged").isVisible());
  EXPECT_FALSE(find<QWidget>("accuracyChart").isVisible());
}

TEST_F(RunsWindow, TheAdvancedLinkStaysUnderThePointerWhileItsSectionScrollsIntoView) {
  openWithSubmission();
  trigger("newRun");
  EXPECT_EQ(field<QComboBox>("workload").currentText(), "ResNet-50");
  const auto linkPosition = [this] { return field<QToolButton>("advanced").mapToGlobal(QPoint()); };
  QCoreApplication::processEvents();
  const QPoint before = linkPosition();
  press("advanced");
  ASSERT_EVENTUALLY(field<QScrollArea>({}).verticalScrollBar()->value() > 0);
  EXPECT_EQ(linkPosition(), before);
}

TEST_F(RunsWindow, AnNvLinkStudyHasAScoreForEachSideAndEndsInItsChart) {
  scratch.writeBenchmark();
  scratch.output(R"sh(program bin/nvidia-smi 'case $* in
        topo*) printf "\tGPU0\tGPU1\nGPU0\t X \tNV12\nGPU1\tNV12\t X \n" ;;
        *name,memory*) for gpu in 0 1; do echo "NVIDIA A100-SXM4-80GB, 81920 MiB, 580.1"; done ;; esac'
      program nccl 'path=P2P/CUMEM/read; [[ -z $NCCL_P2P_DISABLE ]] || path=SHM/direct/direct PITWALL_REPEAT=5
        echo "n:1:1 [0] NCCL INFO Channel 00/0 : 0[0] -> 1[1] via $path"; exec ./benchmark'
      PATH=$lab/bin:$PATH pitwall run command --nvlink compare --repeats 1 --workdir $lab -- ./nccl)sh");
  open();
  ASSERT_EVENTUALLY(find<QAction>("showResult").isEnabled());
  EXPECT_THAT(textOf("runs").toStdString(),
              HasSubstr("|on 10.00 min (unverified, incomplete), off 15.00 min (unverified, incomplete)|"));
  trigger("showResult");
  ASSERT_EVENTUALLY(find<ExplorePage>().view().chart.kind == &interconnectChart && rowCount() == 2);
}

TEST_F(RunsWindow, StorageIsTestedFromTheDialogAndSetAgainstATypedDemand) {
  REQUIRE_OR_SKIP(isInstalled("fio"), "fio");
  openWithSubmission();
  trigger("newRun");
  chooseQuestion("Network or storage");
  EXPECT_THAT(label("plan"), HasSubstr("with 2 ranks"));
  field<QComboBox>("workload").setCurrentText("fio");
  field<QComboBox>("preset").setCurrentText("tiny");
  EXPECT_THROW(field<QComboBox>("precision"), std::runtime_error);
  acceptDialog();
  ASSERT_EVENTUALLY(find<QAction>("showResult").isEnabled());
  trigger("showResult");
  ASSERT_EVENTUALLY(chart().title == "What the storage gives");
  find<QDoubleSpinBox>("demand").setValue(0.001);
  EXPECT_THAT(chart().title, testing::StartsWith("The storage feeds"));
}

TEST_F(RunsWindow, InferenceIsRunFromTheDialog) {
  openWithSubmission();
  trigger("newRun");
  chooseQuestion("Inference speed");
  field<QComboBox>("preset").setCurrentText("tiny");
  field<QComboBox>("scenario").setCurrentText("SingleStream");
  press("advanced");
  type("seconds", "0.1");
  acceptDialog();
  ASSERT_EVENTUALLY(find<QAction>("showResult").isEnabled());
  ASSERT_EVENTUALLY(find<QPlainTextEdit>("runTrials").toPlainText().contains("images/s at"));
  trigger("showResult");
  ASSERT_EVENTUALLY(contains(chart().title, "SingleStream (tiny, synthetic data): throughput against latency"));
}

TEST_F(RemoteWindow, TheDialogSaysWhatEachNodeLacksAndNeverWaitsForOne) {
  scratch.output(R"sh(for node in ready bare down slow; do start_node $node; done
      pitwall node check ready; pitwall node add bare --replace; cut_link down
      program slow/bin/getconf 'until [ -e ~/go ]; do sleep 0.1; done; echo glibc 2.36')sh");
  openWithNodes(4);
  trigger("newRun");
  press("ready");
  EXPECT_FALSE(field<QToolButton>("local").isChecked());
  ASSERT_EVENTUALLY(label("uploads") == "Nothing has to be uploaded.");
  for (const char* node : {"bare", "down", "slow"}) press(node);
  ASSERT_EVENTUALLY(contains(label("uploads"), "bare:") && contains(label("uploads"), "down:"));
  EXPECT_THAT(label("uploads"),
              AllOf(testing::ContainsRegex("bare: [0-9.]+ [MG]B to upload first, for the CPU engine and the agent"),
                    HasSubstr("down: What must be uploaded is not known until the node is checked."),
                    HasSubstr("Asking slow"), Not(HasSubstr("ready"))));
  scratch.write("slow/go", "");
  const auto agentMegabytes = (std::filesystem::file_size(programFolder() / "pitwall-agent") + 999'999) / 1'000'000;
  ASSERT_EVENTUALLY(contains(label("uploads"), "slow: "));
  EXPECT_THAT(label("uploads"),
              HasSubstr("slow: " + std::to_string(agentMegabytes) + " MB to upload first, for the agent."));
  EXPECT_EQ(scratch.output("find bare/.local slow/.local -type f"), "");
}

}  // namespace
}  // namespace pitwall::test
