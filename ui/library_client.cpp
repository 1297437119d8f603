#include "ui/library_client.h"

#include "app/services/library.h"
#include "app/services/result_ids.h"
#include "app/services/saved_views.h"
#include "core/ingest/disk_tree.h"
#include "core/model/text.h"
#include "db/edit_store.h"
#include "db/result_queries.h"
#include "ui/qt_text.h"

// Signals are emitted on the worker threads, and Qt queues copies of their values to the window's.
namespace pitwall {

LibraryClient::LibraryClient(const std::string& databasePath, QObject* parent)
    : QObject(parent),
      databasePath_(databasePath),
      queries_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }),
      imports_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }) {
  const auto watchClosely = [this] { watch_.start(std::chrono::seconds(1)); };
  connect(&watch_, &QTimer::timeout, this, [this, watchClosely] {
    if (!queries_.isIdle() || !imports_.isIdle()) return;
    // Until it has answered. A database that fails would otherwise say so every second.
    watch_.start(std::chrono::seconds(30));
    refresh(watchClosely);
  });
  connect(this, &LibraryClient::resultsLoaded, this, watchClosely);
}

LibraryClient::~LibraryClient() { importStop_.request_stop(); }

void LibraryClient::open() {
  change([this](Database& database) {
    if (database.isNew()) pitwall::loadCatalog(database);
    if (const auto view = lastView(database)) emit viewLoaded(*view);
  });
}

void LibraryClient::refresh(std::function<void()> then) {
  queries_.post([this, then = std::move(then)](Database& database) {
    loadIfChanged(database);
    if (then) QMetaObject::invokeMethod(this, then);
  });
}

void LibraryClient::change(DatabaseThread::Task task) {
  queries_.post([this, task = std::move(task)](Database& database) {
    task(database);
    loadIfChanged(database);
  });
}

void LibraryClient::loadIfChanged(Database& database) {
  if (auto names = savedViewNames(database); names != viewNames_) emit viewsListed(viewNames_ = std::move(names));
  const std::int64_t revision = resultsRevision(database);
  if (revision == loadedRevision_) return;
  emit resultsLoaded(loadSnapshot(database));
  loadedRevision_ = revision;
}

void LibraryClient::loadCatalog() {
  change([this](Database& database) {
    const CatalogLoad load = pitwall::loadCatalog(database);
    emit reported(qtText("Loaded " + countOf(load.total, "published result") + ", recomputed from MLCommons' logs."),
                  {});
  });
}

void LibraryClient::requestImports() {
  queries_.post([this](Database& database) { emit importsListed(listImports(database)); });
}

void LibraryClient::importPaths(std::vector<std::string> paths, std::string round, std::optional<TableOptions> table) {
  emit importProgressed({});
  const ImportRequest request{
      .paths = std::move(paths),
      .round = std::move(round),
      .table = std::move(table),
      .stop = importStop_.get_token(),
      .onProgress = [this](const ImportProgress& progress) { emit importProgressed(progress); }};
  imports_.post([this, request](Database& database) {
    queries_.post([this, report = pitwall::importPaths(database, request)](Database& reader) {
      loadIfChanged(reader);
      emit importFinished(report);
    });
  });
}

void LibraryClient::previewTable(std::string file, std::optional<TableOptions> options) {
  queries_.post([this, file = std::move(file), options = std::move(options)](Database& database) {
    const TableOptions chosen = options ? *options : rememberedTableOptions(database, file);
    Diagnostics diagnostics;
    const auto text = readOrReport(file, diagnostics, [&file] { return DiskTree().text(file); });
    emit tablePreviewed(file, chosen,
                        text ? pitwall::previewTable(*text, file, chosen) : TablePreview{.diagnostics = diagnostics});
  });
}

void LibraryClient::keepPastedTable(std::string text) {
  queries_.post(
      [this, text = std::move(text)](Database&) { emit tableKept(pitwall::keepPastedTable(databasePath_, text)); });
}

void LibraryClient::attachTopology(std::string file, System system) {
  change([this, file = std::move(file), system = std::move(system)](Database& database) {
    storeCorrections(database, {system.key}, topologyIn(file, system));
    emit topologyAttached();
  });
}

void LibraryClient::cancelImports() { std::exchange(importStop_, {}).request_stop(); }

void LibraryClient::removeImport(std::string path) {
  change([path = std::move(path)](Database& database) { pitwall::removeImport(database, path); });
}

void LibraryClient::importResultIds(std::string file) {
  change([this, file = std::move(file)](Database& database) {
    const ResultIdReport report = pitwall::importResultIds(database, file);
    emit reported(qtText("Entered the ID of " + countOf(report.assigned, "result") + "."), report.diagnostics);
  });
}

void LibraryClient::annotate(std::map<std::string, Annotation> byResultKey) {
  change([annotations = std::move(byResultKey)](Database& database) { storeAnnotations(database, annotations); });
}

void LibraryClient::correct(std::string systemKey, Corrections corrections) {
  change([key = std::move(systemKey), corrections = std::move(corrections)](Database& database) {
    storeCorrections(database, {key}, corrections);
  });
}

void LibraryClient::openView(const std::string& name) {
  queries_.post([this, name](Database& database) { emit viewLoaded(savedView(database, name)); });
}

void LibraryClient::saveView(std::string name, View view) {
  change([this, name = std::move(name), view = std::move(view)](Database& database) {
    pitwall::saveView(database, name, view);
    emit reported(tr("Saved the view “%1”.").arg(qtText(name)), {});
  });
}

void LibraryClient::deleteView(const std::string& name) {
  change([name](Database& database) { deleteSavedView(database, name); });
}

void LibraryClient::saveLastView(View view) {
  queries_.post([view = std::move(view)](Database& database) { tryToSaveLastView(database, view); });
}

}  // namespace pitwall
