#include "ui/runs/runs_page.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSplitter>
#include <QStackedLayout>
#include <QVBoxLayout>
#include <algorithm>
#include <set>
#include <utility>

#include "core/bundle/bundle_source.h"
#include "core/model/text.h"
#include "ui/qt_text.h"
#include "ui/runs/form_parts.h"
#include "ui/runs/new_run_dialog.h"
#include "ui/runs/recipes_panel.h"
#include "ui/runs/run_monitor.h"
#include "ui/runs/runs_model.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

bool isRunActive(const Launch& launch) { return !hasEnded(launch.status.state); }

}  // namespace

RunsPage::RunsPage(RunsClient& client, QAction* newRun, QWidget* parent)
    : QWidget(parent),
      client_(client),
      model_(new RunsModel(this)),
      pages_(new QStackedLayout),
      table_(newRowTable("runs", tr("Runs"), model_)),
      heading_(newHeading({})),
      monitor_(new RunMonitor) {
  table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setResizeContentsPrecision(20);
  table_->horizontalHeader()->setMaximumSectionSize(330);
  auto* list = new form::Panel;
  auto* listLayout = new QVBoxLayout(list);
  listLayout->setContentsMargins(4, 4, 4, 4);
  listLayout->addWidget(table_);
  auto* runs = new QSplitter(Qt::Vertical);
  runs->setHandleWidth(10);
  runs->addWidget(list);
  runs->addWidget(createDetail());
  runs->setChildrenCollapsible(false);
  runs->setSizes({200, 500});
  auto* recipes = new RecipesPanel(client.recipeFolder());
  recipes->setFixedWidth(196);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 12, 12, 12);
  layout->setSpacing(12);
  layout->addWidget(recipes);
  layout->addLayout(pages_, 1);
  // A stacked layout shows its first page at once, which would be a window of its own before the layout has a parent.
  pages_->addWidget(newEmptyState(
      tr("No runs yet. Measure training, inference, scaling or your own benchmark, here or on nodes."), {newRun}));
  pages_->addWidget(runs);

  connect(recipes, &RecipesPanel::startRequested, &client_, &RunsClient::start);
  connect(recipes, &RecipesPanel::editRequested, this, [this](const Recipe& recipe) { edit(RunDraft(recipe)); });
  connect(recipes, &RecipesPanel::failed, this, &RunsPage::failed);
  connect(&client_, &RunsClient::runResultsLoaded, model_, &RunsModel::setResults);
  connect(&client_, &RunsClient::runsLoaded, this, &RunsPage::showLaunches);
  connect(&client_, &RunsClient::runStarted, this, &RunsPage::selectLaunch);
  connect(&client_, &RunsClient::runUpdated, monitor_, &RunMonitor::addUpdate);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &RunsPage::showSelected);
  connect(table_, &QTableView::doubleClicked, this,
          [this](const QModelIndex& index) { showResult(model_->launchAt(index.row())); });
  // The actions need a run, and the first list of them comes later.
  showSelected();
}

QWidget* RunsPage::createDetail() {
  auto* buttons = new QHBoxLayout;
  const auto add = [&](const char* name, const QString& text, std::function<bool(const Launch&)> applies,
                       const std::function<void(const Launch&)>& act) {
    QAction* action = newAction(this, name, text, {}, [this, act] { act(*selectedLaunch()); });
    actions_.emplace_back(action, std::move(applies));
    buttons->addWidget(newButtonFor(action));
  };
  // A run from a bundle is only a record. Its command is someone else's, and must not be a click away from running.
  const auto isOwn = [](const Launch& run) { return !isFromBundle(run.folder); };
  const auto isUnreachable = [](const Launch& run) { return !run.linkProblems.empty(); };
  const auto hasResult = [this](const Launch& run) { return model_->results().contains(run.id); };
  add(
      "showResult", tr("Show result"),
      [this, hasResult](const Launch& run) { return std::ranges::any_of(sweepOf(run), hasResult); },
      [this](const Launch& run) { showResult(run); });
  add("stopRun", tr("Stop"), isRunActive, [this](const Launch& run) { client_.stop({run}); });
  add("runAgain", tr("Run again"), isOwn, [this](const Launch& run) { client_.start({optionsOf(run.spec)}); });
  add("cloneRun", tr("Clone and edit…"), isOwn,
      [this](const Launch& run) { edit(RunDraft(Recipe{optionsOf(run.spec)})); });
  add("deleteRuns", tr("Delete…"), std::not_fn(isRunActive), [this](const Launch&) { askToDelete(); });
  // The buttons so far keep their places, so that none appears under the pointer. The rare ones come and go after them.
  fixedActions_ = actions_.size();
  add(
      "stopSweep", tr("Stop the sweep"),
      [this](const Launch& run) { return run.sweep && std::ranges::any_of(sweepOf(run), isRunActive); },
      [this](const Launch& run) {
        std::vector<Launch> active = sweepOf(run);
        std::erase_if(active, std::not_fn(isRunActive));
        client_.stop(active);
      });
  add("reconnect", tr("Log in"), isUnreachable, [this](const Launch& run) { client_.reconnect(run); });
  const auto mayBeGone = [](const Launch& run) { return run.isAsLastSeen || run.notices.contains("stall"); };
  add("abandon", tr("Give up…"), mayBeGone, [this](const Launch& run) {
    auto* dialog = new QDialog(this);
    setUpFormDialog(
        *dialog, tr("Give the run up"),
        tr("Pitwall will mark run %1 as lost and stop looking for it. If its node is still there, it goes on running.")
            .arg(run.id),
        tr("Give up"));
    connect(dialog, &QDialog::accepted, this, [this, run] { client_.abandon(run); });
    dialog->open();
  });
  buttons->addStretch();
  auto* detail = new form::Panel;
  auto* layout = new QVBoxLayout(detail);
  layout->setContentsMargins(14, 12, 14, 10);
  layout->setSpacing(8);
  layout->addWidget(heading_);
  layout->addLayout(buttons);
  layout->addWidget(monitor_, 1);
  detail->findChild<QPushButton*>("showResult")->setDefault(true);
  return detail;
}

