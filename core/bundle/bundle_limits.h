#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/model/diagnostic.h"

/// Bounds on what a bundle may cost its receiver. They also hold when one is written. docs/sharing.md states them.
namespace pitwall::bundle_limits {

inline constexpr std::size_t fileBytes = 512 << 20;
inline constexpr std::uint64_t unpackedBytes = std::uint64_t{4} << 30;
inline constexpr std::size_t members = 100'000;
inline constexpr std::size_t manifestBytes = 256 << 20;
inline constexpr std::size_t manifestValues = 20'000'000;
inline constexpr std::size_t manifestDepth = 16;
inline constexpr std::size_t listEntries = 200'000;  ///< Of any list in the manifest, such as the results.
inline constexpr std::size_t textBytes = 1 << 20;
inline constexpr std::size_t views = 1000;
inline constexpr std::size_t posts = 1000;
inline constexpr std::size_t documentBytes = 256 << 20;  ///< All files of the posts and the brand.
inline constexpr std::size_t nameBytes = 80;             ///< Of the bundle, and of a post's folder.
inline constexpr std::size_t pathBytes = 1000;
inline constexpr std::size_t pathDepth = 16;

}  // namespace pitwall::bundle_limits

namespace pitwall {

/// `limit` completes "more than", as in "200,000 results".
inline Error bundleOverLimit(std::string_view limit) {
  return {fmt::format("A bundle cannot have more than {}.", limit),
          "Share the results in several bundles, or without their logs."};
}

}  // namespace pitwall
