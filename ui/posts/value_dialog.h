#pragma once

#include <QDialog>

#include "app/posts/value_choices.h"
#include "ui/posts/posts_client.h"

class QComboBox;
class QTableWidget;

namespace pitwall {

/// Lets the author choose a live value by what it would say.
class ValueDialog : public QDialog {
  Q_OBJECT

 public:
  /// It offers the results of the view.
  ValueDialog(PostsClient& client, const View& view, QWidget* parent);

  /// The inline code of the chosen value.
  std::string markdown() const;

 private:
  void showChoices(const ValueChoices& choices);
  void requestValues();
  void showValues(const std::vector<OfferedValue>& values);

  PostsClient& client_;
  ValueChoices choices_;
  std::vector<OfferedValue> values_;
  int latestRequest_ = 0;
  QComboBox* subject_;
  QComboBox* baseline_;
  QTableWidget* table_;
};

}  // namespace pitwall
