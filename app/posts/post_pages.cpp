#include "app/posts/post_pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/posts/page_style.h"
#include "app/posts/post_checks.h"
#include "core/brand/brand_assets.h"
#include "core/chart/chart_text.h"
#include "core/chart/footnote.h"
#include "core/chart/notices.h"
#include "core/model/text.h"
#include "core/post/footnotes.h"

namespace pitwall {
namespace {

/// Returns what a reader must know of this figure alone: how a table was made, what else differs between the results,
/// and which were left out.
std::string remarksOnFigure(const PostFigure& figure) {
  const Drawing& drawing = figure.drawing;
  const AuthorNotes& author = drawing.author();
  const std::vector<std::string> merged = split(footnoteFor(figure.cited, author.derivedFigures), '\n');
  std::vector<std::string> sentences = splitNonEmpty(drawing.table ? drawing.table->footnote : "", '\n');
  std::erase_if(sentences, [&merged](const std::string& one) { return std::ranges::count(merged, one) > 0; });
  std::ranges::move(AuthorNotes{.remarks = author.remarks, .leftOut = author.leftOut}.paragraphs(),
                    std::back_inserter(sentences));
  return printable(join(sentences, " "));
}

class PageWriter : public PostFiller {
 public:
  PageWriter(const DrawnPost& post, const PageOptions& options) : post_(post), options_(options) {}

  std::string figure(std::size_t index) override {
    const DrawnItem& item = post_.items[index];
    if (item.error) return "<p>" + errorText(item) + "</p>\n";
    const PostFigure& figure = *item.figure;
    const std::string& caption = item.command.caption.empty() ? figure.drawing.title() : item.command.caption;
    const std::string name = isMarkdown() ? "**" + figure.name() + ".**" : "<strong>" + figure.name() + ".</strong>";
    const std::string label = markedIfChanged(item, name) + " " + escaped(caption) + marksOf(notesOfFigure(figure));
    return figure.view.table ? tableBlock(figure, label) : chartBlock(item, label);
  }

  std::string value(std::size_t index) override {
    const DrawnItem& item = post_.items[index];
    return item.error ? errorText(item) : markedIfChanged(item, escaped(item.value->text));
  }

  std::string imageAddress(std::size_t index) override {
    const DrawnItem& item = post_.items[index];
    if (item.error) return "";
    return item.image ? addressOf(item.image->fileName) : item.source.text;
  }

  std::string marksOfValues(const std::vector<std::size_t>& indexes) override {
    std::set<std::size_t> numbers;
    for (const std::size_t index : indexes) {
      if (const std::optional<LiveValue>& value = post_.items[index].value) {
        std::ranges::copy(notes_.cite(value->cited, value->derivedFigures), std::inserter(numbers, numbers.end()));
        if (const std::string caution = cautionFor(value->notices); !caution.empty())
          numbers.insert(notes_.remark(caution));
      }
    }
    return marksOf({numbers.begin(), numbers.end()});
  }

  std::string markOfOwnNote(std::size_t note) override { return marksOf({notes_.ownNote(note)}); }

  std::string body() {
    const RenderedPost rendered = renderPost(post_.text, isMarkdown() ? Markup::Markdown : Markup::Html, *this);
    std::vector<std::string> notes;
    for (const Footnotes::Note& note : notes_.notes())
      notes.push_back(note.ownNote ? rendered.ownNotes.at(*note.ownNote) : escaped(note.text));
    std::vector<std::string> closing = notes_.closing();
    std::ranges::transform(closing, closing.begin(), [this](const std::string& text) { return escaped(text); });
    return rendered.body + (isMarkdown() ? markdownNotes(notes, closing) : htmlNotes(notes, closing));
  }

 private:
  bool isMarkdown() const { return options_.kind == PageKind::Markdown; }
  bool isRichText() const { return options_.kind == PageKind::RichText; }
  std::string escaped(const std::string& text) const { return isMarkdown() ? escapeMarkdown(text) : escapeHtml(text); }
  std::string addressOf(const std::string& name) const { return options_.addressOf ? options_.addressOf(name) : name; }

  static std::string errorText(const DrawnItem& item) {
    return "<span class=\"pitwall-error\">" + escapeHtml(item.error->cause) + "</span>";
  }

  std::string markedIfChanged(const DrawnItem& item, const std::string& html) const {
    const bool hasChanged = options_.accepted != nullptr && !changeOf(item, *options_.accepted).empty();
    return hasChanged ? "<span class=\"pitwall-changed\">" + html + "</span>" : html;
  }

  std::vector<std::size_t> notesOfFigure(const PostFigure& figure) {
    std::vector<std::size_t> numbers = notes_.cite(figure.cited, figure.drawing.author().derivedFigures);
    if (const std::string remarks = remarksOnFigure(figure); !remarks.empty())
      numbers.push_back(notes_.remark(remarks));
    std::ranges::sort(numbers);
    return numbers;
  }

  /// The brackets keep a mark behind a number from being read as a power.
  std::string marksOf(const std::vector<std::size_t>& numbers) const {
    std::vector<std::string> marks;
    marks.reserve(numbers.size());
    for (const std::size_t number : numbers) {
      marks.push_back(isMarkdown() ? fmt::format("[^{}]", number)
                                   : fmt::format("<a href=\"#pitwall-note-{0}\">[{0}]</a>", number));
    }
    if (isMarkdown()) return join(marks, " ");
    return marks.empty() ? "" : "<sup>&nbsp;" + join(marks, "") + "</sup>";
  }

