#include "ui/charts/chart_image.h"

#include <fmt/format.h>

#include <QBuffer>
#include <QGraphicsScene>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/chart/chart_text.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "resources/embedded.h"
#include "ui/charts/brand_art.h"
#include "ui/charts/chart_item.h"
#include "ui/charts/text_block.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

constexpr int maxPngHeight = 32'767;  // The limit of Qt's raster engine.
/// A chart that is too tall for its frame is laid out wider, which makes its text smaller. Beyond the first of these
/// widths it is hard to read on a slide, and beyond the second it cannot be read even when it is enlarged.
constexpr double widestLegibleLayout = 1300;
constexpr double widestLayout = 3200;

std::string missingGlyphWarning(const ChartSpec& spec) {
  const ChartFontScope font(fontFamilyOf(spec.brand));
  QStringList codes;
  for (const char32_t character : charactersWithoutGlyphs(
           qtText(spec.title + spec.subtitle + spec.notes() + join(labelsOf(spec), "") + altText(spec))))
    codes.append(QString("U+%1").arg(static_cast<uint>(character), 4, 16, QChar('0')).toUpper());
  if (codes.isEmpty()) return "";
  return fmt::format(
      "No installed font has {}{}, so a replacement mark is drawn. Install a font that has them, or reword the text.",
      codes.mid(0, 5).join(", ").toStdString(), codes.size() > 5 ? " and others" : "");
}

/// A chart fitted to an image's size.
class FittedChart {
 public:
  FittedChart(const ChartSpec& spec, const ImageStyle& style) {
    ChartColours colours = style.theme == ImageTheme::Dark ? ChartColours::dark() : ChartColours::light();
    colours.isTransparent = style.theme == ImageTheme::Transparent;
    const auto [width, height] = style.size;
    const auto frameAt = [&](double layoutWidth) {
      return height == 0 ? ChartFrame{exportSize} : ChartFrame{{layoutWidth, layoutWidth * height / width}, false};
    };
    const auto fits = [&](double layoutWidth) {
      return layOutChart(spec, frameAt(layoutWidth), colours).size == frameAt(layoutWidth).size;
    };
    double layoutWidth = exportSize.width();
    while (height > 0 && layoutWidth < widestLayout && !fits(layoutWidth))
      layoutWidth += layoutWidth < widestLegibleLayout ? 50 : 190;
    if (height > 0 && !fits(layoutWidth)) layoutWidth = widestLegibleLayout;

    auto* chart = new ChartItem(spec, frameAt(layoutWidth), colours);
    scene_.addItem(chart);
    scene_.setSceneRect({{}, chart->chartLayout().size});
    size = {width, qRound(scene_.height() * width / layoutWidth)};
    if (height > 0 && size.height() > height) {
      warning = fmt::format(
          "The image is {} pixels tall, not {}, so that its text stays legible. Chart fewer results to fit.",
          size.height(), height);
    } else if (layoutWidth > widestLegibleLayout) {
      warning = fmt::format(
          "To fit, the text has {:.0f}% of its normal size, and is hard to read. Chart fewer results, or set a limit.",
          100 * exportSize.width() / layoutWidth);
    }
    warning = joinNonEmpty({warning, missingGlyphWarning(spec), join(brandArtWarnings(spec.brand), " ")}, " ");
  }

  QRectF bounds() const { return scene_.sceneRect(); }

  void paintOn(QPaintDevice& device, QSizeF target) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    scene_.render(&painter, QRectF({}, target), bounds(), Qt::IgnoreAspectRatio);
  }

  QSize size;
  std::string warning;

 private:
  QGraphicsScene scene_;
};

QByteArray fontFace(const QByteArray& family, int weight, const std::string& mediaType, std::string_view font) {
  return "@font-face{font-family:'" + family + "';font-weight:" + QByteArray::number(weight) +
         ";src:url(data:" + mediaType.c_str() + ";base64," +
         QByteArray(font.data(), static_cast<qsizetype>(font.size())).toBase64() + ")}";
}

