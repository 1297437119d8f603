#pragma once

#include <QWidget>
#include <vector>

#include "core/view/view.h"

class QDoubleSpinBox;
class QMenu;
class QTabBar;
class QToolButton;

namespace pitwall {

/// Above the chart: the kinds of view, the options of the one that is shown, and zoom.
class ViewBar : public QWidget {
  Q_OBJECT

 public:
  ViewBar(const QList<QAction*>& zoomActions, QWidget* parent = nullptr);

  /// One for each kind of chart and table, named as the command line names it.
  const QList<QAction*>& kindActions() const { return kindActions_; }
  void setView(const View& view);
  /// For the menu that does by keyboard what a click on the legend does.
  void setSeries(std::vector<std::string> names);

 signals:
  void kindChosen(std::optional<pitwall::TableKind> table, pitwall::ChartKind chart);
  /// An empty value asks for the default.
  void optionChosen(const std::string& name, const std::string& value);
  void seriesToggled(const std::string& name);

 private:
  void addKind(const std::string& name, const std::string& title, std::optional<TableKind> table, ChartKind chart);
  void showKind();
  void fillSeriesMenu();

  View view_;
  QList<QAction*> kindActions_;
  QTabBar* tabs_;
  std::vector<QToolButton*> options_;
  QToolButton* series_;
  std::vector<std::string> seriesNames_;
  QDoubleSpinBox* demand_;
  QWidget* zoom_;
};

}  // namespace pitwall
