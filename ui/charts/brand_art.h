#pragma once

#include <QImage>
#include <QStringList>
#include <string>
#include <vector>

#include "ui/theme.h"

// A brand's font and logo as Qt objects. Use these only on the GUI thread. The brand may be null.
namespace pitwall {

/// The families that a brand can name: the installed ones and the bundled one, without those of brands' files.
const QStringList& installedFontFamilies();

/// Returns the family to draw in, and loads the brand's font file. It is empty if there is no font that can be used.
QString fontFamilyOf(const BrandPtr& brand);

/// Returns the logo at several times the size at which it is drawn, which is its device-independent size. It stands on
/// a plate if it would vanish on this background. The image is null if there is no logo that can be drawn.
///
/// An SVG logo becomes pixels too, so that none of its markup reaches an export.
QImage logoOf(const BrandPtr& brand, const QColor& background);

/// Says if the font or the logo cannot be drawn.
std::vector<std::string> brandArtWarnings(const BrandPtr& brand);

}  // namespace pitwall
