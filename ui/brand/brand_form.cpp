#include "ui/brand/brand_form.h"

#include <QPushButton>

#include "core/brand/brand_assets.h"
#include "core/brand/brand_limits.h"
#include "ui/brand/palette_field.h"
#include "ui/charts/brand_art.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

/// An entry of the list of fonts has its family as its data, and this role set if it stands for the font file.
constexpr int isFontFileRole = Qt::UserRole + 1;

QPushButton* newBrandFormButton(const char* objectName, const QString& text, const QString& description) {
  auto* button = new QPushButton(text);
  button->setObjectName(objectName);
  button->setAccessibleName(description);
  button->setAutoDefault(false);
  return button;
}

/// Adds a row whose first widget takes the spare width.
void addBrandFormRow(QFormLayout& form, const QString& title, const QList<QWidget*>& widgets, QWidget* buddy) {
  auto* label = new QLabel(title);
  label->setBuddy(buddy);
  auto* row = new QHBoxLayout;
  for (QWidget* widget : widgets) row->addWidget(widget, widget == widgets.front() ? 1 : 0);
  form.addRow(label, row);
}

}  // namespace

BrandForm::BrandForm(QWidget* parent)
    : QWidget(parent),
      submitter_(newChoiceBox("brandSubmitter", {})),
      palette_(new PaletteField),
      font_(newChoiceBox("brandFont", {})),
      logo_(plainLabel()),
      removeLogo_(newBrandFormButton("removeLogo", tr("Remove"), tr("Remove the logo"))),
      source_(newLineField("brandSource", "", tr("Such as Acme Labs · acme.example/benchmarks"))) {
  submitter_->setEditable(true);
  submitter_->setInsertPolicy(QComboBox::NoInsert);
  submitter_->lineEdit()->setPlaceholderText(tr("Whose results get the first colour"));
  for (QLineEdit* field : {submitter_->lineEdit(), source_}) field->setMaxLength(limits::brandTextCharacters);
  source_->setToolTip(tr("It stands under the source of the figures, which stays."));
  logo_->setObjectName("brandLogo");
  logo_->setWordWrap(false);
  for (QWidget* widget : QList<QWidget*>{submitter_, font_, logo_})
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QPushButton* chooseFont = newBrandFormButton("chooseFont", tr("File…"), tr("Choose a font file"));
  QPushButton* chooseLogo = newBrandFormButton("chooseLogo", tr("Choose…"), tr("Choose a logo"));

  auto* form = new QFormLayout(this);
  form->setContentsMargins({});
  form->setRowWrapPolicy(QFormLayout::WrapAllRows);
  addBrandFormRow(*form, tr("Our su&bmitter"), {submitter_}, submitter_);
  addBrandFormRow(*form, tr("&Palette"), {palette_}, palette_);
  addBrandFormRow(*form, tr("&Font"), {font_, chooseFont}, font_);
  addBrandFormRow(*form, tr("Lo&go"), {logo_, chooseLogo, removeLogo_}, chooseLogo);
  addBrandFormRow(*form, tr("Source li&ne"), {source_}, source_);

  connect(submitter_, &QComboBox::currentTextChanged, this, &BrandForm::changed);
  connect(palette_, &PaletteField::changed, this, &BrandForm::changed);
  connect(font_, &QComboBox::currentIndexChanged, this, &BrandForm::changed);
  connect(source_, &QLineEdit::textChanged, this, &BrandForm::changed);
  connect(chooseFont, &QPushButton::clicked, this, &BrandForm::fontFileWanted);
  connect(chooseLogo, &QPushButton::clicked, this, &BrandForm::logoWanted);
  connect(removeLogo_, &QPushButton::clicked, this, [this] {
    given_.logo.reset();
    showLogo();
    emit changed();
  });
  setBrand({});
}

void BrandForm::setBrand(const Brand& brand) {
  given_ = brand;
  submitter_->setEditText(qtText(brand.submitter));
  palette_->setColours(brand.palette);
  source_->setText(qtText(brand.sourceLine));
  showFont();
  showLogo();
  emit changed();
}

void BrandForm::showFont() {
  const QSignalBlocker blocker(font_);
  const QString family = qtText(given_.fontFamily);
  font_->clear();
  font_->addItem(tr("Pitwall’s own"), QString());
  if (given_.fontFile) {
    font_->addItem(tr("%1 (from its file)").arg(family), family);
    font_->setItemData(1, true, isFontFileRole);
  } else if (!family.isEmpty() && !installedFontFamilies().contains(family)) {
    font_->addItem(family, family);
  }
  for (const QString& installed : installedFontFamilies()) {
    if (isPlainFontName(installed.toStdString())) font_->addItem(installed, installed);
  }
  font_->setCurrentIndex(family.isEmpty() ? 0 : font_->findData(family));
}

void BrandForm::showLogo() {
  logo_->setText(given_.logo ? qtText(given_.logo->name) : tr("None; PNG or SVG"));
  logo_->setForegroundRole(given_.logo ? QPalette::WindowText : QPalette::PlaceholderText);
  removeLogo_->setEnabled(given_.logo.has_value());
}

Brand BrandForm::brand() const {
  return {.submitter = submitter_->currentText().simplified().toStdString(),
          .palette = palette_->colours(),
          .fontFamily = font_->currentData().toString().toStdString(),
          .fontFile = font_->currentData(isFontFileRole).toBool() ? given_.fontFile : std::nullopt,
          .logo = given_.logo,
          .sourceLine = source_->text().simplified().toStdString()};
}

QString BrandForm::problem() const { return palette_->problem(); }

void BrandForm::offerSubmitters(const std::vector<std::string>& names) {
  const QString typed = submitter_->currentText();
  for (const std::string& name : names) submitter_->addItem(qtText(name));
  submitter_->setCurrentIndex(submitter_->findText(typed));
  submitter_->setEditText(typed);
}

}  // namespace pitwall
