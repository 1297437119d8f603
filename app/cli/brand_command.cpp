#include "app/cli/commands.h"

namespace pitwall {

void addBrandCommand(CLI::App&, Session&) {}

}  // namespace pitwall
