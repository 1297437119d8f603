#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "core/bundle/manifest.h"
#include "core/bundle/redactor.h"
#include "core/view/view.h"
#include "db/database.h"

// Sharing has two steps, so that the user sees what a bundle holds before it is written.
namespace pitwall {

enum class ShareScope {
  Everything,  ///< All results that were imported, measured or edited.
  Chosen,      ///< Those that a filter and its picks choose.
  Needed,      ///< Only those that the views and posts draw.
};

struct ShareRequest {
  std::string name;  ///< What the receiver's Pitwall calls the source.
  ShareScope scope = ShareScope::Everything;
  View chosen;  ///< Its filter and picks count, for the scope Chosen.
  /// Views and posts that are named bring their results along. Without a list, a bundle has those that show its
  /// results and would reveal no others.
  std::optional<std::vector<std::string>> views;
  std::optional<std::vector<std::filesystem::path>> posts;
  bool withBrand = true;
  bool withLogs = false;
};

/// All that goes into a bundle. It is already free of secrets and local paths, apart from the logs, which are unread.
struct SharePlan {
  BundleManifest manifest;
  std::map<std::string, std::string> documents;  ///< The files of the posts and the brand, by their members' names.
  std::map<std::string, std::string> logs;       ///< The path of each log on this machine, by its member's name.
  std::vector<std::filesystem::path> posts;      ///< Where the manifest's posts lie on this machine.
  Redactor redactor;                             ///< For the logs.
  std::set<std::string> unknownSecrets;  ///< The variables whose values the logs may hold, and the redactor lacks.
  std::vector<std::string> warnings;

  bool isEmpty() const {
    return manifest.results.empty() && manifest.views.empty() && manifest.posts.empty() && manifest.brandFiles.empty();
  }
};

/// Changes nothing. Throws Error if the name is not a plain one, or if a view or post that is named cannot be shared.
SharePlan planShare(Database& database, const ShareRequest& request);

/// A line of what a bundle holds, such as "Views" and "2: Scaling, Launch day".
struct ShareSummaryLine {
  std::string topic;
  std::string text;
};
std::vector<ShareSummaryLine> summaryOf(const SharePlan& plan);

/// Packs the plan with its logs, and replaces the file atomically. Returns the file's size. Throws Error.
std::size_t writeBundle(const SharePlan& plan, const std::filesystem::path& file, const std::stop_token& stop = {});

}  // namespace pitwall
