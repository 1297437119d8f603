#include "ui/posts/new_post_dialog.h"

#include <QButtonGroup>
#include <QRadioButton>

#include "app/posts/post_templates.h"
#include "ui/qt_text.h"
#include "ui/widgets.h"

namespace pitwall {
namespace {

struct DraftOutcome {
  std::string text;  ///< Empty if the results do not suit the template.
  std::string hint;
};

DraftOutcome tryDraft(PostTemplate kind, const View& view, const PostSources& sources) {
  try {
    const std::string text = draftPost(kind, view, sources);
    return {text, "“" + outlineOfPost(text).title + "”"};
  } catch (const Error& error) {
    return {"", error.what()};
  }
}

}  // namespace

NewPostDialog::NewPostDialog(PostsClient& client, const View& view, QWidget* parent)
    : QDialog(parent), choices_(new QButtonGroup(this)) {
  QFormLayout* form = setUpFormDialog(
      *this, tr("New post"),
      tr("A template drafts the whole post from the results that you have filtered under Explore. Its figures follow "
         "the results when they change."),
      tr("Create"));
  form->setVerticalSpacing(2);
  const auto addChoice = [&](const std::string& name, const QString& title, const QString& hint) {
    auto* button = new QRadioButton(title);
    button->setObjectName("template-" + qtText(name));
    choices_->addButton(button, static_cast<int>(choices_->buttons().size()));
    QLabel* label = plainLabel(hint);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setContentsMargins(24, 0, 0, 0);
    label->setAlignment(Qt::AlignTop);
    // The reasons arrive later, and must not move the choices.
    label->setFixedSize(600, 2 * fontMetrics().lineSpacing() + 8);
    form->addRow(button);
    form->addRow(label);
    return std::pair(button, label);
  };
  for (const std::string& name : allNames<PostTemplate>()) {
    const PostTemplate kind = *enumNamed<PostTemplate>(name);
    const auto [button, label] = addChoice(name, qtText(titleOf(kind)), tr("Drafting…"));
    button->setEnabled(false);
    client.ask(
        this, [kind, view](const PostSources& sources) { return tryDraft(kind, view, sources); },
        [this, button, label](const DraftOutcome& outcome) {
          const QString hint = qtText(outcome.hint);
          const bool fits = label->fontMetrics().horizontalAdvance(hint) < 1.7 * label->contentsRect().width();
          label->setText(fits ? hint : hint.section(". ", 0, 0) + ".");
          label->setToolTip(plainTooltip(hint));
          if (outcome.text.empty()) return;
          drafts_[choices_->id(button)] = outcome.text;
          button->setEnabled(true);
          if (!std::exchange(hasChoice_, true)) button->setChecked(true);
        });
  }
  addChoice("empty", tr("An empty post"), tr("Write it yourself, and add figures with “Add to post” under Explore."))
      .first->setChecked(true);
  connect(choices_, &QButtonGroup::idClicked, this, [this] { hasChoice_ = true; });
}

std::string NewPostDialog::chosenText() const {
  const auto draft = drafts_.find(choices_->checkedId());
  return draft == drafts_.end() ? untitledPost : draft->second;
}

}  // namespace pitwall
