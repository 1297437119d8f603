#pragma once

#include <string>

#include "core/brand/brand.h"

namespace pitwall {

/// The style sheet of a post's page in a browser, with its font embedded.
std::string pageStyleSheet(const BrandPtr& brand);

/// The same in the part of CSS that Qt's rich text knows, for the preview and the PDF. The font is left to the caller.
std::string richTextStyleSheet(const BrandPtr& brand);

}  // namespace pitwall
