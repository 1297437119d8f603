// Merges a bundle's views, posts and brand with the receiver's own.
#include <fmt/format.h>

#include <algorithm>

#include "app/posts/post_files.h"
#include "app/services/brand_files.h"
#include "app/services/saved_views.h"
#include "app/sharing/bundle_merge.h"
#include "app/sharing/shared_views.h"
#include "core/bundle/bundle_limits.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/post/portable_views.h"
#include "core/view/view_options.h"
#include "db/bundle_store.h"
#include "db/moved_folders.h"
#include "db/view_store.h"

namespace pitwall {
namespace {

class ViewMerger {
 public:
  explicit ViewMerger(BundleMerge& merge)
      : merge_(merge), stored_(loadViews(merge.database)), received_(loadReceivedItems(merge.database, merge.source)) {}

  /// Returns true if it stored the view. Throws Error if the view cannot be read.
  bool mergeView(const BundledView& view) {
    if (const std::string option = localOptionOf(viewFrom(view.options)); !option.empty())
      throw Error("It uses " + option + ", which means something else in this database.", "");
    const MergeStep step = mergeAs(view.name, view.options);
    if (step != MergeStep::KeepMine || isOwnViewComingBack(view)) return step == MergeStep::TakeTheirs;
    const std::string otherName = fmt::format("{} ({})", view.name, merge_.name());
    const MergeStep otherStep = stored_.contains(view.name) ? mergeAs(otherName, view.options) : MergeStep::KeepMine;
    if (!stored_.contains(view.name)) {
      merge_.warn(fmt::format("You have deleted the bundle's view \"{}\", and it stays deleted.", view.name),
                  "To get it back, remove the import and import the bundle again.");
    } else {
      merge_.warn(fmt::format(
          "Your view \"{}\" differs from the bundle's, and was kept. {}A post that names it draws yours.", view.name,
          otherStep == MergeStep::KeepMine ? "" : "The bundle's is saved as \"" + otherName + "\". "));
    }
    return otherStep == MergeStep::TakeTheirs;
  }

 private:
  MergeStep mergeAs(const std::string& name, const ViewOptions& options) {
    const std::string item = viewItemName(name);
    const std::string mine = stored_.contains(name) ? digestOfView(stored_.at(name)) : "";
    const MergeStep step = mergeStepOf(mine, received_[item], digestOfView(options), merge_.isNewest || mine.empty());
    if (step == MergeStep::TakeTheirs) {
      storeView(merge_.database, name, stored_[name] = options);
      recordReceivedItem(merge_.database, merge_.source, item, received_[item] = digestOfView(options));
    }
    return step;
  }

  /// True if the receiver's view differs only in how it names its results.
  bool isOwnViewComingBack(const BundledView& view) try {
    if (!explorer_) explorer_.emplace(loadSnapshot(merge_.database));
    const auto mine = portableView(savedView(merge_.database, view.name), *explorer_, merge_.database);
    return mine && optionsOf(*mine) == view.options;
  } catch (const Error&) {
    return false;
  }

  BundleMerge& merge_;
  std::map<std::string, ViewOptions> stored_;
  TextMap received_;
  std::optional<Explorer> explorer_;
};

/// The files of one post, or of the brand. They are updated together or not at all.
struct FileSet {
  std::filesystem::path root;    ///< One of the database's folders.
  std::filesystem::path folder;  ///< Below the root.
  std::string memberPrefix;
  std::vector<std::string> files;
  std::string generated{};  ///< A file that Pitwall rewrites itself, so that a change to it is not the user's work.
};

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
  TextMap received = loadReceivedItems(merge.database, merge.source);
  FileMerge outcome;
  std::vector<std::string> outdated;
  for (const std::string& file : set.files) {
    const std::string member = set.memberPrefix + file;
    const std::string mine = digestOfFile(set.root / set.folder / file);
    const std::string theirs = stableHash(merge.bundle.documents.at(member));
    if (mine == theirs || (file == set.generated && !mine.empty() && theirs == received[member])) continue;
    const bool isUntouched = mine.empty() || mine == received[member] || file == set.generated;
    (isUntouched ? outdated : outcome.changedHere).push_back(file);
  }
  if (!outcome.changedHere.empty()) outcome.step = MergeStep::KeepMine;
  const bool isNew =
      outdated.size() == set.files.size() && digestOfFile(set.root / set.folder / set.files.front()).empty();
  if (outcome.step == MergeStep::KeepMine || (!merge.isNewest && !isNew)) return outcome;

