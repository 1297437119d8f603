#include "core/formats/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <memory>
#include <vector>

#include "core/formats/limits.h"
#include "core/formats/utf8_locale.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

constexpr std::size_t archiveBlockBytes = 65536;

class ArchiveReader {
 public:
  ArchiveReader() {
    archive_read_support_filter_gzip(get());
    archive_read_support_filter_bzip2(get());
    archive_read_support_filter_xz(get());
    archive_read_support_filter_zstd(get());
  }

  void openArchive(const std::string& path) {
    path_ = path;
    archive_read_support_format_tar(get());
    archive_read_support_format_zip(get());
    if (archive_read_open_filename(get(), path.c_str(), archiveBlockBytes) != ARCHIVE_OK) fail();
  }

  void openSingleFile(ByteSource source) {
    source_ = std::move(source);
    block_.resize(archiveBlockBytes);
    archive_read_support_format_raw(get());
    archive_read_support_format_empty(get());
    if (archive_read_open(get(), this, nullptr, &ArchiveReader::readBlock, nullptr) != ARCHIVE_OK) fail();
  }

  /// Returns null at the end of the archive.
  archive_entry* nextEntry() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(get(), &entry);
    if (status == ARCHIVE_EOF) {
      requireEndMarker();
      return nullptr;
    }
    // ARCHIVE_RETRY offers to skip a damaged header, which would drop its member unnoticed.
    if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) fail();
    return entry;
  }

  std::size_t read(std::span<char> buffer) {
    if (failure_) std::rethrow_exception(failure_);
    const la_ssize_t count = archive_read_data(get(), buffer.data(), buffer.size());
    if (count < 0) fail();
    expanded_ += count;
    const auto consumed = static_cast<std::uint64_t>(archive_filter_bytes(get(), -1));
    if (expanded_ > limits::freeExpansionBytes && expanded_ / limits::expansionRatio > consumed) {
      failure_ = std::make_exception_ptr(Error(
          fmt::format("It expands to more than {} times its size, which no real log does.", limits::expansionRatio),
          "If you trust it, unpack it and import the files."));
      std::rethrow_exception(failure_);
    }
    return static_cast<std::size_t>(count);
  }

 private:
  archive* get() const { return handle_.get(); }

  /// libarchive reports no error for a tar file that was truncated between two members, so this checks for that.
  void requireEndMarker() const {
    const bool isTar = (archive_format(get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    if (isTar && archive_filter_bytes(get(), 0) == archive_read_header_position(get()))
      throw Error("It cannot be unpacked: its end is missing.", "Check that it was copied whole.");
  }

  [[noreturn]] void fail() {
    // libarchive reports damaged data as EILSEQ, EINVAL or no errno at all.
    const int errorNumber = archive_errno(get());
    if (!failure_ && errorNumber > 0 && errorNumber != EILSEQ && errorNumber != EINVAL) {
      failure_ = std::make_exception_ptr(Error("The file cannot be read: " + whyCannotOpen(path_, errorNumber) + ".",
                                               "Check its path, permissions and disk."));
    }
    if (!failure_) {
      const char* reason = archive_error_string(get());
      failure_ = std::make_exception_ptr(
          Error(fmt::format("It cannot be unpacked: {}.", trimmed(reason != nullptr ? reason : "damaged data")),
                "Check that it was copied whole."));
    }
    std::rethrow_exception(failure_);
  }

  static la_ssize_t readBlock(archive* /*handle*/, void* data, const void** block) {
    auto* self = static_cast<ArchiveReader*>(data);
    *block = self->block_.data();
    try {
      return static_cast<la_ssize_t>(self->source_(self->block_));
    } catch (...) {
      self->failure_ = std::current_exception();  // Exceptions must not cross libarchive's C frames.
      return ARCHIVE_FATAL;
    }
  }

  std::string path_;
  ByteSource source_;
  std::vector<char> block_;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_{archive_read_new(), &archive_read_free};
  std::exception_ptr failure_;
  std::uint64_t expanded_ = 0;
};

}  // namespace

std::string_view withoutCompressionSuffix(std::string_view name) {
  for (const std::string_view suffix : {".gz", ".xz", ".bz2", ".zst"}) {
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

bool isArchiveName(std::string_view name) {
  const std::string lower = lowercase(name);
  return withoutCompressionSuffix(lower).ends_with(".tar") || lower.ends_with(".tgz") || lower.ends_with(".txz") ||
         lower.ends_with(".tbz2") || lower.ends_with(".zip");
}

ByteSource decompressed(ByteSource source) {
  auto reader = std::make_shared<ArchiveReader>();
  reader->openSingleFile(std::move(source));
  if (reader->nextEntry() == nullptr) return textSource("");
  return [reader](std::span<char> buffer) { return reader->read(buffer); };
}

void forEachMember(const std::string& archivePath,
                   const std::function<void(const std::string&, const ByteSource&)>& visit) {
  const Utf8Locale locale;
  ArchiveReader reader;
  reader.openArchive(archivePath);
  const ByteSource contents = [&reader](std::span<char> buffer) { return reader.read(buffer); };
  std::vector<char> unread(archiveBlockBytes);
  std::size_t entries = 0;
  while (archive_entry* entry = reader.nextEntry()) {
    if (++entries > limits::archiveEntries) {
      throw Error(fmt::format("It has more than {} members.", limits::archiveEntries), "Import it in parts.");
    }
    const char* name = archive_entry_pathname(entry);
    if (name != nullptr && archive_entry_filetype(entry) == AE_IFREG) visit(name, contents);
    // Draining, rather than skipping, keeps ignored members within the expansion limit too.
    while (reader.read(unread) > 0) {
    }
  }
}

}  // namespace pitwall
