#include "app/sharing/file_changes.h"

#include "app/services/output_file.h"
#include "core/model/diagnostic.h"
#include "core/posix/files.h"

namespace pitwall {
namespace {

/// Returns the root and each path from there down to the file. Throws Error if any below the root is a link.
std::vector<std::filesystem::path> pathsDownTo(const std::filesystem::path& root, const std::filesystem::path& name) {
  std::vector<std::filesystem::path> paths{root};
  for (const std::filesystem::path& part : name) {
    paths.push_back(paths.back() / part);
    std::error_code error;
    if (is_symlink(paths.back(), error)) {
      throw Error(paths.back().string() + " is a link, through which a bundle does not write.",
                  "Move it away, and import the bundle again.");
    }
  }
  return paths;
}

}  // namespace

void FileChanges::write(const std::filesystem::path& root, const std::filesystem::path& name,
                        std::string_view contents) {
  const std::filesystem::path file = root / name;
  std::error_code error;
  for (const std::filesystem::path& path : pathsDownTo(root, name)) {
    if (path == file || is_directory(path, error)) continue;
    createOutputFolder(path);
    changes_.push_back({.path = path});
  }
  std::optional<std::string> before = readFile(file);
  if (!before && exists(file, error))
    throw Error(file.string() + " is in the way, and cannot be read.", "Move it away, and import the bundle again.");
  replaceFile(file, contents);
  changes_.push_back({.path = file, .before = std::move(before)});
}

void FileChanges::remove(const std::filesystem::path& root, const std::filesystem::path& name) {
  const std::filesystem::path file = pathsDownTo(root, name).back();
  std::optional<std::string> before = readFile(file);
  std::error_code error;
  if (before && std::filesystem::remove(file, error)) changes_.push_back({.path = file, .before = std::move(before)});
}

void FileChanges::rollBackTo(std::size_t mark) noexcept {
  for (; changes_.size() > mark; changes_.pop_back()) {
    const auto& [path, before] = changes_.back();
    try {
      if (before) {
        replaceFile(path, *before);
      } else {
        std::filesystem::remove(path);
      }
    } catch (const std::exception&) {
      continue;  // What was there was the bundle's own earlier version, and the first failure is being reported.
    }
  }
}

}  // namespace pitwall
