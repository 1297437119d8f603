// Merges a bundle's posts and brand with the receiver's own.
#include <fmt/format.h>

#include <algorithm>

#include "app/posts/post_files.h"
#include "app/services/brand_files.h"
#include "app/sharing/bundle_merge.h"
#include "app/sharing/post_identity.h"
#include "app/sharing/shared_views.h"
#include "core/bundle/bundle_limits.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "db/bundle_store.h"
#include "db/moved_folders.h"

namespace pitwall {
namespace {

/// The files of one post, or of the brand. They are updated together or not at all.
struct FileSet {
  std::filesystem::path root;    ///< One of the database's folders.
  std::filesystem::path folder;  ///< Below the root.
  std::string itemPrefix;        ///< Of the names by which the database remembers the files.
  std::vector<std::string> files;
  TextMap contents;         ///< By file.
  std::string generated{};  ///< A file that Pitwall rewrites itself, so that a change to it is not the user's work.
};

TextMap contentsInBundle(const BundleMerge& merge, const std::string& memberPrefix,
                         const std::vector<std::string>& files) {
  TextMap contents;
  for (const std::string& file : files) contents[file] = merge.bundle.documents.at(memberPrefix + file);
  return contents;
}

std::string digestOfFile(const std::filesystem::path& file) {
  std::error_code error;
  if (!exists(symlink_status(file, error))) return "";
  const auto contents = is_regular_file(file, error) ? readFile(file, 0, bundle_limits::documentBytes) : std::nullopt;
  return contents ? stableHash(*contents) : "unreadable";
}

struct FileMerge {
  MergeStep step = MergeStep::None;
  std::vector<std::string> changedHere;  ///< The files that are the reason for keeping the receiver's.
};

/// A file that is missing is written again, and one that the sender has dropped is deleted unless it was changed.
FileMerge mergeFiles(BundleMerge& merge, const FileSet& set) {
  TextMap received = loadReceivedItems(merge.database, merge.source, set.itemPrefix);
  FileMerge outcome;
  std::vector<std::string> outdated;
  for (const std::string& file : set.files) {
    const std::string member = set.itemPrefix + file;
    const std::string mine = digestOfFile(set.root / set.folder / file);
    const std::string theirs = stableHash(set.contents.at(file));
    if (mine == theirs || (file == set.generated && !mine.empty() && theirs == received[member])) continue;
    const bool isUntouched = mine.empty() || mine == received[member] || file == set.generated;
    (isUntouched ? outdated : outcome.changedHere).push_back(file);
  }
  if (!outcome.changedHere.empty()) outcome.step = MergeStep::KeepMine;
  const bool isNew =
      outdated.size() == set.files.size() && digestOfFile(set.root / set.folder / set.files.front()).empty();
  if (outcome.step == MergeStep::KeepMine || (!merge.isNewest && !isNew)) return outcome;

  for (const auto& [member, digest] : received) {
    const std::string file = member.substr(set.itemPrefix.size());
    if (set.contents.contains(file) || digest.empty()) continue;
    const std::filesystem::path name = set.folder / file;
    if (digestOfFile(set.root / name) == digest) merge.files.remove(set.root, name);
    recordReceivedItem(merge.database, merge.source, member, "");
  }
  for (const std::string& file : outdated) {
    const std::string& contents = set.contents.at(file);
    merge.files.write(set.root, set.folder / file, contents);
    recordReceivedItem(merge.database, merge.source, set.itemPrefix + file, stableHash(contents));
    outcome.step = MergeStep::TakeTheirs;
  }
  return outcome;
}

/// A post may show any image in its folder, and a brand there applies to every post beside it. So a bundle must not
/// move into a folder that the receiver happens to have under the same names.
bool isReceiversOwnFolder(const FileSet& set) {
  std::error_code error;
  if (!exists(set.root / set.folder, error) || is_empty(set.root / set.folder, error)) return false;
  return digestOfFile(set.root / set.folder / set.files.front()) != stableHash(set.contents.at(set.files.front()));
}

void warnOfKeptPost(BundleMerge& merge, const FileSet& set, const std::vector<std::string>& changed) {
  const std::string files = fmt::format("{} in {}", join(changed, ", "), (set.root / set.folder).string());
  // Once its import has been removed, nothing tells what the post was like when it came.
  const bool isRemembered = !loadReceivedItems(merge.database, merge.source, set.itemPrefix).empty();
  merge.warn(fmt::format("{} changed {}, so that post was left as it is.",
                         isRemembered ? "You have" : "Since an earlier import, you or its sender have", files),
             "To get the bundle's version too, rename that folder and import the bundle again.");
}

/// The receiver's brand may be the same one under other file names, or with comments.
bool hasBundlesBrand(const BundleMerge& merge) try {
  const BrandPtr brand = databaseBrand(merge.database.path());
  return brand && std::ranges::all_of(filesOfBrand(*brand), [&merge](const OutputFile& file) {
           const auto theirs = merge.bundle.documents.find(brandMember(file.path));
           return theirs != merge.bundle.documents.end() && theirs->second == file.contents;
         });
} catch (const Error&) {
  return false;
}

}  // namespace

void mergePosts(BundleMerge& merge) {
  const std::filesystem::path root = postsFolderOf(merge.database.path());
  std::size_t written = 0;
  ReceivedPostFolders folders(root, merge.name());
  for (const BundledPost& post : merge.bundle.manifest.posts) {
    const std::string folder = folders.folderFor(post);
    FileSet set{.root = root,
                .folder = std::filesystem::path(merge.name()) / folder,
                .itemPrefix = postMember({.folder = folder}, ""),
                .files = post.files,
                .contents = contentsInBundle(merge, postMember(post, ""), post.files),
                .generated = recordPathOf(post.files.front())};
    renameViewsInPost(set.contents, post.files.front(), merge.renamedViews);
    if (!folders.hasReceived(post) && isReceiversOwnFolder(set)) {
      merge.warn(fmt::format("The post {} was skipped, since {} has other files in it.", post.folder,
                             (root / set.folder).string()),
                 "Rename that folder, and import the bundle again.");
      continue;
    }
    const FileMerge outcome = mergeFiles(merge, set);
    folders.assign(post, folder, merge.files);
    if (outcome.step == MergeStep::KeepMine) {
      warnOfKeptPost(merge, set, outcome.changedHere);
    } else if (merge.isNewest) {
      // Posts outlive the removal of their import, and are then known again by their contents.
      for (const auto& [file, contents] : set.contents)
        recordReceivedItem(merge.database, merge.source, set.itemPrefix + file, stableHash(contents));
    }
    written += outcome.step == MergeStep::TakeTheirs ? 1 : 0;
  }
  if (written > 0)
    merge.brought.push_back(fmt::format("{} in {}", countOf(written, "post"), (root / merge.name()).string()));
}

void mergeBrand(BundleMerge& merge) {
  const std::vector<std::string>& files = merge.bundle.manifest.brandFiles;
  if (std::ranges::count(files, brandFileName) == 0) return;
  if (hasBundlesBrand(merge)) return;
  const std::filesystem::path root = brandFolderOf(merge.database.path());
  const bool hadBrand = !digestOfFile(root / brandFileName).empty();
  auto attempt = merge.database.writing();
  const std::size_t filesBefore = merge.files.mark();
  const FileMerge outcome = mergeFiles(merge, {.root = root,
                                               .itemPrefix = brandMember(""),
                                               .files = files,
                                               .contents = contentsInBundle(merge, brandMember(""), files)});
  if (outcome.step == MergeStep::KeepMine) {
    merge.warn("Your brand differs from the bundle's, and was kept. The bundle's posts have their own beside them.",
               "To take the bundle's, move " + root.string() + " away and import the bundle again.");
  }
  if (outcome.step != MergeStep::TakeTheirs) return;
  try {
    loadBrand(root / brandFileName);
  } catch (const Error& error) {
    merge.files.rollBackTo(filesBefore);
    merge.warn("The bundle's brand was skipped. " + error.cause(), "Ask its sender to correct it.");
    return;
  }
  attempt.commit();
  merge.remarks.emplace_back(hadBrand ? "Your brand came from this sender, and was updated."
                                      : "You had no brand, so the bundle's is now this database's.");
}

}  // namespace pitwall
