#pragma once

class QMenu;
class QWidget;

namespace pitwall {

/// Offers the manual, a package's third-party notices, and the About box.
void fillHelpMenu(QMenu& menu, QWidget& window);

}  // namespace pitwall
