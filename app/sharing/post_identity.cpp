#include "app/sharing/post_identity.h"

#include <fmt/format.h>

#include <utility>

#include "core/bundle/bundle_names.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "db/moved_folders.h"

namespace pitwall {
namespace {

/// It has three lines: the post's key, its sender and its folder's name. A bundle cannot hold a hidden file.
constexpr const char* postMarkName = ".pitwall-post";

struct PostMark {
  std::string key;
  std::string sender;
  std::string folder;
};

PostMark markIn(const std::filesystem::path& folder) {
  constexpr std::size_t mostBytes = 1024;
  std::vector<std::string> lines = split(readFile(folder / postMarkName, 0, mostBytes).value_or(""), '\n');
  lines.resize(3);
  return {.key = lines[0], .sender = lines[1], .folder = lines[2]};
}

std::string keyOfPost(const BundledPost& post) { return stableHash(post.id.empty() ? "/" + post.folder : post.id); }

std::filesystem::path resolvedFolder(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::path resolved = weakly_canonical(folder, error);
  return error ? folder.lexically_normal() : resolved;
}

}  // namespace

std::filesystem::path pathAmongPosts(const std::filesystem::path& post, const std::string& databasePath) {
  const std::filesystem::path full = resolvedFolder(absolute(post).parent_path()) / post.filename();
  const std::filesystem::path below = full.lexically_relative(resolvedFolder(absolute(postsFolderOf(databasePath))));
  return below.empty() || *below.begin() == ".." ? full : below;
}

std::string idOfPost(const std::filesystem::path& post, const std::string& databasePath) {
  return stableHash(pathAmongPosts(post, databasePath).string());
}

std::string senderOfPost(const std::filesystem::path& post) { return markIn(post.parent_path()).sender; }

ReceivedPostFolders::ReceivedPostFolders(std::filesystem::path root, std::string sender)
    : root_(std::move(root)), sender_(std::move(sender)) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(root_ / sender_, error), end; !error && entry != end;
       entry.increment(error)) {
    // A folder that the user has renamed or copied is no longer the bundle's to update.
    const PostMark mark = markIn(entry->path());
    if (mark.sender == sender_ && mark.folder == entry->path().filename()) folders_[mark.key] = mark.folder;
  }
}

std::string ReceivedPostFolders::folderFor(const BundledPost& post) const {
  if (hasReceived(post)) return folders_.at(keyOfPost(post));
  std::string folder = post.folder;
  for (int copy = 2; !markIn(root_ / sender_ / folder).key.empty(); ++copy)
    folder = toPlainName(fmt::format("{} {}", copy, post.folder));
  return folder;
}

bool ReceivedPostFolders::hasReceived(const BundledPost& post) const { return folders_.contains(keyOfPost(post)); }

void ReceivedPostFolders::assign(const BundledPost& post, const std::string& folder, FileChanges& files) {
  if (!folders_.try_emplace(keyOfPost(post), folder).second) return;
  files.write(root_, std::filesystem::path(sender_) / folder / postMarkName,
              fmt::format("{}\n{}\n{}\n", keyOfPost(post), sender_, folder));
}

}  // namespace pitwall
