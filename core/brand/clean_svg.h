#pragma once

#include <string>
#include <string_view>

namespace pitwall {

/// Writes an SVG image anew, with only its shapes, text, gradients and styles. An editor's own data is dropped. Throws
/// Error if the image has a script, refers to anything outside itself, or exceeds the limits of a logo.
///
/// No markup is copied, so a viewer cannot find anything in the result that the parser has overlooked.
std::string cleanSvg(std::string_view svg);

}  // namespace pitwall
