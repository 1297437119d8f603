#include "ui/posts/posts_page.h"

#include <QPushButton>
#include <QScrollBar>
#include <QSettings>
#include <QSplitter>
#include <QStackedLayout>
#include <algorithm>

#include "app/services/library.h"
#include "core/model/text.h"
#include "db/moved_folders.h"
#include "ui/controls/card.h"
#include "ui/explore/notes_view.h"
#include "ui/explore/result_ids_dialog.h"
#include "ui/posts/post_actions.h"
#include "ui/posts/post_editor.h"
#include "ui/posts/post_preview.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

constexpr qsizetype maxRecentPosts = 10;

/// A check about one line gets a link to that line.
PublishingCheck asShownCheck(const PostCheck& check) {
  using Level = PublishingCheck::Level;
  constexpr std::array levels{Level::Notice, Level::Notice, Level::Notice, Level::Caution, Level::Passed};
  const std::string line = check.line == 0 ? "" : std::to_string(check.line);
  std::string place = line.empty() ? "" : "Line " + line;
  if (check.kind == PostCheck::Kind::Changed && !line.empty()) place += " has changed";
  return {.level = levels.at(static_cast<std::size_t>(check.kind)),
          .text = joinNonEmpty({place, check.text}, ": "),
          .action = check.line > 0 ? PublishingCheck::Action::Compare : check.action,
          .results = check.results};
}

Card* newCardOf(QWidget* part) {
  auto* card = new Card;
  card->addPart(part, 1);
  return card;
}

}  // namespace

PostsPage::PostsPage(LibraryClient& library, ExplorePage& explore, QSettings& settings, QWidget* parent)
    : QWidget(parent),
      library_(library),
      settings_(settings),
      recentKey_("posts/" + qtText(stableHash(storedPath(library.databasePath())))),
      client_(library.databasePath()),
      editor_(new PostEditor),
      preview_(new PostPreview),
      actions_(new PostActions(client_, *editor_, explore, this)) {
  pages_ = new QStackedLayout(this);
  pages_->addWidget(newEmptyState(tr("A post is a Markdown file whose figures follow your results. Filter them under "
                                     "Explore, and let a template draft it."),
                                  {actions_->create, actions_->open}));
  pages_->addWidget(createWorkspace());
  drawTimer_.setSingleShot(true);
  drawTimer_.setInterval(250);
  pollTimer_.setInterval(1000);
  connectClient();
}

// The dialogs use the client, so they must be destroyed before that member is.
PostsPage::~PostsPage() { qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly)); }

QWidget* PostsPage::createWorkspace() {
  posts_ = newChoiceBox("posts", {});
  posts_->setAccessibleName(tr("Post"));
  posts_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  posts_->setMinimumContentsLength(30);
  buttons_ = new QHBoxLayout;
  buttons_->addWidget(posts_);
  for (QAction* action : {actions_->create, actions_->open}) buttons_->addWidget(newButtonFor(action));
  buttons_->addStretch();
  for (QAction* action : {actions_->insertValue, actions_->share}) buttons_->addWidget(newButtonFor(action));
  QPushButton* exportButton = newButtonFor(actions_->exportAll);
  exportButton->setDefault(true);
  buttons_->addWidget(exportButton);

  auto* left = new QSplitter(Qt::Vertical);
  left->addWidget(newCardOf(editor_));
  left->addWidget(createChecks());
  left->setSizes({7000, 3000});
  auto* columns = new QSplitter;
  columns->addWidget(left);
  columns->addWidget(newCardOf(preview_));
  columns->setSizes({4500, 5500});
  for (QSplitter* splitter : {left, columns}) {
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(10);
  }
  auto* workspace = new QWidget;
  auto* layout = new QVBoxLayout(workspace);
  layout->setContentsMargins(12, 10, 12, 12);
  layout->setSpacing(10);
  layout->addLayout(buttons_);
  layout->addWidget(columns, 1);
  return workspace;
}

QWidget* PostsPage::createChecks() {
  notes_ = new NotesView;
  notes_->setObjectName("postChecks");
  acceptChanges_ = new QPushButton(tr("Accept the changes"));
  acceptChanges_->setObjectName("acceptChanges");
  acceptChanges_->setToolTip(tr("Do this once you have reread the sentences around the figures that have changed."));
  QSizePolicy keepsItsRoom = acceptChanges_->sizePolicy();
  keepsItsRoom.setRetainSizeWhenHidden(true);
  acceptChanges_->setSizePolicy(keepsItsRoom);
  auto* header = new QWidget;
  auto* row = new QHBoxLayout(header);
  row->setContentsMargins(12, 5, 6, 5);
  row->addWidget(newHeading(tr("Before you publish")), 1);
  row->addWidget(acceptChanges_);
  acceptChanges_->hide();
  auto* card = new Card;
  card->addPart(header);
  card->addRule();
  card->addPart(notes_, 1);
  return card;
}

void PostsPage::addButton(QAction* action) { buttons_->insertWidget(buttons_->count() - 2, newButtonFor(action)); }

