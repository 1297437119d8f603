#include "ui/explore/suite_box.h"

#include <QStyleOptionComboBox>
#include <algorithm>
#include <utility>

#include "core/model/text.h"
#include "ui/qt_text.h"

namespace pitwall {

SuiteBox::SuiteBox(QWidget* parent) : QComboBox(parent) {
  setObjectName("suite");
  setAccessibleName(tr("Suite"));
  setToolTip(tr("The suite whose results are shown"));
  setSizeAdjustPolicy(QComboBox::AdjustToContents);
  // Choosing refills the items, so the choice is passed as a copy.
  connect(this, &QComboBox::activated, this, [this](int index) { emit chosen(Choice(choices_.at(index))); });
  fill();
}

void SuiteBox::setCataloguedSuites(std::vector<Suite> suites) {
  catalogued_ = std::move(suites);
  fill();
}

bool SuiteBox::isCatalogued(Suite suite) const { return std::ranges::count(catalogued_, suite) > 0; }

void SuiteBox::setOwnCounts(std::map<Suite, std::size_t> counts) {
  if (std::exchange(ownCounts_, std::move(counts)) != ownCounts_) fill();
}

void SuiteBox::setChoice(Choice choice) {
  if (std::exchange(current_, std::move(choice)) != current_) fill();
}

// Only the open list has room for the counts.
void SuiteBox::initStyleOption(QStyleOptionComboBox* option) const {
  QComboBox::initStyleOption(option);
  if (currentData().isValid()) option->currentText = currentData().toString();
}

void SuiteBox::fill() {
  clear();
  choices_.clear();
  const auto add = [this](const QString& text, Choice choice) {
    addItem(text);
    choices_.push_back(std::move(choice));
  };
  std::vector<Suite> suites = catalogued_;
  for (const auto& [suite, count] : ownCounts_) {
    if (!isCatalogued(suite)) suites.push_back(suite);
  }
  for (const Suite suite : suites) {
    const QString title = qtText(std::string(traitsOf(suite).title));
    const auto own = ownCounts_.find(suite);
    add(own == ownCounts_.end() ? title : tr("%1 (%2 of yours)").arg(title, qtText(countOf(own->second, ""))),
        {nameOf(suite)});
    setItemData(count() - 1, title);
  }
  add(tr("All suites together"), {});
  // A view that was saved by a command may name several suites, or one that has no results.
  if (std::ranges::count(choices_, current_) == 0) {
    QStringList titles;
    for (const std::string& name : current_) {
      const auto suite = enumNamed<Suite>(lowercase(name));
      titles << qtText(suite ? std::string(traitsOf(*suite).title) : name);
    }
    add(titles.join(", "), current_);
  }
  setCurrentIndex(static_cast<int>(std::ranges::find(choices_, current_) - choices_.begin()));
}

}  // namespace pitwall
