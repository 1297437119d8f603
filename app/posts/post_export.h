#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "app/posts/drawn_post.h"
#include "app/services/chart_export.h"

namespace pitwall {

enum class PostFormat { Markdown, Html, Fragment, Pdf };
template <>
struct EnumNames<PostFormat> {
  static constexpr std::array<std::string_view, 4> names{"markdown", "html", "fragment", "pdf"};
};

/// Lays a post out on pages, and returns the PDF file. The window's code provides it, since only that has Qt.
using PdfRenderer = std::function<std::string(const DrawnPost&)>;

struct PostExportRequest {
  std::string folder;
  std::set<PostFormat> formats{PostFormat::Markdown, PostFormat::Html, PostFormat::Fragment, PostFormat::Pdf};
  ExportFormat imageFormat = ExportFormat::Png;
  /// If true, the HTML page refers to the images beside it, and each figure gets its caption files.
  bool keepsFiguresApart = false;
};

/// Writes the pages, which come first in the outcome, and the images and data that they refer to. Nothing is written
/// if the post has a fault. Throws Error.
Exported exportPost(const DrawnPost& post, const PostExportRequest& request, const ImageRenderer& renderImage,
                    const PdfRenderer& renderPdf);

}  // namespace pitwall
