#include "ui/brand/brand_actions.h"

#include <QAction>

#include "ui/brand/brand_dialog.h"
#include "ui/library_client.h"
#include "ui/widgets.h"

namespace pitwall {

BrandActions::BrandActions(LibraryClient& library, ExplorePage& page, QWidget* window)
    : QObject(window), action_(newAction(this, "brand", tr("Bran&d…"), {}, [this, &library, &page, window] {
        auto* dialog = new BrandDialog(library.databasePath(), page, window);
        connect(dialog, &BrandDialog::saved, this, [this](const QString& summary) {
          emit changed();
          emit reported(summary, {});
        });
        dialog->open();
      })) {}

}  // namespace pitwall
