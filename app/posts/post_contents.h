#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "app/posts/post_files.h"
#include "app/services/explorer.h"
#include "app/services/output_file.h"

namespace pitwall {

/// All that someone else needs to export a post with the same figures.
struct PostContents {
  /// With relative names. The post comes first, and then its images, its record of figures and its brand.
  std::vector<OutputFile> files;
  std::set<ResultId> results;
  std::set<std::string> views;
};

/// Throws Error if the post has a fault, or names results in a way that holds only in this database.
PostContents contentsOfPost(const std::filesystem::path& post, Explorer& explorer, Database& database,
                            const std::string& databasePath);

}  // namespace pitwall
