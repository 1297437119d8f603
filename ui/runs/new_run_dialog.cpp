#include "ui/runs/new_run_dialog.h"

#include <QClipboard>
#include <QDialogButtonBox>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QVBoxLayout>

#include "app/runs/last_choices.h"
#include "app/runs/run_command.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/run/run_registry.h"
#include "ui/qt_text.h"
#include "ui/runs/plan_panel.h"
#include "ui/runs/question_list.h"
#include "ui/runs/recipes_panel.h"
#include "ui/runs/run_form.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace pitwall {

NewRunDialog::NewRunDialog(const RunDraft& draft, RunsClient& client, QWidget* parent)
    : QDialog(parent),
      client_(client),
      questions_(newQuestionList()),
      heading_(plainLabel()),
      form_(new RunForm),
      plan_(new PlanPanel(client)) {
  setWindowTitle(tr("New run"));
  setAttribute(Qt::WA_DeleteOnClose);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(createSidebar());
  layout->addWidget(createPage(), 1);
  start_->setDefault(true);
  setMinimumSize(940, 460);
  resize(QSize(1120, 700).boundedTo(screen()->availableSize() - QSize(40, 70)));

  connect(form_, &RunForm::changed, this, [this] {
    heading_->setText(qtText(form_->draft().question().title));
    showPlan();
    form::chainTabOrder(*this);
  });
  setDraft(draft);
  connect(questions_, &QListWidget::currentRowChanged, this,
          [this](int row) { form_->setQuestion(runQuestions().at(row)); });
  connect(&client_, &RunsClient::nodesChanged, this, [this] { form_->setKnownNodes(client_.nodes()); });
  questions_->setFocus();
}

QWidget* NewRunDialog::createSidebar() {
  QLabel* caption = form::newHint(tr("WHAT DO YOU WANT TO KNOW?"));
  caption->setFont(chartFont(11, true));
  caption->setIndent(11);
  auto* recipes = new QPushButton(tr("Open a recipe"));
  recipes->setObjectName("savedRecipes");
  recipes->setAutoDefault(false);
  auto* menu = new QMenu(recipes);
  recipes->setMenu(menu);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { listRecipes(*menu); });
  auto* sidebar = new QWidget;
  auto* layout = new QVBoxLayout(sidebar);
  layout->setContentsMargins(12, 20, 12, 16);
  layout->addWidget(caption);
  layout->addWidget(questions_, 1);
  layout->addWidget(recipes);
  return sidebar;
}

QWidget* NewRunDialog::createPage() {
  heading_->setFont(chartFont(19, true));
  auto* scroller = new QScrollArea;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setBackgroundRole(QPalette::Base);
  scroller->setWidgetResizable(true);
  scroller->setWidget(form_);
  // The section's rows have no place yet when it opens, so the scrolling waits for the layout.
  connect(form_, &RunForm::advancedOpened, scroller, [scroller](QWidget* start) {
    QTimer::singleShot(50, start, [scroller, start] { scroller->verticalScrollBar()->setValue(start->y()); });
  });
  connect(questions_, &QListWidget::currentRowChanged, scroller,
          [scroller] { scroller->verticalScrollBar()->setValue(0); });
  auto* page = new QWidget;
  page->setBackgroundRole(QPalette::Base);
  page->setAutoFillBackground(true);
  auto* layout = new QVBoxLayout(page);
  layout->setContentsMargins(26, 16, 22, 16);
  layout->setSpacing(10);
  layout->addWidget(heading_);
  layout->addWidget(scroller, 1);
  layout->addWidget(form_->advancedLink());
  layout->addWidget(plan_);
  layout->addLayout(createButtons());
  return page;
}

