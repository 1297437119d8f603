#include "tests/ui/window_fixture.h"
#include "ui/window_owner.h"

namespace pitwall::test {
namespace {

/// Presses keys as the window system does, which offers them to the focused widget and then to the shortcuts.
void pressInWindow(const QWidget& window, QKeyCombination keys) {
  QTest::keyClick(window.windowHandle(), keys.key(), keys.keyboardModifiers());
}

/// Claims every key for itself, as a text field on a Linux desktop claims Ctrl+E and Ctrl+U.
class GreedyField : public QLineEdit {
 public:
  using QLineEdit::QLineEdit;

  bool event(QEvent* event) override {
    if (event->type() != QEvent::ShortcutOverride) return QLineEdit::event(event);
    event->accept();
    return true;
  }
};

TEST_F(Window, EveryCtrlShortcutWorksWhileATextFieldHasTheFocus) {
  openWithSubmission();
  auto* field = new GreedyField(window.get());
  field->show();
  field->setFocus();
  std::set<QKeySequence> seen;
  for (QAction* action : window->findChildren<QAction*>()) {
    const QKeySequence keys = action->shortcut();
    if (keys.isEmpty() || !keys[0].keyboardModifiers().testFlag(Qt::ControlModifier)) continue;
    EXPECT_TRUE(seen.insert(keys).second) << keys.toString().toStdString() << " is taken twice";
    QObject::disconnect(action, &QAction::triggered, nullptr, nullptr);
    action->setEnabled(true);
    const QSignalSpy triggers(action, &QAction::triggered);
    pressInWindow(*window, keys[0]);
    EXPECT_EQ(triggers.size(), 1) << keys.toString().toStdString();
  }
  EXPECT_TRUE(seen.contains(Qt::CTRL | Qt::Key_E) && seen.contains(Qt::CTRL | Qt::Key_U));
}

TEST_F(Window, AShortcutTakesTheNumberThatIsBeingTyped) {
  openWithSubmission();
  clickKind("Sizing");
  auto& target = find<QDoubleSpinBox>("target");
  target.setFocus();
  QTest::keyClicks(&target, "30");
  settle();
  pressInWindow(*window, Qt::CTRL | Qt::SHIFT | Qt::Key_M);
  EXPECT_THAT(copied(), testing::HasSubstr("--target 30"));
}

TEST_F(Window, SavingUpdatesTheOpenViewAndAsksBeforeReplacingAnother) {
  const auto saved = [this] { return scratch.output("pitwall views"); };
  openWithSubmission();
  scratch.output("pitwall table testbed --save Theirs");
  trigger("saveView");
  find<QLineEdit>("viewName").setText("Mine");
  acceptDialog();
  ASSERT_EVENTUALLY(find<QToolButton>("views").text() == "Views: Mine");
  clickChartKind(&scalingChart);
  EXPECT_EQ(find<QToolButton>("views").text(), "Views: Mine (modified)");
  trigger("saveView");
  ASSERT_EVENTUALLY(find<QToolButton>("views").text() == "Views: Mine");
  EXPECT_THROW(find<QLineEdit>("viewName"), std::runtime_error);
  ASSERT_EVENTUALLY(saved().find("chart scaling") != std::string::npos);

  const auto saveAsTheirs = [this] {
    trigger("saveViewAs");
    find<QLineEdit>("viewName").setText("Theirs");
    acceptDialog();
  };
  saveAsTheirs();
  QTest::keyClick(&find<QDialog>("confirmReplacement"), Qt::Key_Return);
  EXPECT_THROW(find<QDialog>("confirmReplacement"), std::runtime_error);
  EXPECT_THAT(saved(), testing::HasSubstr("table testbed"));
  saveAsTheirs();
  acceptDialog();
  ASSERT_EVENTUALLY(find<QToolButton>("views").text() == "Views: Theirs");
  EXPECT_THAT(saved(), testing::Not(testing::HasSubstr("table testbed")));

  // An import opens a view of its own, which must not replace the saved one.
  writeRuns(scratch, "later/resnet", {10});
  drop("later");
  ASSERT_EVENTUALLY(rowCount() == 1);
  trigger("saveView");
  EXPECT_TRUE(find<QLineEdit>("viewName").isVisible());
}

TEST_F(Window, ABannerMovesNothing) {
  openWithSubmission();
  const auto place = [this](const QWidget& widget) {
    return QRect(widget.mapTo(window.get(), QPoint()), widget.size());
  };
  const QRect before = place(find<ChartView>());
  trigger("copyAsCommand");
  QCoreApplication::processEvents();
  EXPECT_TRUE(find<QWidget>("messageBar").isVisible());
  EXPECT_EQ(place(find<ChartView>()), before);
  for (const char* covered : {"results", "search", "newRun"})
    EXPECT_FALSE(place(find<QWidget>("messageBar")).intersects(place(find<QWidget>(covered)))) << covered;
  window->resize(1100, 640);
  ASSERT_EVENTUALLY(window->rect().contains(place(find<QWidget>("messageBar"))));
}

TEST_F(Window, AnOpenedViewIsMarkedOnlyWhileItDiffersFromTheSavedOne) {
  openWithSubmission();
  scratch.output("pitwall chart scaling --save Theirs");
  ASSERT_EVENTUALLY(find<QMenu>("savedViews").actions().back()->text() == "Theirs");
  choose(find<QMenu>("savedViews"), "Theirs");
  ASSERT_EVENTUALLY(find<QToolButton>("views").text() == "Views: Theirs");
  auto& page = find<ExplorePage>();
  const Filter saved = page.view().filter;
  addFilter("resnet");
  EXPECT_EQ(find<QToolButton>("views").text(), "Views: Theirs (modified)");
  page.setFilter(saved);
  settle();
  EXPECT_EQ(find<QToolButton>("views").text(), "Views: Theirs");
}

TEST_F(Window, ABannerNamesTheMenuInPlaceOfAFlag) {
  scratch.write("test.db", std::string(5000, 'x'));
  open();
  ASSERT_EVENTUALLY(message().contains("Open database"));
  EXPECT_FALSE(message().contains("--db"));
}

TEST_F(Window, AViewFromElsewhereReplacesTheSelection) {
  openWithSubmission();
  clickRow(0);
  clickRow(1, Qt::ControlModifier);
  auto& page = find<ExplorePage>();
  page.openView({.filter = {{{Field::Benchmark, {"resnet"}}}}, .chart = {.kind = &scalingChart}});
  EXPECT_EQ(chart().series.at(0).points.size(), 3);
  EXPECT_THAT(find<ResultsTable>().selectedIds(), testing::IsEmpty());
  EXPECT_TRUE(find<QTextBrowser>("notes").isVisible());

  const Result last = *find<ResultsTable>().results().list().rows.back();
  page.openView({.pickedRefs = {last.ref}});
  settle();
  EXPECT_THAT(find<ResultsTable>().selectedIds(), testing::ElementsAre(last.id));
  EXPECT_TRUE(find<QTextBrowser>("inspector").isVisible());
}

TEST_F(Window, AFileThatIsNoDatabaseOrIsInTheWayLeavesTheWindowAsItIs) {
  openWithSubmission();
  const QSignalSpy requests(window.get(), &MainWindow::databaseRequested);
  scratch.write("notes.db", "not a database, and long enough to tell");
  chooseFile("openDatabase", "notes.db");
  ASSERT_EVENTUALLY(message().contains("notes.db is damaged"));
  chooseFile("newDatabase", "notes.db");
  ASSERT_EVENTUALLY(message().contains("exists already"));
  EXPECT_EQ(scratch.read("notes.db"), "not a database, and long enough to tell");
  EXPECT_EQ(requests.size(), 0);
}

TEST_F(Window, AnotherDatabaseTakesTheWindowsPlaceAndTheFormerIsAmongTheRecent) {
  writeSubmission(scratch);
  scratch.output("pitwall import v1.0");
  const WindowOwner owner(scratch.path("test.db"));
  const auto shows = [&owner](const char* name, int leastRows, int mostRows) {
    const int rows = owner.window().findChild<QTableView*>("results")->model()->rowCount();
    return owner.window().windowTitle().startsWith(name) && rows >= leastRows && rows <= mostRows;
  };
  const auto chooseRecent = [&](const char* name) {
    choose(*owner.window().findChild<QMenu*>("recentDatabases"), QString::fromStdString(scratch.path(name)));
  };
  ASSERT_EVENTUALLY(shows("test.db", 5, 5));
  owner.window().findChild<QAction*>("newDatabase")->trigger();
  auto* name = owner.window().findChild<QLineEdit*>("fileNameEdit");
  name->setText(QString::fromStdString(scratch.path("launch")));
  QTest::keyClick(name, Qt::Key_Return);
  ASSERT_EVENTUALLY(shows("launch.db", 6, 60));
  chooseRecent("test.db");
  ASSERT_EVENTUALLY(shows("test.db", 5, 5));

  std::filesystem::remove(scratch.path("launch.db"));
  chooseRecent("launch.db");
  EXPECT_TRUE(owner.window().findChild<QLabel*>("message")->text().contains("is not there"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("launch.db")));
}

TEST_F(Window, TheBuiltProgramStartsUnderWayland) {
  REQUIRE_OR_SKIP(isInstalled("weston"), "weston");
  const ProcessOutcome outcome =
      scratch.shell("bash \"$1\"", {PITWALL_SOURCE_DIR "/tests/support/start_under_wayland.sh"});
  EXPECT_EQ(outcome.exitCode, 0) << outcome.errors;
}

}  // namespace
}  // namespace pitwall::test
