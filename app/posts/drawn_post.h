#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/services/explorer.h"
#include "core/post/figure_record.h"
#include "core/post/live_values.h"
#include "core/post/markdown.h"

namespace pitwall {

inline constexpr std::size_t maxPostFigures = 100;
inline constexpr std::size_t maxPostItems = 2000;

struct PostFigure {
  View view;
  Drawing drawing;
  std::size_t number = 0;  ///< Charts and tables are counted apart.
  std::string fileStem{};  ///< "figure-2"
  ResultPtrs cited{};

  /// "Figure 2", "Table 1".
  std::string name() const { return (view.table ? "Table " : "Figure ") + std::to_string(number); }
};

/// One of the author's own images, which lies beside the post.
struct PostImage {
  std::string fileName;  ///< Its name in an export.
  std::string mediaType;
  std::string bytes;
  std::string nameInFolder;  ///< Its path from the post's folder.
};

/// An item of the outline, and what has become of it. It has at most one of an error, a figure, a value and an image.
/// An image on the web has none.
struct DrawnItem {
  PostItem source;
  PostCommand command{};
  std::optional<Diagnostic> error{};
  std::optional<PostFigure> figure{};
  std::optional<LiveValue> value{};
  std::optional<PostImage> image{};
  ResultPtrs chosen{};        ///< All results that its filter and baseline choose, whether or not it shows them.
  std::string localOption{};  ///< Set if it names results in a way that holds only in this database.
  std::vector<std::string> warnings{};

  ShownFigures shown() const;
};

/// A post with its figures drawn and its values computed, all from one snapshot of the results.
struct DrawnPost {
  std::filesystem::path path;  ///< It may be empty, or name a file that does not exist yet.
  std::string text;
  PostOutline outline;
  std::vector<DrawnItem> items;
  BrandPtr brand;
  ResultSnapshot snapshot;  ///< Owns the results that the items point to.

  DrawnPost() = default;
  // Items also point into their own drawings, so a copy would point into the original.
  DrawnPost(DrawnPost&&) = default;
  DrawnPost& operator=(DrawnPost&&) = default;

  /// The numbers that it shows now. Items with errors are left out.
  FigureRecord record() const;
  /// Throws an Error that lists the items that could not be drawn, if there are any.
  void requireComplete() const;
};

/// What posts are drawn from.
struct PostSources {
  Explorer& explorer;
  Database& database;
  BrandPtr brand;
};

/// A fault in one item becomes its `error`. Throws Error only for a post that is past a limit.
DrawnPost drawPost(std::string text, std::filesystem::path path, const PostSources& sources);

/// Draws one figure's block, or computes one live value, given as Markdown.
DrawnItem drawPostItem(const std::string& markdown, const PostSources& sources);

}  // namespace pitwall
