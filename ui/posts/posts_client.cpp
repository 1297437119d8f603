#include "ui/posts/posts_client.h"

#include <QFile>

#include "app/services/brand_files.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

QString qtPath(const std::filesystem::path& path) { return QFile::decodeName(path.c_str()); }

}  // namespace

PostsClient::PostsClient(const std::string& databasePath, QObject* parent)
    : QObject(parent),
      databasePath_(databasePath),
      files_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }),
      drawing_(databasePath, [this](const std::string& message) { emit failed(qtText(message)); }) {}

void PostsClient::requestList() {
  files_.post([this](Database&) {
    QStringList paths;
    for (const std::filesystem::path& path : postsOf(databasePath_)) paths << qtPath(absolute(path).lexically_normal());
    emit listed(paths);
  });
}

void PostsClient::openOnWorker(const std::filesystem::path& path) {
  auto post = std::make_shared<OpenPost>(EditedPost(absolute(path).lexically_normal(), databasePath_));
  QMetaObject::invokeMethod(this, [this, post, text = post->file.text()] {
    open_ = post;
    emit opened(text);
    requestList();
  });
}

void PostsClient::open(std::filesystem::path path) {
  files_.post([this, path = std::move(path)](Database&) { openOnWorker(path); });
}

void PostsClient::create(std::string text, std::filesystem::path path) {
  files_.post([this, text = std::move(text), path = std::move(path)](Database&) {
    const std::filesystem::path chosen = path.empty() ? newPostPath(databasePath_, outlineOfPost(text).title) : path;
    writePost(chosen, {text});
    std::error_code ignored;
    remove(recordPathOf(chosen), ignored);
    openOnWorker(chosen);
  });
}

void PostsClient::moveToTrash() {
  files_.post([this, post = path()](Database&) {
    if (!QFile::moveToTrash(qtPath(post)))
      throw Error(post.string() + " cannot be moved to the trash.", "Delete it with a file manager.");
    QFile::moveToTrash(qtPath(recordPathOf(post)));
    QMetaObject::invokeMethod(this, [this] {
      open_.reset();
      emit opened({});
      requestList();
    });
  });
}

void PostsClient::save(std::string text) {
  if (!open_) return;
  files_.post([this, post = open_, text = std::move(text), number = ++open_->latestSave](Database&) {
    if (number != post->latestSave) return;
    if (const auto copy = post->file.save(text))
      emit failed(
          tr("Another program changed the post while you typed. Its version is kept in %1.").arg(qtPath(*copy)));
  });
}

void PostsClient::poll() {
  if (!open_ || !files_.isIdle()) return;
  files_.post([this, post = open_, number = open_->latestSave.load()](Database&) {
    const std::optional<std::string> text = post->file.changedOnDisk();
    if (!text) return;
    QMetaObject::invokeMethod(this, [this, post, number, text] {
      if (post == open_ && number == post->latestSave) emit changedOnDisk(*text);
    });
  });
}

PostSources PostsClient::sourcesFor(const ResultSnapshot& snapshot, const std::filesystem::path& post,
                                    Database& database) {
  if (!explorer_ || explorer_->snapshot() != snapshot) explorer_.emplace(snapshot);
  return {*explorer_, database, post.empty() ? databaseBrand(databasePath_) : brandOfPost(post, databasePath_)};
}

CheckedPost PostsClient::check(std::string text, const std::filesystem::path& path, const ResultSnapshot& snapshot,
                               Database& database) {
  CheckedPost checked;
  try {
    checked.post =
        std::make_shared<const DrawnPost>(drawPost(std::move(text), path, sourcesFor(snapshot, path, database)));
  } catch (const Error& error) {
    checked.checks.push_back({.kind = PostCheck::Kind::Error, .text = error.what()});
    return checked;
  }
  checked.checks = checkPostAgainstItsRecord(*checked.post, database, checked.accepted);
  try {
    FigureRecord record = readFigureRecord(path);
    const std::size_t known = record.size();
    record.merge(checked.post->record());
    if (record.size() > known && exists(path)) writeFigureRecord(path, record);
  } catch (const Error&) {
    return checked;  // The checks tell of a damaged record, and saving tells of a folder that cannot be written.
  }
  return checked;
}

void PostsClient::draw(std::string text) {
  if (!open_) return;
  drawing_.post([this, text = std::move(text), post = path(), snapshot = snapshot_,
                 number = ++latestDrawing_](Database& database) {
    if (number != latestDrawing_) return;
    QMetaObject::invokeMethod(this, [this, post, checked = check(text, post, snapshot, database)] {
      if (post == path()) emit drawn(checked);
    });
  });
}

void PostsClient::draw(std::string text, std::function<void(const CheckedPost&)> then) {
  drawing_.post(
      [this, text = std::move(text), post = path(), snapshot = snapshot_, then = std::move(then)](Database& database) {
        QMetaObject::invokeMethod(this, [then, checked = check(text, post, snapshot, database)] { then(checked); });
      });
}

void PostsClient::accept(std::shared_ptr<const DrawnPost> post) {
  drawing_.post([post = std::move(post)](Database&) { writeFigureRecord(post->path, post->record()); });
}

}  // namespace pitwall
