#pragma once

#include <QWidget>
#include <vector>

#include "core/brand/brand.h"

class QLineEdit;
class QToolButton;

namespace pitwall {

/// Edits a palette: a button for each colour, and their codes as text, for pasting and reordering.
class PaletteField : public QWidget {
  Q_OBJECT

 public:
  explicit PaletteField(QWidget* parent = nullptr);

  void setColours(const std::vector<Rgb>& colours);
  /// The colours of the text, without the words that are none.
  const std::vector<Rgb>& colours() const { return colours_; }
  /// Says what is wrong with the text, if anything is.
  const QString& problem() const { return problem_; }

 signals:
  void changed();

 private:
  void readCodes();
  void showSwatches();
  /// An index after the last colour adds one.
  void pickColour(std::size_t index);

  QLineEdit* codes_;
  QToolButton* add_;
  QToolButton* remove_;
  std::vector<QToolButton*> swatches_;
  std::vector<Rgb> colours_;
  QString problem_;
};

}  // namespace pitwall
