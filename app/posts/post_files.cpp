#include "app/posts/post_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/services/brand_files.h"
#include "app/services/confined_file.h"
#include "app/services/output_file.h"
#include "core/formats/byte_source.h"
#include "core/model/text.h"
#include "core/posix/files.h"
#include "core/post/markdown.h"
#include "db/moved_folders.h"

namespace pitwall {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxRecordBytes = 16 << 20;

}  // namespace

std::vector<fs::path> postsOf(const std::string& databasePath) {
  std::vector<fs::path> posts;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(postsFolderOf(databasePath), fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    // An export is no post, and neither is what an editor or git keeps in hidden files.
    const fs::path& path = entry->path();
    std::error_code ignored;
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (isNameOfPost(path) && entry->is_regular_file(ignored) &&
               (path.filename() != "report.md" || fs::exists(recordPathOf(path), ignored))) {
      posts.push_back(path);
    }
  }
  std::ranges::sort(posts);
  return posts;
}

std::string fileStemOf(const std::string& title) {
  constexpr std::size_t longest = 60;
  std::string words;
  for (const char c : title.substr(0, longest))
    words += squashed(std::string_view(&c, 1)).empty() || (c & 0x80) != 0 ? ' ' : c;
  return join(splitNonEmpty(lowercase(words), ' '), "-");
}

fs::path newPostPath(const std::string& databasePath, const std::string& title) {
  std::string stem = fileStemOf(title);
  if (stem.empty() || stem == "report") stem = "post";
  const fs::path folder = fs::absolute(postsFolderOf(databasePath));
  fs::path path = folder / (stem + ".md");
  std::error_code ignored;
  for (int number = 2; fs::exists(path, ignored); ++number) path = folder / fmt::format("{}-{}.md", stem, number);
  return path;
}

bool isNameOfPost(const std::string& name) {
  const std::string ending = lowercase(fs::path(name).extension().string());
  return ending == ".md" || ending == ".markdown";
}

PostText readPost(const fs::path& post) {
  std::string bytes;
  try {
    bytes = readAll(decodedText(fileSource(post)), maxPostBytes);
  } catch (const Error& error) {
    throw Error(printable(post.string()) + ": " + error.cause(), error.nextStep());
  }
  PostText contents{.usesCrLf = contains(bytes, "\r\n")};
  std::size_t number = 0;
  forEachTextLine(bytes, [&](std::string_view line) {
    ++number;
    if (validUtf8(line) != line || line.find('\0') != std::string_view::npos) {
      throw Error(fmt::format("{}:{}: The line is not text in UTF-8.", printable(post.string()), number),
                  "Save the post as UTF-8.");
    }
    (contents.text += line) += '\n';
  });
  return contents;
}

void writePost(const fs::path& post, const PostText& contents) {
  if (post.has_parent_path()) createOutputFolder(post.parent_path());
  writeOutputFile(post, contents.usesCrLf ? join(split(contents.text, '\n'), "\r\n") : contents.text);
}

BrandPtr brandOfPost(const fs::path& post, const std::string& databasePath) {
  std::error_code ignored;
  const fs::path own = post.parent_path() / brandFileName;
  if (!fs::exists(own, ignored)) return databaseBrand(databasePath);
  // An empty file turns the database's brand off. A bundle has one for a post that had no brand.
  const BrandPtr brand = loadBrand(own);
  return *brand == Brand() ? nullptr : brand;
}

fs::path recordPathOf(const fs::path& post) { return post.string() + ".figures.json"; }

FigureRecord readFigureRecord(const fs::path& post) {
  const fs::path path = recordPathOf(post);
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return {};
  return parseFigureRecord(readConfinedFile(path.parent_path(), path.filename(), maxRecordBytes));
}

void writeFigureRecord(const fs::path& post, const FigureRecord& record) {
  const std::string json = recordJson(record);
  // Unlike an output that the user names, this file is replaced even if it is a link, which could lead anywhere.
  if (readFile(recordPathOf(post), 0, json.size() + 1) != json) replaceFile(recordPathOf(post), json);
}

}  // namespace pitwall
