#include "ui/runs/run_monitor.h"

#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScrollBar>
#include <QTabWidget>
#include <QVBoxLayout>
#include <cmath>
#include <ranges>
#include <utility>

#include "app/runs/run_notices.h"
#include "core/analysis/figures.h"
#include "core/analysis/statistics.h"
#include "core/model/text.h"
#include "core/posix/clock.h"
#include "ui/charts/live_chart.h"
#include "ui/explore/log_viewer.h"
#include "ui/qt_text.h"
#include "ui/runs/form_parts.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

constexpr std::ptrdiff_t stepsForEstimate = 20;
constexpr int maxLogLines = 400;
constexpr std::size_t maxLogLineLength = 500;

}  // namespace

RunMonitor::RunMonitor(QWidget* parent)
    : QWidget(parent),
      figures_(plainLabel()),
      progress_(new QProgressBar),
      charts_{new LiveChart(tr("Loss"), 1), new LiveChart(tr("Samples per second"), 0),
              new LiveChart(tr("Quality"), 2)},
      nodes_(newTextTable(
          "runNodeStates", tr("The run's nodes"),
          {tr("Node"), tr("State"), tr("GPUs"), tr("Use"), tr("Memory"), tr("Hottest"), tr("Power"), tr("Message")})),
      trials_(new QPlainTextEdit),
      nothingLogged_(form::newHint(tr("This run ended before it logged any progress. Its output is under Log."))),
      log_(new QPlainTextEdit) {
  trials_->setObjectName("runTrials");
  trials_->setAccessibleName(tr("What has been measured so far"));
  trials_->setReadOnly(true);
  nothingLogged_->setObjectName("nothingLogged");
  nothingLogged_->setAlignment(Qt::AlignCenter);
  figures_->setObjectName("runFigures");
  figures_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  progress_->setAccessibleName(tr("Progress"));
  charts_[0]->setObjectName("lossChart");
  charts_[2]->setObjectName("accuracyChart");
  nodes_->setToolTip(tr("Double-click a node to open its log"));
  log_->setObjectName("runLog");
  log_->setAccessibleName(tr("The first rank's latest output"));
  log_->setReadOnly(true);
  log_->setMaximumBlockCount(maxLogLines);
  log_->setLineWrapMode(QPlainTextEdit::NoWrap);
  log_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  auto* curves = new QWidget;
  auto* row = new QHBoxLayout(curves);
  row->setContentsMargins({});
  for (LiveChart* chart : charts_) row->addWidget(chart, 1);
  row->addWidget(trials_, 1);
  row->addWidget(nothingLogged_, 1);
  auto* tabs = new QTabWidget;
  tabs->setObjectName("runTabs");
  tabs->setDocumentMode(true);
  tabs->addTab(curves, tr("Progress"));
  tabs->addTab(nodes_, tr("Nodes"));
  tabs->addTab(log_, tr("Log"));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(figures_);
  layout->addWidget(progress_);
  layout->addWidget(tabs, 1);
  connect(nodes_, &QTableWidget::cellActivated, this, &RunMonitor::openLogOfNode);
}

void RunMonitor::setLaunch(const Launch& launch) {
  const Launch before = std::exchange(launch_, launch);
  if (before.id != launch.id) {
    standing_ = {};
    resetToRepeat(0);
  } else if (before.status.state != launch.status.state) {
    showCurves();
  }
  showFigures();
}

void RunMonitor::resetToRepeat(int repeat) {
  repeat_ = repeat;
  seen_ = {};
  curves_ = {};
  firstPointMs_.reset();
  latestMinute_ = 0;
  log_->clear();
  showCurves();
}

void RunMonitor::addUpdate(const RunUpdate& runUpdate) {
  if (runUpdate.id != launch_.id) return;
  if (runUpdate.nodes.empty()) resetToRepeat(0);
  for (const RunTail::Chunk& chunk : runUpdate.chunks) addChunk(chunk);
  if (!runUpdate.chunks.empty()) showCurves();
  standing_ = runUpdate.standing;
  showNodes(runUpdate.nodes);
  showFigures();
}

void RunMonitor::addChunk(const RunTail::Chunk& chunk) {
  if (chunk.repeat != repeat_) resetToRepeat(chunk.repeat);
  const LiveUpdate& update = chunk.update;

  seen_.notices.insert(seen_.notices.end(), update.notices.begin(), update.notices.end());
  if (!seen_.startMs) seen_.startMs = update.startMs;
  addToCurves(update);
  if (!update.sampleUnit.empty()) seen_.sampleUnit = update.sampleUnit;
  const std::vector<std::string> lines = splitNonEmpty(chunk.lines, '\n');
  QStringList shown;
  for (const std::string& line :
       lines | std::views::drop(lines.size() - std::min<std::size_t>(lines.size(), maxLogLines)))
    shown << qtText(printable(withoutColours(line.substr(0, maxLogLineLength))));
  // Appending would scroll sideways, to the end of the last line.
  const int scrolled = log_->horizontalScrollBar()->value();
  log_->appendPlainText(shown.join('\n'));
  log_->horizontalScrollBar()->setValue(scrolled);
}

void RunMonitor::addToCurves(const LiveUpdate& update) {
  for (const TrainingStep& step : update.steps) {
    if (step.loss) curves_[0].append({static_cast<double>(step.number), *step.loss});
    curves_[1].append({static_cast<double>(step.number), step.samplesPerSecond});
  }
  seen_.steps.insert(seen_.steps.end(), update.steps.begin(), update.steps.end());
  seen_.steps.erase(seen_.steps.begin(), seen_.steps.end() - std::min(stepsForEstimate, std::ssize(seen_.steps)));
  if (update.points.empty()) return;
  if (!firstPointMs_) firstPointMs_ = update.points.front().timeMs;
  for (const LivePoint& point : update.points) {
    latestMinute_ = (point.timeMs - seen_.startMs.value_or(*firstPointMs_)) / 60'000;
    if (latestMinute_ >= 0) curves_.at(static_cast<std::size_t>(point.kind)).append({latestMinute_, point.value});
  }
}

