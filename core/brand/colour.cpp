#include "core/brand/colour.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/model/text.h"

namespace pitwall {
namespace {

using Channels = std::array<double, 3>;
using ColourMatrix = std::array<Channels, 3>;

/// By Vision, for linear RGB. They are the matrices for a severity of 1 from Machado, Oliveira and Fernandes, "A
/// Physiologically-based Model for Simulation of Color Vision Deficiency" (2009).
constexpr std::array<ColourMatrix, allVisions.size()> visionMatrices{
    {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
     {{{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
     {{{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
     {{{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}}}};

// These two define Björn Ottosson's Oklab, in which equal distances look about equally large.
constexpr ColourMatrix conesOfRgb{{{0.4122214708, 0.5363325363, 0.0514459929},
                                   {0.2119034982, 0.6806995451, 0.1073969566},
                                   {0.0883024619, 0.2817188376, 0.6299787005}}};
constexpr ColourMatrix oklabOfCones{{{0.2104542553, 0.7936177850, -0.0040720468},
                                     {1.9779984951, -2.4285922050, 0.4505937099},
                                     {0.0259040371, 0.7827717662, -0.8086757660}}};

double dotProduct(const Channels& a, const Channels& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Channels transformed(const ColourMatrix& matrix, const Channels& channels) {
  return {dotProduct(matrix[0], channels), dotProduct(matrix[1], channels), dotProduct(matrix[2], channels)};
}

Channels linearRgbOf(Rgb colour) {
  const auto linear = [](std::uint8_t channel) {
    const double share = channel / 255.0;
    return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
  };
  return {linear(colour.red), linear(colour.green), linear(colour.blue)};
}

double luminanceOf(Rgb colour) { return dotProduct({0.2126, 0.7152, 0.0722}, linearRgbOf(colour)); }

Channels oklabOf(Rgb colour, Vision vision) {
  Channels seen = transformed(visionMatrices.at(static_cast<std::size_t>(vision)), linearRgbOf(colour));
  for (double& channel : seen) channel = std::clamp(channel, 0.0, 1.0);
  Channels cones = transformed(conesOfRgb, seen);
  for (double& cone : cones) cone = std::cbrt(cone);
  return transformed(oklabOfCones, cones);
}

}  // namespace

std::string hexOf(Rgb colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue); }

std::optional<Rgb> parseColour(std::string_view text) {
  std::string digits(trimmed(text));
  if (digits.starts_with('#')) digits.erase(0, 1);
  if (digits.size() == 3) digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  std::uint32_t code = 0;
  const char* end = digits.data() + digits.size();
  if (digits.size() != 6 || std::from_chars(digits.data(), end, code, 16).ptr != end) return std::nullopt;
  return rgbOf(code);
}

Rgb mixed(Rgb from, Rgb to, double share) {
  const auto mix = [share](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, share)));
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

double contrastOf(Rgb one, Rgb other) {
  const double ratio = (luminanceOf(one) + 0.05) / (luminanceOf(other) + 0.05);
  return std::max(ratio, 1 / ratio);
}

Rgb withContrast(Rgb colour, Rgb background, double contrast) {
  constexpr int steps = 100;
  const Rgb black = rgbOf(0);
  const Rgb white = rgbOf(0xffffff);
  const Rgb extreme = contrastOf(black, background) > contrastOf(white, background) ? black : white;
  for (int step = 0; step < steps; ++step) {
    const Rgb shifted = mixed(colour, extreme, 1.0 * step / steps);
    if (contrastOf(shifted, background) >= contrast) return shifted;
  }
  return extreme;
}

Rgb readableOnWhite(Rgb colour) { return withContrast(colour, rgbOf(0xffffff), textContrast); }

double colourDistance(Rgb one, Rgb other, Vision vision) {
  const Channels a = oklabOf(one, vision);
  const Channels b = oklabOf(other, vision);
  return 100 * std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

}  // namespace pitwall
