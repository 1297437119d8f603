#pragma once

#include <QMenu>
#include <string>
#include <vector>

namespace pitwall {

/// The menu of saved views, with the dialogs that save a view, delete one, or export several as a report.
class SavedViewsMenu : public QMenu {
  Q_OBJECT

 public:
  explicit SavedViewsMenu(QWidget* parent);

  void setNames(std::vector<std::string> names);
  /// Sets the name that the save dialog suggests.
  void setSuggestion(std::string name) { suggestion_ = std::move(name); }
  /// Names the saved view that the page shows, which Save then updates. It is empty if the view has no name.
  void setOpenView(const std::string& name);
  /// Says whether the page's view differs from the one that is saved under that name.
  void setModified(bool isModified);

 signals:
  /// The open view's name, with a mark if it has been modified.
  void openViewChanged(const QString& title);
  void openRequested(const std::string& name);
  void saveRequested(const std::string& name, bool mayReplace);
  void deleteRequested(const std::string& name);
  void reportRequested(const std::vector<std::string>& names, const std::string& title, const std::string& folder);

 private:
  void save();
  void askForName();
  void confirmReplacement(const std::string& name);
  void askForReport();
  void confirmDeletion(const std::string& name);

  std::vector<std::string> names_;
  std::string suggestion_;
  std::string openView_;
  bool isModified_ = false;
  QAction* save_;
  QList<QAction*> entries_;
  QMenu* deletion_;
  QAction* report_;
};

}  // namespace pitwall
