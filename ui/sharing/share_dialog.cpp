#include "ui/sharing/share_dialog.h"

#include <QCheckBox>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QTextBrowser>
#include <QVBoxLayout>
#include <algorithm>

#include "app/posts/post_contents.h"
#include "app/services/saved_views.h"
#include "app/sharing/post_identity.h"
#include "core/analysis/figures.h"
#include "core/bundle/bundle_names.h"
#include "core/model/text.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

enum ShareChoice { ShareEverything, ShareFiltered, ShareSelected, ShareNeeded };

constexpr int documentNameRole = Qt::UserRole;
constexpr int isPostRole = Qt::UserRole + 1;
constexpr const char* lastBundleNameSetting = "share/name";

std::string documentNameOf(const QListWidgetItem& item) {
  return item.data(documentNameRole).toByteArray().toStdString();
}

QSettings windowSettings() { return {QSettings::IniFormat, QSettings::UserScope, "pitwall", "window"}; }

}  // namespace

ShareDialog::ShareDialog(const std::string& databasePath, const View& shown, const QString& post, QWidget* parent)
    : QDialog(parent),
      request_{.chosen = {.filter = shown.filter}},
      picked_(shown.picked),
      name_(newLineField("bundleName", windowSettings().value(lastBundleNameSetting).toString().toStdString(),
                         tr("Such as your name, or the project's"))),
      scopes_(new QComboBox),
      documents_(new QListWidget),
      brand_(new QCheckBox(tr("The &brand"))),
      logs_(new QCheckBox(tr("The results' &logs"))),
      contents_(new QTextBrowser),
      status_(plainLabel()),
      worker_(databasePath, [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] { showProblem(qtText(printable(message))); });
      }) {
  setObjectName("shareDialog");
  QFormLayout* form = setUpFormDialog(
      *this, tr("Share"),
      tr("Pitwall writes one file, which a colleague imports to see the same results and draw the same figures."),
      tr("Save…"));
  contents_->setObjectName("bundleContents");
  contents_->setAccessibleName(tr("What the file holds"));
  contents_->setOpenLinks(false);
  contents_->document()->setDocumentMargin(10);
  status_->setObjectName("shareStatus");
  auto* summary = new QVBoxLayout;
  summary->setSpacing(6);
  summary->addWidget(plainLabel(tr("What the file holds")));
  summary->addWidget(contents_, 1);
  auto* sides = new QHBoxLayout;
  sides->setSpacing(18);
  sides->addWidget(choices_ = createChoices());
  sides->addLayout(summary, 1);
  form->addRow(sides);
  form->addRow(status_);
  setMinimumWidth(860);
  contents_->setMinimumHeight(380);
  name_->setFocus();

  const std::filesystem::path postPath = filePathOf(post);
  scopes_->setCurrentIndex(scopes_->findData(post.isEmpty() ? ShareEverything : ShareNeeded));
  brand_->setChecked(post.isEmpty());
  if (!post.isEmpty()) {
    request_.views.emplace();
    request_.posts = std::vector{postPath};
  }
  connect(name_, &QLineEdit::textChanged, this, &ShareDialog::replan);
  connect(scopes_, &QComboBox::currentIndexChanged, this, &ShareDialog::chooseScope);
  connect(documents_, &QListWidget::itemChanged, this, &ShareDialog::takeTickedDocuments);
  for (QCheckBox* box : {brand_, logs_}) connect(box, &QCheckBox::toggled, this, &ShareDialog::replan);
  worker_.post([this, postPath](Database& database) {
    std::vector<std::filesystem::path> posts = postsOf(database.path());
    if (!postPath.empty() && std::ranges::count(posts, postPath) == 0) posts.insert(posts.begin(), postPath);
    std::vector<ListedPost> listed;
    listed.reserve(posts.size());
    for (const std::filesystem::path& path : posts) listed.push_back({path, pathAmongPosts(path, database.path())});
    QMetaObject::invokeMethod(this, [this, views = savedViewNames(database), listed] { listDocuments(views, listed); });
  });
  replan();
}

