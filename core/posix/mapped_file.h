#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace pitwall {

/// A file's bytes, read only as they are touched. Copies share the mapping.
struct MappedFile {
  std::string_view bytes;
  std::shared_ptr<const void> mapping;

  /// Throws Error, with this next step.
  static MappedFile open(const std::filesystem::path& path, const std::string& nextStep);
};

}  // namespace pitwall
