#include "ui/library_client.h"

#include <algorithm>

#include "app/services/library.h"
#include "app/services/result_ids.h"
#include "app/services/saved_views.h"
#include "app/sharing/bundle_import.h"
#include "core/catalog/catalog.h"
#include "core/ingest/disk_tree.h"
#include "core/model/text.h"
#include "db/moved_folders.h"
#include "db/view_store.h"
#include "ui/qt_text.h"

// Signals are emitted on the worker threads, and Qt queues copies of their arguments to the GUI thread.
namespace pitwall {
namespace {

void correctSystemOf(Database& database, const Result& result, const Corrections& corrections) {
  auto transaction = database.writing();
  storeCorrections(database, {currentSystemKey(database, result)}, corrections);
  transaction.commit();
}

bool hasPublishedResults(Suite suite) { return std::ranges::count(cataloguedSuites(), suite) > 0; }

}  // namespace

LibraryClient::LibraryClient(const std::string& databasePath, QObject* parent)
    : QObject(parent),
      databasePath_(databasePath),
      queries_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }),
      imports_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }) {
  const auto pollEverySecond = [this] { pollTimer_.start(std::chrono::seconds(1)); };
  connect(&pollTimer_, &QTimer::timeout, this, [this, pollEverySecond] {
    if (!queries_.isIdle() || !imports_.isIdle()) return;
    // Poll slowly until this refresh succeeds, so that a broken database does not report its error every second.
    pollTimer_.start(std::chrono::seconds(30));
    refresh(pollEverySecond);
  });
  connect(this, &LibraryClient::resultsLoaded, this, pollEverySecond);
}

LibraryClient::~LibraryClient() { importStop_.request_stop(); }

void LibraryClient::preload() {
  queries_.post([this](Database& database) { snapshots_.load(database); });
}

void LibraryClient::open() {
  queries_.post([this](Database&) { emit cataloguedSuitesListed(cataloguedSuites()); });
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
  if (ResultSnapshot snapshot = snapshots_.load(database); snapshot != emittedSnapshot_) {
    emit resultsLoaded(snapshot);
    emittedSnapshot_ = std::move(snapshot);
  }
}

void LibraryClient::openSuite(Suite suite, bool mayAdd) {
  openSuite_ = suite;
  queries_.post([this, suite, mayAdd](Database& database) {
    CatalogState state = CatalogState::Current;
    try {
      if (hasPublishedResults(suite)) state = catalogState(database, suite);
    } catch (const std::exception& error) {
      emit failed(qtText(error.what()));
    }
    if (state == CatalogState::Outdated || (state == CatalogState::NotLoaded && mayAdd)) {
      // The import thread is destroyed before this one, so only the GUI thread may post to it.
      QMetaObject::invokeMethod(this, [this, suite] { loadCatalogOf(suite, false); });
      return;
    }
    loadIfChanged(database);
    emit suiteOpened(suite);
  });
}

void LibraryClient::loadCatalog() { loadCatalogOf(openSuite_, true); }

// Loading takes seconds and writes, so it waits its turn among the imports, and leaves the query thread free.
void LibraryClient::loadCatalogOf(Suite suite, bool isReported) {
  imports_.post([this, suite, isReported](Database& database) {
    try {
      const Suite loaded = hasPublishedResults(suite) ? suite : Suite::Training;
      // The suite may have been opened again while an earlier load was running.
      if (isReported || catalogState(database, loaded) != CatalogState::Current) {
        const std::string count = countOf(pitwall::loadCatalog(database, loaded).total, "published result");
        if (isReported)
          emit reported(tr("Loaded %1 of MLPerf %2.").arg(qtText(count), qtText(std::string(traitsOf(loaded).title))),
                        {});
      }
    } catch (const std::exception& error) {
      emit failed(qtText(error.what()));
    }
    queries_.post([this, suite](Database& reader) {
      loadIfChanged(reader);
      emit suiteOpened(suite);
    });
  });
}

void LibraryClient::checkOtherDatabase(std::string path, std::function<void()> then) {
  queries_.post([this, path = std::move(path), then = std::move(then)](Database&) {
    const Database other(path);
    QMetaObject::invokeMethod(this, then);
  });
}

void LibraryClient::requestImports() {
  queries_.post([this](Database& database) {
    std::vector<ImportSummary> imports = listImports(database);
    // Deleting the results of Pitwall's own runs here would leave the runs without their scores.
    const std::string runs = storedPath(runsFolderOf(database.path()));
    std::erase_if(imports,
                  [&runs](const ImportSummary& one) { return one.path == runs || one.path.starts_with(runs + "/"); });
    emit importsListed(imports);
  });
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
    queries_.post([this, report = importPathsAndBundles(database, request)](Database& reader) {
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
  queries_.post([this, text = std::move(text)](Database&) {
    emit pastedTableSaved(pitwall::keepPastedTable(databasePath_, text));
  });
}

void LibraryClient::attachTopology(std::string file, Result result) {
  change([this, file = std::move(file), result = std::move(result)](Database& database) {
    correctSystemOf(database, result, topologyIn(file, *result.system));
    emit topologyAttached();
  });
}

void LibraryClient::cancelImports() { std::exchange(importStop_, {}).request_stop(); }

void LibraryClient::removeImport(std::string path) {
  change([path = std::move(path)](Database& database) { removeImportOrBundle(database, path); });
}

void LibraryClient::importResultIds(std::string file) {
  change([this, file = std::move(file)](Database& database) {
    const ResultIdReport report = pitwall::importResultIds(database, file);
    emit reported(qtText("Entered the ID of " + countOf(report.assigned, "result") + "."), report.diagnostics);
  });
}

void LibraryClient::annotate(Result result, AnnotationEdit edit) {
  change([result = std::move(result), edit = std::move(edit)](Database& database) {
    editAnnotations(database, {result}, edit);
  });
}

void LibraryClient::enterResultIds(std::vector<std::pair<Result, std::string>> ids) {
  change([ids = std::move(ids)](Database& database) {
    auto transaction = database.writing();
    for (const auto& [result, id] : ids)
      editAnnotations(database, {result}, [&id](Annotation& stored) { stored.publishedId = id; });
    transaction.commit();
  });
}

void LibraryClient::correct(Result result, Corrections corrections) {
  change([result = std::move(result), corrections = std::move(corrections)](Database& database) {
    correctSystemOf(database, result, corrections);
  });
}

void LibraryClient::openView(const std::string& name) {
  queries_.post([this, name](Database& database) {
    emit viewLoaded(savedView(database, name));
    emit viewNamed(name);
  });
}

void LibraryClient::saveView(std::string name, View view, bool mayReplace) {
  change([this, name = std::move(name), view = std::move(view), mayReplace](Database& database) {
    auto transaction = database.writing();
    if (!mayReplace && loadViews(database).contains(name))
      throw Error("Another view was saved as \"" + name + "\" while the dialog was open, so yours was not saved.",
                  "Save it again with another name, or with the same name to replace the other view.");
    pitwall::saveView(database, name, view);
    transaction.commit();
    emit viewNamed(name);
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
