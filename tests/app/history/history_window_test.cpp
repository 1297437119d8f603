#include <gmock/gmock.h>

#include "tests/app/history/history_samples.h"
#include "tests/ui/runs_fixture.h"

namespace pitwall::test {
namespace {

class HistoryWindow : public RunsWindow {};

TEST_F(HistoryWindow, ARunThatIsHalfAgainAsSlowAsLastWeeksIsCalledThat) {
  writeRerunLog(scratch, 0, 10);
  writeRerunLog(scratch, 7, 15);
  ASSERT_EQ(scratch.shell(rerunCommand(0) + " && " + rerunCommand(7)).exitCode, 0);
  open();
  ASSERT_EVENTUALLY(rowCount() == 2);
  clickChartKind(&historyChart);
  EXPECT_THAT(chart().title, testing::HasSubstr("was 50% slower in its latest run"));

  QTest::keyClick(window.get(), Qt::Key_R, Qt::ControlModifier);
  const auto& figures = find<QLabel>("runFigures");
  ASSERT_EVENTUALLY(figures.text().contains("⚠ 50% slower than the run of 30 November 2026"));
  auto& runs = find<QTableView>("runs");
  runs.setCurrentIndex(runs.model()->index(1, 0));
  EXPECT_FALSE(figures.text().contains("slower"));
}

}  // namespace
}  // namespace pitwall::test
