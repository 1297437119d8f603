#include "ui/explore/view_bar.h"

#include <gmock/gmock.h>

#include <QtTest>
#include <QtWidgets>

#include "core/chart/chart_registry.h"
#include "core/view/view_edits.h"
#include "ui/controls/number_box.h"

namespace pitwall::test {
namespace {

class ViewBarControls : public testing::Test {
 protected:
  void SetUp() override {
    bar.resize(860, 200);
    bar.show();
    QObject::connect(&bar, &ViewBar::optionChosen, [this](const std::string& name, const std::string& value) {
      chosen.push_back(name + "=" + value);
    });
  }

  void showView(const View& view) {
    bar.setView(view);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QCoreApplication::processEvents();
  }

  QRect boxOf(const QWidget& widget) const { return {widget.mapTo(&bar, QPoint()), widget.size()}; }

  /// The controls that are in sight, in reading order.
  QList<QWidget*> shownControls() const {
    QList<QWidget*> widgets = bar.findChildren<QWidget*>(QRegularExpression("^(?!qt_)."));
    widgets.removeIf([](const QWidget* widget) { return !widget->isVisible(); });
    std::ranges::sort(widgets, {}, [this](const QWidget* widget) {
      return std::pair(boxOf(*widget).center().y() / 24, boxOf(*widget).x());
    });
    return widgets;
  }

  std::vector<std::string> shownOptions() const {
    std::vector<std::string> options;
    for (const QWidget* widget : shownControls()) options.push_back(widget->objectName().toStdString());
    return options;
  }

  /// A chart with one control of each sort.
  const ChartDescriptor sample{.name = "sample",
                               .controls = {compareControl(),
                                            {.option = "over", .title = "Baseline", .choices = {{"", automaticLabel}}},
                                            targetControl(),
                                            perControl(),
                                            priceControl().onlyIf(isPerDollar),
                                            scaleControl(),
                                            groupByControl(),
                                            colourByControl(),
                                            limitControl()}};
  ViewBar bar{{}};
  std::vector<std::string> chosen;
};

TEST_F(ViewBarControls, AreThoseOfEachChartAndTable) {
  std::vector<View> views;
  for (const ChartKind kind : allCharts()) views.push_back({.chart = {.kind = kind}});
  for (const std::string& name : allNames<TableKind>()) views.push_back({.table = enumNamed<TableKind>(name)});
  for (const View& view : views) {
    std::vector<std::string> expected;
    for (const ChartControl& control : controlsOf(view)) {
      if (control.appliesTo(view.chart)) expected.push_back(control.option);
    }
    showView(view);
    EXPECT_EQ(shownOptions(), expected) << view.kindName();
  }
}

TEST_F(ViewBarControls, AreHiddenWhileAnotherOptionLeavesThemWithoutEffect) {
  showView({.chart = {.kind = &sample}});
  EXPECT_THAT(shownOptions(), testing::Not(testing::Contains("price")));
  showView({.chart = {.kind = &sample, .per = Per::Dollar}});
  EXPECT_THAT(shownOptions(), testing::Contains("price"));
}

TEST_F(ViewBarControls, WrapInsteadOfClipping) {
  showView(
      {.chart = {.kind = &sample, .groupBy = Field::Interconnect, .colourBy = Field::Submitter, .per = Per::Dollar}});
  const QList<QWidget*> controls = shownControls();
  ASSERT_EQ(controls.size(), 10);
  EXPECT_GT(boxOf(*controls.back()).top(), boxOf(*controls.front()).bottom());
  for (const QWidget* control : controls) {
    EXPECT_TRUE(bar.rect().contains(boxOf(*control)));
    EXPECT_GE(control->width(), control->sizeHint().width());
  }
}

TEST_F(ViewBarControls, ShowWhatTheChartChoseAndOfferItsValues) {
  showView({.chart = {.kind = &sample}});
  auto* baseline = bar.findChild<QToolButton*>("over");
  EXPECT_EQ(baseline->text(), "Baseline");
  bar.setOptionStates({{"over", {.chosen = "H200", .offered = {{"H200", "H200"}, {"r&d", "R&D"}}}}});
  EXPECT_EQ(baseline->text(), "Baseline: H200");
  emit baseline->menu()->aboutToShow();
  EXPECT_TRUE(baseline->menu()->actions().front()->isChecked());
  EXPECT_EQ(baseline->menu()->actions().back()->text(), "R&&D");
  baseline->menu()->actions().back()->trigger();
  EXPECT_THAT(chosen, testing::ElementsAre("over=r&d"));
}

TEST_F(ViewBarControls, ANumberIsShownUnroundedAndEmptyingItRestoresTheDefault) {
  showView({.chart = {.kind = &sample, .target = 0.125}});
  auto* target = bar.findChild<QDoubleSpinBox*>("target");
  EXPECT_EQ(target->text(), "0.125");
  target->selectAll();
  QTest::keyClicks(target, "5");
  // A drawing that arrives meanwhile leaves the typing alone.
  bar.setOptionStates({{"target", {.unit = "min"}}});
  QTest::keyClick(target, Qt::Key_Return);
  target->selectAll();
  QTest::keyClick(target, Qt::Key_Delete);
  QTest::keyClick(target, Qt::Key_Return);
  EXPECT_THAT(chosen, testing::ElementsAre("target=5", "target="));
}

TEST(NumberField, TakesEitherDecimalMarkAndNeverDropsOne) {
  const std::vector<std::tuple<QLocale, QString, double>> cases{
      {QLocale::English, "2,5", 2.5},     {QLocale::English, "2.50", 2.5}, {QLocale::English, "90,000", 90'000},
      {QLocale::English, "0,125", 0.125}, {QLocale::German, "2.5", 2.5},   {QLocale::German, "1.234,5", 1234.5}};
  for (const auto& [locale, typed, number] : cases) {
    NumberBox box(1e6);
    box.setLocale(locale);
    QTest::keyClicks(&box, typed);
    QTest::keyClick(&box, Qt::Key_Return);
    EXPECT_EQ(box.value(), number) << typed.toStdString();
  }
}

}  // namespace
}  // namespace pitwall::test