/// Returns the rules that embed the chart's font. An installed font is only named, since its file is not the brand's.
QByteArray fontFacesOf(const BrandPtr& brand) {
  const QByteArray family = fontFamilyOf(brand).toUtf8();
  if (!family.isEmpty() && brand->fontFile)
    return fontFace(family, 400, brand->fontFile->mediaType, brand->fontFile->bytes);
  return fontFace("Inter", 400, "font/ttf", embeddedFile("fonts/Inter-Regular.ttf")) +
         fontFace("Inter", 700, "font/ttf", embeddedFile("fonts/Inter-Bold.ttf"));
}

void writeSvg(FittedChart& chart, const ChartSpec& spec, QBuffer& buffer) {
  {
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(96);
    generator.setSize(chart.size);
    generator.setViewBox(chart.bounds());
    generator.setTitle(qtText(spec.title));
    generator.setDescription(qtText(altText(spec)));
    chart.paintOn(generator, chart.bounds().size());
  }
  // Qt opens a group at every change of the painter's state, and most stay empty.
  static const QRegularExpression emptyGroup(R"(<g [^>]*>\s*</g>\s*)");
  buffer.buffer() = QString::fromUtf8(buffer.buffer()).remove(emptyGroup).toUtf8();
  // Text is not converted to outlines, so the font is embedded. The user's text is escaped, and cannot match any
  // of the patterns that are replaced here.
  QByteArray& svg = buffer.buffer();
  svg.replace("font-family=\"Inter\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
  if (const QByteArray family = fontFamilyOf(spec.brand).toUtf8(); !family.isEmpty()) {
    // CSS needs quotes around a name such as Source Sans 3. Some versions of Qt also list the fallback.
    for (const char* fallback : {"", ",Inter"})
      svg.replace(QByteArray("font-family=\"" + family + fallback + "\""),
                  QByteArray("font-family=\"'" + family + "', Inter, Helvetica, Arial, sans-serif\""));
  }
  // A viewer that uses its own copy of Inter would otherwise turn the x of "8440x8" into a times sign, and one that
  // fits glyphs to its pixels would make lines longer than they were laid out.
  svg.replace("<defs>", "<defs><style>text{font-variant-ligatures:none;text-rendering:geometricPrecision}" +
                            fontFacesOf(spec.brand) + "</style>");
}

void writePdf(FittedChart& chart, const ChartSpec& spec, QBuffer& buffer) {
  QPdfWriter writer(&buffer);
  writer.setTitle(qtText(spec.title));
  writer.setCreator("Pitwall");
  writer.setResolution(72);  // One point for each pixel.
  writer.setPageSize(QPageSize(chart.size, QPageSize::Point, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  chart.paintOn(writer, chart.size);
}

}  // namespace

ChartPixels renderChartPixels(const ChartSpec& spec, const ImageStyle& style, double ratio) {
  FittedChart chart(spec, style);
  const QSize pixels = chart.size * ratio;
  const bool isTransparent = style.theme == ImageTheme::Transparent;
  const QImage::Format format = isTransparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32;
  QImage image = pixels.height() > maxPngHeight ? QImage() : QImage(pixels, format);
  if (image.isNull())
    throw Error("The chart is too large for a PNG file.",
                "Chart fewer results, lower the pixel ratio, or export as SVG.");
  image.fill(Qt::transparent);
  chart.paintOn(image, pixels);
  return {image, chart.size, chart.warning};
}

ChartImage renderChartImage(const ChartSpec& spec, ExportFormat format, const ImageStyle& style) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (format == ExportFormat::Png) {
    const ChartPixels pixels = renderChartPixels(spec, style, style.pixelRatio);
    if (!pixels.image.save(&buffer, "PNG"))
      throw Error("The PNG image cannot be made.", "Chart fewer results, or export as SVG.");
    return {buffer.data().toStdString(), pixels.warning};
  }
  FittedChart chart(spec, style);
  if (format == ExportFormat::Svg) {
    writeSvg(chart, spec, buffer);
  } else {
    writePdf(chart, spec, buffer);
  }
  return {buffer.data().toStdString(), chart.warning};
}

}  // namespace pitwall
