#pragma once

namespace pitwall {

/// Answers requests on standard input until it ends.
void serveRequests();

}  // namespace pitwall
