#include "app/services/log_excerpt.h"

#include <filesystem>
#include <functional>

#include "core/bundle/bundle_source.h"
#include "core/formats/archive.h"
#include "core/formats/limits.h"
#include "core/ingest/disk_tree.h"
#include "core/model/text.h"
#include "core/run/secrets.h"

namespace pitwall {
namespace {

constexpr std::size_t maxShownLineLength = 4000;

/// Returns false to end the reading.
using LineVisitor = std::function<bool(std::size_t number, std::string_view line)>;

void visitLines(const ByteSource& raw, const std::string& name, const std::stop_token& stop, const LineVisitor& visit) {
  const ByteSource source = decodedText(decompressedIfNamedSo(raw, name));
  std::vector<char> buffer(1 << 18);
  std::string line;
  std::size_t number = 1;
  for (std::size_t count = source(buffer); count > 0 && !stop.stop_requested(); count = source(buffer)) {
    for (std::string_view rest(buffer.data(), count); !rest.empty();) {
      const std::size_t end = std::min(rest.find('\n'), rest.size());
      line += rest.substr(0, std::min(end, limits::recordBytes - line.size()));
      if (end == rest.size()) break;
      if (!visit(number++, line)) return;
      line.clear();
      rest.remove_prefix(end + 1);
    }
  }
  if (!line.empty()) visit(number, line);
}

/// Ends the walk through an archive once its member has been read.
struct MemberRead : std::exception {};

void visitLog(const std::string& file, const std::stop_token& stop, const LineVisitor& visit) {
  if (isFromBundle(file)) {
    throw Error("The bundle \"" + bundleNameOf(file) + "\" came without this log.",
                "Ask its sender for a bundle with the logs, which `pitwall share --logs` writes.");
  }
  // A file that may exist but is inaccessible is opened anyway, so that the error gives the real cause.
  if (!isKnownAbsent(file)) return visitLines(fileSource(file), file, stop, visit);
  try {
    if (const auto archive = archiveAround(file)) {
      forEachMember(*archive, [&](const std::string& name, const ByteSource& contents) {
        if (memberPath(*archive, name) != file && !stop.stop_requested()) return;
        visitLines(contents, file, stop, visit);
        throw MemberRead();
      });
    }
  } catch (const MemberRead&) {
    return;
  }
  throw Error(file + " has moved or been deleted.", "Import it again from where it is now.");
}

}  // namespace

std::optional<std::string> archiveAround(const std::string& file) {
  std::string container = file;
  while (contains(container, "/") && isKnownAbsent(container)) container = parentOf(container);
  std::error_code ignored;
  if (container == file || !isArchiveName(container) || !std::filesystem::is_regular_file(container, ignored))
    return std::nullopt;
  return container;
}

std::string memberPath(const std::string& archive, const std::string& memberName) {
  std::vector<std::string> parts = splitNonEmpty(memberName, '/');
  std::erase(parts, ".");
  return archive + "/" + joinNonEmpty(parts, "/");
}

LogExcerpt readLogAround(const std::string& file, std::size_t line, std::size_t reach, const std::stop_token& stop) {
  LogExcerpt excerpt{line > reach ? line - reach : 1};
  visitLog(file, stop, [&](std::size_t number, std::string_view text) {
    excerpt.continues = number > line + reach;
    if (number < excerpt.firstLine || excerpt.continues) return !excerpt.continues;
    excerpt.lines.push_back(printable(SecretMasker()(std::string(text.substr(0, maxShownLineLength)))) +
                            (text.size() > maxShownLineLength ? " … (cut)" : ""));
    return true;
  });
  return excerpt;
}

std::optional<std::size_t> findInLog(const std::string& file, const std::string& text, std::size_t fromLine,
                                     bool backwards, const std::stop_token& stop) {
  std::optional<std::size_t> found;
  std::optional<std::size_t> afterWrapping;
  visitLog(file, stop, [&](std::size_t number, std::string_view line) {
    if (backwards && found && number >= fromLine) return false;
    if (!containsIgnoringCase(line, text)) return true;
    if (backwards ? number < fromLine : number > fromLine) {
      found = number;
    } else if (backwards || !afterWrapping) {
      afterWrapping = number;
    }
    return backwards || !found;
  });
  return found ? found : afterWrapping;
}

}  // namespace pitwall