  std::string dataLink(const PostFigure& figure) const {
    const std::string name = dataNameOf(figure, options_.imageEnding);
    if (isMarkdown()) return fmt::format("[Data (CSV)]({})", name);
    return isRichText() ? ""
                        : fmt::format(R"html(<a href="{}" download="{}">Data (CSV)</a>)html", addressOf(name), name);
  }

  std::string chartBlock(const DrawnItem& item, const std::string& label) const {
    const PostFigure& figure = *item.figure;
    const std::string address = addressOf(imageNameOf(figure, options_.imageEnding));
    const std::string alt =
        escaped(item.command.altText.empty() ? altText(figure.drawing.chart) : item.command.altText);
    if (isMarkdown()) return fmt::format("![{}]({})\n\n{} {}\n", alt, address, label, dataLink(figure));
    if (isRichText()) {
      return fmt::format(
          "<p class=\"pitwall-figure\"><img src=\"{}\" alt=\"{}\"></p>\n<p class=\"pitwall-caption\">{}</p>\n", address,
          alt, label);
    }
    return fmt::format(
        "<figure class=\"pitwall-figure\" id=\"{}\">\n<img src=\"{}\" alt=\"{}\" width=\"{}\"{}>\n"
        "<figcaption>{} {}</figcaption>\n</figure>\n",
        figure.fileStem, address, alt, figure.view.style.size.width,
        options_.kind == PageKind::Fragment ? " style=\"max-width:100%;height:auto\"" : "", label, dataLink(figure));
  }

  std::string tableBlock(const PostFigure& figure, const std::string& label) const {
    const TableSpec& table = *figure.drawing.table;
    // A chart has its caution in the image.
    const std::string below =
        joinNonEmpty({escaped(cautionFor(table.author.notices)), escaped(table.source), dataLink(figure)}, " ");
    if (isMarkdown()) return fmt::format("{}\n\n{}\n{}\n", label, table.body(OutputFormat::Markdown), below);
    const std::string cells = table.body(OutputFormat::Html);
    if (isRichText()) return fmt::format("<p>{}</p>\n{}<p class=\"pitwall-source\">{}</p>\n", label, cells, below);
    return fmt::format(
        "<figure class=\"pitwall-table\" id=\"{}\">\n<figcaption>{}</figcaption>\n<div style=\"overflow-x:auto\">\n{}"
        "</div>\n<p class=\"pitwall-source\">{}</p>\n</figure>\n",
        figure.fileStem, label, cells, below);
  }

  static std::string markdownNotes(const std::vector<std::string>& notes, const std::vector<std::string>& closing) {
    std::string text;
    for (const std::string& paragraph : closing) text += "\n" + paragraph + "\n";
    for (std::size_t index = 0; index < notes.size(); ++index)
      text += fmt::format("\n[^{}]: {}\n", index + 1, join(split(notes[index], '\n'), "\n    "));
    return text;
  }

  std::string htmlNotes(const std::vector<std::string>& notes, const std::vector<std::string>& closing) const {
    if (notes.empty()) return "";
    const char* style = isRichText() ? " class=\"pitwall-notes\"" : "";
    std::string text = "<ol>\n";
    for (std::size_t index = 0; index < notes.size(); ++index)
      text += fmt::format("<li id=\"pitwall-note-{}\"{}>{}</li>\n", index + 1, style, notes[index]);
    text += "</ol>\n";
    for (const std::string& paragraph : closing) text += fmt::format("<p{}>{}</p>\n", style, paragraph);
    return isRichText() ? "<hr>\n" + text : "<section class=\"pitwall-notes\">\n" + text + "</section>\n";
  }

  const DrawnPost& post_;
  const PageOptions& options_;
  Footnotes notes_;
};

}  // namespace

std::string imageNameOf(const PostFigure& figure, const std::string& ending) { return figure.fileStem + "." + ending; }

std::string dataNameOf(const PostFigure& figure, const std::string& imageEnding) {
  return figure.view.table ? figure.fileStem + ".csv" : imageNameOf(figure, imageEnding) + ".data.csv";
}

std::string writePage(const DrawnPost& post, const PageOptions& options) {
  std::string body = PageWriter(post, options).body();
  const PostOutline& outline = post.outline;
  if (options.kind == PageKind::Markdown) return joinNonEmpty({outline.frontMatter, body}, "\n");
  if (options.kind == PageKind::Fragment) return body;
  // A site generator would have made the heading from the front matter.
  if (!outline.frontMatter.empty() && !outline.title.empty() && !contains(body, "<h1>"))
    body = "<h1>" + escapeHtml(outline.title) + "</h1>\n" + body;
  const BrandAsset* logo = post.brand && post.brand->logo ? &*post.brand->logo : nullptr;
  if (options.kind == PageKind::RichText)
    return (logo == nullptr ? "" : fmt::format("<p><img src=\"{}\"></p>\n", richTextLogoName)) + body;
  const std::string header =
      logo == nullptr ? ""
                      : fmt::format("<header><img src=\"{}\" alt=\"{}\"></header>\n",
                                    dataUrl(logo->mediaType, logo->bytes), escapeHtml(post.brand->submitter));
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n"
      "<style>\n{}</style>\n</head>\n<body>\n{}<article>\n{}</article>\n</body>\n</html>\n",
      escapeHtml(outline.title.empty() ? "Benchmark report" : outline.title), pageStyleSheet(post.brand), header, body);
}

}  // namespace pitwall
