#include "app/sharing/share_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/posts/post_contents.h"
#include "app/services/brand_files.h"
#include "app/services/saved_views.h"
#include "app/sharing/portable_results.h"
#include "app/sharing/post_identity.h"
#include "app/sharing/shared_views.h"
#include "core/bundle/bundle_limits.h"
#include "core/bundle/bundle_names.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "core/view/view_options.h"
#include "db/bundle_store.h"

namespace pitwall {
namespace {

bool isTextDocument(const std::string& name) {
  const std::string extension = lowercase(std::filesystem::path(name).extension().string());
  return std::set<std::string>{".md", ".markdown", ".txt", ".json", ".toml", ".csv", ".svg"}.contains(extension);
}

/// A post called post.md or index.md goes by the name of its folder. Only the sender's own has a plain name.
std::string folderNameOfPost(const std::filesystem::path& post) {
  const std::string stem = post.stem();
  const bool isGeneric = std::set<std::string>{"post", "index", "readme"}.contains(lowercase(stem));
  const std::string name = isGeneric ? absolute(post).lexically_normal().parent_path().filename().string() : stem;
  const std::string sender = senderOfPost(post);
  return toPlainName(sender.empty() ? name : fmt::format("{} ({})", name, sender));
}

void requireDocumentPaths(const std::vector<OutputFile>& files) {
  for (const OutputFile& file : files) {
    if (isDocumentPath(file.path)) continue;
    throw Error("A bundle cannot hold \"" + printable(file.path) + "\".",
                "Use text, images and fonts with their usual endings, and no hidden files.");
  }
}

class SharePlanner {
 public:
  SharePlanner(Database& database, const ShareRequest& request)
      : database_(database),
        request_(request),
        explorer_(loadSnapshot(database)),
        edited_(loadEditedResults(database)) {}

  SharePlan plan() {
    plan_.manifest = {.name = request_.name, .createdMs = unixTimeMs(), .writtenBy = PITWALL_VERSION};
    chooseResults();
    ids_ = chosen_;
    for (const auto& post : request_.posts ? *request_.posts : postsOf(database_.path()))
      addOrSkip(request_.posts.has_value(), "The post " + post.filename().string(), [&] { addPost(post); });
    for (const std::string& name : request_.views ? *request_.views : savedViewNames(database_))
      addOrSkip(request_.views.has_value(), "The view \"" + name + "\"",
                [&] { addView(name, request_.views.has_value()); });
    if (request_.withBrand) addOrSkip(false, "The brand", [this] { addBrand(); });
    ResultPtrs results;
    for (const ResultId id : ids_) results.push_back(explorer_.snapshot()->find(id));
    std::erase(results, nullptr);
    addResultsToPlan(plan_, database_, results, request_.withLogs);
    addCatalogs(results);
    redactDocuments();
    return std::move(plan_);
  }

 private:
  bool isOwn(const Result& result) const { return !result.importPath.empty() || edited_.contains(result.id); }

  void chooseResults() {
    if (request_.scope == ShareScope::Chosen) {
      for (const Result* result : explorer_.chosenBy(withIds(request_.chosen, database_))) chosen_.insert(result->id);
    } else if (request_.scope == ShareScope::Everything) {
      for (const Result& result : explorer_.snapshot()->results()) {
        if (isOwn(result)) chosen_.insert(result.id);
      }
    }
  }

  /// Whether a view or a post that draws these results belongs into the bundle, though it was not named.
  bool goesWithChosenResults(const std::set<ResultId>& ids) const {
    if (request_.scope == ShareScope::Everything) return true;
    const auto isChosen = [this](ResultId id) { return chosen_.contains(id); };
    const auto wouldBeRevealed = [&](ResultId id) {
      const Result* result = explorer_.snapshot()->find(id);
      return !isChosen(id) && result != nullptr && isOwn(*result);
    };
    return std::ranges::any_of(ids, isChosen) && std::ranges::none_of(ids, wouldBeRevealed);
  }

  /// What the user has named must be shared. Anything else is left out with a warning if it cannot be.
  void addOrSkip(bool isNamed, const std::string& subject, const std::function<void()>& add) {
    try {
      add();
    } catch (const Error& error) {
      if (isNamed) throw Error(subject + " cannot be shared. " + error.cause(), error.nextStep());
      plan_.warnings.push_back(subject + " is left out. " + error.what());
    }
  }

