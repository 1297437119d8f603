#pragma once

#include <string>

namespace pitwall {

/// Pitwall's version, then a line for each thing that it was built with. The last line has no line break.
std::string versionText();

}  // namespace pitwall
