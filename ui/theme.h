#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>
#include <array>

#include "core/chart/chart_spec.h"

namespace pitwall {

struct ChartColours {
  QColor background;
  QColor title;
  QColor text;
  QColor grid;
  QColor neutral;
  QColor muted;
  QColor notice;
  std::array<QColor, paletteSize> series;
  std::array<QColor, paletteSize> seriesText;  ///< The same, made dark or light enough to be read.
  bool isTransparent = false;                  ///< If true, the background colour is used only to fill hollow markers.

  static ChartColours light();
  static ChartColours dark();
  static ChartColours matching(const QPalette& palette);

  /// Returns these colours with the brand's palette. The brand may be null.
  ChartColours branded(const BrandPtr& brand) const;
  QColor of(int colour) const;
  /// The colour of text that belongs to a series.
  QColor textOf(int colour) const;
  /// The colour of text on a bar.
  QColor textOn(int colour) const;
};

inline QColor qtColour(Rgb colour) { return {colour.red, colour.green, colour.blue}; }
Rgb rgbOf(const QColor& colour);

/// The bundled Inter font without hinting, so that a chart is laid out the same on every machine and at every scale.
/// While a ChartFontScope exists, it is that scope's font.
QFont chartFont(int pixels, bool bold = false);

/// Makes chartFont() return another family while a chart is laid out. An empty name stands for the bundled font.
class ChartFontScope {
 public:
  explicit ChartFontScope(const QString& family);
  ~ChartFontScope();
  Q_DISABLE_COPY_MOVE(ChartFontScope)

 private:
  QString outer_;
};

/// Sets the application's style, font and icon.
void applyTheme();

enum class Appearance { Desktop, Light, Dark };
template <>
struct EnumNames<Appearance> {
  static constexpr std::array<std::string_view, 3> names{"desktop", "light", "dark"};
};

void setAppearance(Appearance appearance);

}  // namespace pitwall