  void addView(const std::string& name, bool isNamed) {
    auto& views = plan_.manifest.views;
    const std::string plainName(trimmed(printable(name)));
    if (std::ranges::count(views, plainName, &BundledView::name) > 0) return;
    const View view = savedView(database_, name);
    std::set<ResultId> ids = resultsOfView(view, explorer_, database_);
    if (!isNamed && !goesWithChosenResults(ids)) return;
    const std::optional<View> portable = portableView(view, explorer_, database_);
    if (!portable) throw Error("The results that it names are gone.", "Import them again, or delete the view.");
    views.push_back({.name = plainName, .options = optionsOf(*portable)});
    ids_.merge(ids);
  }

  void addPost(const std::filesystem::path& path) {
    const auto isThisPost = [&path](const std::filesystem::path& other) {
      std::error_code error;
      return equivalent(path, other, error);
    };
    if (std::ranges::any_of(plan_.posts, isThisPost)) return;
    PostContents contents = contentsOfPost(path, explorer_, database_, database_.path());
    if (!request_.posts && !goesWithChosenResults(contents.results)) return;
    requireDocumentPaths(contents.files);
    for (const std::string& view : contents.views) addView(view, true);

    BundledPost post{.folder = freeFolderName(folderNameOfPost(path)), .id = idOfPost(path, database_.path())};
    for (OutputFile& file : contents.files) {
      if (plan_.documents.try_emplace(postMember(post, file.path), std::move(file.contents)).second)
        post.files.push_back(file.path);
    }
    plan_.manifest.posts.push_back(std::move(post));
    plan_.posts.push_back(path);
    ids_.merge(contents.results);
  }

  std::string freeFolderName(const std::string& wanted) const {
    std::string name = wanted;
    for (int copy = 2; std::ranges::count(plan_.manifest.posts, name, &BundledPost::folder) > 0; ++copy)
      name = toPlainName(fmt::format("{} {}", copy, wanted));
    return name;
  }

  void addBrand() {
    const BrandPtr brand = databaseBrand(database_.path());
    if (!brand) return;
    for (OutputFile& file : filesOfBrand(*brand)) {
      plan_.manifest.brandFiles.push_back(file.path);
      plan_.documents[brandMember(file.path)] = std::move(file.contents);
    }
  }

  void addCatalogs(const ResultPtrs& results) {
    std::set<Suite> suites;
    for (const Result* result : results) {
      if (result->isCatalogued()) suites.insert(result->suite);
    }
    for (const Suite suite : suites) {
      if (const auto firstId = firstIdOfCatalog(database_, suite))
        plan_.manifest.catalogs.push_back({.suite = suite, .firstId = *firstId});
    }
  }

  /// A change to what is meant to be published shows in the receiver's export, so the sender is told of each.
  void redactProse(std::string& text, const std::string& subject) {
    std::string redacted = plan_.redactor.redactProse(text);
    if (redacted == text) return;
    text = std::move(redacted);
    const std::string warning = subject + " has a local path or a likely secret, which is masked in the bundle.";
    if (std::ranges::count(plan_.warnings, warning) == 0) plan_.warnings.push_back(warning);
  }

  void redactDocuments() {
    for (auto& [member, contents] : plan_.documents) {
      if (isTextDocument(member)) redactProse(contents, member);
    }
    for (BundledView& view : plan_.manifest.views) {
      const std::string subject = "The view \"" + view.name + "\"";
      redactProse(view.name, subject);
      for (auto& [option, value] : view.options) {
        redactProse(value, subject);
        // A parameter's value must still match the one that its results now have.
        if (option == nameOf(Field::Where)) value = plan_.redactor.redact(value);
      }
    }
  }

  Database& database_;
  const ShareRequest& request_;
  Explorer explorer_;
  const std::set<ResultId> edited_;
  std::set<ResultId> chosen_;
  std::set<ResultId> ids_;  ///< The chosen results, and those of the views and posts.
  SharePlan plan_;
};

}  // namespace

SharePlan planShare(Database& database, const ShareRequest& request) {
  if (!isPlainName(request.name)) {
    throw Error("\"" + printable(request.name) + "\" cannot be a bundle's name.",
                fmt::format("Give it a name of up to {} bytes that has no slash and does not start with a dot.",
                            bundle_limits::nameBytes));
  }
  const auto oneState = database.reading();
  return SharePlanner(database, request).plan();
}

}  // namespace pitwall
