#pragma once

#include <functional>
#include <string>

#include "app/posts/post_export.h"

namespace pitwall {

/// What the commands need of Qt. Loading Qt takes longer than most commands do, and cluster nodes often lack its
/// system libraries, so it lives in a second program.
struct Graphics {
  /// Called before a command that draws does anything else.
  std::function<void()> require;
  std::function<int(const std::string& databasePath)> openWindow;
  ImageRenderer renderImage;
  PdfRenderer renderPdf{};
};

/// Returns the exit status: 0 done, 1 failed, 2 wrong usage.
int runCommandLine(int argc, char** argv, const Graphics& graphics);

}  // namespace pitwall
