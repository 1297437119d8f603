#pragma once

#include <string>
#include <string_view>

#include "core/brand/brand.h"

// A brand may come from someone else, so its files are judged by their contents. These functions throw Error.
namespace pitwall {

/// Returns a PNG image as it is, and an SVG image as cleanSvg() rewrites it.
BrandAsset logoAsset(const std::string& name, std::string bytes);

/// Gives the brand a TrueType or OpenType file, and the name of its family.
void setFontFile(Brand& brand, const std::string& name, std::string bytes);

/// True if a font's name can stand between quotes in CSS and XML as it is.
bool isPlainFontName(std::string_view name);

/// Returns an address that holds the file itself.
std::string dataUrl(std::string_view mediaType, std::string_view bytes);

/// "png", "svg", "ttf" or "otf".
std::string endingOf(const BrandAsset& asset);

}  // namespace pitwall
