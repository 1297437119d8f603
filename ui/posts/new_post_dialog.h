#pragma once

#include <QDialog>
#include <map>

#include "ui/posts/posts_client.h"

class QButtonGroup;

namespace pitwall {

inline constexpr const char* untitledPost = "# Untitled post\n";

/// Offers each template with the title that it would give, or the reason why the results do not suit it.
class NewPostDialog : public QDialog {
  Q_OBJECT

 public:
  /// The templates draft on the view's results.
  NewPostDialog(PostsClient& client, const View& view, QWidget* parent);

  std::string chosenText() const;

 private:
  QButtonGroup* choices_;
  std::map<int, std::string> drafts_;
  bool hasChoice_ = false;  ///< Until it has, the first template that suits the results is chosen.
};

}  // namespace pitwall
