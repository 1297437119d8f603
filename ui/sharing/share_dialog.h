#pragma once

#include <QDialog>
#include <atomic>
#include <memory>
#include <stop_token>

#include "app/sharing/share_plan.h"
#include "ui/database_thread.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QTextBrowser;

namespace pitwall {

/// Lets the user choose what to share, lists what the bundle will hold, and writes exactly that.
class ShareDialog : public QDialog {
  Q_OBJECT

 public:
  /// `shown` is the view of the Explore page. If a post is given, the dialog starts with that alone.
  ShareDialog(const std::string& databasePath, const View& shown, const QString& post, QWidget* parent);
  ~ShareDialog() override;

  /// Asks for the file. The dialog closes once that has been written.
  void accept() override;

 signals:
  void written(const QString& summary);

 private:
  struct ListedPost {
    std::filesystem::path path;
    std::string label;
  };

  QWidget* createChoices();
  void listDocuments(const std::vector<std::string>& views, const std::vector<ListedPost>& posts);
  void chooseScope();
  void takeTickedDocuments();
  void replan();
  void showPlan(std::shared_ptr<const SharePlan> plan, const std::vector<ShareSummaryLine>& summary);
  void showProblem(const QString& text);
  void write(const QString& file);

  ShareRequest request_;
  std::set<ResultId> picked_;
  std::shared_ptr<const SharePlan> plan_;  ///< Null while the list is out of date.
  QWidget* choices_ = nullptr;
  QLineEdit* name_;
  QComboBox* scopes_;
  QListWidget* documents_;
  QCheckBox* brand_;
  QCheckBox* logs_;
  QTextBrowser* contents_;
  QLabel* status_;
  std::atomic<int> newestRequest_ = 0;
  std::stop_source closing_;
  DatabaseThread worker_;  ///< Declared last, so that its tasks end before the other members do.
};

}  // namespace pitwall
