#include "ui/brand/brand_actions.h"

#include <QAction>
#include <QWidget>

namespace pitwall {

BrandActions::BrandActions(LibraryClient&, ExplorePage&, QWidget* window)
    : QObject(window), action_(new QAction(this)) {}

}  // namespace pitwall
