#pragma once

#include <functional>
#include <string>

#include "app/posts/drawn_post.h"

// Writes a drawn post as text, with numbered figures and merged footnotes.
namespace pitwall {

enum class PageKind {
  Markdown,
  Page,      ///< A whole HTML document.
  Fragment,  ///< The HTML of the body alone, with no style sheet.
  RichText,  ///< The HTML that Qt lays out, for the preview and the PDF.
};

struct PageOptions {
  PageKind kind = PageKind::Page;
  std::string imageEnding = "png";
  /// Returns the address for one of the export's files. By default that is its name.
  std::function<std::string(const std::string& fileName)> addressOf{};
  /// For the preview, in which values and captions that differ from this record are marked.
  const FigureRecord* accepted = nullptr;
};

/// The names of a figure's image and data in an export.
std::string imageNameOf(const PostFigure& figure, const std::string& ending);
std::string dataNameOf(const PostFigure& figure, const std::string& imageEnding);

/// The name under which rich text asks for the brand's logo.
inline constexpr const char* richTextLogoName = "logo";

/// An item that has an error is shown as its message.
std::string writePage(const DrawnPost& post, const PageOptions& options);

}  // namespace pitwall
