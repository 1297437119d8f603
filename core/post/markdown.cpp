#include "core/post/markdown.h"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "core/model/text.h"
#include "core/post/post_command.h"

// Its header, cmark-gfm-core-extensions.h, includes a file that the library does not install.
extern "C" void cmark_gfm_core_extensions_ensure_registered();  // NOLINT(readability-identifier-naming)

namespace pitwall {
namespace {

using Node = cmark_node;

std::string textOf(const char* text) { return text == nullptr ? "" : text; }
std::string literalOf(Node* node) { return textOf(cmark_node_get_literal(node)); }
bool isOfType(Node* node, cmark_node_type type) { return cmark_node_get_type(node) == type; }

std::string frontMatterOf(std::string_view text) {
  for (const std::string delimiter : {"---", "+++"}) {
    if (!text.starts_with(delimiter + "\n")) continue;
    // A rule at the top of a post is not followed by a setting.
    const std::string_view first = text.substr(4, text.find('\n', 4) - 4);
    const std::size_t end = text.find("\n" + delimiter + "\n", 3);
    if (first.find_first_of(":=") != std::string_view::npos && end != std::string_view::npos)
      return std::string(text.substr(0, end + 5));
  }
  return "";
}

std::string titleIn(const std::string& frontMatter) {
  for (const std::string& line : splitNonEmpty(frontMatter, '\n')) {
    const std::size_t end = line.find_first_of(":=");
    if (end == std::string::npos || trimmed(line.substr(0, end)) != "title" || line.front() == ' ') continue;
    const std::string_view title = trimmed(std::string_view(line).substr(end + 1));
    const bool isQuoted = title.size() >= 2 && title.front() == title.back() && contains("'\"", title.substr(0, 1));
    return printable(isQuoted ? title.substr(1, title.size() - 2) : title);
  }
  return "";
}

/// Returns a node and all that it holds, in reading order.
std::vector<Node*> nodesUnder(Node* root) {
  std::vector<Node*> nodes;
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root), cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

/// The library pads each row of a table to the table's width, so a short text could make it use gigabytes.
void checkTableSizes(std::string_view text) {
  constexpr std::size_t maxCells = 200'000;
  std::size_t cells = 0;
  std::size_t widest = 0;
  forEachTextLine(text, [&](std::string_view line) {
    widest = trimmed(line).empty() ? 0 : std::max<std::size_t>(widest, std::ranges::count(line, '|'));
    cells += widest;
  });
  if (cells > maxCells) throw Error("The post's tables have more than 200,000 cells.", "Split the post.");
}

class SyntaxTree {
 public:
  explicit SyntaxTree(std::string_view text) : frontMatter(frontMatterOf(text)) {
    checkTableSizes(text);
    static std::once_flag isRegistered;
    std::call_once(isRegistered, cmark_gfm_core_extensions_ensure_registered);
    for (const char* extension : {"table", "strikethrough", "autolink", "tasklist"})
      cmark_parser_attach_syntax_extension(parser_.get(), cmark_find_syntax_extension(extension));
    // Blank lines stand in for the front matter, so that the other lines keep their numbers.
    const std::string body =
        std::string(std::ranges::count(frontMatter, '\n'), '\n') + std::string(text.substr(frontMatter.size()));
    // The library keeps the extensions' special characters in a global table while it parses.
    static std::mutex parsing;
    const std::scoped_lock lock(parsing);
    cmark_parser_feed(parser_.get(), body.data(), body.size());
    root_.reset(cmark_parser_finish(parser_.get()));
  }

  Node* root() const { return root_.get(); }

  std::string render(Node* node, Markup markup) const {
    const std::unique_ptr<char, void (*)(void*)> text(
        markup == Markup::Html
            ? cmark_render_html(node, CMARK_OPT_UNSAFE, cmark_parser_get_syntax_extensions(parser_.get()))
            : cmark_render_commonmark(node, CMARK_OPT_DEFAULT, 0),
        std::free);
    return text.get();
  }

  const std::string frontMatter;

