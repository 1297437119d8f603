#include "ui/sharing/share_actions.h"

#include <QAction>
#include <QWidget>

namespace pitwall {

ShareActions::ShareActions(LibraryClient&, ExplorePage&, QWidget* window)
    : QObject(window), action_(new QAction(this)) {}

}  // namespace pitwall
