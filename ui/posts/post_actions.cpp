#include "ui/posts/post_actions.h"

#include <QAction>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <algorithm>

#include "app/posts/view_report.h"
#include "app/services/brand_files.h"
#include "core/model/text.h"
#include "core/post/portable_views.h"
#include "core/post/reruns.h"
#include "core/view/view_edits.h"
#include "ui/charts/chart_image.h"
#include "ui/explore/explore_page.h"
#include "ui/explore/saved_views_menu.h"
#include "ui/posts/new_post_dialog.h"
#include "ui/posts/post_editor.h"
#include "ui/posts/post_export_dialog.h"
#include "ui/posts/post_pdf.h"
#include "ui/posts/value_dialog.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

PostActions::PostActions(PostsClient& client, PostEditor& editor, ExplorePage& explore, QWidget* page)
    : QObject(page),
      create(newAction(this, "newPost", tr("&New post…"), {}, [this] { askForTemplate(); })),
      open(newAction(this, "openPost", tr("&Open post…"), {}, [this] { askForFile(); })),
      save(newAction(this, "savePost", tr("&Save post"), {},
                     [this] {
                       client_.save(editor_.markdown());
                       emit reported(tr("A post is saved as you type, in %1.").arg(qtText(client_.path().string())),
                                     {});
                     })),
      addFigure(newAction(this, "addToPost", tr("&Add figure to post"), Qt::CTRL | Qt::SHIFT | Qt::Key_A,
                          [this] { addShownFigure(); })),
      insertValue(newAction(this, "insertValue", tr("Insert a &value…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                            [this] { askForValue(); })),
      exportAll(newAction(
          this, "exportPost", tr("&Export post…"), {},
          [this] { client_.draw(editor_.markdown(), [this](const CheckedPost& checked) { askForExport(checked); }); })),
      share(newAction(this, "sharePost", tr("S&hare post…"), {},
                      [this] { emit shareRequested(QFile::decodeName(client_.path().c_str())); })),
      client_(client),
      editor_(editor),
      explore_(explore),
      page_(page),
      saveAs_(newAction(this, "savePostAs", tr("Save post as…"), {}, [this] { askForCopy(); })),
      remove_(newAction(this, "deletePost", tr("Move post to the &trash…"), {}, [this] { confirmDeletion(); })) {
  open->setIconText(tr("Open…"));
  addFigure->setIconText(tr("Add to post"));
  exportAll->setIconText(tr("Export…"));
  share->setIconText(tr("Share…"));
  updateStates();
  connect(&client_, &PostsClient::opened, this, &PostActions::updateStates);
  connect(&client_, &PostsClient::listed, this, &PostActions::updateStates);
  connect(explore_.savedViews(), &SavedViewsMenu::reportRequested, this, &PostActions::writeReportOfViews);
  connect(&explore_, &ExplorePage::drawn, this, &PostActions::updateStates);
}

void PostActions::addTo(QMenu& menu) const {
  menu.addActions({create, open, save, saveAs_, remove_});
  menu.addSeparator();
  menu.addActions({addFigure, insertValue});
  menu.addSeparator();
  menu.addActions({exportAll, share});
}

void PostActions::updateStates() {
  const bool isReady = client_.snapshot() != nullptr;
  for (QAction* action : {create, open}) action->setEnabled(isReady);
  for (QAction* action : {save, saveAs_, remove_, insertValue, exportAll, share})
    action->setEnabled(!client_.path().empty());
  const Drawing& drawing = explore_.drawing();
  addFigure->setEnabled(isReady && drawing.whyEmpty().empty() && (drawing.table || !drawing.chart.isEmpty()));
}

void PostActions::askForTemplate() {
  emit wanted();
  View view = explore_.viewWithRefs();
  // A click on a row to inspect it is no wish for a post on that result alone.
  if (view.pickedRefs.size() == 1) view.pickedRefs.clear();
  auto* dialog = new NewPostDialog(client_, view, page_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { client_.create(dialog->chosenText()); });
  dialog->open();
}

void PostActions::askForFile() {
  emit wanted();
  QFileDialog* dialog = newFileDialog(page_, tr("Open a post"), QFileDialog::ExistingFile, FileUse::Post,
                                      [this](const QStringList& paths) { client_.open(filePathOf(paths.front())); });
  dialog->setNameFilter(tr("Markdown (*.md *.markdown)"));
  dialog->open();
}

void PostActions::askForCopy() {
  QFileDialog* dialog = newFileDialog(
      page_, tr("Save the post as"), QFileDialog::AnyFile, FileUse::Post,
      [this](const QStringList& paths) { client_.create(editor_.markdown(), filePathOf(paths.front())); });
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter(tr("Markdown (*.md *.markdown)"));
  dialog->setDefaultSuffix("md");
  dialog->selectFile(QFile::decodeName(client_.path().filename().c_str()));
  dialog->open();
}

void PostActions::askForValue() {
  emit wanted();
  auto* dialog = new ValueDialog(client_, explore_.view(), page_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    editor_.insertPlainText(qtText(dialog->markdown()));
    editor_.setFocus();
  });
  dialog->open();
}

void PostActions::confirmDeletion() {
  auto* question =
      new QMessageBox(QMessageBox::Question, tr("Move to the trash"),
                      tr("Move %1 to the trash?").arg(qtText(client_.path().string())), QMessageBox::Cancel, page_);
  question->setTextFormat(Qt::PlainText);
  question->setAttribute(Qt::WA_DeleteOnClose);
  connect(question->addButton(tr("&Move to the trash"), QMessageBox::DestructiveRole), &QPushButton::clicked, &client_,
          &PostsClient::moveToTrash);
  question->open();
}

void PostActions::addShownFigure() {
  client_.ask(
      this,
      [view = explore_.viewWithRefs(), withIds = explore_.view()](const PostSources& sources) {
        const ResultIndex& index = *sources.explorer.snapshot();
        return figureBlock(withoutLocalPaths(view, index), !showsHistory(view) && shouldFollowReruns(withIds, index));
      },
      [this](const std::string& block) {
        if (client_.path().empty()) {
          client_.create(untitledPost + ("\n" + block));
          emit reported(tr("Added it to a new post, which is under Posts."), {});
        } else {
          editor_.insertBlock(block);
          emit changed();
          emit reported(tr("Added it to %1, which is under Posts.").arg(qtText(client_.path().filename().string())),
                        {});
        }
      });
}

void PostActions::askForExport(const CheckedPost& checked) {
  emit wanted();
  const auto error = std::ranges::find(checked.checks, PostCheck::Kind::Error, &PostCheck::kind);
  if (error != checked.checks.end()) {
    editor_.goToLine(error->line);
    emit failed(tr("The post cannot be exported yet. %1").arg(qtText(error->text)));
    return;
  }
  auto* dialog = new PostExportDialog(checked, page_);
  connect(dialog, &QDialog::accepted, this,
          [this, dialog, post = checked.post] { writeExport(post, dialog->request()); });
  dialog->open();
}

bool PostActions::tryExport(const QString& summary, const std::function<Exported()>& write) {
  try {
    Diagnostics details;
    for (const std::string& warning : write().warnings) details.push_back({.cause = warning});
    emit reported(details.empty() ? summary : summary + tr(" See the details before you publish."), details);
    return true;
  } catch (const Error& error) {
    emit failed(qtText(error.what()));
    return false;
  }
}

void PostActions::writeExport(const std::shared_ptr<const DrawnPost>& post, const PostExportRequest& request) {
  const auto write = [&] { return exportPost(*post, request, renderChartImage, renderPostPdf); };
  if (!tryExport(tr("Exported the post to %1.").arg(qtText(request.folder)), write)) return;
  client_.accept(post);
  emit changed();
}

void PostActions::writeReportOfViews(const std::vector<std::string>& names, const std::string& title,
                                     const std::string& folder) {
  client_.ask(
      this,
      [names, title, database = client_.databasePath()](const PostSources& sources) {
        return std::make_shared<const DrawnPost>(
            drawReport(names, title, {sources.explorer, sources.database, databaseBrand(database)}));
      },
      [this, folder, count = countOf(names.size(), "view")](const std::shared_ptr<const DrawnPost>& report) {
        tryExport(tr("Wrote %1 to report.md and report.html in %2.").arg(qtText(count), qtText(folder)),
                  [&] { return writeReport(*report, folder, ExportFormat::Png, renderChartImage); });
      });
}

}  // namespace pitwall
