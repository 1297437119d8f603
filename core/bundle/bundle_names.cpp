#include "core/bundle/bundle_names.h"

#include <algorithm>
#include <array>

#include "core/bundle/bundle_limits.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t maxFileNameBytes = 240;

/// Cuts between two characters.
std::string cutToBytes(std::string text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) --bytes;
  text.resize(bytes);
  return text;
}

}  // namespace

bool isPlainName(std::string_view name) { return name == toPlainName(name); }

std::string toPlainName(std::string_view text) {
  std::string name = printable(text);
  std::ranges::replace_if(name, [](char letter) { return letter == '/' || letter == '\\'; }, '-');
  name.erase(0, name.find_first_not_of(". "));
  name = std::string(trimmed(cutToBytes(name, bundle_limits::nameBytes)));
  return name.empty() ? "unnamed" : name;
}

bool isConfinedPath(std::string_view path) { return path == toConfinedPath(path); }

std::string toConfinedPath(std::string_view path) {
  std::vector<std::string> parts = splitNonEmpty(printable(path), '/');
  std::erase_if(parts, [](const std::string& part) { return part == "." || part == ".."; });
  for (std::string& part : parts) {
    std::ranges::replace(part, '\\', '-');
    part = cutToBytes(part, maxFileNameBytes);
  }
  if (parts.size() > bundle_limits::pathDepth) parts.erase(parts.begin(), parts.end() - bundle_limits::pathDepth);
  while (join(parts, "/").size() > bundle_limits::pathBytes) parts.erase(parts.begin());
  return parts.empty() ? "unnamed" : join(parts, "/");
}

bool isDocumentPath(std::string_view path) {
  constexpr std::array endings{".md",  ".markdown", ".txt", ".json", ".toml", ".csv", ".png",  ".jpg",  ".jpeg",
                               ".gif", ".webp",     ".svg", ".ttf",  ".otf",  ".ttc", ".woff", ".woff2"};
  const std::string lower = lowercase(path);
  return isConfinedPath(path) && !path.starts_with('.') && !contains(path, "/.") &&
         std::ranges::any_of(endings, [&lower](const char* ending) { return lower.ends_with(ending); });
}

}  // namespace pitwall
