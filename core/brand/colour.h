#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/brand/brand.h"

namespace pitwall {

/// Takes a colour as 0xRRGGBB.
constexpr Rgb rgbOf(std::uint32_t code) {
  return {static_cast<std::uint8_t>(code >> 16U), static_cast<std::uint8_t>(code >> 8U),
          static_cast<std::uint8_t>(code)};
}

/// Reads "#1f63b5" or "#16b", in any case, and also without the "#".
std::optional<Rgb> parseColour(std::string_view text);

/// Returns the colour that lies this share of the way from one to the other.
Rgb mixed(Rgb from, Rgb to, double share);

// The contrasts that WCAG 2.1 asks for, in its criteria 1.4.3 and 1.4.11.
inline constexpr double textContrast = 4.5;
inline constexpr double markContrast = 3;

/// WCAG's contrast ratio, from 1 to 21.
double contrastOf(Rgb one, Rgb other);

/// Darkens or lightens a colour just enough to have this contrast to a background.
Rgb withContrast(Rgb colour, Rgb background, double contrast);

enum class Vision { Full, Deuteranopia, Protanopia, Tritanopia };
inline constexpr std::array allVisions{Vision::Full, Vision::Deuteranopia, Vision::Protanopia, Vision::Tritanopia};

/// How different two colours look to a reader with this vision. Black and white are 100 apart.
double colourDistance(Rgb one, Rgb other, Vision vision);

}  // namespace pitwall
