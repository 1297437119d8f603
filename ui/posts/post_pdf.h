#pragma once

#include <string>

#include "app/posts/drawn_post.h"

namespace pitwall {

/// Lays a post out on A4 pages. It needs a QApplication, which may be offscreen, and throws Error.
std::string renderPostPdf(const DrawnPost& post);

}  // namespace pitwall
