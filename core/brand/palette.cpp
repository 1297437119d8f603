#include "core/brand/palette.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/model/text.h"

namespace pitwall {
namespace {

/// Colours that are closer than this are hard to tell apart in small marks.
constexpr double leastColourDistance = 7;

struct ThemedColour {
  Rgb light;
  Rgb dark;
};

/// Pitwall's palette, and three spares. Each has a contrast of at least 4.5:1 to its background.
constexpr std::array<ThemedColour, 11> pitwallColours{{{rgbOf(0x1f62b0), rgbOf(0x6aa9f5)},
                                                       {rgbOf(0xb84a0a), rgbOf(0xf5975a)},
                                                       {rgbOf(0x0b7a6b), rgbOf(0x45c7b3)},
                                                       {rgbOf(0x7b45b5), rgbOf(0xb992ee)},
                                                       {rgbOf(0xb52b5e), rgbOf(0xf283ab)},
                                                       {rgbOf(0x4d7a12), rgbOf(0x9ccb58)},
                                                       {rgbOf(0x30394d), rgbOf(0xe3e7ee)},
                                                       {rgbOf(0x8a6508), rgbOf(0xdcb848)},
                                                       {rgbOf(0x6b1f1f), rgbOf(0xf0605a)},
                                                       {rgbOf(0x2a1a8f), rgbOf(0x8080ff)},
                                                       {rgbOf(0xb81fc0), rgbOf(0xf070f5)}}};

Rgb visibleOn(Rgb colour, const Backdrop& backdrop) {
  const bool vanishes = contrastOf(colour, backdrop.background) < backdrop.leastContrast;
  return vanishes ? withContrast(colour, backdrop.background, markContrast) : colour;
}

/// Rates how well a colour stands apart from others in both themes. All that are distinct enough get the same rating.
double distinctness(const ThemedColour& colour, const std::vector<ThemedColour>& others) {
  double full = 2 * leastColourDistance;
  double deficient = leastColourDistance;
  for (const ThemedColour& other : others) {
    for (const Vision vision : allVisions) {
      double& least = vision == Vision::Full ? full : deficient;
      least = std::min(
          {least, colourDistance(colour.light, other.light, vision), colourDistance(colour.dark, other.dark, vision)});
    }
  }
  return full + deficient;
}

std::string colourTitle(const Brand& brand, std::size_t index) {
  return fmt::format("{} ({})", index + 1, hexOf(brand.palette[index]));
}

std::string contrastWarning(const Brand& brand, std::size_t index, const Backdrop& backdrop) {
  const Rgb colour = brand.palette[index];
  const double contrast = contrastOf(colour, backdrop.background);
  if (contrast >= markContrast) return "";
  const std::string better = hexOf(withContrast(colour, backdrop.background, markContrast));
  return fmt::format(
      "Colour {} has a contrast of {:.1f}:1 to the {} background, and marks need 3:1. {}", colourTitle(brand, index),
      std::floor(10 * contrast) / 10, backdrop.name,
      contrast < backdrop.leastContrast ? "It is drawn as " + better + " there." : better + " would have enough.");
}

/// Returns "to every reader", "to colour-blind readers (deuteranopia)", or nothing if the colours are distinct.
std::string toWhomAlike(Rgb one, Rgb other) {
  constexpr std::array names{"", "deuteranopia", "protanopia", "tritanopia"};
  std::vector<std::string> affected;
  for (const Vision vision : allVisions) {
    if (colourDistance(one, other, vision) >= leastColourDistance) continue;
    if (vision == Vision::Full) return "to every reader";
    affected.emplace_back(names.at(static_cast<std::size_t>(vision)));
  }
  return affected.empty() ? "" : "to colour-blind readers (" + join(affected, ", ") + ")";
}

}  // namespace

Palette completePalette(const std::vector<Rgb>& own, bool isDark) {
  Palette palette;
  std::vector<ThemedColour> spare(pitwallColours.begin(), pitwallColours.end());
  std::vector<ThemedColour> chosen;
  for (std::size_t index = 0; index < palette.size(); ++index) {
    if (index < own.size()) {
      chosen.push_back({.light = visibleOn(own[index], lightBackdrop), .dark = visibleOn(own[index], darkBackdrop)});
    } else {
      const auto rating = [&chosen](const ThemedColour& colour) { return distinctness(colour, chosen); };
      const auto best = own.empty() ? spare.begin() : std::ranges::max_element(spare, {}, rating);
      chosen.push_back(*best);
      spare.erase(best);
    }
    palette.at(index) = isDark ? chosen.back().dark : chosen.back().light;
  }
  return palette;
}

Rgb highlightColourOf(const Brand* brand) {
  if (brand == nullptr || brand->palette.empty()) return pitwallColours.front().light;
  return visibleOn(brand->palette.front(), lightBackdrop);
}

std::vector<std::string> brandWarnings(const Brand& brand) {
  std::vector<std::string> warnings;
  for (std::size_t index = 0; index < brand.palette.size(); ++index) {
    for (const Backdrop& backdrop : {lightBackdrop, darkBackdrop})
      warnings.push_back(contrastWarning(brand, index, backdrop));
  }
  std::erase(warnings, "");
  for (std::size_t first = 0; first < brand.palette.size(); ++first) {
    for (std::size_t second = first + 1; second < brand.palette.size(); ++second) {
      if (const std::string whom = toWhomAlike(brand.palette[first], brand.palette[second]); !whom.empty())
        warnings.push_back(fmt::format("Colours {} and {} look alike {}. Make one of them lighter or darker.",
                                       colourTitle(brand, first), colourTitle(brand, second), whom));
    }
  }
  for (std::size_t index = 0; index < brand.palette.size(); ++index) {
    for (const Backdrop& backdrop : {lightBackdrop, darkBackdrop}) {
      if (const std::string whom = toWhomAlike(visibleOn(brand.palette[index], backdrop), backdrop.grey); !whom.empty())
        warnings.push_back(fmt::format("On the {} background, colour {} and the grey of other results look alike {}.",
                                       backdrop.name, colourTitle(brand, index), whom));
    }
  }
  return warnings;
}

}  // namespace pitwall
