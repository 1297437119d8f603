#pragma once

#include <QDialog>
#include <QTimer>
#include <functional>
#include <string>
#include <vector>

#include "core/brand/brand.h"
#include "ui/database_thread.h"

class QDialogButtonBox;
class QLabel;

namespace pitwall {

class BrandForm;
class BrandPreview;
class ExplorePage;

/// Edits the database's brand beside a preview of the page's view. Files are read and written on a worker thread.
class BrandDialog : public QDialog {
  Q_OBJECT

 public:
  BrandDialog(const std::string& databasePath, ExplorePage& page, QWidget* parent);

 signals:
  void saved(const QString& summary);

 private:
  void addButtons();
  /// Runs `work` on the worker thread, and then `then` on this one, unless it throws. The fields wait for it.
  void runTask(std::function<void()> work, std::function<void()> then);
  void finishTask(const QString& status);
  void chooseFile(const QString& title, const QString& filter, const std::function<void(const std::string&)>& use);
  /// Changes a copy of the fields' brand on the worker thread, and then shows it.
  void editBrand(std::function<void(Brand&)> edit, std::function<void()> then = {});
  void openFile(const std::string& file);
  void saveCopy();
  void save();
  void refresh();
  std::vector<std::string> warningsAbout(const BrandPtr& brand) const;

  std::string databasePath_;
  ExplorePage& page_;
  BrandForm* form_;
  BrandPreview* preview_;
  QLabel* warnings_;
  QLabel* status_;
  QDialogButtonBox* buttons_;
  QTimer refreshTimer_;
  std::vector<std::string> submitters_;
  std::string
      modelFile_;  ///< The file that the fields were read from, whose comments are kept. Empty if there is none.
  DatabaseThread thread_;
};

}  // namespace pitwall
