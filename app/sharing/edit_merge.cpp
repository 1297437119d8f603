// Merges a bundle's notes, tags, result IDs and corrections with the receiver's own.
#include <fmt/format.h>

#include <set>

#include "app/sharing/bundle_merge.h"
#include "app/sharing/handover.h"
#include "core/model/result_ref.h"
#include "core/model/text.h"
#include "db/bundle_store.h"
#include "db/result_queries.h"

namespace pitwall {
namespace {

std::string quotedBriefly(const std::string& text) {
  constexpr std::size_t mostBytes = 200;
  if (text.empty()) return "none";
  return "\"" + printable(text.substr(0, mostBytes)) + (text.size() > mostBytes ? "…\"" : "\"");
}

/// Sweeps are numbered anew in each database, and a sender's tag must not put results into one of the receiver's.
std::string tagForReceiver(const BundleMerge& merge, const std::string& tag) {
  const Count sweep =
      tag.starts_with(sweepTagPrefix) ? asCount(parseNumber(tag.substr(sweepTagPrefix.size()))) : Count();
  if (!sweep) return tag;
  const auto found = merge.sweepIds.find(*sweep);
  return found == merge.sweepIds.end() ? "shared-" + tag : fmt::format("{}{}", sweepTagPrefix, found->second);
}

/// The source of another bundle that set an edit to this value. It is empty for the user's own.
std::string otherSenderOf(BundleMerge& merge, ResultId id, const std::string& field, const std::string& value) {
  if (value.empty()) return "";
  for (const std::string& source : otherBundles(merge.database, merge.source)) {
    if (loadReceivedEdits(merge.database, source, id)[field] == value) return source;
  }
  return "";
}

/// The receiver's edits that sharing would mask, as they then are.
EditValues maskedCopiesOf(BundleMerge& merge, const EditValues& edits) {
  EditValues masked;
  for (const auto& [field, value] : edits) {
    const Redactor& redactor = merge.ownRedactor();
    const std::string maskedField = redactor.redact(field);
    const std::string maskedValue = redactor.redact(value);
    if (maskedField != field || maskedValue != value) masked[maskedField] = maskedValue;
  }
  return masked;
}

void warnOfKeptEdit(BundleMerge& merge, const Result& stored, const std::string& field, const std::string& mine,
                    const std::string& theirs) {
  if (field.starts_with(tagEditPrefix)) {
    merge.warn(fmt::format("The bundle tags {} with {}, which you have removed. It stays removed.", stored.ref,
                           quotedBriefly(field.substr(tagEditPrefix.size()))));
    return;
  }
  const bool isOfSystem = field.starts_with(systemEditPrefix);
  std::string subject = fmt::format("{} of {}", field == "note" ? "note" : "result ID", stored.ref);
  if (isOfSystem)
    subject = fmt::format("correction to {} of {}", field.substr(systemEditPrefix.size()), stored.system->id);
  const std::string sender = otherSenderOf(merge, stored.id, field, mine);
  subject = sender.empty() ? "Your " + subject : fmt::format("The {} from \"{}\"", subject, sender);
  merge.warn(fmt::format("{} was kept. It is {}, and the bundle's is {}.", subject, quotedBriefly(mine),
                         quotedBriefly(theirs)),
             fmt::format("To take the bundle's, enter it in the inspector or with `pitwall {}`.",
                         isOfSystem ? "correct" : "annotate"));
}

/// Some edits change what a chart says of a result that is not the sender's to describe, so they are pointed out.
void warnOfTakenEdit(BundleMerge& merge, const Result& stored, const std::string& field, const std::string& theirs) {
  const std::string undo = "Removing the import undoes that.";
  if (field.starts_with(systemEditPrefix) && (stored.isCatalogued() || stored.importPath != merge.source)) {
    merge.warn(fmt::format("The bundle sets the correction to {} of {} system {} to {}.",
                           field.substr(systemEditPrefix.size()), stored.isCatalogued() ? "the published" : "your",
                           stored.system->id, quotedBriefly(theirs)),
               undo);
  } else if (field == "result_id" && stored.isCatalogued() && !stored.annotation.publishedId.empty() &&
             !theirs.empty() && stored.annotation.publishedId != theirs) {
    merge.warn(fmt::format("The bundle changes the result ID of {} from {} to {}.", stored.ref,
                           quotedBriefly(stored.annotation.publishedId), quotedBriefly(theirs)),
               undo);
  }
}

/// Returns the number of edits that it changed.
std::size_t mergeEditsOf(BundleMerge& merge, ResultId id, EditValues theirs, bool withSystem) {
  Database& database = merge.database;
  EditValues received = loadReceivedEdits(database, merge.source, id);
  std::set<std::string> fields;
  for (const auto& [field, value] : received) theirs.try_emplace(field);
  for (const auto& [field, value] : theirs) {
    if (withSystem || !field.starts_with(systemEditPrefix)) fields.insert(field);
  }
  if (fields.empty()) return 0;
  const Result stored = listResultsById(database, {id}).front();
  EditValues mine = editValuesOf(loadOwnAnnotation(database, id), stored.system->corrections);
  // An older bundle would bring back edits that its sender has withdrawn, except to a result that only it has.
  const bool mayUpdate = merge.isNewest || merge.addedResults.contains(id);
  EditValues taken;
  EditValues agreed;
  EditValues masked = maskedCopiesOf(merge, mine);
  for (const std::string& field : fields) {
    if (!theirs[field].empty() && masked[field] == theirs[field]) continue;
    const MergeStep step = mergeStepOf(mine[field], received[field], theirs[field], mayUpdate);
    if (step == MergeStep::TakeTheirs) {
      taken[field] = theirs[field];
      warnOfTakenEdit(merge, stored, field, theirs[field]);
    } else if (step == MergeStep::KeepMine && !theirs[field].empty()) {
      warnOfKeptEdit(merge, stored, field, mine[field], theirs[field]);
    } else if (mine[field] == theirs[field] && !received[field].empty() && merge.isNewest) {
      agreed[field] = theirs[field];
    }
  }
  storeEditValues(database, id, taken);
  recordReceivedEdits(database, merge.source, id, taken);
  recordReceivedEdits(database, merge.source, id, agreed);
  return taken.size();
}

}  // namespace

void mergeEdits(BundleMerge& merge) {
  // Several of the sender's systems may be one of the receiver's, whose corrections are merged only once.
  std::map<std::string, Corrections> correctionsBySystem;
  std::map<ResultId, std::string> systemKeys;
  for (const BundledResult& bundled : merge.bundle.manifest.results) {
    const auto id = merge.resultIds.find(bundled.result.id);
    if (id == merge.resultIds.end()) continue;
    const std::string& key = systemKeys[id->second] = placeOfResult(merge.database, id->second).value().systemKey;
    correctionsBySystem[key].insert(bundled.corrections.begin(), bundled.corrections.end());
  }
  std::size_t changed = 0;
  for (const BundledResult& bundled : merge.bundle.manifest.results) {
    const auto id = merge.resultIds.find(bundled.result.id);
    if (id == merge.resultIds.end()) continue;
    Annotation annotation = bundled.result.annotation;
    for (std::string& tag : annotation.tags) tag = tagForReceiver(merge, tag);
    if (merge.isNewest || merge.addedResults.contains(id->second)) {
      recordSuppliedResult(merge.database, merge.source, id->second, bundled.result,
                           editValuesOf(annotation, bundled.corrections));
    }
    const auto system = correctionsBySystem.extract(systemKeys.at(id->second));
    changed += mergeEditsOf(merge, id->second, editValuesOf(annotation, system ? system.mapped() : Corrections()),
                            !system.empty());
  }
  if (changed > 0) merge.brought.push_back(countOf(changed, "edit"));
}

}  // namespace pitwall
