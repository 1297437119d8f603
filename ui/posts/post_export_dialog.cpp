#include "ui/posts/post_export_dialog.h"

#include <QCheckBox>
#include <QPushButton>
#include <algorithm>

#include "core/analysis/figures.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

QString checkSummaryOf(const std::vector<PostCheck>& checks) {
  std::vector<std::string> counts;
  const auto add = [&](PostCheck::Kind kind, const char* noun, const char* suffix) {
    if (const auto count = std::ranges::count(checks, kind, &PostCheck::kind); count > 0)
      counts.push_back(countOf(count, noun) + suffix);
  };
  add(PostCheck::Kind::Changed, "changed figure", "");
  add(PostCheck::Kind::Rule, "notice", " on MLCommons' rules");
  add(PostCheck::Kind::Caution, "caution", "");
  if (counts.empty()) return PostExportDialog::tr("The check before publishing has found nothing.");
  return PostExportDialog::tr("The check before publishing still lists %1.").arg(qtText(listInWords(counts)));
}

}  // namespace

PostExportDialog::PostExportDialog(const CheckedPost& checked, QWidget* parent)
    : QDialog(parent),
      folder_(newLineField("postFolder",
                           std::filesystem::path(checked.post->path).replace_extension().string() + "-export", {})),
      images_(newChoiceBox("postImages", {"PNG", "SVG"})) {
  QFormLayout* form = setUpFormDialog(*this, tr("Export the post"), checkSummaryOf(checked.checks), tr("Export"));
  folder_->setMinimumWidth(420);
  auto* choose = new QPushButton(tr("C&hoose…"));
  choose->setAutoDefault(false);
  auto* place = new QHBoxLayout;
  place->addWidget(folder_, 1);
  place->addWidget(choose);
  form->addRow(tr("Folder"), place);
  folder_->setAccessibleName(tr("Folder"));
  using enum PostFormat;
  for (const auto& [format, title] : {std::pair(Markdown, tr("&Markdown, with its images")),
                                      {Html, tr("One self-contained HTML &page")},
                                      {Fragment, tr("An HTML &fragment for a CMS, with its images")},
                                      {Pdf, tr("P&DF")}}) {
    auto* box = formats_[format] = new QCheckBox(title);
    box->setObjectName("format-" + qtText(nameOf(format)));
    box->setChecked(true);
    form->addRow(format == Markdown ? tr("Formats") : QString(), box);
    connect(box, &QCheckBox::toggled, this, &PostExportDialog::updateButton);
  }
  form->addRow(tr("&Charts as"), images_);
  connect(folder_, &QLineEdit::textChanged, this, &PostExportDialog::updateButton);
  connect(choose, &QPushButton::clicked, this, [this] {
    newFileDialog(this, tr("Export into"), QFileDialog::Directory, FileUse::Export, [this](const QStringList& paths) {
      folder_->setText(paths.front());
    })->open();
  });
}

void PostExportDialog::updateButton() {
  acceptButtonOf(*this)->setEnabled(!request().folder.empty() && !request().formats.empty());
}

PostExportRequest PostExportDialog::request() const {
  PostExportRequest chosen{.folder = withoutTilde(filePathOf(folder_->text().trimmed())),
                           .formats = {},
                           .imageFormat = images_->currentIndex() == 0 ? ExportFormat::Png : ExportFormat::Svg};
  for (const auto& [format, box] : formats_) {
    if (box->isChecked()) chosen.formats.insert(format);
  }
  return chosen;
}

}  // namespace pitwall
