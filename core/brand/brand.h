#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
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

  /// A copy under another name is the same asset.
  bool operator==(const BrandAsset& other) const { return bytes == other.bytes; }
};

/// A company's look, for charts, tables and posts. Whatever is empty keeps Pitwall's own look.
struct Brand {
  std::string submitter;     ///< The submitter whose results are "ours".
  std::vector<Rgb> palette;  ///< The first colour is the brand's own.
  std::string fontFamily;    ///< Also set for a font file. It is safe to quote in CSS and XML.
  std::optional<BrandAsset> fontFile;
  std::optional<BrandAsset> logo;  ///< An SVG image has been rewritten, and has only shapes and text.
  std::string sourceLine;

  bool operator==(const Brand&) const = default;
};

/// Null where there is no brand.
using BrandPtr = std::shared_ptr<const Brand>;

/// Returns the bytes of a file that a brand names. Throws Error, also if it is larger than `maxBytes`.
using AssetReader = std::function<std::string(const std::string& name, std::size_t maxBytes)>;

/// Reads a brand file, and checks its logo and font. Throws Error with the file and the line.
Brand parseBrand(std::string_view toml, const std::string& fileName, const AssetReader& readAsset);

/// Returns the text of a brand file. Given an earlier text, it changes only the values that differ, so that comments
/// and layout stay. That text must be one that parseBrand() accepts.
std::string brandToml(const Brand& brand, std::string_view earlier = {});

/// Returns a sentence for each colour that is hard to see, and for each pair that is hard to tell apart.
std::vector<std::string> brandWarnings(const Brand& brand);

/// "#1f63b5"
std::string hexOf(Rgb colour);

/// Darkens a colour until text in it has a contrast of 4.5 to white.
Rgb readableOnWhite(Rgb colour);

}  // namespace pitwall
