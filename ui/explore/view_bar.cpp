#include "ui/explore/view_bar.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <algorithm>

#include "core/model/text.h"
#include "core/view/view_edits.h"
#include "core/view/view_options.h"
#include "ui/controls/flow_layout.h"
#include "ui/controls/number_box.h"
#include "ui/controls/option_button.h"
#include "ui/explore/price_book.h"
#include "ui/explore/price_dialog.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

/// Returns one empty text if the option has its default.
std::vector<std::string> currentValues(const ChartControl& control, const View& view) {
  std::vector<std::string> values = std::ranges::find(viewOptions(), control.option, &ViewOption::name)->get(view);
  if (values.empty()) values.emplace_back();
  return values;
}

/// Returns "2 of 3" if two of the three models have a price.
QString pricedCountText(const std::vector<ControlChoice>& models, const Prices& prices) {
  if (models.empty()) return {};
  const auto priced =
      std::ranges::count_if(models, [&prices](const ControlChoice& model) { return priceIn(prices, model.value) > 0; });
  return priced == 0 ? ViewBar::tr("None") : ViewBar::tr("%1 of %2").arg(priced).arg(models.size());
}

}  // namespace

ViewBar::ViewBar(const QList<QAction*>& zoomActions, QWidget* parent)
    : QWidget(parent),
      options_(new FlowLayout),
      buttons_(new QHBoxLayout),
      series_(new OptionButton("series", tr("Series"), this)),
      zoom_(new QWidget) {
  series_->setMenu(new QMenu(series_));
  series_->hide();
  connect(series_->menu(), &QMenu::aboutToShow, this, &ViewBar::fillSeriesMenu);
  auto* zoomButtons = new QHBoxLayout(zoom_);
  zoomButtons->setContentsMargins({});
  zoomButtons->setSpacing(0);
  for (QAction* action : zoomActions) {
    QToolButton* button = newFlatButton("", {});
    button->setDefaultAction(action);
    button->setMinimumWidth(28);
    button->setAccessibleName(action->text().remove('&'));
    zoomButtons->addWidget(button);
  }
  options_->setSpacing(2);
  buttons_->setSpacing(8);
  buttons_->addWidget(zoom_, 0, Qt::AlignTop);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 4, 10, 8);
  row->addLayout(options_, 1);
  row->addLayout(buttons_);
  createControls();
  setView({});
}

void ViewBar::addButton(QAction* action, bool isPrimary) {
  QPushButton* button = newButtonFor(action);
  button->setDefault(isPrimary);
  buttons_->addWidget(button, 0, Qt::AlignTop);
}

void ViewBar::setView(const View& view) {
  const bool isOtherKind = view.table != view_.table || view.chart.kind != view_.chart.kind;
  view_.table = view.table;
  view_.chart = view.chart;
  if (isOtherKind) createControls();
  showValues();
  zoom_->setVisible(!view.table && view.chart.kind->canZoom);
}

void ViewBar::setOptionStates(OptionStates states) {
  states_ = std::move(states);
  showValues();
}

void ViewBar::createControls() {
  for (const ControlWidget& old : std::exchange(controls_, {})) {
    // A number that was being typed must not be applied to the new kind when its field loses the focus.
    if (old.number != nullptr) old.number->blockSignals(true);
    old.widget->hide();
    old.widget->deleteLater();
  }
  states_.clear();
  options_->removeWidget(series_);
  QWidget* previous = series_->previousInFocusChain();
  while (previous != series_ && (previous->focusPolicy() == Qt::NoFocus || previous->window() != window()))
    previous = previous->previousInFocusChain();
  for (const ChartControl& control : controlsOf(view_)) {
    const ControlWidget& added =
        controls_.emplace_back(control.number ? newNumberControl(control) : newButtonControl(control));
    options_->addWidget(added.widget);
    QWidget* focused = control.number ? added.number : added.widget;
    // A new widget would otherwise come last in the window's tab order.
    setTabOrder(std::exchange(previous, focused), focused);
  }
  options_->addWidget(series_);
}

