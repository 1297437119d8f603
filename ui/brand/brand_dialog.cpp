#include "ui/brand/brand_dialog.h"

#include <QDialogButtonBox>
#include <QPointer>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <algorithm>

#include "app/services/brand_files.h"
#include "core/brand/brand_assets.h"
#include "core/brand/brand_limits.h"
#include "core/chart/highlight.h"
#include "core/formats/byte_source.h"
#include "core/model/spelling.h"
#include "core/rules/names.h"
#include "ui/brand/brand_form.h"
#include "ui/brand/brand_preview.h"
#include "ui/charts/brand_art.h"
#include "ui/explore/explore_page.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

QString brandFileFilter() { return BrandDialog::tr("Brand files (*.toml)"); }

std::string nameOfFile(const std::string& file) { return std::filesystem::path(file).filename(); }

std::string readChosenAsset(const std::string& file, std::size_t maxBytes) try {
  return readAll(fileSource(file), maxBytes);
} catch (const Error& error) {
  throw Error(nameOfFile(file) + ": " + error.cause(), error.nextStep());
}

}  // namespace

BrandDialog::BrandDialog(const std::string& databasePath, ExplorePage& page, QWidget* parent)
    : QDialog(parent),
      databasePath_(databasePath),
      page_(page),
      form_(new BrandForm),
      preview_(new BrandPreview(page.view().style)),
      warnings_(plainLabel()),
      status_(plainLabel()),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)),
      thread_(databasePath, [this](const std::string& message) {
        QMetaObject::invokeMethod(this, [this, message] { finishTask(qtText(message)); });
      }) {
  setWindowTitle(tr("Brand"));
  setAttribute(Qt::WA_DeleteOnClose);
  resize(QSize(1200, 680).boundedTo(screen()->availableSize() - QSize(20, 60)));
  form_->setFixedWidth(360);
  status_->setObjectName("brandStatus");
  warnings_->setObjectName("brandWarnings");
  warnings_->setAlignment(Qt::AlignTop);
  warnings_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  warnings_->setStyleSheet("color: " + ChartColours::matching(palette()).notice.name());
  auto* warningArea = new QScrollArea;
  warningArea->setAccessibleName(tr("Warnings"));
  warningArea->setFrameShape(QFrame::NoFrame);
  warningArea->setWidget(warnings_);
  warningArea->setWidgetResizable(true);
  auto* layout = new QGridLayout(this);
  layout->setHorizontalSpacing(16);
  layout->addWidget(form_, 0, 0);
  layout->addWidget(warningArea, 1, 0);
  layout->addWidget(preview_, 0, 1, 2, 1);
  layout->addWidget(status_, 2, 0, 1, 2);
  layout->addWidget(buttons_, 3, 0, 1, 2);
  layout->setRowStretch(1, 1);
  layout->setColumnStretch(1, 1);
  addButtons();

  refreshTimer_.setSingleShot(true);
  refreshTimer_.setInterval(60);
  connect(&refreshTimer_, &QTimer::timeout, this, &BrandDialog::refresh);
  connect(preview_, &BrandPreview::optionsChanged, &refreshTimer_, qOverload<>(&QTimer::start));
  connect(form_, &BrandForm::changed, this, [this] {
    buttons_->button(QDialogButtonBox::Ok)->setEnabled(form_->problem().isEmpty());
    refreshTimer_.start();
  });
  connect(form_, &BrandForm::logoWanted, this, [this] {
    chooseFile(tr("Choose a logo"), tr("Images (*.png *.svg)"), [this](const std::string& file) {
      editBrand(
          [file](Brand& brand) { brand.logo = logoAsset(nameOfFile(file), readChosenAsset(file, limits::logoBytes)); });
    });
  });
  connect(form_, &BrandForm::fontFileWanted, this, [this] {
    chooseFile(tr("Choose a font file"), tr("Fonts (*.ttf *.otf)"), [this](const std::string& file) {
      editBrand(
          [file](Brand& brand) { setFontFile(brand, nameOfFile(file), readChosenAsset(file, limits::fontBytes)); });
    });
  });
  page_.client().requestSubmitters([dialog = QPointer(this)](const std::vector<std::string>& names) {
    if (dialog == nullptr) return;
    dialog->submitters_ = names;
    dialog->form_->offerSubmitters(names);
  });
  editBrand(
      [databasePath](Brand& brand) {
        if (const BrandPtr own = databaseBrand(databasePath)) brand = *own;
      },
      [this] { modelFile_ = brandFileOf(databasePath_); });
}

