#pragma once

#include <QComboBox>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/suite.h"

namespace pitwall {

/// Chooses the suite that the window shows. It offers the suites that have published results, those in which the user
/// has results, and all of them together.
class SuiteBox : public QComboBox {
  Q_OBJECT

 public:
  /// Suites by their names, as in a filter. The empty set stands for all.
  using Choice = std::set<std::string>;

  explicit SuiteBox(QWidget* parent = nullptr);

  void setCataloguedSuites(std::vector<Suite> suites);
  bool isCatalogued(Suite suite) const;
  void setOwnCounts(std::map<Suite, std::size_t> counts);
  /// Does not emit `chosen`.
  void setChoice(Choice choice);

 signals:
  void chosen(const pitwall::SuiteBox::Choice& choice);

 protected:
  void initStyleOption(QStyleOptionComboBox* option) const override;

 private:
  void fill();

  std::vector<Suite> catalogued_;
  std::map<Suite, std::size_t> ownCounts_;
  Choice current_;
  std::vector<Choice> choices_;  ///< One for each item.
};

}  // namespace pitwall