void RunsPage::askToDelete() {
  std::vector<LaunchId> ids;
  bool hasResult = false;
  for (int row = 0; row < model_->rowCount(); ++row) {
    const Launch& run = model_->launchAt(row);
    const bool isSelected = table_->selectionModel()->isRowSelected(row) || row == table_->currentIndex().row();
    if (!isSelected || isRunActive(run)) continue;
    ids.push_back(run.id);
    hasResult = hasResult || run.result.has_value();
  }
  auto* dialog = new QDialog(this);
  const QString what = ids.size() == 1 ? tr("run %1").arg(ids.front()) : tr("%1 runs").arg(ids.size());
  QFormLayout* form = setUpFormDialog(
      *dialog, tr("Delete runs"),
      tr("Delete %1 from this list and from the nodes? The logs of a run that has no result are deleted here too. "
         "This cannot be undone.")
          .arg(what),
      tr("Delete"));
  auto* withResults = new QCheckBox(tr("Delete the &results and their logs too"));
  withResults->setObjectName("withResults");
  form->addRow(withResults);
  form->setRowVisible(withResults, hasResult);
  connect(dialog, &QDialog::accepted, this,
          [this, ids, withResults] { client_.deleteRuns(ids, withResults->isChecked()); });
  dialog->open();
}

void RunsPage::edit(const RunDraft& draft) { (new NewRunDialog(draft, client_, window()))->open(); }

void RunsPage::showResult(const Launch& launch) {
  if (const auto view = viewOfResults(sweepOf(launch), model_->results())) emit viewRequested(*view);
}

const Launch* RunsPage::selectedLaunch() const {
  const QModelIndex current = table_->currentIndex();
  return current.isValid() ? &model_->launchAt(current.row()) : nullptr;
}

std::vector<Launch> RunsPage::sweepOf(const Launch& launch) const {
  std::vector<Launch> sweep;
  for (int row = 0; row < model_->rowCount(); ++row) {
    const Launch& other = model_->launchAt(row);
    if (other.id == launch.id || (launch.sweep && other.sweep == launch.sweep)) sweep.push_back(other);
  }
  return sweep;
}

void RunsPage::selectLaunch(LaunchId id) {
  for (int row = 0; row < model_->rowCount(); ++row) {
    if (model_->launchAt(row).id == id) table_->setCurrentIndex(model_->index(row, 0));
  }
}

void RunsPage::showLaunches(const std::vector<Launch>& launches) {
  std::set<LaunchId> wereActive;
  for (int row = 0; row < model_->rowCount(); ++row) {
    if (isRunActive(model_->launchAt(row))) wereActive.insert(model_->launchAt(row).id);
  }
  model_->setLaunches(launches);
  pages_->setCurrentIndex(launches.empty() ? 0 : 1);
  if (selectedLaunch() == nullptr && !launches.empty()) selectLaunch(launches.back().id);
  std::set<LaunchId> announced;
  for (const Launch& launch : launches) {
    if (isRunActive(launch) || !wereActive.contains(launch.id)) continue;
    const std::vector<Launch> sweep = sweepOf(launch);
    // If the page was showing this run, it moves on to the next run of the sweep.
    if (const auto next = std::ranges::find_if(sweep.rbegin(), sweep.rend(), isRunActive); next == sweep.rend()) {
      if (announced.insert(launch.sweep.value_or(launch.id)).second) announce(launch);
    } else if (launch.id == shown_) {
      selectLaunch(next->id);
    }
  }
  showSelected();
}

void RunsPage::announce(const Launch& launch) {
  const QString what = qtText(describeRun(launch) + " on " + describePlace(launch.spec) + ".");
  if (!launch.sweep)
    return emit ended(tr("Run %1: %2").arg(launch.id).arg(qtText(nameOf(launch.status.state))),
                      what + " " + qtText(printable(launch.status.message)));
  const std::vector<Launch> sweep = sweepOf(launch);
  const auto succeeded =
      std::ranges::count(sweep, RunState::Succeeded, [](const Launch& run) { return run.status.state; });
  emit ended(tr("%1 has ended").arg(qtText(sweepViewName(*launch.sweep))),
             tr("%1 of %2 runs succeeded.").arg(succeeded).arg(sweep.size()));
  if (isVisible() && succeeded == std::ssize(sweep) && selectedLaunch()->sweep == launch.sweep) showResult(launch);
}

void RunsPage::showSelected() {
  const Launch* launch = selectedLaunch();
  for (std::size_t index = 0; const auto& [action, applies] : actions_) {
    const bool isPossible = launch != nullptr && applies(*launch);
    action->setVisible(isPossible || index < fixedActions_);
    action->setEnabled(isPossible);
    ++index;
  }
  if (launch == nullptr) return;
  monitor_->setLaunch(*launch);
  if (std::exchange(shown_, launch->id) != launch->id) client_.watch(launch->id);
  heading_->setText(
      tr("Run %1: %2, on %3").arg(launch->id).arg(qtText(describeRun(*launch)), qtText(describePlace(launch->spec))));
}

}  // namespace pitwall
