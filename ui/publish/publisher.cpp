#include "ui/publish/publisher.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

#include "app/services/library.h"
#include "core/model/text.h"
#include "core/view/view_options.h"
#include "ui/charts/chart_image.h"
#include "ui/explore/explore_page.h"
#include "ui/publish/chart_export_dialog.h"
#include "ui/publish/table_export_dialog.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

QString exportSummary(const Exported& outcome) {
  const QString file = qtText(outcome.files.front());
  if (outcome.files.size() == 1) return Publisher::tr("Exported %1.").arg(file);
  if (outcome.files.size() == 2) return Publisher::tr("Exported %1, with its footnote beside it.").arg(file);
  return Publisher::tr("Exported %1, with its footnote, alt text and data beside it.").arg(file);
}

}  // namespace

Publisher::Publisher(ExplorePage& page, const std::string& databasePath)
    : QObject(&page),
      page_(page),
      database_(isUsualDatabase(databasePath) ? "" : storedPath(databasePath)),
      export_(newAction(this, "export", tr("&Export…"), Qt::CTRL | Qt::Key_E,
                        [this] { whenDrawn(&Publisher::openDialog); })),
      copyImage_(newAction(this, "copyChart", tr("Copy chart as &image"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                           [this] { whenDrawn(&Publisher::copyImage); })),
      copyCommand_(
          newAction(this, "copyAsCommand", tr("Copy view as co&mmand"), Qt::CTRL | Qt::SHIFT | Qt::Key_M, [this] {
            const View view = page_.viewWithRefs();
            const QString command =
                qtText(commandFor(view, view.kindName() + (view.table ? ".md" : ".png"), database_));
            QGuiApplication::clipboard()->setText(command);
            emit reported(tr("Copied: %1").arg(command.size() > 300 ? command.first(300) + "…" : command), {});
          })) {
  export_->setIconText(tr("Export…"));
  const auto updateActions = [this] {
    const Drawing& drawing = page_.drawing();
    const bool hasContent = drawing.whyEmpty().empty() && (drawing.table || !drawing.chart.isEmpty());
    export_->setEnabled(hasContent);
    copyCommand_->setEnabled(hasContent);
    copyImage_->setEnabled(hasContent && !drawing.table);
  };
  updateActions();
  connect(&page, &ExplorePage::drawn, this, updateActions);
  page.addFigureButton(export_, true);
  page.addActions({copyImage_, copyCommand_, export_});
}

void Publisher::whenDrawn(void (Publisher::*action)()) {
  emit page_.wanted();
  if (page_.client().isSettled()) return (this->*action)();
  connect(&page_, &ExplorePage::drawn, this, action, Qt::SingleShotConnection);
}

void Publisher::openDialog() {
  const Drawing& drawing = page_.drawing();
  if (!export_->isEnabled()) return;
  ExportDialog* dialog =
      drawing.table
          ? static_cast<ExportDialog*>(new TableExportDialog(*drawing.table, page_.viewWithRefs(), database_, &page_))
          : new ChartExportDialog(drawing.chart, page_.viewWithRefs(), database_, &page_);
  connect(dialog, &QDialog::finished, this, [this, dialog] { page_.adoptWording(dialog->view()); });
  connect(dialog, &ExportDialog::exported, this,
          [this](const Exported& outcome) { report(exportSummary(outcome), outcome.warnings); });
  dialog->open();
}

void Publisher::copyImage() {
  if (!copyImage_->isEnabled()) return;
  const View& view = page_.view();
  ChartSpec spec = page_.drawing().chart;
  applyZoom(spec, view.chart.zoom);
  applyWording(spec, view.chart);
  try {
    QGuiApplication::clipboard()->setImage(renderChartPixels(spec, view.style, view.style.pixelRatio).image);
    report(tr("Copied the chart. To publish it you also need its footnote, which you can copy under Export."),
           spec.author.paragraphs());
  } catch (const Error& error) {
    emit failed(qtText(error.what()));
  }
}

void Publisher::report(const QString& summary, const std::vector<std::string>& warnings) {
  Diagnostics details;
  for (const std::string& warning : warnings) details.push_back({.severity = Severity::Warning, .cause = warning});
  emit reported(details.empty() ? summary : summary + tr(" See the details before you publish."), details);
}

}  // namespace pitwall
