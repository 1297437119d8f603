#include "ui/explore/view_bar.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>
#include <algorithm>

#include "core/model/text.h"
#include "core/view/view_options.h"
#include "ui/qt_text.h"

namespace pitwall {
namespace {

/// The further kinds share one more tab.
constexpr int fixedTabs = 4;

struct Choice {
  std::string value;
  std::string label;
};

/// A button for one of the view's options. Its first choice is the default.
struct Control {
  std::string option;
  std::string title;
  std::vector<Choice> choices;
  bool (*appliesTo)(const View&);
};

std::vector<Choice> fieldChoices() {
  std::vector<Choice> choices{{"", "Automatic"}};
  for (const std::string& name : allNames<Field>()) {
    if (name != nameOf(Field::Id)) choices.push_back({name, fieldTitle(*enumNamed<Field>(name))});
  }
  return choices;
}

bool isChart(const View& view, ChartKind kind) { return !view.table && view.chart.kind == kind; }

bool isStacked(const View& view) {
  return (isChart(view, ChartKind::Scaling) && view.chart.measure == ScalingMeasure::Loss) ||
         (isChart(view, ChartKind::Convergence) && view.chart.progress == Progress::Split) ||
         isChart(view, ChartKind::StepTime) || isChart(view, ChartKind::Topology);
}

bool hasScores(const View& view) {
  using enum ChartKind;
  constexpr std::array ofRows{TimeToTrain, Interconnect, Rounds, Standing, Throughput};
  return !view.table && std::ranges::count(ofRows, view.chart.kind) > 0;
}

const std::vector<Control>& controls() {
  using V = const View&;
  static const std::vector<Control> all{
      {"measure",
       "Show",
       {{"", "Time"}, {"speed-up", "Speed-up"}, {"efficiency", "Efficiency"}, {"loss", "Lost efficiency"}},
       [](V v) { return isChart(v, ChartKind::Scaling); }},
      {"by", "By", {{"", "Accelerators"}, {"nodes", "Nodes"}}, [](V v) { return isChart(v, ChartKind::Scaling); }},
      {"track",
       "Follow",
       {{"", "Automatic"},
        {"platform", "Each platform"},
        {"best", "The best at each size"},
        {"picked", "These results"}},
       [](V v) { return isChart(v, ChartKind::Rounds); }},
      {"progress",
       "Show",
       {{"", "Quality against time"}, {"samples", "Quality against samples"}, {"split", "Where the time went"}},
       [](V v) { return isChart(v, ChartKind::Convergence); }},
      {"marks", "Marks", {{"", "Dots"}, {"bars", "Bars"}}, hasScores},
      {"scale",
       "Scale",
       {{"", "Automatic"}, {"log", "Log"}, {"linear", "Linear"}},
       [](V v) { return !v.table && !isStacked(v); }},
      {"group-by", "Group", fieldChoices(),
       [](V v) {
         return isChart(v, ChartKind::TimeToTrain) || isChart(v, ChartKind::Scaling) ||
                (isChart(v, ChartKind::Throughput) && !v.chart.compare);
       }},
      {"compare", "Compare", fieldChoices(),
       [](V v) { return isChart(v, ChartKind::Throughput) || v.table == TableKind::Gains; }},
      {"colour-by", "Colour", fieldChoices(), [](V v) { return !v.table && !isStacked(v); }},
      {"limit",
       "Limit",
       {{"", "Automatic"},
        {"1", "1"},
        {"3", "3"},
        {"6", "6"},
        {"12", "12"},
        {"25", "25"},
        {"100", "100"},
        {"500", "500"}},
       [](V v) { return v.table != TableKind::Accelerators; }}};
  return all;
}

std::string chosenValue(const Control& control, const View& view) {
  const std::vector<std::string> values =
      std::ranges::find(viewOptions(), control.option, &ViewOption::name)->get(view);
  return values.empty() ? "" : values.front();
}

QToolButton* newMenuButton(const std::string& name, const QString& title) {
  auto* button = new QToolButton;
  button->setObjectName(qtText(name));
  button->setText(title);
  button->setAccessibleName(title);
  button->setAutoRaise(true);
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  button->setStyleSheet(
      "QToolButton { padding: 2px 18px 2px 3px } QToolButton::menu-indicator { subcontrol-position: right center; "
      "right: 3px }");
  return button;
}

}  // namespace

ViewBar::ViewBar(const QList<QAction*>& zoomActions, QWidget* parent)
    : QWidget(parent),
      tabs_(new QTabBar),
      series_(newMenuButton("series", tr("Series"))),
      demand_(new QDoubleSpinBox),
      zoom_(new QWidget) {
  for (const std::string& name : allNames<ChartKind>())
    addKind(name, titleOf(*enumNamed<ChartKind>(name)), {}, *enumNamed<ChartKind>(name));
  for (const TableKind kind :
       {TableKind::Differences, TableKind::Gains, TableKind::Testbed, TableKind::Accelerators, TableKind::Results})
    addKind(nameOf(kind), titleOf(kind), kind, {});
  tabs_->setObjectName("chartKinds");
  tabs_->setAccessibleName(tr("Kind of view"));
  tabs_->setDrawBase(false);
  tabs_->setFocusPolicy(Qt::TabFocus);
  for (int index = 0; index < fixedTabs; ++index) tabs_->setTabData(tabs_->addTab(kindActions_[index]->text()), index);
  connect(tabs_, &QTabBar::currentChanged, this,
          [this](int tab) { kindActions_.at(tabs_->tabData(tab).toInt())->trigger(); });
  QToolButton* more = newMenuButton("more", tr("More"));
  more->menu()->addActions(kindActions_.mid(fixedTabs));
  more->menu()->insertSeparator(kindActions_.at(std::ssize(EnumNames<ChartKind>::names)));

  auto* kinds = new QHBoxLayout;
  kinds->addWidget(tabs_, 0, Qt::AlignBottom);
  kinds->addWidget(more);
  kinds->addStretch();
  auto* options = new QHBoxLayout;
  options->setContentsMargins(0, 2, 0, 2);
  for (const Control& control : controls()) {
    QToolButton* button = options_.emplace_back(newMenuButton(control.option, qtText(control.title)));
    for (const Choice& choice : control.choices)
      button->menu()
          ->addAction(qtText(choice.label), this,
                      [this, &control, &choice] { emit optionChosen(control.option, choice.value); })
          ->setCheckable(true);
    options->addWidget(button);
  }
  demand_->setObjectName("demand");
  demand_->setAccessibleName(tr("The demand of one node"));
  demand_->setRange(0, 1000);
  demand_->setDecimals(3);
  demand_->setSingleStep(0.5);
  demand_->setPrefix(tr("Demand: "));
  demand_->setSuffix(tr(" GB/s a node"));
  demand_->setSpecialValueText(tr("Demand: as measured"));
  demand_->setKeyboardTracking(false);
  connect(demand_, &QDoubleSpinBox::valueChanged, this,
          [this](double value) { emit optionChosen("demand", value > 0 ? exactText(value) : ""); });
  options->addWidget(demand_);
  connect(series_->menu(), &QMenu::aboutToShow, this, &ViewBar::fillSeriesMenu);
  options->addWidget(series_);
  options->addStretch();
  auto* zoomButtons = new QHBoxLayout(zoom_);
  zoomButtons->setContentsMargins({});
  zoomButtons->setSpacing(0);
  for (QAction* action : zoomActions) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setAccessibleName(action->text().remove('&'));
    zoomButtons->addWidget(button);
  }
  options->addWidget(zoom_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(kinds);
  layout->addLayout(options);
  // The buttons' texts change, and must not push the panels aside when they do.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setView({});
}

void ViewBar::addKind(const std::string& name, const std::string& title, std::optional<TableKind> table,
                      ChartKind chart) {
  auto* action = new QAction(qtText(title), this);
  action->setObjectName(qtText(name));
  action->setCheckable(true);
  if (kindActions_.size() < 9)
    action->setShortcut(QKeyCombination(Qt::ControlModifier, static_cast<Qt::Key>(Qt::Key_1 + kindActions_.size())));
  connect(action, &QAction::triggered, this, [this, table, chart] { emit kindChosen(table, chart); });
  kindActions_.append(action);
}

void ViewBar::showKind() {
  const QSignalBlocker blocker(tabs_);
  for (int index = 0; QAction* action : kindActions_) {
    action->setChecked(action->objectName() == qtText(view_.kindName()));
    if (action->isChecked() && index >= fixedTabs) {
      if (tabs_->count() == fixedTabs) tabs_->addTab({});
      tabs_->setTabText(fixedTabs, action->text());
      tabs_->setTabData(fixedTabs, index);
    }
    if (action->isChecked()) tabs_->setCurrentIndex(std::min(index, fixedTabs));
    ++index;
  }
}

void ViewBar::setView(const View& view) {
  view_.table = view.table;
  view_.chart = view.chart;
  showKind();
  for (std::size_t index = 0; index < options_.size(); ++index) {
    const Control& control = controls()[index];
    const std::string value = chosenValue(control, view);
    std::string label = value;
    for (int row = 0; const Choice& choice : control.choices) {
      options_[index]->menu()->actions().at(row++)->setChecked(choice.value == value);
      if (choice.value == value) label = choice.label;
    }
    options_[index]->setText(qtText(label == "Automatic" ? control.title : control.title + ": " + label));
    options_[index]->setVisible(control.appliesTo(view));
  }
  const QSignalBlocker blocker(demand_);
  demand_->setValue(view.chart.demand.value_or(0));
  demand_->setVisible(isChart(view, ChartKind::Storage));
  zoom_->setVisible(!view.table && !isChart(view, ChartKind::Topology));
}

void ViewBar::setSeries(std::vector<std::string> names) {
  seriesNames_ = std::move(names);
  series_->setVisible(!seriesNames_.empty());
}

void ViewBar::fillSeriesMenu() {
  series_->menu()->clear();
  for (const std::string& name : seriesNames_) {
    QAction* action = series_->menu()->addAction(menuText(name), this, [this, name] { emit seriesToggled(name); });
    action->setCheckable(true);
    action->setChecked(!view_.chart.hidden.contains(name));
  }
}

}  // namespace pitwall
