#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pitwall {

/// Changes files as part of a database's transaction. Unless it is committed, it puts back what was there before.
class FileChanges {
 public:
  FileChanges() = default;
  FileChanges(const FileChanges&) = delete;
  FileChanges& operator=(const FileChanges&) = delete;
  ~FileChanges() { rollBackTo(0); }

  /// Writes the file `name` below `root`, with the folders on its way. It follows no link below `root`. Throws Error.
  void write(const std::filesystem::path& root, const std::filesystem::path& name, std::string_view contents);
  void remove(const std::filesystem::path& root, const std::filesystem::path& name);

  /// A point to roll back to.
  std::size_t mark() const { return changes_.size(); }
  void rollBackTo(std::size_t mark) noexcept;
  void commit() { changes_.clear(); }

 private:
  struct Change {
    std::filesystem::path path;
    std::optional<std::string> before;  ///< Missing for a file or a folder that is new.
  };

  std::vector<Change> changes_;
};

}  // namespace pitwall
