#pragma once

#include <string>

#include "app/cli/manual.h"

namespace pitwall {

std::string manPage(const CommandManual& program);
std::string bashCompletion(const CommandManual& program);
std::string zshCompletion(const CommandManual& program);
std::string fishCompletion(const CommandManual& program);

}  // namespace pitwall
