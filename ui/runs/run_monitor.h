#pragma once

#include <QWidget>

#include "ui/runs/live_curve.h"
#include "ui/runs/runs_client.h"

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QTableWidget;

namespace pitwall {

class LiveChart;

/// Shows one run live: its progress, its curves, its nodes and its log.
class RunMonitor : public QWidget {
  Q_OBJECT

 public:
  explicit RunMonitor(QWidget* parent = nullptr);

  void setLaunch(const Launch& launch);
  void addUpdate(const RunUpdate& runUpdate);

 private:
  void resetToRepeat(int repeat);
  void addChunk(const RunTail::Chunk& chunk);
  void addToCurves(const LiveUpdate& update);
  void showFigures();
  void showCurves();
  void showNodes(const std::vector<NodeReading>& nodes);
  void openLogOfNode(int node);

  Launch launch_;
  RunStanding standing_;
  int repeat_ = 0;
  LiveUpdate seen_;                     ///< What that repeat has logged, with only its latest steps and no points.
  std::optional<double> firstPointMs_;  ///< Used as the start if the log has no run_start.
  double latestMinute_ = 0;
  std::array<LiveCurve, 3> curves_;  ///< By LivePoint::Kind.
  std::vector<NodeReading> readings_;
  QLabel* figures_;
  QProgressBar* progress_;
  std::array<LiveChart*, 3> charts_;  ///< By LivePoint::Kind.
  QTableWidget* nodes_;
  QPlainTextEdit* trials_;  ///< In place of the curves, for a run that has no steps.
  QLabel* nothingLogged_;
  QPlainTextEdit* log_;
};

}  // namespace pitwall
