#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pitwall {

struct Rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Rgb&) const = default;
};

/// A logo or font that a brand file names.
struct BrandAsset {
  std::string name;       ///< Relative to the brand file's folder.
  std::string mediaType;  ///< "image/png", "image/svg+xml", "font/ttf" or "font/otf".
  std::string bytes;

  bool operator==(const BrandAsset&) const = default;
};

/// A company's look, for charts, tables and posts. Whatever is empty keeps Pitwall's own look.
struct Brand {
  std::string submitter;     ///< The submitter whose results are "ours".
  std::vector<Rgb> palette;  ///< The first colour is the brand's own.
  std::string fontFamily;
  std::optional<BrandAsset> fontFile;
  std::optional<BrandAsset> logo;
  std::string sourceLine;

  bool operator==(const Brand&) const = default;
};

/// Null where there is no brand.
using BrandPtr = std::shared_ptr<const Brand>;

}  // namespace pitwall
