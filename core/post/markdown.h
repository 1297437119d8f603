#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/diagnostic.h"

// Reads and writes a post's Markdown, with cmark-gfm. The rest of Pitwall sees only the items that stand in the text.
namespace pitwall {

inline constexpr std::size_t maxPostBytes = 256 << 10;

struct PostItem {
  enum class Kind { Figure, Value, Image };

  Kind kind = Kind::Figure;
  std::string text;  ///< The command, or the image's address.
  std::size_t line = 0;
};

struct PostOutline {
  std::string title;            ///< From the front matter, or else the first heading.
  std::string frontMatter;      ///< For a site generator, with its delimiters. It is not part of the page.
  std::vector<PostItem> items;  ///< In reading order.
  Diagnostics warnings;
};

/// The text must be valid UTF-8, with lines that end in LF. Throws Error if its tables are too large.
PostOutline outlineOfPost(std::string_view text);

enum class Markup { Html, Markdown };

/// Supplies what takes the place of a post's items, in the markup that is being written. An item is given by its index
/// in the outline.
class PostFiller {
 public:
  virtual ~PostFiller() = default;

  virtual std::string figure(std::size_t item) = 0;
  virtual std::string value(std::size_t item) = 0;
  virtual std::string imageAddress(std::size_t item) = 0;
  /// Returns the footnote marks that follow a paragraph or a table with these values.
  virtual std::string marksOfValues(const std::vector<std::size_t>& items) = 0;
  /// Returns the mark of one of the author's own footnotes, which are counted from 0.
  virtual std::string markOfOwnNote(std::size_t note) = 0;
};

struct RenderedPost {
  std::string body;
  std::vector<std::string> ownNotes;  ///< The author's footnotes.
};

/// HTML in the text is shown as text, apart from a few harmless tags, and links to anything but the web lose their
/// target. So a post from someone else cannot put a script or a local file into the page.
RenderedPost renderPost(std::string_view text, Markup markup, PostFiller& filler);

}  // namespace pitwall
