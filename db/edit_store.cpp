#include "db/edit_store.h"

#include "core/ingest/system_builder.h"
#include "core/model/text.h"
#include "db/json_columns.h"
#include "db/result_rows.h"

namespace pitwall {

Annotation storedAnnotation(Database& database, const std::string& resultKey) {
  Annotation annotation;
  if (Statement row =
          database.query("SELECT published_id, note, tags FROM annotations WHERE result_key = ?", resultKey);
      row.step()) {
    row.read(annotation.publishedId, annotation.note);
    annotation.tags = listFromColumn(row.next<std::string_view>());
  }
  return annotation;
}

void editAnnotations(Database& database, const std::vector<Result>& results, const AnnotationEdit& edit) {
  auto transaction = database.writing();
  std::map<std::string, Annotation> changed;
  for (const Result& result : results) {
    // The edit of a result that has been removed waits under its last key, for the day that it is imported again.
    const std::string key =
        database.single<std::string>("SELECT key FROM results WHERE id = ?", result.id).value_or(result.key);
    const Annotation stored = storedAnnotation(database, key);
    Annotation annotation = stored;
    edit(annotation);
    if (annotation != stored) changed[key] = std::move(annotation);
  }
  if (!changed.empty()) storeAnnotations(database, changed);
  transaction.commit();
}

void storeAnnotations(Database& database, const std::map<std::string, Annotation>& byResultKey) {
  auto transaction = database.writing();
  for (const auto& [key, annotation] : byResultKey) {
    database.execute("INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?)", key, printable(annotation.publishedId),
                     validUtf8(annotation.note), listColumn(annotation.tags));
  }
  commitResultChanges(database, transaction);
}

void storeCorrections(Database& database, const std::set<std::string>& systemKeys, const Corrections& corrections) {
  validateCorrections(corrections);
  auto transaction = database.writing();
  for (const std::string& key : systemKeys) {
    for (const auto& [field, text] : corrections) {
      if (text.empty()) {
        database.execute("DELETE FROM corrections WHERE system_key = ? AND field = ?", key, field);
      } else {
        database.execute("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)", key, field, printable(text));
      }
    }
  }
  commitResultChanges(database, transaction);
}

std::string currentSystemKey(Database& database, const Result& result) {
  return database
      .single<std::string>(
          "SELECT systems.key FROM results JOIN systems ON systems.id = system_id WHERE results.id = ?", result.id)
      .value_or(result.system->key);
}

}  // namespace pitwall
