#include "db/ref_store.h"

#include "core/bundle/bundle_source.h"

namespace pitwall {

std::optional<ResultId> idOfRef(Database& database, const std::string& ref) {
  return database.single<ResultId>(
      "SELECT coalesce((SELECT id FROM results WHERE ref = ?1), "
      "(SELECT id FROM former_refs JOIN results ON results.ref = current_ref WHERE former_refs.ref = ?1))",
      ref);
}

std::optional<std::string> refOfId(Database& database, ResultId id) {
  return database.single<std::string>("SELECT ref FROM results WHERE id = ?", id);
}

std::string firstFreeRef(Database& database, const std::string& wanted, std::optional<ResultId> owner) {
  std::string ref = wanted;
  for (int copy = 2; database.single<int>("SELECT 1 FROM results WHERE ref = ? AND id IS NOT ?", ref, owner); ++copy)
    ref = wanted + "." + std::to_string(copy);
  return ref;
}

std::string claimRef(Database& database, const std::string& wanted, std::optional<ResultId> overwritten,
                     const std::optional<std::string>& sourceKey, bool isPublished) {
  // Within a source, twins are numbered in the order of the file, so an edit can pass a ref from one row to another.
  // A bundle states its refs itself, so it must give up one that turns out to be a published result's.
  const auto holder = database.single<ResultId>(
      "SELECT id FROM results WHERE ref = ?1 AND id IS NOT ?2 AND "
      "(source_key = ?3 OR (?4 AND NOT catalogued AND source_key GLOB ?5 || '*'))",
      wanted, overwritten, sourceKey, isPublished, bundleSourcePrefix);
  if (holder) database.execute("UPDATE results SET ref = ? WHERE id = ?", firstFreeRef(database, wanted, {}), holder);
  std::string ref = firstFreeRef(database, wanted, overwritten);
  if (const auto former = overwritten ? refOfId(database, *overwritten) : std::nullopt; former && former != ref) {
    database.execute("UPDATE former_refs SET current_ref = ? WHERE current_ref = ?", ref, former);
    database.execute("INSERT OR REPLACE INTO former_refs VALUES (?, ?)", former, ref);
  }
  return ref;
}

}  // namespace pitwall
