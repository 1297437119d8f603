#pragma once

#include <cstddef>

/// Bounds on a brand. docs/brand.md states them for users.
namespace pitwall::limits {

inline constexpr std::size_t brandFileBytes = 64'000;
inline constexpr std::size_t brandTextCharacters = 200;
inline constexpr std::size_t brandColours = 8;
inline constexpr std::size_t fontBytes = 20'000'000;
inline constexpr std::size_t logoBytes = 2'000'000;
inline constexpr std::size_t logoSidePixels = 4096;
inline constexpr std::size_t logoElements = 5000;
inline constexpr std::size_t logoDepth = 32;
inline constexpr std::size_t logoCopies = 200;  ///< The <use> elements of an SVG image.

}  // namespace pitwall::limits