QLayout* NewRunDialog::createButtons() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const char* name, const QString& text, void (NewRunDialog::*act)()) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row->addWidget(button);
    recipeButtons_ << button;
  };
  add("saveRecipe", tr("Save as &recipe…"), &NewRunDialog::saveRecipe);
  add("copyRunCommand", tr("&Copy as command"), &NewRunDialog::copyCommand);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
  start_ = buttons->button(QDialogButtonBox::Ok);
  start_->setText(tr("&Start"));
  start_->setToolTip(tr("Once it has started, the run goes on if you close the window"));
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  row->addWidget(buttons, 1);
  return row;
}

void NewRunDialog::setDraft(RunDraft draft) {
  const QSignalBlocker quiet(questions_);
  questions_->setCurrentRow(static_cast<int>(&draft.question() - runQuestions().data()));
  draft.setKnownNodes(client_.nodes());
  form_->setDraft(std::move(draft));
}

Recipe NewRunDialog::recipe() const { return form_->draft().recipe(); }

bool NewRunDialog::showPlan() {
  bool isValid = false;
  bool canStart = false;
  try {
    recipe();
    isValid = true;
    plan_->showPlan(form_->draft().recipeToStart());
    canStart = true;
  } catch (const Error& error) {
    plan_->showProblem(qtText(printable(error.what())));
  }
  for (QPushButton* button : recipeButtons_) button->setEnabled(isValid);
  start_->setEnabled(canStart);
  return canStart;
}

void NewRunDialog::accept() {
  if (!showPlan()) return;
  rememberChoices(form_->draft(), client_.recipeFolder());
  client_.start(recipe());
  QDialog::accept();
}

void NewRunDialog::listRecipes(QMenu& menu) {
  menu.clear();
  for (const QFileInfo& file : recipeFilesIn(qtText(client_.recipeFolder())))
    menu.addAction(menuText(file.completeBaseName().toStdString()), this,
                   [this, file] { openRecipe(file.filePath()); });
  menu.addAction(tr("v1.0 suite"), this, [this] {
    RunDraft suite(suiteOf({}));
    suite.setNodes(form_->draft().nodes());
    setDraft(suite);
  });
  menu.addSeparator();
  menu.addAction(tr("Open a file…"), this, [this] {
    newFileDialog(this, tr("Open a recipe"), QFileDialog::ExistingFile, FileUse::Recipe,
                  [this](const QStringList& paths) { openRecipe(paths.front()); })
        ->open();
  });
}

void NewRunDialog::openRecipe(const QString& file) try {
  setDraft(RunDraft(readRecipe(filePathOf(file))));
} catch (const Error& error) {
  plan_->showRemark("⚠ " + qtText(printable(error.what())), true);
}

void NewRunDialog::saveRecipe() {
  const QString folder = qtText(client_.recipeFolder());
  QDir().mkpath(folder);
  const auto save = [this](const QStringList& paths) {
    try {
      writeRecipe(recipe(), filePathOf(paths.front()));
      plan_->showRemark(tr("Saved %1.").arg(paths.front()), false);
    } catch (const Error& error) {
      plan_->showRemark("⚠ " + qtText(printable(error.what())), true);
    }
  };
  QFileDialog* dialog = newFileDialog(this, tr("Save as recipe"), QFileDialog::AnyFile, FileUse::Recipe, save);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDirectory(folder);
  dialog->setDefaultSuffix("toml");
  dialog->open();
}

void NewRunDialog::copyCommand() {
  const RunCommand command = runCommandOf(recipe(), client_.databaseForCommands());
  QGuiApplication::clipboard()->setText(qtText(command.line));
  QStringList remarks{tr("Copied the command.")};
  if (!command.variablesToExport.empty()) {
    remarks << tr("It leaves out the secret, so export %1 before you run it.")
                   .arg(qtText(printable(listedInProse(command.variablesToExport))));
  }
  if (command.holdsSecret) remarks << tr("It holds what looks like a secret, so take care where you paste it.");
  plan_->showRemark(remarks.join(' '), remarks.size() > 1);
}

}  // namespace pitwall