ViewBar::ControlWidget ViewBar::newNumberControl(const ChartControl& control) {
  auto* number = new NumberBox(control.number->max);
  number->setObjectName(qtText(control.option));
  number->setAccessibleName(qtText(control.number->description));
  number->setToolTip(plainTooltip(qtText(control.number->description)));
  number->setSingleStep(control.number->step);
  connect(number, &QDoubleSpinBox::valueChanged, this, [this, option = control.option](double value) {
    emit optionChosen(option, value > 0 ? exactText(value) : "");
  });
  QLabel* unit = plainLabel();
  unit->setWordWrap(false);
  auto* group = new QWidget(this);
  auto* row = new QHBoxLayout(group);
  row->setContentsMargins(8, 0, 8, 0);
  row->addWidget(new QLabel(qtText(control.title)));
  row->addWidget(number);
  row->addWidget(unit);
  return {.control = control, .widget = group, .number = number, .unit = unit};
}

ViewBar::ControlWidget ViewBar::newButtonControl(const ChartControl& control) {
  auto* button = new OptionButton(qtText(control.option), qtText(control.title), this);
  if (control.takesPrices) {
    connect(button, &QToolButton::clicked, this, [this, control] { askForPrices(control); });
  } else {
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu, control] { fillMenu(*menu, control); });
  }
  return {.control = control, .widget = button, .button = button};
}

void ViewBar::showValues() {
  for (const auto& [control, widget, button, number, unit] : controls_) {
    widget->setVisible(control.appliesTo(view_.chart) && stateOf(control).applies);
    if (button != nullptr) {
      button->setValue(valueLabelOf(control));
      continue;
    }
    const OptionState state = stateOf(control);
    const double value = parseNumber(currentValues(control, view_).front()).value_or(0);
    const QSignalBlocker blocker(number);
    // Setting the same value again would discard what the user is typing.
    if (number->value() != value) number->setValue(value);
    number->setPlaceholderText(qtText(value > 0 || state.chosen.empty() ? control.number->defaultLabel : state.chosen));
    unit->setText(qtText(state.unit.empty() ? control.number->unit : state.unit));
  }
}

OptionState ViewBar::stateOf(const ChartControl& control) const {
  const auto found = states_.find(control.option);
  return found == states_.end() ? OptionState() : found->second;
}

std::vector<ControlChoice> ViewBar::choicesOf(const ChartControl& control) const {
  std::vector<ControlChoice> choices = control.choices;
  std::vector<ControlChoice> further = stateOf(control).offered;
  if (control.takesParameter) {
    for (const std::string& name : parameterNames_) further.push_back({Dimension(Field::Where, name).name(), name});
  }
  for (ControlChoice& choice : further) {
    if (std::ranges::count(choices, choice.value, &ControlChoice::value) == 0) choices.push_back(std::move(choice));
  }
  return choices;
}

QString ViewBar::valueLabelOf(const ChartControl& control) const {
  const OptionState state = stateOf(control);
  if (control.takesPrices) return pricedCountText(state.offered, view_.chart.prices);
  if (!state.chosen.empty()) return qtText(state.chosen);
  const std::string value = currentValues(control, view_).front();
  const std::vector<ControlChoice> choices = choicesOf(control);
  const auto choice = std::ranges::find(choices, value, &ControlChoice::value);
  const std::string label = choice == choices.end() ? value : choice->label;
  return label == automaticLabel || label == "None" ? QString() : qtText(label);
}

void ViewBar::fillMenu(QMenu& menu, const ChartControl& control) {
  menu.clear();
  const std::vector<std::string> current = currentValues(control, view_);
  for (std::size_t index = 0; const ControlChoice& choice : choicesOf(control)) {
    if (index++ == control.choices.size()) menu.addSeparator();
    QAction* action =
        menu.addAction(menuText(choice.label), this,
                       [this, option = control.option, value = choice.value] { emit optionChosen(option, value); });
    action->setCheckable(true);
    action->setChecked(std::ranges::count(current, choice.value) > 0);
  }
}

void ViewBar::askForPrices(const ChartControl& control) {
  auto* dialog = new PriceDialog(stateOf(control).offered, view_.chart.prices, this);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { emit pricesEntered(dialog->prices()); });
  dialog->open();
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
