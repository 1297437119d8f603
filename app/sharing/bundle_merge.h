#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/services/importer.h"
#include "app/sharing/file_changes.h"
#include "app/sharing/portable_results.h"
#include "core/bundle/bundle_file.h"
#include "db/database.h"
#include "db/view_store.h"

// The steps of importing one bundle. They run in the order below, in one write transaction.
namespace pitwall {

struct BundleMerge {
  Database& database;
  const BundleFile& bundle;
  std::string file;     ///< As the user named it, for diagnostics.
  std::string source;   ///< "Bundle: NAME"
  std::string archive;  ///< Where the database keeps its copy of the bundle, if it needs the logs.
  /// False if a newer bundle of this name has been imported. This one then adds what is missing, and updates nothing.
  bool isNewest = true;

  ImportReport report{};
  FileChanges files{};
  std::map<ResultId, ResultId> resultIds{};  ///< The receiver's, by the sender's.
  std::map<LaunchId, LaunchId> sweepIds{};   ///< The same for sweeps.
  std::set<ResultId> addedResults{};
  TextMap renamedViews{};  ///< The receiver's names for the views that could not keep the sender's.
  std::optional<Redactor> redactor{};
  bool needsArchive = false;
  std::vector<std::string> brought{};  ///< "2 views"
  std::vector<std::string> remarks{};  ///< Whole sentences.

  const std::string& name() const { return bundle.manifest.name; }
  /// Masks the receiver's texts as sharing them would, so that they are recognized when they come back.
  const Redactor& ownRedactor() {
    if (!redactor) redactor = redactorOfThisMachine(database);
    return *redactor;
  }
  void warn(std::string cause, std::string nextStep = "") {
    report.diagnostics.push_back({Severity::Warning, file, 0, std::move(cause), std::move(nextStep)});
  }
};

void mergeResults(BundleMerge& merge);
void mergeRunHistory(BundleMerge& merge);
void mergeEdits(BundleMerge& merge);
void mergeViews(BundleMerge& merge);
void mergePosts(BundleMerge& merge);
void mergeBrand(BundleMerge& merge);

/// What to do with one edit or view. An empty text stands for one that is not there.
enum class MergeStep { None, TakeTheirs, KeepMine };

/// A three-way merge. `received` is what this sender's last bundle set it to.
inline MergeStep mergeStepOf(const std::string& mine, const std::string& received, const std::string& theirs,
                             bool mayUpdate) {
  if (mine == theirs) return MergeStep::None;
  if (mine != received) return MergeStep::KeepMine;
  return mayUpdate ? MergeStep::TakeTheirs : MergeStep::None;
}

}  // namespace pitwall
