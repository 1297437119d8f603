#include "app/posts/edited_post.h"

#include <fmt/format.h>

#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/posix/files.h"

namespace pitwall {

EditedPost::EditedPost(std::filesystem::path path, std::string databasePath)
    : path_(std::move(path)),
      databasePath_(std::move(databasePath)),
      known_(readPost(path_)),
      knownBytes_(readFile(path_)) {}

std::optional<std::string> EditedPost::changedOnDisk() const {
  try {
    std::string text = readPost(path_).text;
    return readFile(path_) == knownBytes_ || text == known_.text ? std::nullopt : std::optional(std::move(text));
  } catch (const Error&) {
    return std::nullopt;  // It has been deleted or damaged, and the next save deals with that.
  }
}

std::optional<std::filesystem::path> EditedPost::keepOtherVersion() const {
  const std::optional<std::string> bytes = readFile(path_);
  if (!bytes || bytes == knownBytes_) return std::nullopt;
  std::filesystem::path copy =
      path_.parent_path() / fmt::format("{}.conflict-{}.md", path_.stem().string(), stableHash(*bytes).substr(0, 6));
  replaceFile(copy, *bytes);
  return copy;
}

std::optional<std::filesystem::path> EditedPost::save(const std::string& text) {
  if (changedOnDisk() == text) {
    known_ = readPost(path_);
    knownBytes_ = readFile(path_);
    return std::nullopt;
  }
  const PostText contents{.text = text, .usesCrLf = known_.usesCrLf};
  try {
    std::optional<std::filesystem::path> copy = keepOtherVersion();
    writePost(path_, contents);
    known_ = contents;
    knownBytes_ = readFile(path_);
    return copy;
  } catch (const Error& error) {
    if (rescuePath_.empty()) rescuePath_ = newPostPath(databasePath_, path_.stem().string() + " unsaved");
    try {
      writePost(rescuePath_, contents);
    } catch (const Error&) {
      throw Error(error.cause(), "Your text is not saved. Use Post ▸ Save as to put it elsewhere.");
    }
    throw Error(error.cause(), "Your text is kept in " + printable(rescuePath_.string()) + " instead.");
  }
}

}  // namespace pitwall
