#pragma once

#include <string>
#include <vector>

#include "app/posts/post_export.h"

// A report is a post that is made of saved views alone.
namespace pitwall {

/// Draws saved views in the order given, each under its name. Throws Error if one is missing or has nothing to show.
DrawnPost drawReport(const std::vector<std::string>& viewNames, const std::string& title, const PostSources& sources);

/// Writes report.md and report.html into a folder, with each view's image, data and captions. Throws Error.
Exported writeReport(const DrawnPost& report, const std::string& folder, ExportFormat imageFormat,
                     const ImageRenderer& render);

}  // namespace pitwall
