#include "ui/sharing/share_actions.h"

#include <QAction>

#include "ui/explore/explore_page.h"
#include "ui/sharing/share_dialog.h"
#include "ui/widgets.h"

namespace pitwall {

ShareActions::ShareActions(LibraryClient& library, ExplorePage& page, QWidget* window)
    : QObject(window),
      library_(library),
      page_(page),
      window_(window),
      action_(newAction(this, "share", tr("&Share…"), {}, [this] { sharePost({}); })) {}

void ShareActions::sharePost(const QString& path) {
  auto* dialog = new ShareDialog(library_.databasePath(), page_.view(), path, window_);
  connect(dialog, &ShareDialog::written, this, [this](const QString& summary) { emit reported(summary, {}); });
  dialog->open();
}

}  // namespace pitwall
