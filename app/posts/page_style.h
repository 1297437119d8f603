#pragma once

#include <string>
#include <string_view>

#include "core/brand/brand.h"

namespace pitwall {

/// Returns an address that holds the file itself.
std::string dataUrl(std::string_view mediaType, std::string_view bytes);

/// The style sheet of a post's page in a browser, with its font embedded.
std::string pageStyleSheet(const BrandPtr& brand);

/// The same in the part of CSS that Qt's rich text knows, for the preview and the PDF. The font is left to the caller.
std::string richTextStyleSheet(const BrandPtr& brand);

}  // namespace pitwall