void BrandDialog::addButtons() {
  const auto add = [this](const char* name, const QString& text, const std::function<void()>& onClicked) {
    QPushButton* button = buttons_->addButton(text, QDialogButtonBox::ResetRole);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, onClicked);
  };
  add("openBrand", tr("&Open a file…"), [this] {
    chooseFile(tr("Open a brand"), brandFileFilter(), [this](const std::string& file) { openFile(file); });
  });
  add("saveBrandCopy", tr("Save a cop&y…"), [this] { saveCopy(); });
  add("clearBrand", tr("C&lear all"), [this] { form_->setBrand({}); });
  buttons_->button(QDialogButtonBox::Ok)->setText(tr("&Save"));
  buttons_->button(QDialogButtonBox::Ok)->setDefault(true);
  connect(buttons_, &QDialogButtonBox::accepted, this, &BrandDialog::save);
  connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void BrandDialog::runTask(std::function<void()> work, std::function<void()> then) {
  form_->setEnabled(false);
  buttons_->setEnabled(false);
  thread_.post([this, work = std::move(work), then = std::move(then)](Database&) {
    work();
    QMetaObject::invokeMethod(this, [this, then] {
      finishTask({});
      then();
    });
  });
}

void BrandDialog::finishTask(const QString& status) {
  form_->setEnabled(true);
  buttons_->setEnabled(true);
  status_->setText(status);
}

void BrandDialog::chooseFile(const QString& title, const QString& filter,
                             const std::function<void(const std::string&)>& use) {
  QFileDialog* dialog = newFileDialog(this, title, QFileDialog::ExistingFile, FileUse::Brand,
                                      [use](const QStringList& paths) { use(filePathOf(paths.front())); });
  dialog->setNameFilters({filter, tr("All files (*)")});
  dialog->open();
}

void BrandDialog::editBrand(std::function<void(Brand&)> edit, std::function<void()> then) {
  const auto brand = std::make_shared<Brand>(form_->brand());
  runTask([brand, edit = std::move(edit)] { edit(*brand); },
          [this, brand, then = std::move(then)] {
            form_->setBrand(*brand);
            if (then) then();
          });
}

void BrandDialog::openFile(const std::string& file) {
  editBrand([file](Brand& brand) { brand = *loadBrand(file); }, [this, file] { modelFile_ = file; });
}

void BrandDialog::saveCopy() {
  if (!form_->problem().isEmpty()) return status_->setText(form_->problem());
  const auto saveAs = [this](const QStringList& paths) {
    const std::string file = filePathOf(paths.front());
    runTask([brand = form_->brand(), file,
             model = modelFile_] { saveBrand(brand, file, std::filesystem::exists(file) ? file : model); },
            [this, file] { status_->setText(tr("Saved %1, with any logo and font beside it.").arg(qtText(file))); });
  };
  QFileDialog* dialog =
      newFileDialog(this, tr("Save a copy of the brand"), QFileDialog::AnyFile, FileUse::Brand, saveAs);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter(brandFileFilter());
  dialog->setDefaultSuffix("toml");
  dialog->selectFile(brandFileName);
  dialog->open();
}

void BrandDialog::save() {
  const bool isEmpty = form_->brand() == Brand();
  runTask(
      [brand = form_->brand(), isEmpty, databasePath = databasePath_, model = modelFile_] {
        if (isEmpty) {
          clearDatabaseBrand(databasePath);
        } else {
          setDatabaseBrand(brand, databasePath, model);
        }
      },
      [this, isEmpty] {
        emit saved(isEmpty ? tr("Charts, tables and posts have Pitwall’s own look.")
                           : tr("Saved the brand. It applies to every chart, table and post."));
        accept();
      });
}

std::vector<std::string> BrandDialog::warningsAbout(const BrandPtr& brand) const {
  std::vector<std::string> warnings = brandArtWarnings(brand);
  const auto isOurs = [ours = canonicalSubmitter(brand->submitter)](const std::string& name) {
    return accepts(Field::Submitter, ours, name);
  };
  if (!brand->submitter.empty() && std::ranges::none_of(submitters_, isOurs))
    warnings.push_back("This database has no result of " + brand->submitter + ". " +
                       withSuggestion(brand->submitter, submitters_));
  std::ranges::move(brandWarnings(*brand), std::back_inserter(warnings));
  return warnings;
}

void BrandDialog::refresh() {
  const auto brand = std::make_shared<const Brand>(form_->brand());
  QStringList lines;
  if (!form_->problem().isEmpty()) lines << "⚠ " + form_->problem();
  for (const std::string& warning : warningsAbout(brand)) lines << "⚠ " + qtText(warning);
  warnings_->setText(lines.join("\n\n"));
  View view = page_.view();
  // A long list would push the logo and the source line out of sight.
  constexpr std::size_t previewedRows = 10;
  const ChartSpec& shown = page_.drawing().chart;
  if (!shown.hasColumns() && shown.rows.size() > 2 * previewedRows)
    view.chart.limit = std::min(view.chart.limit.value_or(previewedRows), previewedRows);
  if (preview_->highlightsOurs()) view.chart.highlight = {ourResults};
  page_.client().requestDrawing(std::move(view), brand, [preview = QPointer(preview_)](const Drawing& drawing) {
    if (preview != nullptr) preview->setDrawing(drawing);
  });
}

}  // namespace pitwall
