#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/brand/brand.h"
#include "core/post/figure_record.h"

// A post on disk: its Markdown file, and beside it the record of its figures, its images and perhaps its brand.
namespace pitwall {

/// Returns the posts in the database's folder of posts, sorted by path.
std::vector<std::filesystem::path> postsOf(const std::string& databasePath);

/// Returns an unused path in that folder, named after a title.
std::filesystem::path newPostPath(const std::string& databasePath, const std::string& title);

/// Turns "Gaudi: BERT" into "gaudi-bert". Only ASCII letters and digits are kept.
std::string fileStemOf(const std::string& title);

/// True if the name ends in .md or .markdown.
bool isNameOfPost(const std::string& name);

struct PostText {
  std::string text;  ///< In UTF-8, with lines that end in LF.
  bool usesCrLf = false;

  bool operator==(const PostText&) const = default;
};

/// Throws Error.
PostText readPost(const std::filesystem::path& post);
/// Creates the post's folder if need be. Throws Error.
void writePost(const std::filesystem::path& post, const PostText& contents);

/// Returns the brand.toml in the post's folder, or else the database's brand. Throws Error.
BrandPtr brandOfPost(const std::filesystem::path& post, const std::string& databasePath);

/// POST.md.figures.json
std::filesystem::path recordPathOf(const std::filesystem::path& post);
/// Returns an empty record if the post has none yet. Throws Error.
FigureRecord readFigureRecord(const std::filesystem::path& post);
/// Leaves the file alone if it would not change. Throws Error.
void writeFigureRecord(const std::filesystem::path& post, const FigureRecord& record);

}  // namespace pitwall