void PostsPage::connectClient() {
  connect(&library_, &LibraryClient::resultsLoaded, this, &PostsPage::setResults);
  // A bundle may bring posts and no results.
  connect(&library_, &LibraryClient::importFinished, this, [this] {
    if (client_.snapshot()) setResults(client_.snapshot());
  });
  connect(&client_, &PostsClient::listed, this, &PostsPage::showList);
  connect(&client_, &PostsClient::opened, this, &PostsPage::showOpened);
  connect(&client_, &PostsClient::changedOnDisk, editor_, &PostEditor::replaceAll);
  connect(&client_, &PostsClient::drawn, this, &PostsPage::showDrawn);
  connect(&client_, &PostsClient::failed, this, &PostsPage::failed);
  connect(preview_, &PostPreview::failed, this, &PostsPage::failed);
  connect(actions_, &PostActions::failed, this, &PostsPage::failed);
  connect(actions_, &PostActions::reported, this, &PostsPage::reported);
  connect(actions_, &PostActions::changed, this, [this] { client_.draw(editor_->markdown()); });
  connect(&drawTimer_, &QTimer::timeout, this, &PostsPage::redraw);
  connect(&pollTimer_, &QTimer::timeout, &client_, &PostsClient::poll);
  connect(editor_, &PostEditor::edited, this, [this] {
    client_.save(editor_->markdown());
    drawTimer_.start();
  });
  connect(editor_->verticalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
    const double share = static_cast<double>(value) / std::max(1, editor_->verticalScrollBar()->maximum());
    preview_->verticalScrollBar()->setValue(qRound(share * preview_->verticalScrollBar()->maximum()));
  });
  connect(posts_, &QComboBox::activated, this, [this] { client_.open(filePathOf(posts_->currentData().toString())); });
  connect(notes_, &NotesView::actionRequested, this, &PostsPage::followCheck);
  connect(acceptChanges_, &QPushButton::clicked, this, [this] {
    client_.accept(checked_.post);
    redraw();
  });
}

void PostsPage::setResults(const ResultSnapshot& results) {
  client_.setSnapshot(results);
  client_.requestList();
  redraw();
}

void PostsPage::redraw() {
  if (isVisible()) client_.draw(editor_->markdown());
}

void PostsPage::showEvent(QShowEvent* event) {
  QWidget::showEvent(event);
  if (!client_.snapshot()) return;
  client_.requestList();
  redraw();
}

void PostsPage::showList(const QStringList& paths) {
  QStringList all = settings_.value(recentKey_).toStringList();
  all.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
  if (client_.path().empty() && !(all + paths).isEmpty() && !pollTimer_.isActive()) {
    pollTimer_.start();
    client_.open(filePathOf((all + paths).front()));
  }
  all += paths;
  all.removeDuplicates();
  all.sort();
  const QDir folder(QFile::decodeName(absolute(postsFolderOf(library_.databasePath())).c_str()));
  posts_->clear();
  for (const QString& path : all) posts_->addItem(paths.contains(path) ? folder.relativeFilePath(path) : path, path);
  const QString open = QFile::decodeName(client_.path().c_str());
  posts_->setCurrentIndex(posts_->findData(open));
  posts_->setToolTip(plainTooltip(tr("Saved as you type, in %1").arg(open)));
}

void PostsPage::showOpened(const std::string& text) {
  const QString path = QFile::decodeName(client_.path().c_str());
  editor_->load(text);
  showDrawn({});
  pages_->setCurrentIndex(path.isEmpty() ? 0 : 1);
  if (path.isEmpty()) return pollTimer_.stop();
  QStringList recent = QStringList{path} + settings_.value(recentKey_).toStringList();
  recent.removeDuplicates();
  settings_.setValue(recentKey_, recent.mid(0, maxRecentPosts));
  pollTimer_.start();
  // A post without a record is drawn even out of sight, so that later changes to its figures can be told.
  if (isVisible() || !exists(recordPathOf(client_.path()))) client_.draw(text);
}

void PostsPage::showDrawn(const CheckedPost& checked) {
  checked_ = checked;
  preview_->setPost(checked.post, checked.accepted);
  std::vector<PublishingCheck> shown;
  std::ranges::transform(checked.checks, std::back_inserter(shown), asShownCheck);
  notes_->setNotes(std::move(shown), {}, false);
  acceptChanges_->setVisible(std::ranges::count(checked.checks, PostCheck::Kind::Changed, &PostCheck::kind) > 0);
}

void PostsPage::followCheck(const PublishingCheck& shown) {
  const auto check = std::ranges::find(checked_.checks, shown, asShownCheck);
  if (check == checked_.checks.end()) return;
  if (check->line > 0) return editor_->goToLine(check->line);
  if (check->action == PublishingCheck::Action::List) {
    View view{.table = TableKind::Results};
    for (const ResultId id : check->results) view.filter.values[Field::Id].insert(std::to_string(id));
    emit viewRequested(view);
    return;
  }
  ResultPtrs results;
  for (const ResultId id : check->results) results.push_back(checked_.post->snapshot->find(id));
  auto* dialog = new ResultIdsDialog(results, this);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { library_.enterResultIds(dialog->entered()); });
  dialog->open();
}

}  // namespace pitwall
