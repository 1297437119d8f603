#include "app/posts/post_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/posts/post_pages.h"
#include "core/brand/brand_assets.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// The images and data of a post, with names that are relative to the export's folder.
struct PostAssets {
  std::vector<OutputFile> files;
  std::map<std::string, std::string> mediaTypes;
  std::vector<std::string> warnings;

  void add(const std::string& name, std::string mediaType, std::string contents) {
    if (mediaTypes.emplace(name, std::move(mediaType)).second) files.push_back({name, std::move(contents)});
  }

  std::string embedded(const std::string& name) const {
    return dataUrl(mediaTypes.at(name), std::ranges::find(files, name, &OutputFile::path)->contents);
  }
};

void addFigureAssets(const PostFigure& figure, const PostExportRequest& request, const ImageRenderer& render,
                     PostAssets& assets) {
  const std::string ending = nameOf(request.imageFormat);
  const std::string data = dataNameOf(figure, ending);
  const std::string image = imageNameOf(figure, ending);
  const Drawing& drawing = figure.drawing;
  const PreparedExport prepared = drawing.table ? prepareTableExport(*drawing.table, OutputFormat::Csv, data)
                                                : prepareChartExport(drawing.chart, figure.view.style, image, render);
  for (const OutputFile& file : prepared.files) {
    if (file.path == image) {
      assets.add(image, request.imageFormat == ExportFormat::Svg ? "image/svg+xml" : "image/png", file.contents);
    } else if (file.path == data || request.keepsFiguresApart) {
      assets.add(file.path, "text/csv;charset=utf-8", file.contents);
    }
  }
  // The notices are part of the post's check.
  for (const std::string& warning : prepared.warnings) {
    if (std::ranges::count(drawing.author().notices, warning) == 0)
      assets.warnings.push_back(fmt::format("{}: {}", figure.name(), warning));
  }
}

OutputFile pageFile(const DrawnPost& post, PostFormat format, const PostExportRequest& request,
                    const PostAssets& assets, const PdfRenderer& renderPdf) {
  PageOptions options{.imageEnding = nameOf(request.imageFormat)};
  switch (format) {
    case PostFormat::Markdown: options.kind = PageKind::Markdown; return {"report.md", writePage(post, options)};
    case PostFormat::Fragment:
      options.kind = PageKind::Fragment;
      return {"report.fragment.html", writePage(post, options)};
    case PostFormat::Pdf: return {"report.pdf", renderPdf(post)};
    case PostFormat::Html: break;
  }
  if (!request.keepsFiguresApart)
    options.addressOf = [&assets](const std::string& name) { return assets.embedded(name); };
  return {"report.html", writePage(post, options)};
}

}  // namespace

Exported exportPost(const DrawnPost& post, const PostExportRequest& request, const ImageRenderer& renderImage,
                    const PdfRenderer& renderPdf) {
  post.requireComplete();
  PostAssets assets;
  for (const DrawnItem& item : post.items) {
    if (item.figure) addFigureAssets(*item.figure, request, renderImage, assets);
    if (item.image) assets.add(item.image->fileName, item.image->mediaType, item.image->bytes);
  }
  PreparedExport all{.warnings = assets.warnings};
  for (const PostFormat format : request.formats)
    all.files.push_back(pageFile(post, format, request, assets, renderPdf));
  if (request.keepsFiguresApart || request.formats.contains(PostFormat::Markdown) ||
      request.formats.contains(PostFormat::Fragment))
    std::ranges::move(assets.files, std::back_inserter(all.files));
  for (OutputFile& file : all.files) {
    file.path = fmt::format("{}/{}", request.folder, file.path);
    std::error_code ignored;
    if (std::filesystem::equivalent(file.path, post.path, ignored))
      throw Error("The export would overwrite the post itself, " + printable(file.path) + ".",
                  "Choose another folder.");
  }
  createOutputFolder(request.folder);
  return all.write();
}

}  // namespace pitwall
