#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/posts/post_files.h"

namespace pitwall {

/// A post that is open in the editor, while git or another editor may change its file too. Neither side's text is ever
/// lost. It must be used from one thread, apart from path().
class EditedPost {
 public:
  /// Reads the file. Throws Error.
  EditedPost(std::filesystem::path path, std::string databasePath);

  const std::filesystem::path& path() const { return path_; }
  /// The text as it was last read or saved.
  const std::string& text() const { return known_.text; }

  /// Returns the file's text if something else has changed it.
  std::optional<std::string> changedOnDisk() const;

  /// Writes the text. If something else has changed the file meanwhile, that version is first copied beside it, and
  /// the copy's path is returned. If the file cannot be written, the text goes into the database's folder of posts,
  /// and the Error that is thrown says where.
  std::optional<std::filesystem::path> save(const std::string& text);

 private:
  std::optional<std::filesystem::path> keepOtherVersion() const;

  std::filesystem::path path_;
  std::string databasePath_;
  PostText known_;
  std::optional<std::string> knownBytes_;
  std::filesystem::path rescuePath_;
};

}  // namespace pitwall
