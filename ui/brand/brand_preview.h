#pragma once

#include <QWidget>

#include "app/services/explorer.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QScrollArea;
class QStackedWidget;

namespace pitwall {

class TableView;

/// Shows a chart as it would be exported, in either theme, or a table.
class BrandPreview : public QWidget {
  Q_OBJECT

 public:
  explicit BrandPreview(const ImageStyle& style, QWidget* parent = nullptr);

  void setDrawing(Drawing drawing);
  /// True if the user wants to see the brand's submitter highlighted.
  bool highlightsOurs() const;

 signals:
  /// Asks for a new drawing.
  void optionsChanged();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void showChart();

  ImageStyle style_;
  Drawing drawing_;
  QComboBox* theme_;
  QCheckBox* highlight_;
  QStackedWidget* pages_;
  QScrollArea* area_;
  QLabel* picture_;
  TableView* table_;
};

}  // namespace pitwall
