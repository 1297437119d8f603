#include "ui/brand/palette_field.h"

#include <QBoxLayout>
#include <QColorDialog>
#include <QRegularExpression>

#include "core/brand/palette.h"
#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

constexpr QSize swatchSize(20, 20);

QToolButton* newPaletteButton(const QString& objectName, const QString& text, const QString& description) {
  auto* button = new QToolButton;
  button->setObjectName(objectName);
  button->setText(text);
  button->setAccessibleName(description);
  button->setToolTip(description);
  button->setIconSize(swatchSize);
  button->setFixedSize(swatchSize + QSize(10, 10));
  return button;
}

}  // namespace

PaletteField::PaletteField(QWidget* parent)
    : QWidget(parent),
      codes_(newLineField("brandPalette", "", tr("Such as #1f63b5 #f28e2b, your own colour first"))),
      add_(newPaletteButton("addColour", "+", tr("Add a colour"))),
      remove_(newPaletteButton("removeColour", "−", tr("Remove the last colour"))) {
  codes_->setAccessibleName(tr("The palette's colours, in hexadecimal"));
  setFocusProxy(codes_);
  auto* buttons = new QHBoxLayout;
  buttons->setSpacing(3);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(codes_);
  column->addLayout(buttons);
  for (std::size_t index = 0; index < limits::brandColours; ++index) {
    QToolButton* swatch =
        newPaletteButton(QString("colour%1").arg(index + 1), "", tr("Change colour %1").arg(index + 1));
    connect(swatch, &QToolButton::clicked, this, [this, index] { pickColour(index); });
    buttons->addWidget(swatches_.emplace_back(swatch));
  }
  buttons->addWidget(add_);
  buttons->addWidget(remove_);
  buttons->addStretch();
  connect(add_, &QToolButton::clicked, this, [this] { pickColour(colours_.size()); });
  connect(remove_, &QToolButton::clicked, this, [this] { setColours({colours_.begin(), colours_.end() - 1}); });
  connect(codes_, &QLineEdit::textChanged, this, &PaletteField::readCodes);
  showSwatches();
}

void PaletteField::setColours(const std::vector<Rgb>& colours) {
  QStringList codes;
  for (const Rgb colour : colours) codes << qtText(hexOf(colour));
  codes_->setText(codes.join(' '));
}

void PaletteField::readCodes() {
  static const QRegularExpression separators(R"([\s,;"'\[\]]+)");
  colours_.clear();
  problem_.clear();
  for (const QString& word : codes_->text().split(separators, Qt::SkipEmptyParts)) {
    const std::optional<Rgb> colour = parseColour(word.toStdString());
    if (!colour) {
      problem_ = tr("\"%1\" is not a colour. Write it in hexadecimal, as in #1f63b5.").arg(word.left(30));
    } else if (colours_.size() == limits::brandColours) {
      problem_ = tr("A palette has at most %1 colours. Remove the last ones.").arg(limits::brandColours);
    } else {
      colours_.push_back(*colour);
    }
  }
  showSwatches();
  emit changed();
}

void PaletteField::showSwatches() {
  for (std::size_t index = 0; index < swatches_.size(); ++index) {
    swatches_[index]->setVisible(index < colours_.size());
    if (index >= colours_.size()) continue;
    QPixmap patch(swatchSize);
    patch.fill(qtColour(colours_[index]));
    swatches_[index]->setIcon(patch);
  }
  add_->setEnabled(colours_.size() < limits::brandColours);
  remove_->setEnabled(!colours_.empty());
}

void PaletteField::pickColour(std::size_t index) {
  const Rgb first = index < colours_.size() ? colours_[index] : completePalette(colours_, false).at(index);
  auto* dialog = new QColorDialog(qtColour(first), this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  const auto use = [this, index, before = colours_](const QColor& colour) {
    std::vector<Rgb> colours = before;
    colours.resize(std::max(colours.size(), index + 1));
    colours[index] = rgbOf(colour);
    setColours(colours);
  };
  connect(dialog, &QColorDialog::currentColorChanged, this, use);
  connect(dialog, &QColorDialog::colorSelected, this, use);
  connect(dialog, &QDialog::rejected, this, [this, before = codes_->text()] { codes_->setText(before); });
  dialog->open();
}

}  // namespace pitwall
