#pragma once

class QMenu;
class QSettings;

namespace pitwall {

/// Offers the themes, applies the one in the settings, and keeps the user's choice there.
void fillAppearanceMenu(QMenu& menu, QSettings& settings);

}  // namespace pitwall
