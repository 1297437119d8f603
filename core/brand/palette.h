#pragma once

#include <array>
#include <vector>

#include "core/brand/brand_limits.h"
#include "core/brand/colour.h"

namespace pitwall {

using Palette = std::array<Rgb, limits::brandColours>;

/// What the light or the dark theme gives a chart's colours to stand against.
struct Backdrop {
  const char* name;
  Rgb background;
  Rgb grey;  ///< Of baselines, and of the results that are not highlighted.
  /// A brand's colour with less contrast than this would vanish, so it is not drawn as it is.
  double leastContrast;
};

inline constexpr Backdrop lightBackdrop{
    .name = "light", .background = rgbOf(0xffffff), .grey = rgbOf(0xaab0bc), .leastContrast = 1.4};
inline constexpr Backdrop darkBackdrop{
    .name = "dark", .background = rgbOf(0x1c1f26), .grey = rgbOf(0x596170), .leastContrast = 2};

/// Returns a colour for each series: the brand's, if any, and then those of Pitwall's that differ most from them.
Palette completePalette(const std::vector<Rgb>& own, bool isDark);

/// The colour of highlighted results on a light background. The brand may be null.
Rgb highlightColourOf(const Brand* brand);

}  // namespace pitwall
