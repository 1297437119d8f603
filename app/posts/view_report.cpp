#include "app/posts/view_report.h"

#include <fmt/format.h>

#include "app/posts/post_files.h"
#include "app/services/saved_views.h"
#include "core/model/text.h"

namespace pitwall {

DrawnPost drawReport(const std::vector<std::string>& viewNames, const std::string& title, const PostSources& sources) {
  if (viewNames.empty())
    throw Error("There are no saved views to report.",
                "Save one in the window, or with `pitwall chart ... --save NAME`.");
  std::string text = "# " + escapeMarkdown(title.empty() ? "Benchmark report" : printable(title)) + "\n";
  for (const std::string& name : viewNames) {
    const bool isTable = savedView(sources.database, name).table.has_value();
    text += fmt::format("\n## {}\n\n{}", escapeMarkdown(printable(name)), savedViewBlock(name, isTable));
  }
  DrawnPost report = drawPost(std::move(text), {}, sources);
  for (std::size_t index = 0; index < viewNames.size(); ++index) {
    DrawnItem& item = report.items.at(index);
    if (item.error) {
      throw Error("The view \"" + viewNames[index] + "\" has nothing to show.",
                  joinNonEmpty({item.error->cause, item.error->nextStep}, " "));
    }
    item.figure->fileStem = joinNonEmpty({std::to_string(index + 1), fileStemOf(printable(viewNames[index]))}, "-");
  }
  return report;
}

Exported writeReport(const DrawnPost& report, const std::string& folder, ExportFormat imageFormat,
                     const ImageRenderer& render) {
  Exported exported = exportPost(report,
                                 {.folder = folder,
                                  .formats = {PostFormat::Markdown, PostFormat::Html},
                                  .imageFormat = imageFormat,
                                  .keepsFiguresApart = true},
                                 render, {});
  for (const DrawnItem& item : report.items) {
    for (const std::string& notice : item.figure->drawing.author().notices)
      exported.warnings.push_back(fmt::format("{}: {}", printable(item.command.savedView), notice));
  }
  return exported;
}

}  // namespace pitwall