ShareDialog::~ShareDialog() {
  closing_.request_stop();
  ++newestRequest_;
}

QWidget* ShareDialog::createChoices() {
  auto* choices = new QWidget;
  choices->setFixedWidth(330);
  auto* layout = new QVBoxLayout(choices);
  layout->setContentsMargins({});
  layout->setSpacing(6);
  const auto addLabel = [layout](const QString& text, QWidget* buddy) {
    auto* label = new QLabel(text);
    label->setBuddy(buddy);
    if (layout->count() > 0) layout->addSpacing(8);
    layout->addWidget(label);
  };
  addLabel(tr("&Name of this source, as your colleague will see it"), name_);
  layout->addWidget(name_);
  addLabel(tr("&Results"), scopes_);
  scopes_->setObjectName("shareScope");
  scopes_->addItem(tr("All that you imported, measured or edited"), ShareEverything);
  scopes_->addItem(tr("Those that pass the filter"), ShareFiltered);
  if (!picked_.empty()) scopes_->addItem(tr("The selected rows"), ShareSelected);
  scopes_->addItem(tr("Only those of the ticked posts and views"), ShareNeeded);
  layout->addWidget(scopes_);
  addLabel(tr("&Posts and views"), documents_);
  documents_->setObjectName("sharedDocuments");
  documents_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  documents_->setTextElideMode(Qt::ElideMiddle);
  layout->addWidget(documents_, 1);
  brand_->setObjectName("shareBrand");
  brand_->setToolTip(tr("A post always takes along the brand that it uses"));
  logs_->setObjectName("shareLogs");
  logs_->setToolTip(tr("Likely secrets and local paths are masked in them"));
  layout->addWidget(brand_);
  layout->addWidget(logs_);
  return choices;
}

void ShareDialog::listDocuments(const std::vector<std::string>& views, const std::vector<ListedPost>& posts) {
  const QSignalBlocker blocker(documents_);
  const auto add = [this](const QString& label, const std::string& name, bool isPost, bool isTicked) {
    auto* item = new QListWidgetItem(label, documents_);
    item->setToolTip(plainTooltip(qtText(printable(name))));
    item->setData(documentNameRole, QByteArray::fromStdString(name));
    item->setData(isPostRole, isPost);
    item->setCheckState(isTicked ? Qt::Checked : Qt::Unchecked);
  };
  for (const auto& [post, label] : posts) {
    add(tr("Post: %1").arg(qtText(printable(label))), post, true,
        request_.posts && std::ranges::count(*request_.posts, post) > 0);
  }
  for (const std::string& view : views) add(tr("View: %1").arg(qtText(view)), view, false, false);
  if (documents_->count() == 0) (new QListWidgetItem(tr("You have none yet."), documents_))->setFlags(Qt::NoItemFlags);
}

void ShareDialog::chooseScope() {
  if (scopes_->currentData().toInt() == ShareNeeded) return takeTickedDocuments();
  // Otherwise a post that stayed ticked would bring along results that the user has just left out.
  request_.views.reset();
  request_.posts.reset();
  replan();
}

void ShareDialog::takeTickedDocuments() {
  request_.views.emplace();
  request_.posts.emplace();
  for (int row = 0; row < documents_->count(); ++row) {
    const QListWidgetItem& item = *documents_->item(row);
    if (item.checkState() != Qt::Checked) continue;
    if (item.data(isPostRole).toBool()) {
      request_.posts->emplace_back(documentNameOf(item));
    } else {
      request_.views->push_back(documentNameOf(item));
    }
  }
  replan();
}