 private:
  std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser_{cmark_parser_new(CMARK_OPT_FOOTNOTES),
                                                                 cmark_parser_free};
  std::unique_ptr<Node, void (*)(Node*)> root_{nullptr, cmark_node_free};
};

std::size_t lineOf(Node* node) {
  // Inline nodes of a table's cells may have no position.
  while (cmark_node_get_start_line(node) <= 0 && cmark_node_parent(node) != nullptr) node = cmark_node_parent(node);
  return cmark_node_get_start_line(node);
}

std::optional<PostItem> itemAt(Node* node) {
  if (isOfType(node, CMARK_NODE_IMAGE))
    return PostItem{PostItem::Kind::Image, textOf(cmark_node_get_url(node)), lineOf(node)};
  if (isOfType(node, CMARK_NODE_CODE) && join(splitNonEmpty(literalOf(node), ' '), " ").starts_with(liveValuePrefix))
    return PostItem{PostItem::Kind::Value, literalOf(node), lineOf(node)};
  if (isOfType(node, CMARK_NODE_CODE_BLOCK) && lowercase(textOf(cmark_node_get_fence_info(node))) == "pitwall")
    return PostItem{PostItem::Kind::Figure, literalOf(node), lineOf(node)};
  return std::nullopt;
}

bool isRawHtml(Node* node) { return isOfType(node, CMARK_NODE_HTML_INLINE) || isOfType(node, CMARK_NODE_HTML_BLOCK); }

bool isComment(std::string_view html) {
  html = trimmed(html);
  return html.starts_with("<!--") && html.find("-->") + 3 == html.size();
}

bool isHarmlessTag(std::string_view html) {
  constexpr std::array<std::string_view, 9> tags{"<br>",  "<br/>",  "<br />", "<sub>", "</sub>",
                                                 "<sup>", "</sup>", "<kbd>",  "</kbd>"};
  return std::ranges::count(tags, lowercase(trimmed(html))) > 0;
}

bool isLinkOffTheWeb(Node* node) {
  if (!isOfType(node, CMARK_NODE_LINK)) return false;
  const std::string address = lowercase(textOf(cmark_node_get_url(node)));
  const std::size_t end = address.find_first_of(":/?#");
  if (end == std::string::npos || address[end] != ':') return false;
  const std::string scheme = address.substr(0, end);
  return scheme != "https" && scheme != "http" && scheme != "mailto";
}

Node* newNode(cmark_node_type type, const std::string& literal) {
  Node* node = cmark_node_new(type);
  cmark_node_set_literal(node, literal.c_str());
  return node;
}

Node* newParagraph(Node* content) {
  Node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
  cmark_node_append_child(paragraph, content);
  return paragraph;
}

/// Replaces a node that has no children.
void replaceLeaf(Node* leaf, Node* replacement) {
  if (cmark_node_replace(leaf, replacement) == 0) return cmark_node_free(replacement);
  cmark_node_free(leaf);
}

void disarmHtml(Node* node) {
  const std::string html = literalOf(node);
  if (isHarmlessTag(html)) return;
  if (isComment(html)) return cmark_node_free(node);
  Node* text = newNode(CMARK_NODE_TEXT, printable(trimmed(html)));
  replaceLeaf(node, isOfType(node, CMARK_NODE_HTML_BLOCK) ? newParagraph(text) : text);
}

/// Returns the paragraph, heading or table that holds an inline node.
Node* blockAround(Node* node) {
  while (!isOfType(node, CMARK_NODE_PARAGRAPH) && !isOfType(node, CMARK_NODE_HEADING) &&
         textOf(cmark_node_get_type_string(node)) != "table")
    node = cmark_node_parent(node);
  return node;
}

/// Collects the values of one block, and puts their footnote marks behind it.
class ValueMarks {
 public:
  explicit ValueMarks(PostFiller& filler) : filler_(filler) {}

  void add(Node* block, std::size_t item) {
    if (block != block_) flush();
    block_ = block;
    items_.push_back(item);
  }

  void flush() {
    const std::string marks = items_.empty() ? "" : filler_.marksOfValues(std::exchange(items_, {}));
    if (marks.empty()) return;
    if (isOfType(block_, CMARK_NODE_PARAGRAPH) || isOfType(block_, CMARK_NODE_HEADING)) {
      cmark_node_append_child(block_, newNode(CMARK_NODE_HTML_INLINE, marks));
    } else {
      cmark_node_insert_after(block_, newParagraph(newNode(CMARK_NODE_HTML_INLINE, "Sources and method: " + marks)));
    }
  }

