#pragma once

#include <string>
#include <string_view>

// What came from a bundle has no folder on this machine. Its import is listed as "Bundle: NAME", and its paths start
// with that. No other stored path does, since those are absolute.
namespace pitwall {

inline constexpr std::string_view bundleSourcePrefix = "Bundle: ";

inline std::string bundleSourceNamed(std::string_view name) { return std::string(bundleSourcePrefix).append(name); }

/// Takes the path of an import, a result, a log or a run's folder.
inline bool isFromBundle(std::string_view path) { return path.starts_with(bundleSourcePrefix); }

/// The sender's name for the bundle that a path came from. Empty if it came from none.
inline std::string bundleNameOf(std::string_view path) {
  if (!isFromBundle(path)) return "";
  return std::string(path.substr(0, path.find('/')).substr(bundleSourcePrefix.size()));
}

}  // namespace pitwall