void ShareDialog::replan() {
  const int choice = scopes_->currentData().toInt();
  request_.name = toPlainName(name_->text().toStdString());
  request_.scope = choice == ShareEverything ? ShareScope::Everything : ShareScope::Chosen;
  if (choice == ShareNeeded) request_.scope = ShareScope::Needed;
  request_.chosen.picked = choice == ShareSelected ? picked_ : std::set<ResultId>();
  request_.withBrand = brand_->isChecked();
  request_.withLogs = logs_->isChecked();
  plan_.reset();
  acceptButtonOf(*this)->setEnabled(false);
  worker_.post([this, request = request_, number = ++newestRequest_](Database& database) {
    if (number != newestRequest_) return;
    auto plan = std::make_shared<const SharePlan>(planShare(database, request));
    QMetaObject::invokeMethod(this, [this, number, plan, summary = summaryOf(*plan)] {
      if (number == newestRequest_) showPlan(plan, summary);
    });
  });
}

void ShareDialog::showPlan(std::shared_ptr<const SharePlan> plan, const std::vector<ShareSummaryLine>& summary) {
  plan_ = std::move(plan);
  const bool hasName = !name_->text().trimmed().isEmpty();
  const auto html = [](const std::string& text) { return qtText(escapeHtml(printable(text))); };
  QString page = "<table cellspacing='0' cellpadding='4'>";
  for (const auto& [topic, text] : summary) {
    const bool lacksName = topic == summary.front().topic && !hasName;
    page += "<tr><td style='white-space:nowrap; padding-right:14px'><b>" + html(topic) + "</b></td><td>" +
            (lacksName ? tr("none yet") : html(text)) + "</td></tr>";
  }
  page += "</table>";
  for (const std::string& warning : plan_->warnings) page += "<p>⚠ " + html(warning) + "</p>";
  contents_->setHtml(page);

  const QSignalBlocker blocker(documents_);
  for (int row = 0; row < documents_->count(); ++row) {
    QListWidgetItem& item = *documents_->item(row);
    if (!item.flags().testFlag(Qt::ItemIsEnabled)) continue;
    const std::string name = documentNameOf(item);
    const auto count = item.data(isPostRole).toBool()
                           ? std::ranges::count(plan_->posts, std::filesystem::path(name))
                           : std::ranges::count(plan_->manifest.views, name, &BundledView::name);
    item.setCheckState(count > 0 ? Qt::Checked : Qt::Unchecked);
  }
  status_->setText(hasName ? ""
                           : tr("Enter a name. A later bundle of the same name updates this one for your colleague."));
  if (plan_->isEmpty())
    status_->setText(tr("There is nothing to share. Choose other results, or tick a post or a view."));
  acceptButtonOf(*this)->setEnabled(hasName && !plan_->isEmpty());
}

void ShareDialog::showProblem(const QString& text) {
  status_->setText("⚠ " + text);
  choices_->setEnabled(true);
  if (!plan_) contents_->clear();
  acceptButtonOf(*this)->setEnabled(plan_ != nullptr);
}

void ShareDialog::accept() {
  if (!plan_) return;
  QFileDialog* dialog = newFileDialog(this, tr("Save the bundle"), QFileDialog::AnyFile, FileUse::Bundle,
                                      [this](const QStringList& paths) { write(paths.front()); });
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter(tr("Pitwall bundles (*.pitwall)"));
  dialog->setDefaultSuffix("pitwall");
  dialog->selectFile(qtText(plan_->manifest.name) + ".pitwall");
  dialog->open();
}

void ShareDialog::write(const QString& file) {
  if (!plan_) return;
  windowSettings().setValue(lastBundleNameSetting, name_->text());
  choices_->setEnabled(false);
  acceptButtonOf(*this)->setEnabled(false);
  status_->setText(tr("Writing %1…").arg(file));
  worker_.post([this, plan = plan_, file](Database&) {
    const std::string size =
        formatBytes(static_cast<double>(writeBundle(*plan, filePathOf(file), closing_.get_token())));
    QMetaObject::invokeMethod(this, [this, file, size] {
      emit written(tr("Wrote %1 (%2).").arg(file, qtText(size)));
      QDialog::accept();
    });
  });
}

}  // namespace pitwall
