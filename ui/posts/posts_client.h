#pragma once

#include <QObject>
#include <QPointer>
#include <atomic>
#include <memory>
#include <optional>

#include "app/posts/edited_post.h"
#include "app/posts/post_checks.h"
#include "ui/database_thread.h"

namespace pitwall {

struct CheckedPost {
  std::shared_ptr<const DrawnPost> post;
  std::vector<PostCheck> checks;
  FigureRecord accepted;
};

/// Reads, saves and draws the open post. Saving has a thread of its own, so that it never waits for a slow figure.
/// Call nothing before the first snapshot, since the database may not exist until then.
class PostsClient : public QObject {
  Q_OBJECT

 public:
  explicit PostsClient(const std::string& databasePath, QObject* parent = nullptr);

  const std::string& databasePath() const { return databasePath_; }
  void setSnapshot(ResultSnapshot snapshot) { snapshot_ = std::move(snapshot); }
  const ResultSnapshot& snapshot() const { return snapshot_; }
  /// The path of the open post, or an empty one.
  std::filesystem::path path() const { return open_ ? open_->file.path() : std::filesystem::path(); }

  void requestList();
  void open(std::filesystem::path path);
  /// Writes a new post and opens it. Without a path, it goes into the database's folder of posts.
  void create(std::string text, std::filesystem::path path = {});
  void moveToTrash();
  void save(std::string text);
  /// Emits `changedOnDisk` if something else has changed the file, and nothing has been typed since.
  void poll();

  /// Emits `drawn`, unless a later request has come by then. New figures are added to the post's record.
  void draw(std::string text);
  void draw(std::string text, std::function<void(const CheckedPost&)> then);
  /// Records the post's figures as those that its author has seen.
  void accept(std::shared_ptr<const DrawnPost> post);

  /// Calls `compute` on the worker thread, and then `then` with its outcome on the GUI thread, if `receiver` still
  /// exists.
  template <typename Compute, typename Then>
  void ask(QObject* receiver, const Compute& compute, const Then& then) {
    drawing_.post([=, this, snapshot = snapshot_, post = path(), alive = QPointer(receiver)](Database& database) {
      QMetaObject::invokeMethod(this, [alive, then, outcome = compute(sourcesFor(snapshot, post, database))] {
        if (alive) then(outcome);
      });
    });
  }

  bool isSettled() const { return files_.isIdle() && drawing_.isIdle(); }

 signals:
  void listed(const QStringList& paths);
  /// path() has changed. It is empty if no post is open any more.
  void opened(const std::string& text);
  void changedOnDisk(const std::string& text);
  void drawn(const pitwall::CheckedPost& checked);
  void failed(const QString& message);

 private:
  struct OpenPost {
    EditedPost file;
    std::atomic<std::uint64_t> latestSave = 0;
  };

  void openOnWorker(const std::filesystem::path& path);
  PostSources sourcesFor(const ResultSnapshot& snapshot, const std::filesystem::path& post, Database& database);
  CheckedPost check(std::string text, const std::filesystem::path& path, const ResultSnapshot& snapshot,
                    Database& database);

  std::string databasePath_;
  ResultSnapshot snapshot_;
  std::shared_ptr<OpenPost> open_;
  std::atomic<std::uint64_t> latestDrawing_ = 0;
  std::optional<Explorer> explorer_;  ///< Only the drawing thread uses it.
  DatabaseThread files_;
  DatabaseThread drawing_;
};

}  // namespace pitwall