 private:
  PostFiller& filler_;
  Node* block_ = nullptr;
  std::vector<std::size_t> items_;
};

void fillTree(const SyntaxTree& tree, PostFiller& filler) {
  ValueMarks marks(filler);
  std::size_t index = 0;
  for (Node* node : nodesUnder(tree.root())) {
    // Notes are numbered as they are first marked, so a block's marks come before those of the next.
    if (cmark_node_parent(node) == tree.root()) marks.flush();
    if (const std::optional<PostItem> item = itemAt(node); item && item->kind == PostItem::Kind::Image) {
      cmark_node_set_url(node, filler.imageAddress(index++).c_str());
    } else if (item && item->kind == PostItem::Kind::Figure) {
      replaceLeaf(node, newNode(CMARK_NODE_HTML_BLOCK, filler.figure(index++)));
    } else if (item) {
      marks.add(blockAround(node), index);
      replaceLeaf(node, newNode(CMARK_NODE_HTML_INLINE, filler.value(index++)));
    } else if (isOfType(node, CMARK_NODE_FOOTNOTE_REFERENCE)) {
      const auto number = static_cast<std::size_t>(asCount(parseNumber(literalOf(node))).value_or(1));
      replaceLeaf(node, newNode(CMARK_NODE_HTML_INLINE, filler.markOfOwnNote(number - 1)));
    } else if (isLinkOffTheWeb(node)) {
      cmark_node_set_url(node, "");
    } else if (isRawHtml(node)) {
      disarmHtml(node);
    }
  }
  marks.flush();
}

std::size_t countChildren(Node* node) {
  std::size_t count = 0;
  for (Node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) ++count;
  return count;
}

/// Counts the bars that part the cells of a table's row.
std::size_t cellsInLine(std::string_view line) {
  line = trimmed(line.substr(std::min(line.find_first_not_of("> \t"), line.size())));
  std::size_t cells = 1;
  for (std::size_t at = 1; at + 1 < line.size(); ++at) cells += line[at] == '|' && line[at - 1] != '\\' ? 1 : 0;
  return cells;
}

/// Warns of what the parser drops without a trace: surplus cells, and footnotes to which nothing refers.
void warnOfDroppedText(std::string_view text, const SyntaxTree& tree, Diagnostics& warnings) {
  const std::vector<std::string> lines = split(text, '\n');
  std::set<std::size_t> noteLines;
  for (Node* node : nodesUnder(tree.root())) {
    if (isOfType(node, CMARK_NODE_FOOTNOTE_DEFINITION)) noteLines.insert(lineOf(node));
    if (isOfType(node, CMARK_NODE_CODE_BLOCK)) {
      for (int line = cmark_node_get_start_line(node); line <= cmark_node_get_end_line(node); ++line)
        noteLines.insert(line);
    }
    if (textOf(cmark_node_get_type_string(node)) == "table_row" &&
        cellsInLine(lines.at(lineOf(node) - 1)) > countChildren(node)) {
      warnings.push_back({.line = lineOf(node),
                          .cause = "The row has more cells than the table, and loses them.",
                          .nextStep = "Write a bar within a cell as \\|."});
    }
  }
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (lines[index].starts_with("[^") && contains(lines[index], "]:") && !noteLines.contains(index + 1))
      warnings.push_back({.line = index + 1,
                          .cause = "Nothing refers to this footnote, so it is left out.",
                          .nextStep = "Refer to it, or delete it."});
  }
}

std::string plainTextOf(Node* block) {
  std::string text;
  for (Node* node : nodesUnder(block)) {
    if (isOfType(node, CMARK_NODE_TEXT) || isOfType(node, CMARK_NODE_CODE))
      text += itemAt(node) ? "…" : literalOf(node);
  }
  return printable(text);
}

}  // namespace

PostOutline outlineOfPost(std::string_view text) {
  const SyntaxTree tree(text);
  PostOutline outline{.title = titleIn(tree.frontMatter), .frontMatter = tree.frontMatter};
  const auto warn = [&outline](Node* node, const std::string& cause, const char* nextStep) {
    const bool isRepeat = !outline.warnings.empty() && outline.warnings.back().cause == cause;
    if (!isRepeat) outline.warnings.push_back({.line = lineOf(node), .cause = cause, .nextStep = nextStep});
  };
  for (Node* node : nodesUnder(tree.root())) {
    if (std::optional<PostItem> item = itemAt(node)) {
      outline.items.push_back(std::move(*item));
    } else if (isOfType(node, CMARK_NODE_HEADING) && outline.title.empty()) {
      outline.title = plainTextOf(node);
    } else if (isLinkOffTheWeb(node)) {
      warn(node, "A link leads off the web, and loses its target.", "Use http, https, mailto or a relative address.");
    } else if (isRawHtml(node) && !isHarmlessTag(literalOf(node)) && !isComment(literalOf(node))) {
      warn(node, "HTML is shown as text.", "Use Markdown, or the tags br, sub, sup and kbd.");
    } else if (isOfType(node, CMARK_NODE_TEXT) && contains(literalOf(node), liveValuePrefix)) {
      warn(node, "A live value is shown as its command.", "Put it between two backticks.");
    } else if (isOfType(node, CMARK_NODE_TEXT) && contains(literalOf(node), "[^")) {
      warn(node, "A footnote has a mark, but no text.", "Add a line that starts with the mark and a colon.");
    } else if (isOfType(node, CMARK_NODE_CODE_BLOCK) &&
               lowercase(textOf(cmark_node_get_fence_info(node))).starts_with("pitwal")) {
      warn(node, "This block is shown as code.", "For a figure, open it with ```pitwall on a line of its own.");
    }
  }
  warnOfDroppedText(text, tree, outline.warnings);
  return outline;
}

RenderedPost renderPost(std::string_view text, Markup markup, PostFiller& filler) {
  const SyntaxTree tree(text);
  fillTree(tree, filler);
  RenderedPost post;
  // The parser has moved the footnotes to the end, in the order of their numbers.
  for (Node* note = nullptr;
       (note = cmark_node_last_child(tree.root())) != nullptr && isOfType(note, CMARK_NODE_FOOTNOTE_DEFINITION);) {
    std::string rendered;
    for (Node* block = cmark_node_first_child(note); block != nullptr; block = cmark_node_next(block))
      rendered += (rendered.empty() || markup == Markup::Html ? "" : "\n") + tree.render(block, markup);
    post.ownNotes.insert(post.ownNotes.begin(), std::string(trimmed(rendered)));
    cmark_node_free(note);
  }
  post.body = tree.render(tree.root(), markup);
  return post;
}

}  // namespace pitwall
