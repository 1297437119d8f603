#include "ui/explore/view_canvas.h"

#include <QAction>
#include <QPushButton>
#include <QVBoxLayout>
#include <utility>

#include "core/chart/build_chart.h"
#include "core/model/text.h"
#include "ui/charts/chart_view.h"
#include "ui/explore/table_view.h"
#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

/// Changes the view, and returns what to call that; empty if there is nothing left to try.
QString widen(View& view, ResultRefs rows) {
  const auto isChart = [&view](ChartKind kind) { return !view.table && view.chart.kind == kind; };
  const auto dropSingle = [&view](Field field) {
    return view.filter.chosen(field).size() == 1 && view.filter.values.erase(field) > 0;
  };
  if (!view.picked.empty())
    std::erase_if(rows, [&view](const Result* result) { return !view.picked.contains(result->id); });
  // Nearly every filter holds times to train. One who asks for another chart of those wants other results instead.
  if (const auto other = chartInsteadOf(view.chart.kind, rows);
      !view.table && other && other != ChartKind::TimeToTrain) {
    view.chart = {.kind = *other};
    return ViewCanvas::tr("Show %1").arg(qtText(lowercase(titleOf(*other))));
  }
  if (isChart(ChartKind::Convergence) && view.chart.progress != Progress::Split) {
    view.chart.progress = Progress::Split;
    return ViewCanvas::tr("Show where the time went");
  }
  if (!std::exchange(view.picked, {}).empty()) return ViewCanvas::tr("Use all rows, not only the selected ones");
  if (isChart(ChartKind::Scaling) && (dropSingle(Field::Accelerators) || dropSingle(Field::Nodes)))
    return ViewCanvas::tr("Include all sizes");
  if (isChart(ChartKind::Rounds) && dropSingle(Field::Round)) return ViewCanvas::tr("Include all rounds");
  return std::exchange(view.filter, {}).isEmpty() ? QString() : ViewCanvas::tr("Clear the filters");
}

}  // namespace

ViewCanvas::ViewCanvas(QWidget* parent)
    : QStackedWidget(parent),
      chart_(new ChartView),
      table_(new TableView),
      whyEmpty_(plainLabel()),
      remedy_(new QPushButton) {
  zoomActions_ = {
      newAction(this, "zoomOut", tr("Zoom &out"), QKeySequence::ZoomOut, [this] { chart_->zoomBy(1 / 1.5); }),
      newAction(this, "zoomIn", tr("Zoom &in"), QKeySequence::ZoomIn, [this] { chart_->zoomBy(1.5); }),
      newAction(this, "zoomReset", tr("Reset &zoom"), Qt::CTRL | Qt::Key_0, [this] { chart_->resetZoom(); })};
  zoomActions_[0]->setIconText("−");
  zoomActions_[1]->setIconText("+");
  zoomActions_[1]->setToolTip(tr("Zoom in. Ctrl+wheel zooms too, and dragging pans."));
  zoomActions_[2]->setIconText(tr("Fit"));
  whyEmpty_->setObjectName("whyEmpty");
  whyEmpty_->setFont(chartFont(14));
  whyEmpty_->setAlignment(Qt::AlignCenter);
  remedy_->setObjectName("remedy");
  auto* empty = new QWidget;
  empty->setBackgroundRole(QPalette::Base);
  empty->setAutoFillBackground(true);
  auto* layout = new QVBoxLayout(empty);
  layout->setContentsMargins(60, 0, 60, 0);
  layout->setSpacing(14);
  layout->addStretch();
  layout->addWidget(whyEmpty_);
  layout->addWidget(remedy_, 0, Qt::AlignHCenter);
  layout->addStretch();
  addWidget(chart_);
  addWidget(table_);
  addWidget(empty);
  connect(remedy_, &QPushButton::clicked, this, [this] { emit viewRequested(remedied_); });
}

void ViewCanvas::setDrawing(const Drawing& drawing, const View& view, const ResultRefs& rows) {
  const bool isEmpty = !drawing.whyEmpty().empty();
  setCurrentIndex(isEmpty ? 2 : drawing.table ? 1 : 0);
  chart_->setSpec(drawing.chart, view.chart);
  if (isEmpty) {
    whyEmpty_->setText(qtText(drawing.whyEmpty()));
    remedied_ = view;
    remedy_->setText(widen(remedied_, rows));
    remedy_->setVisible(!remedy_->text().isEmpty());
  } else if (drawing.table) {
    TableSpec table = *drawing.table;
    if (!view.chart.title.empty()) table.title = view.chart.title;
    table_->setSpec(table);
  }
}

}  // namespace pitwall
