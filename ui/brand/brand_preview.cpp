#include "ui/brand/brand_preview.h"

#include <QCheckBox>
#include <QScrollArea>
#include <QScrollBar>
#include <QStackedWidget>
#include <algorithm>

#include "core/model/diagnostic.h"
#include "ui/charts/chart_image.h"
#include "ui/explore/table_view.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {

BrandPreview::BrandPreview(const ImageStyle& style, QWidget* parent)
    : QWidget(parent),
      style_(style),
      theme_(newChoiceBox("previewTheme", {"On light", "On dark"})),
      highlight_(new QCheckBox(tr("&Highlight our results"))),
      pages_(new QStackedWidget),
      area_(new QScrollArea),
      picture_(plainLabel()),
      table_(new TableView) {
  theme_->setAccessibleName(tr("The preview's background"));
  theme_->setCurrentIndex(style.theme == ImageTheme::Dark ? 1 : 0);
  highlight_->setObjectName("previewHighlight");
  picture_->setObjectName("brandPicture");
  picture_->setAlignment(Qt::AlignCenter);
  table_->setObjectName("brandTable");
  table_->setTextInteractionFlags(Qt::NoTextInteraction);
  area_->setAccessibleName(tr("Preview"));
  area_->setWidget(picture_);
  area_->setWidgetResizable(true);
  area_->setBackgroundRole(QPalette::Mid);
  area_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  pages_->addWidget(area_);
  pages_->addWidget(table_);
  auto* options = new QHBoxLayout;
  options->addWidget(new QLabel(tr("Preview")));
  options->addWidget(theme_);
  options->addWidget(highlight_);
  options->addStretch();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addLayout(options);
  column->addWidget(pages_, 1);
  connect(theme_, &QComboBox::currentIndexChanged, this, &BrandPreview::showChart);
  connect(highlight_, &QCheckBox::toggled, this, &BrandPreview::optionsChanged);
}

bool BrandPreview::highlightsOurs() const { return highlight_->isChecked(); }

void BrandPreview::setDrawing(Drawing drawing) {
  drawing_ = std::move(drawing);
  const bool isTable = drawing_.table && drawing_.whyEmpty().empty();
  theme_->setEnabled(!isTable);
  pages_->setCurrentIndex(isTable ? 1 : 0);
  if (isTable) return table_->setSpec(*drawing_.table);
  showChart();
}

void BrandPreview::showChart() {
  if (drawing_.chart.isEmpty()) return picture_->setText(tr("To see a preview here, open a chart or a table first."));
  constexpr double leastScale = 0.6;
  style_.theme = theme_->currentIndex() == 1 ? ImageTheme::Dark : ImageTheme::Light;
  const QSizeF room = area_->size() - QSize(area_->verticalScrollBar()->sizeHint().width() + 12, 12);
  const double fitsWidth = room.width() / style_.size.width;
  try {
    ChartPixels pixels = renderChartPixels(drawing_.chart, style_, fitsWidth * devicePixelRatio());
    // A tall chart shrinks as far as it stays legible, so that its logo and source line are in sight too.
    const double scale = std::max(room.height() / pixels.size.height(), leastScale * fitsWidth);
    if (scale < fitsWidth) pixels = renderChartPixels(drawing_.chart, style_, scale * devicePixelRatio());
    pixels.image.setDevicePixelRatio(devicePixelRatio());
    picture_->setPixmap(QPixmap::fromImage(pixels.image));
  } catch (const Error& error) {
    picture_->setText(qtText(error.what()));
  }
}

void BrandPreview::resizeEvent(QResizeEvent* event) {
  QWidget::resizeEvent(event);
  emit optionsChanged();
}

}  // namespace pitwall
