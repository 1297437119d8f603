#include "core/brand/brand_assets.h"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <map>

#include "core/brand/brand_limits.h"
#include "core/brand/clean_svg.h"
#include "core/formats/byte_source.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view pngSignature = "\x89PNG\r\n\x1a\n";

/// Reads the big-endian fields of a binary file, and throws if one lies beyond its end.
struct BinaryFields {
  std::string_view bytes;

  std::string_view part(std::size_t offset, std::size_t size) const {
    if (offset > bytes.size() || size > bytes.size() - offset)
      throw Error("It is damaged or cut short.", "Copy or export it again.");
    return bytes.substr(offset, size);
  }

  std::size_t number(std::size_t offset, std::size_t size) const {
    std::size_t value = 0;
    for (const char byte : part(offset, size)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }
};

/// Returns the length of the image, without anything that follows its last chunk.
std::size_t checkPng(const BinaryFields& file) {
  constexpr std::size_t chunkFrame = 12;  // A chunk's length, type and checksum.
  const std::size_t width = file.number(16, 4);
  const std::size_t height = file.number(20, 4);
  if (file.part(12, 4) != "IHDR" || width == 0 || height == 0) throw Error("It is damaged.", "Export it again.");
  if (std::max(width, height) > limits::logoSidePixels)
    throw Error(fmt::format("It has {} × {} pixels, and a side may have {}.", width, height, limits::logoSidePixels),
                "Scale it down.");
  for (std::size_t offset = pngSignature.size();;) {
    const std::string_view chunk = file.part(offset, file.number(offset, 4) + chunkFrame);
    offset += chunk.size();
    if (chunk.substr(4, 4) == "IEND") return offset;
  }
}

/// Returns the family's name from a font's `name` table, or nothing if it has none in plain ASCII.
std::string familyIn(const BinaryFields& table) {
  constexpr std::size_t familyId = 1;
  constexpr std::size_t recordBytes = 12;
  for (std::size_t index = 0; index < table.number(2, 2); ++index) {
    const BinaryFields record{table.part(6 + index * recordBytes, recordBytes)};
    if (record.number(6, 2) != familyId || record.number(8, 2) > limits::brandTextCharacters) continue;
    std::string name(table.part(table.number(4, 2) + record.number(10, 2), record.number(8, 2)));
    std::erase(name, '\0');  // Most names are in UTF-16.
    if (isPlainFontName(name) && std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; })) return name;
  }
  return "";
}

Error aboutFile(const std::string& what, const std::string& name, const Error& error) {
  return {fmt::format("The {} \"{}\" cannot be used. {}", what, printable(name), error.cause()), error.nextStep()};
}

}  // namespace

BrandAsset logoAsset(const std::string& name, std::string bytes) try {
  if (bytes.starts_with(pngSignature)) {
    bytes.resize(checkPng({bytes}));
    return {.name = name, .mediaType = "image/png", .bytes = std::move(bytes)};
  }
  const std::string text = readAll(decodedText(textSource(bytes)), 2 * limits::logoBytes);
  if (!trimmed(text).starts_with('<'))
    throw Error("It is neither a PNG nor an SVG image.", "Export it in one of these formats.");
  BrandAsset logo{.name = name, .mediaType = "image/svg+xml", .bytes = cleanSvg(text)};
  if (logo.bytes.size() > limits::logoBytes) throw Error("It is too large.", "Export it as PNG.");
  return logo;
} catch (const Error& error) {
  throw aboutFile("logo", name, error);
}

void setFontFile(Brand& brand, const std::string& name, std::string bytes) try {
  constexpr std::size_t entryBytes = 16;
  const bool isOpenType = bytes.starts_with("OTTO");
  if (!isOpenType && !bytes.starts_with("\0\1\0\0"sv) && !bytes.starts_with("true"))
    throw Error("It is not a TrueType or OpenType font.", "Use a .ttf or .otf file, not a web font or a collection.");
  const BinaryFields file{bytes};
  std::map<std::string_view, std::string_view> tables;
  for (std::size_t index = 0; index < file.number(4, 2); ++index) {
    const BinaryFields entry{file.part(12 + index * entryBytes, entryBytes)};
    tables[entry.part(0, 4)] = file.part(entry.number(8, 4), entry.number(12, 4));
  }
  for (const char* table : {"cmap", "head", "name"}) {
    if (!tables.contains(table)) throw Error(fmt::format("It lacks the table \"{}\".", table), "Use another font.");
  }
  const std::string family = familyIn({tables["name"]});
  brand.fontFamily = family.empty() ? "Brand font" : family;
  brand.fontFile = {.name = name, .mediaType = isOpenType ? "font/otf" : "font/ttf", .bytes = std::move(bytes)};
} catch (const Error& error) {
  throw aboutFile("font", name, error);
}

bool isPlainFontName(std::string_view name) {
  return !trimmed(name).empty() && name == printable(name) &&
         name.find_first_of("\"'`<>&\\/;:,{}()[]") == std::string_view::npos;
}

std::string dataUrl(std::string_view mediaType, std::string_view bytes) {
  std::string encoded(4 * ((bytes.size() + 2) / 3) + 1, '\0');
  encoded.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(encoded.data()),
                                 reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  return fmt::format("data:{};base64,{}", mediaType, encoded);
}

std::string endingOf(const BrandAsset& asset) { return asset.mediaType.substr(asset.mediaType.find('/') + 1, 3); }

}  // namespace pitwall
