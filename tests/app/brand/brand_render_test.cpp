#include <gmock/gmock.h>

#include <QXmlStreamReader>

#include "core/brand/colour.h"
#include "tests/app/brand/brand_samples.h"
#include "ui/charts/chart_image.h"
#include "ui/charts/chart_layout.h"

namespace pitwall::test {
namespace {

using testing::HasSubstr;

/// The bundled font under another name of the same length, so that it is not taken for Pitwall's own.
BrandPtr brandWithFontFile() {
  using namespace std::string_literals;
  QByteArray font = QByteArray::fromStdString(sampleFont());
  font.replace(QByteArray::fromStdString("\0I\0n\0t\0e\0r"s), QByteArray::fromStdString("\0O\0u\0t\0e\0r"s));
  font.replace("Inter", "Outer");
  return std::make_shared<const Brand>(
      brandOf(sampleBrandText + "font = 'a.ttf'"s, {{"a.ttf", font.toStdString()}, {"logo.svg", sampleLogo}}));
}

void expectRoomForEverything(const ChartLayout& layout) {
  EXPECT_TRUE(QRectF({}, layout.size).contains(layout.logoBox) && !layout.logoBox.isEmpty());
  EXPECT_FALSE(layout.plot.intersects(layout.logoBox));
  for (const ChartLabel& label : layout.labels) {
    EXPECT_FALSE(label.box.intersects(layout.logoBox)) << label.text.toStdString();
    EXPECT_EQ(label.font.family(), "Outer");
  }
}

TEST(BrandRender, TheLogoHasRoomAndEveryLabelHasTheFont) {
  const BrandPtr brand = brandWithFontFile();
  for (const char* kind : {"time-to-train", "speed-up", "scoreboard", "sizing", "scaling"}) {
    SCOPED_TRACE(kind);
    const ChartSpec spec = loraChart({{"chart", kind}, {"highlight", "ours"}}, brand);
    for (const ChartFrame& frame : {ChartFrame{exportSize}, {{800, 420}, false}, {{480, 300}, true, true}}) {
      for (const ChartColours& theme : {ChartColours::light(), ChartColours::dark()})
        expectRoomForEverything(layOutChart(spec, frame, theme));
    }
  }
  EXPECT_EQ(chartFont(13).family(), "Inter");
}

TEST(BrandRender, TextIsReadableWhateverThePalette) {
  const auto brand = std::make_shared<const Brand>(brandOf("palette = ['#ff0', '#002', '#fff', '#888', '#000']"));
  for (const ChartColours& theme : {ChartColours::light(), ChartColours::dark()}) {
    const ChartColours colours = theme.branded(brand);
    for (int colour = strongGreyColour; colour < paletteSize; ++colour) {
      EXPECT_GE(contrastOf(rgbOf(colours.textOf(colour)), rgbOf(colours.background)), textContrast) << colour;
      EXPECT_GE(contrastOf(rgbOf(colours.textOn(colour)), rgbOf(colours.of(colour))), textContrast) << colour;
    }
  }
}

TEST(BrandRender, EveryFormatHasTheColourTheLogoAndTheFont) {
  const ChartSpec spec = loraChart({{"marks", "bars"}, {"highlight", "ours"}, {"limit", "40"}}, brandWithFontFile());
  const ChartLayout layout = layOutChart(spec, {exportSize}, ChartColours::light());
  const QImage image = renderChartPixels(spec, {}, 1).image;
  EXPECT_EQ(image.pixelColor(layout.logoBox.center().toPoint()), QColor(0x00aa55U));
  for (const ChartSeries& series : spec.series) {
    for (const ChartPoint& point : series.points) {
      EXPECT_EQ(image.pixelColor(layout.positionInRow(spec, point.row, point.value / 2).toPoint()),
                point.isHighlighted ? QColor(0xd6303fU) : ChartColours::light().muted);
    }
  }
  const ChartImage svg = renderChartImage(spec, ExportFormat::Svg);
  EXPECT_EQ(svg.warning, "");
  EXPECT_THAT(svg.bytes, testing::AllOf(HasSubstr("@font-face{font-family:'Outer'"),
                                        HasSubstr("font-family=\"'Outer',"), HasSubstr("data:image/png")));
  QXmlStreamReader reader(QByteArray::fromStdString(svg.bytes));
  while (!reader.atEnd()) reader.readNext();
  EXPECT_FALSE(reader.hasError());
  EXPECT_THAT(renderChartImage(spec, ExportFormat::Pdf).bytes,
              testing::AllOf(HasSubstr("Outer"), HasSubstr("/Subtype /Image")));
}

TEST(BrandRender, ADarkLogoGetsAPlateOnTheDarkBackground) {
  const ChartSpec spec = loraChart({{"limit", "3"}}, sampleBrand());
  const QRectF box = layOutChart(spec, {exportSize}, ChartColours::dark()).logoBox;
  const QImage image = renderChartPixels(spec, {.theme = ImageTheme::Dark}, 1).image;
  EXPECT_EQ(image.pixelColor(QPointF(box.center().x(), box.top() + 2).toPoint()), QColor(Qt::white));
}

TEST(BrandRender, AFontThatIsNotInstalledIsReported) {
  const ChartSpec spec = loraChart({{"limit", "3"}}, sampleBrand("font = 'Nonesuch Grotesk'"));
  EXPECT_THAT(renderChartImage(spec, ExportFormat::Png).warning, HasSubstr("Nonesuch Grotesk, is not installed"));
}

}  // namespace
}  // namespace pitwall::test
