#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/result.h"
#include "core/run/launch.h"

// What a bundle holds, apart from its files. docs/sharing.md describes the format.
namespace pitwall {

inline constexpr std::int64_t bundleFormatVersion = 1;

/// A result with the sender's edits. Its annotation is as the sender entered it, and its system is uncorrected.
///
/// A published result is only a reference. It has its catalogue's key and no figures. If the sender had imported its
/// logs, it also has their path, the places of its runs in them, and its detail.
struct BundledResult {
  Result result;
  ResultDetail detail;
  Corrections corrections;
  std::vector<std::string> formerRefs;
  bool claimedToBeVerified = false;  ///< Set when the manifest is read. The result is unverified all the same.
};

/// The record of a run that Pitwall started. Its ids, and that of its result, are the sender's.
struct BundledRun {
  Launch launch;         ///< Without its spec.
  std::string specJson;  ///< Parsed apart, so that a run from a newer Pitwall does not spoil the bundle.
};

struct BundledView {
  std::string name;
  std::vector<std::pair<std::string, std::string>> options;
};

struct BundledPost {
  std::string folder;
  std::vector<std::string> files;  ///< Relative to the folder. The first is the post itself.
  std::string id{};                ///< The same in each of its sender's bundles, whatever its folder is called.
};

/// A suite whose published results the sender had loaded.
struct BundledCatalog {
  Suite suite = Suite::Training;
  ResultId firstId = 0;  ///< Where they start among the sender's results. Charts break ties by that order.
};

struct BundleManifest {
  std::string name;
  std::int64_t createdMs = 0;
  std::string writtenBy;  ///< Pitwall's version.
  std::vector<BundledCatalog> catalogs;
  std::vector<BundledResult> results;  ///< By ascending id, which is the sender's.
  std::vector<BundledRun> runs;
  std::vector<BundledView> views;
  std::vector<BundledPost> posts;
  std::vector<std::string> brandFiles;
};

// The names of the archive's members.
inline constexpr std::string_view manifestMember = "pitwall-bundle.json";
inline std::string logMember(const std::string& file) { return "logs/" + file; }
inline std::string brandMember(const std::string& file) { return "brand/" + file; }
inline std::string postMember(const BundledPost& post, const std::string& file) {
  return "posts/" + post.folder + "/" + file;
}

/// Throws Error if the manifest is past a limit, so that nobody is sent a bundle that cannot be read.
std::string manifestToJson(const BundleManifest& manifest);

/// Throws Error if the text is of a newer version, past a limit or malformed. In what it returns, only references are
/// published, no other result is verified, every run has ended, and every name and path is confined.
BundleManifest manifestFromJson(std::string_view json);

}  // namespace pitwall
