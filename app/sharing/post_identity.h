#pragma once

#include <filesystem>
#include <string>

#include "app/sharing/file_changes.h"
#include "core/bundle/manifest.h"

// Posts often share a file name, so each has an id in a bundle. The receiver keeps it in a hidden file in the post's
// folder, since a post outlives the removal of its import.
namespace pitwall {

/// A post's path from the database's folder of posts, or its absolute path if it lies elsewhere.
std::filesystem::path pathAmongPosts(const std::filesystem::path& post, const std::string& databasePath);

/// A hash of that path.
std::string idOfPost(const std::filesystem::path& post, const std::string& databasePath);

/// The name of the bundle that a post came in. It is empty for one of the user's own.
std::string senderOfPost(const std::filesystem::path& post);

/// The folders that one sender's posts have on the receiver's machine.
class ReceivedPostFolders {
 public:
  /// `root` is the database's folder of posts.
  ReceivedPostFolders(std::filesystem::path root, std::string sender);

  /// The name of the folder that the post was written to before, or else of one that no other post has.
  std::string folderFor(const BundledPost& post) const;
  bool hasReceived(const BundledPost& post) const;
  /// Makes a folder the post's. Throws Error.
  void assign(const BundledPost& post, const std::string& folder, FileChanges& files);

 private:
  std::filesystem::path root_;
  std::string sender_;
  TextMap folders_;  ///< By the posts' keys.
};

}  // namespace pitwall
