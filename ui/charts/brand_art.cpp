#include "ui/charts/brand_art.h"

#include <QFontDatabase>
#include <QHash>
#include <QPainter>
#include <QSvgRenderer>
#include <utility>

#include "core/brand/brand_assets.h"
#include "core/brand/palette.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

constexpr QSizeF logoRoom(130, 30);
constexpr double logoPixelRatio = 8;

QString loadedFamilyOf(const BrandAsset& font) {
  static QHash<std::size_t, QString> families;
  const std::size_t key = std::hash<std::string>()(font.bytes);
  if (!families.contains(key)) {
    const int id = QFontDatabase::addApplicationFontFromData(QByteArray::fromStdString(font.bytes));
    families.insert(key, QFontDatabase::applicationFontFamilies(id).value(0));
  }
  return families.value(key);
}

QImage blankImage(QSize size) {
  QImage image(size, QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  return image;
}

QImage logoPixelsOf(const BrandAsset& logo) {
  const QByteArray bytes = QByteArray::fromStdString(logo.bytes);
  const auto fitted = [](QSizeF size) {
    return size.scaled(logoRoom * logoPixelRatio, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
  };
  if (logo.mediaType == "image/png") {
    const QImage image = QImage::fromData(bytes, "PNG").convertToFormat(QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) return {};
    return image.scaled(fitted(image.size()), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  }
  QSvgRenderer renderer(bytes);
  if (!renderer.isValid() || renderer.viewBoxF().isEmpty()) return {};
  QImage image = blankImage(fitted(renderer.viewBoxF().size()));
  QPainter painter(&image);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  renderer.render(&painter);
  painter.end();
  return image;
}

/// Returns the share of the logo's outline that has too little contrast to the background. What lies within the
/// outline, such as white letters on a disc, does not touch the background.
double vanishingShareOf(const QImage& logo, Rgb background) {
  constexpr int step = 4;
  constexpr double leastContrast = 1.8;
  const auto isInk = [&logo](int x, int y) { return logo.valid(x, y) && qAlpha(logo.pixel(x, y)) > 127; };
  int outline = 0;
  int vanishing = 0;
  for (int y = 0; y < logo.height(); y += step) {
    for (int x = 0; x < logo.width(); x += step) {
      if (!isInk(x, y) || (isInk(x - step, y) && isInk(x + step, y))) continue;
      ++outline;
      if (contrastOf(rgbOf(logo.pixelColor(x, y)), background) < leastContrast) ++vanishing;
    }
  }
  return outline == 0 ? 0 : 1.0 * vanishing / outline;
}

QImage onPlateIfNeeded(const QImage& logo, const QColor& background) {
  constexpr int padding = 4 * static_cast<int>(logoPixelRatio);
  const Rgb plate = background.lightness() < 128 ? lightBackdrop.background : darkBackdrop.background;
  // A logo that fills its corners brings its own background.
  const bool isOpaque = qAlpha(logo.pixel(0, 0)) == 255 && qAlpha(logo.pixel(logo.rect().bottomRight())) == 255 &&
                        qAlpha(logo.pixel(logo.rect().topRight())) == 255;
  if (isOpaque || vanishingShareOf(logo, rgbOf(background)) <= vanishingShareOf(logo, plate) + 0.2) return logo;
  QImage image = blankImage(logo.size() + QSize(2 * padding, 2 * padding));
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(qtColour(plate));
  painter.drawRoundedRect(image.rect(), padding, padding);
  painter.drawImage(padding, padding, logo);
  painter.end();
  return image;
}

}  // namespace

const QStringList& installedFontFamilies() {
  static const QStringList families = [] {
    chartFont(13);  // This loads the bundled font.
    return QFontDatabase::families();
  }();
  return families;
}

QString fontFamilyOf(const BrandPtr& brand) {
  if (!brand || brand->fontFamily.empty()) return {};
  static BrandPtr last;
  static QString family;
  if (std::exchange(last, brand) == brand) return family;
  const QStringList& installed = installedFontFamilies();
  family = brand->fontFile ? loadedFamilyOf(*brand->fontFile)
                           : installed.value(installed.indexOf(qtText(brand->fontFamily), 0, Qt::CaseInsensitive));
  // Qt writes the name into an SVG file as it is.
  if (!isPlainFontName(family.toStdString())) family.clear();
  return family;
}

QImage logoOf(const BrandPtr& brand, const QColor& background) {
  if (!brand || !brand->logo) return {};
  static BrandPtr last;
  static QHash<QRgb, QImage> byBackground;
  if (last != brand && (!last || last->logo != brand->logo)) byBackground.clear();
  last = brand;
  if (!byBackground.contains(background.rgb())) {
    QImage logo = logoPixelsOf(*brand->logo);
    if (!logo.isNull()) logo = onPlateIfNeeded(logo, background);
    logo.setDevicePixelRatio(logoPixelRatio);
    byBackground.insert(background.rgb(), logo);
  }
  return byBackground.value(background.rgb());
}

std::vector<std::string> brandArtWarnings(const BrandPtr& brand) {
  std::vector<std::string> warnings;
  if (brand && !brand->fontFamily.empty() && fontFamilyOf(brand).isEmpty()) {
    warnings.push_back(brand->fontFile ? "The brand's font file cannot be loaded, so Inter is used. Try another file."
                                       : "The brand's font, " + brand->fontFamily +
                                             ", is not installed, so Inter is used. Install it, or name its file.");
  }
  if (brand && brand->logo && logoOf(brand, Qt::white).isNull())
    warnings.emplace_back("The brand's logo is damaged, and is left out. Export it again.");
  return warnings;
}

}  // namespace pitwall
