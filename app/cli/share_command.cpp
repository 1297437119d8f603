#include "app/cli/commands.h"

namespace pitwall {

void addShareCommand(CLI::App&, Session&) {}

}  // namespace pitwall
