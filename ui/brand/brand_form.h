#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "core/brand/brand.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace pitwall {

class PaletteField;

/// The fields of a brand. It reads no files itself.
class BrandForm : public QWidget {
  Q_OBJECT

 public:
  explicit BrandForm(QWidget* parent = nullptr);

  void setBrand(const Brand& brand);
  Brand brand() const;
  /// Says why the fields do not make a brand yet, if they do not.
  QString problem() const;
  void offerSubmitters(const std::vector<std::string>& names);

 signals:
  void changed();
  void logoWanted();
  void fontFileWanted();

 private:
  void showFont();
  void showLogo();

  Brand given_;  ///< Holds the logo and the font file.
  QComboBox* submitter_;
  PaletteField* palette_;
  QComboBox* font_;
  QLabel* logo_;
  QPushButton* removeLogo_;
  QLineEdit* source_;
};

}  // namespace pitwall
