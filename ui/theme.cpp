#include "ui/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QIcon>
#include <QPainter>
#include <QStyleHints>
#include <QSvgRenderer>
#include <QToolTip>
#include <QWidget>
#include <map>
#include <utility>

#include "core/brand/palette.h"
#include "resources/embedded.h"
#include "ui/window_style.h"

namespace pitwall {
namespace {

QByteArray embeddedBytes(std::string_view name) {
  const std::string_view bytes = embeddedFile(name);
  return QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

QString bundledFamily() {
  static const QString family = [] {
    QFontDatabase::addApplicationFontFromData(embeddedBytes("fonts/Inter-Bold.ttf"));
    return QFontDatabase::applicationFontFamilies(
               QFontDatabase::addApplicationFontFromData(embeddedBytes("fonts/Inter-Regular.ttf")))
        .value(0);
  }();
  return family;
}

/// The family of the innermost ChartFontScope.
QString& scopedFamily() {
  static QString family;
  return family;
}

ChartColours withPalette(ChartColours colours, const std::vector<Rgb>& own) {
  const Palette palette = completePalette(own, colours.background.lightness() < 128);
  static_assert(std::tuple_size_v<Palette> == paletteSize);
  for (std::size_t index = 0; index < palette.size(); ++index) {
    colours.series.at(index) = qtColour(palette.at(index));
    colours.seriesText.at(index) = qtColour(withContrast(palette.at(index), rgbOf(colours.background), textContrast));
  }
  return colours;
}

QIcon applicationIcon() {
  QPixmap pixmap(128, 128);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  QSvgRenderer(embeddedBytes("icons/pitwall.svg")).render(&painter);
  painter.end();
  return pixmap;
}

QPalette paletteOf(bool dark) {
  const ChartColours colours = dark ? ChartColours::dark() : ChartColours::light();
  QPalette palette(QColor(dark ? 0x2a2f39U : 0xffffffU), QColor(dark ? 0x14161bU : 0xf4f5f7U));
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.title);
    palette.setColor(QPalette::Disabled, role, dark ? 0x757d8cU : 0x9aa1adU);
  }
  palette.setColor(QPalette::Base, colours.background);
  palette.setColor(QPalette::ToolTipBase, colours.background);
  palette.setColor(QPalette::AlternateBase, dark ? 0x22262eU : 0xf6f7f9U);
  palette.setColor(QPalette::Mid, dark ? 0x474e5cU : 0xcdd1d8U);
  palette.setColor(QPalette::Midlight, dark ? 0x2f343fU : 0xe2e5eaU);
  palette.setColor(QPalette::PlaceholderText, colours.neutral);
  palette.setColor(QPalette::Link, colours.of(0));
  palette.setColor(QPalette::Highlight, dark ? 0x3673bdU : 0x1f62b0U);
  palette.setColor(QPalette::Accent, palette.color(QPalette::Highlight));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

}  // namespace

Rgb rgbOf(const QColor& colour) { return rgbOf(colour.rgb()); }

ChartColours ChartColours::light() {
  static const ChartColours colours = withPalette({.background = qtColour(lightBackdrop.background),
                                                   .title = 0x1b2230U,
                                                   .text = 0x565f70U,
                                                   .grid = 0xe2e5eaU,
                                                   .neutral = 0x6b7382U,
                                                   .muted = qtColour(lightBackdrop.grey),
                                                   .notice = 0x9a4b00U},
                                                  {});
  return colours;
}

ChartColours ChartColours::dark() {
  static const ChartColours colours = withPalette({.background = qtColour(darkBackdrop.background),
                                                   .title = 0xf0f2f6U,
                                                   .text = 0xb0b8c6U,
                                                   .grid = 0x363b46U,
                                                   .neutral = 0x98a1b0U,
                                                   .muted = qtColour(darkBackdrop.grey),
                                                   .notice = 0xf0b060U},
                                                  {});
  return colours;
}

ChartColours ChartColours::branded(const BrandPtr& brand) const {
  if (!brand || brand->palette.empty()) return *this;
  // Completing a palette takes a millisecond or two, and fitting a chart to a slide lays it out many times.
  static std::vector<Rgb> lastPalette;
  static ChartColours last;
  if (lastPalette != brand->palette || last.background != background) {
    lastPalette = brand->palette;
    last = withPalette(*this, lastPalette);
  }
  ChartColours colours = *this;
  colours.series = last.series;
  colours.seriesText = last.seriesText;
  return colours;
}

QColor ChartColours::of(int colour) const {
  const bool isPale = colour >= paletteSize;
  const int base = isPale ? colour - paleShade : colour;
  QColor full = neutral;
  if (base >= 0) full = series.at(base);
  if (base == mutedColour) full = muted;
  if (base == strongGreyColour) full = qtColour(mixed(rgbOf(neutral), rgbOf(title), 0.7));
  return isPale ? qtColour(mixed(rgbOf(full), rgbOf(background), 0.62)) : full;
}

QColor ChartColours::textOf(int colour) const {
  if (colour == mutedColour || colour >= paletteSize) return text;
  return colour < 0 ? of(colour) : seriesText.at(colour);
}

QColor ChartColours::textOn(int colour) const {
  const Rgb bar = rgbOf(of(colour));
  const QColor better = contrastOf(bar, rgbOf(background)) > contrastOf(bar, rgbOf(title)) ? background : title;
  return qtColour(withContrast(rgbOf(better), bar, textContrast));
}

ChartColours ChartColours::matching(const QPalette& palette) {
  return palette.color(QPalette::Base).lightness() < 128 ? dark() : light();
}

QFont chartFont(int pixels, bool bold) {
  // Fonts are cached, because copies of a QFont share the result of the font lookup.
  static auto& fonts = *new std::map<std::tuple<int, bool, QString>, QFont>;
  const auto [entry, isNew] = fonts.try_emplace({pixels, bold, scopedFamily()});
  QFont& font = entry->second;
  if (!isNew) return font;
  font = scopedFamily().isEmpty() ? QFont(bundledFamily()) : QFont(QStringList{scopedFamily(), bundledFamily()});
  font.setPixelSize(pixels);
  font.setBold(bold);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

ChartFontScope::ChartFontScope(const QString& family) : outer_(std::exchange(scopedFamily(), family)) {}

ChartFontScope::~ChartFontScope() { scopedFamily() = outer_; }

void applyTheme() {
  QApplication::setApplicationName("Pitwall");
  // Wayland compositors find the window's icon and name by this entry.
  QApplication::setDesktopFileName("pitwall");
  QApplication::setStyle(new WindowStyle);
  QFont font = QApplication::font();
  font.setFamily(bundledFamily());
  QApplication::setFont(font);
  QApplication::setWindowIcon(applicationIcon());
}

void setAppearance(Appearance appearance) {
  const bool desktopIsDark = QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
  const QPalette palette =
      paletteOf(appearance == Appearance::Desktop ? desktopIsDark : appearance == Appearance::Dark);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
  // A style sheet resolves palette() only at the moment it is set, so each one is set again.
  for (QWidget* widget : QApplication::allWidgets()) {
    if (!widget->styleSheet().isEmpty()) widget->setStyleSheet(widget->styleSheet());
  }
}

}  // namespace pitwall
