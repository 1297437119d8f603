// A property test of where charts put their text, over random views of the published results.
#include <gmock/gmock.h>

#include <random>

#include "core/chart/axes.h"
#include "core/model/text.h"
#include "tests/app/history/history_samples.h"
#include "tests/support/published.h"
#include "tests/support/samples.h"
#include "ui/charts/chart_image.h"
#include "ui/charts/text_block.h"

namespace pitwall::test {
namespace {

double gapBetween(const QRectF& a, const QRectF& b) {
  return std::hypot(std::max({a.left() - b.right(), b.left() - a.right(), 0.0}),
                    std::max({a.top() - b.bottom(), b.top() - a.bottom(), 0.0}));
}

/// The centre of a dot, the whole of a bar or a column, or the cell of a grid.
QRectF markOf(const ChartSpec& spec, const ChartLayout& layout, const ChartPoint& point) {
  if (!layout.cells.empty()) return layout.cells.at({point.row, static_cast<std::size_t>(point.x)});
  const QPointF end = layout.positionOf(spec, point);
  if (spec.layout == ChartSpec::Layout::Lines || spec.marks == Marks::Dots) return {end, end};
  const QPointF start = layout.positionInRow(spec, point.row, point.from.value_or(0));
  const QPointF half = spec.hasColumns() ? QPointF(layout.barThickness / 2, 0) : QPointF(0, layout.barThickness / 2);
  return QRectF(start - half, end + half).normalized();
}

/// Returns the gaps between a figure and its own mark, and between it and the nearest other mark. In a strip under the
/// axis only horizontal gaps count, and only those to other sizes.
std::pair<double, double> gapsOf(const ChartLabel& label, const ChartSpec& spec, const ChartLayout& layout) {
  const ChartPoint& own = spec.series[label.figureOf->series].points[label.figureOf->point];
  double toOwn = HUGE_VAL;
  double toOthers = HUGE_VAL;
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      if (series.style == SeriesStyle::Curves) continue;
      const QRectF mark = markOf(spec, layout, point);
      // The parts of a stacked bar are one mark.
      bool isOwn = &point == &own || (spec.layout == ChartSpec::Layout::Rows && point.row == own.row);
      if (label.isInStrip) isOwn = point.x == own.x;
      double& gap = isOwn ? toOwn : toOthers;
      gap =
          std::min(gap, label.isInStrip ? std::abs(mark.left() - label.box.center().x()) : gapBetween(mark, label.box));
    }
  }
  return {toOwn, toOthers};
}

void expectFiguresAtTheirMarks(const ChartSpec& spec, const ChartLayout& layout) {
  std::set<PointIndex> labelled;
  for (const ChartLabel& label : layout.labels) {
    if (!label.figureOf) continue;
    labelled.insert(*label.figureOf);
    const auto [toOwn, toOthers] = gapsOf(label, spec, layout);
    // One range of numbers stands for dots that touch, and may be as near to several of them.
    const bool isOfCluster = label.text.contains(QChar(u'–'));
    EXPECT_LT(toOwn, toOthers + (isOfCluster ? 1e-6 : 0)) << label.text.toStdString();
    EXPECT_LT(toOwn, label.isInStrip ? 0.01 : 60) << label.text.toStdString();
  }
  // Only a chart of lines without a strip may list figures under its plot.
  if ((spec.layout == ChartSpec::Layout::Lines && !spec.strip) || spec.layout == ChartSpec::Layout::Matrix) return;
  std::size_t figures = 0;
  for (const ChartSeries& series : spec.series)
    figures += std::ranges::count_if(series.points, [](const ChartPoint& point) { return !point.valueText.empty(); });
  EXPECT_EQ(labelled.size(), figures);
}

void expectNoTextClippedOrOverlapping(const ChartLayout& layout) {
  std::vector<ChartLabel> labels = layout.labels;
  std::ranges::sort(labels, {}, [](const ChartLabel& label) { return label.box.top(); });
  for (auto label = labels.begin(); label != labels.end(); ++label) {
    EXPECT_TRUE(QRectF({}, layout.size).contains(label->box)) << label->text.toStdString();
    for (auto other = label + 1; other != labels.end() && other->box.top() < label->box.bottom(); ++other) {
      EXPECT_FALSE(label->box.adjusted(0.1, 0.1, -0.1, -0.1).intersects(other->box))
          << label->text.toStdString() << " and " << other->text.toStdString();
    }
  }
}

void expectWellLabelled(const ChartSpec& spec, const ChartFrame& frame) {
  const ChartLayout layout = layOutChart(spec, frame, ChartColours::light());
  expectNoTextClippedOrOverlapping(layout);
  expectFiguresAtTheirMarks(spec, layout);
}

/// Filters by some of the fields of one or two published results, and picks a chart and some of its options.
OptionValues randomPublishedView(std::mt19937& random) {
  const auto pick = [&random](const auto& choices) -> decltype(auto) { return choices[random() % choices.size()]; };
  const std::vector<Result>& results = publishedResults().results();
  const Result& result = pick(results);
  const ChartKind kind = pick(allCharts());
  OptionValues options{{"chart", kind->name}, {"suite", nameOf(result.suite)}};
  for (const Field field :
       {Field::Round, Field::Benchmark, Field::Submitter, Field::Accelerator, Field::Accelerators, Field::Scenario}) {
    if (random() % 5 >= 2 || valueOf(result, field).empty()) continue;
    options.emplace_back(nameOf(field), valueOf(result, field));
    if (const std::string other = valueOf(pick(results), field); random() % 2 == 0 && !other.empty())
      options.emplace_back(nameOf(field), other);
  }
  for (const ChartControl& control : kind->controls) {
    if (control.choices.empty() || random() % 3 != 0) continue;
    const std::string& value = pick(control.choices).value;
    if (!value.empty() && value != "500") options.emplace_back(control.option, value);
  }
  return options;
}