void RunMonitor::showCurves() {
  const bool isCommand = launch_.spec.isCommand();
  const bool trains = launch_.spec.is<TrainingSpec>();
  const bool isCutShort = hasEnded(launch_.status.state) && launch_.status.state != RunState::Succeeded;
  const bool showsTrials = !trains && !isCommand && !(isCutShort && seen_.notices.empty());
  const bool hasPoints = std::ranges::any_of(curves_, [](const LiveCurve& curve) { return !curve.points().isEmpty(); });
  nothingLogged_->setVisible(isCutShort && !showsTrials && !hasPoints);
  trials_->setVisible(showsTrials);
  if (showsTrials) {
    trials_->setPlainText(qtText(joinNonEmpty(seen_.notices, "\n")));
    trials_->moveCursor(QTextCursor::End);
  }
  const auto planned = static_cast<double>(launch_.plannedSteps.value_or(launch_.spec.steps().value_or(10)));
  for (std::size_t index = 0; index < charts_.size(); ++index) {
    // An empty chart is shown only if points are expected. A throughput run evaluates no quality, and a user's
    // benchmark always logs its quality but seldom its loss or throughput.
    const bool isQuality = index == 2;
    const bool isExpected = isQuality ? isCommand || launch_.spec.timesToTrain() : trains;
    charts_[index]->setVisible(!curves_[index].points().isEmpty() || (isExpected && !isCutShort));
    charts_[index]->setPoints(curves_[index].points(), isCommand || isQuality ? latestMinute_ : planned,
                              isCommand || isQuality ? LiveChart::Along::Minutes : LiveChart::Along::Steps);
  }
}

void RunMonitor::showFigures() {
  const RunStatus& status = launch_.status;
  const bool isRunning = status.state == RunState::Running;
  QStringList parts{qtText(capitalized(stateText(launch_))) +
                    (launch_.device.empty() ? "." : tr(" on %1.").arg(qtText(launch_.device)))};
  if (isRunning && status.repeats > 1)
    parts << tr("Repeat %1 of %2.").arg(std::min(status.finished + 1, status.repeats)).arg(status.repeats);
  std::vector<double> recent;
  std::ranges::transform(seen_.steps, std::back_inserter(recent), &TrainingStep::seconds);
  if (!seen_.steps.empty()) {
    const TrainingStep& last = seen_.steps.back();
    parts << tr("Last step: loss %1, %2 %3/s.")
                 .arg(last.loss ? QString::number(*last.loss, 'f', 4) : tr("not finite"),
                      qtText(formatFigure(last.samplesPerSecond)), qtText(seen_.sampleUnit));
  } else if (isRunning && !launch_.spec.isCommand() && seen_.notices.empty()) {
    parts << tr("Warming up.");
  }
  if (const auto left = secondsLeft(launch_, median(recent)))
    parts << tr("About %1 left.").arg(qtText(formatDuration(std::llround(*left))));
  parts << qtText(printable(status.message));
  QString text = parts.join(' ');
  if (!seen_.notices.empty() && launch_.spec.is<TrainingSpec>())
    text += "\n" + qtText(joinNonEmpty(seen_.notices, " "));
  if (!standing_.text.empty()) text += (standing_.isSlower ? "\n⚠ " : "\n") + qtText(printable(standing_.text));
  if (!status.warning.empty()) text += "\n⚠ " + qtText(printable(status.warning.substr(0, 800)));
  for (const auto& [topic, notice] : noticesOf(launch_)) text += "\n⚠ " + qtText(printable(notice));
  figures_->setText(text);
  const bool bySteps = launch_.plannedSteps.has_value();
  progress_->setVisible((bySteps || status.repeats > 1) && status.state != RunState::Succeeded);
  const QString stepFormat = launch_.spec.timesToTrain() ? tr("Step %v of at most %m") : tr("Step %v of %m");
  progress_->setFormat(bySteps ? stepFormat : tr("%v of %m repeats done"));
  progress_->setMaximum(bySteps ? static_cast<int>(*launch_.plannedSteps) : std::max(status.repeats, 1));
  progress_->setValue(bySteps ? static_cast<int>(launch_.stepsDone) : status.finished);
}

void RunMonitor::showNodes(const std::vector<NodeReading>& nodes) {
  if (std::exchange(readings_, nodes) == nodes) return;
  const auto figure = [](std::optional<double> value, int decimals, const char* unit) {
    return value ? QString::number(*value, 'f', decimals) + unit : QString();
  };
  QList<QStringList> rows;
  for (const NodeReading& node : nodes) {
    rows.append({qtText(node.name), qtText(node.state), node.gpus == 0 ? QString() : QString::number(node.gpus),
                 figure(node.usePercent, 0, "%"), figure(node.memoryGib, 1, " GiB"), figure(node.celsius, 0, " °C"),
                 figure(node.watts, 0, " W"), qtText(node.message)});
  }
  setTextRows(*nodes_, rows);
}

void RunMonitor::openLogOfNode(int node) {
  (new LogViewer(RunFolder(launch_.folder).output(node, node * launch_.spec.placement.ranksOnEachNode(), repeat_), 1,
                 this))
      ->show();
}

}  // namespace pitwall