  for (const auto& [member, digest] : received) {
    if (!member.starts_with(set.memberPrefix) || merge.bundle.documents.contains(member) || digest.empty()) continue;
    const std::filesystem::path name = set.folder / member.substr(set.memberPrefix.size());
    if (digestOfFile(set.root / name) == digest) merge.files.remove(set.root, name);
    recordReceivedItem(merge.database, merge.source, member, "");
  }
  for (const std::string& file : outdated) {
    const std::string& contents = merge.bundle.documents.at(set.memberPrefix + file);
    merge.files.write(set.root, set.folder / file, contents);
    recordReceivedItem(merge.database, merge.source, set.memberPrefix + file, stableHash(contents));
    outcome.step = MergeStep::TakeTheirs;
  }
  return outcome;
}

/// A post may show any image in its folder, and a brand there applies to every post beside it. So a bundle must not
/// move into a folder that the receiver happens to have under the same names.
bool isReceiversOwnFolder(BundleMerge& merge, const FileSet& set) {
  const std::string member = set.memberPrefix + set.files.front();
  std::error_code error;
  if (!exists(set.root / set.folder, error) || is_empty(set.root / set.folder, error)) return false;
  return !loadReceivedItems(merge.database, merge.source).contains(member) &&
         digestOfFile(set.root / set.folder / set.files.front()) != stableHash(merge.bundle.documents.at(member));
}

/// A post's text is not rewritten, and a sweep's old tag may be that of one of the receiver's.
void warnOfRenumberedSweeps(BundleMerge& merge, const BundledPost& post) {
  const std::string& text = merge.bundle.documents.at(postMember(post, post.files.front()));
  for (const auto& [sent, stored] : merge.sweepIds) {
    if (sent == stored || !contains(text, fmt::format("{}{}", sweepTagPrefix, sent))) continue;
    merge.warn(fmt::format("The post {} names the tag {}{}, and that sweep is number {} in this database.", post.folder,
                           sweepTagPrefix, sent, stored),
               fmt::format("Change the tag in the post to {}{}.", sweepTagPrefix, stored));
  }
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

std::string viewItemName(const std::string& view) { return "views/" + view; }

std::string digestOfView(const ViewOptions& options) {
  std::string text;
  for (const auto& [option, value] : options) text += fmt::format("{}={}\n", option, value);
  return stableHash(text);
}

void mergeViews(BundleMerge& merge) {
  ViewMerger merger(merge);
  std::size_t stored = 0;
  for (const BundledView& view : merge.bundle.manifest.views) {
    try {
      stored += merger.mergeView(view) ? 1 : 0;
    } catch (const Error& error) {
      merge.warn(fmt::format("The view \"{}\" was skipped. {}", view.name, error.cause()), error.nextStep());
    }
  }
  if (stored > 0) merge.brought.push_back(countOf(stored, "view"));
}

void mergePosts(BundleMerge& merge) {
  const std::filesystem::path root = postsFolderOf(merge.database.path());
  std::size_t written = 0;
  for (const BundledPost& post : merge.bundle.manifest.posts) {
    const FileSet set{.root = root,
                      .folder = std::filesystem::path(merge.name()) / post.folder,
                      .memberPrefix = postMember(post, ""),
                      .files = post.files,
                      .generated = recordPathOf(post.files.front())};
    warnOfRenumberedSweeps(merge, post);
    if (isReceiversOwnFolder(merge, set)) {
      merge.warn(fmt::format("The post {} was skipped, since {} has other files in it.", post.folder,
                             (root / set.folder).string()),
                 "Rename that folder, and import the bundle again.");
      continue;
    }
    const FileMerge outcome = mergeFiles(merge, set);
    if (outcome.step == MergeStep::KeepMine) {
      merge.warn(fmt::format("You have changed {} in {}, so that post was left as it is.",
                             join(outcome.changedHere, ", "), (root / set.folder).string()),
                 "To get the bundle's version too, rename that folder and import the bundle again.");
    } else if (merge.isNewest) {
      // Posts outlive the removal of their import, and are then known again by their contents.
      for (const std::string& file : post.files) {
        const std::string member = postMember(post, file);
        recordReceivedItem(merge.database, merge.source, member, stableHash(merge.bundle.documents.at(member)));
      }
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
  const FileMerge outcome = mergeFiles(merge, {.root = root, .memberPrefix = brandMember(""), .files = files});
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