TEST(ChartLabels, InRandomViewsEachFigureIsNearestToItsOwnMarkAndNoTextOverlapsOrIsClipped) {
  const std::array<ChartFrame, 4> frames{{{.size = exportSize},
                                          {.size = {800, 420}, .mayBeShorter = false},
                                          {.size = {1300, 731}, .mayBeShorter = false},
                                          {.size = {860, 380}, .onScreen = true}}};
  std::mt19937 random(20'261'231);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::set<ChartKind> kinds;
  for (int drawn = 0; drawn < 1000 && !HasFailure();) {
    const OptionValues options = randomPublishedView(random);
    const ChartSpec spec = publishedChart(options);
    if (spec.isEmpty()) continue;
    const ChartFrame& frame = frames.at(drawn++ % frames.size());
    SCOPED_TRACE(commandFor(viewFrom(options), "chart.png", "") + " in a frame of width " +
                 exactText(frame.size.width()));
    expectWellLabelled(spec, frame);
    kinds.insert(viewFrom(options).chart.kind);
  }
  EXPECT_GE(kinds.size(), 12);
}

TEST(ChartLabels, HistoriesOfAnyLengthAreWellLabelled) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int trial = 0; trial < 120 && !HasFailure(); ++trial) {
    std::vector<Result> results;
    for (int machine = 0; machine <= trial % 3; ++machine) {
      std::vector<double> scores = scatterAround(100, 0.02, std::array{1, 2, 12, 200}.at(trial % 4), random);
      for (int shift = 0; shift < trial % 5; ++shift) {
        const double factor = random() % 2 == 0 ? 0.7 : 1.3;
        for (std::size_t run = random() % scores.size(); run < scores.size(); ++run) scores[run] *= factor;
      }
      std::ranges::move(rerunsOf(scores, "gpu" + std::to_string(machine)), std::back_inserter(results));
    }
    SCOPED_TRACE(trial);
    const ChartSpec spec = buildChart({.kind = &historyChart}, pointersTo(results));
    expectWellLabelled(spec, {exportSize});
    expectWellLabelled(spec, {.size = {860, 380}, .onScreen = true});
  }
}

TEST(ChartLabels, ScalingByAcceleratorHasEachFigureStraightBelowItsOwnSize) {
  const ChartSpec spec = publishedChart({{"chart", "scaling"},
                                         {"benchmark", "llama2_70b_lora"},
                                         {"accelerator", "H100"},
                                         {"accelerator", "B200"},
                                         {"group-by", "accelerator"}});
  EXPECT_THAT(labelsOf(spec), testing::IsSupersetOf({testing::HasSubstr("H100"), testing::HasSubstr("B200")}));
  expectWellLabelled(spec, {exportSize});
}

TEST(ChartLabels, AScoreStaysBesideItsDotHoweverSlowItsRunsWere) {
  const Result result = makeResult("box", "resnet", {10, 10.5, 11, 11.5, 40});
  const ChartSpec spec = buildChart({}, {&result});
  const ChartLayout layout = layOutChart(spec, {exportSize}, ChartColours::light());
  const auto label = std::ranges::find(layout.labels, "11.00", &ChartLabel::text);
  ASSERT_NE(label, layout.labels.end());
  EXPECT_LT(gapsOf(*label, spec, layout).first, 12);
}

TEST(ChartLabels, ALaunchDayChartFitsASlideAndASocialCardAtALegibleSize) {
  for (const char* kind : {"time-to-train", "scoreboard", "speed-up", "scaling"}) {
    const ChartSpec spec =
        publishedChart({{"chart", kind}, {"suite", "training"}, {"round", "5.1"}, {"submitter", "Dell"}});
    for (const ImageSize size : {ImageSize{1280, 720}, ImageSize{1200, 630}}) {
      const ChartPixels pixels = renderChartPixels(spec, {size}, 1);
      EXPECT_EQ(pixels.size, QSize(size.width, size.height)) << kind;
      EXPECT_EQ(pixels.warning, "") << kind;
    }
    EXPECT_LT(renderChartPixels(spec, {}, 1).size.height(), 900) << kind;
  }
}

TEST(ChartLabels, ACharacterThatNoFontHasIsMarkedAndWarnedOf) {
  // An Egyptian hieroglyph that Unicode added in 2024, and that no common font has.
  const Result result = makeResult("box \U00013460", "resnet", {10});
  const ChartSpec spec = buildChart({}, {&result});
  EXPECT_THAT(renderChartPixels(spec, {}, 1).warning, testing::HasSubstr("U+13460"));
  const QString title = layOutChart(spec, {exportSize}, ChartColours::light()).labels.front().text;
  EXPECT_TRUE(title.endsWith('?') || title.endsWith(QChar(missingGlyphMark))) << title.toStdString();
}

TEST(ChartLabels, ALabelledPointOfACurveHasItsLabelBesideIt) {
  ChartSpec spec;
  spec.layout = ChartSpec::Layout::Lines;
  spec.xAxis = spec.valueAxis = linearAxis(0, 10);
  spec.series.push_back({.name = "Sweep", .style = SeriesStyle::Curves});
  spec.series[0].points = {{.x = 1, .value = 1}, {.x = 8, .value = 8, .valueText = "Peak"}};
  const ChartLayout layout = layOutChart(spec, {.size = {800, 500}}, ChartColours::light());
  EXPECT_EQ(std::ranges::count(layout.labels, QString("Peak"), &ChartLabel::text), 1);
}

}  // namespace
}  // namespace pitwall::test
