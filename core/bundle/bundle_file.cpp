#include "core/bundle/bundle_file.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <utility>
#include <vector>

#include "core/bundle/bundle_limits.h"
#include "core/bundle/manifest_checks.h"
#include "core/formats/utf8_locale.h"
#include "core/model/text.h"
#include "core/posix/files.h"

namespace pitwall {
namespace {

constexpr std::size_t bundleBlockBytes = 1 << 16;

bool isLogMember(std::string_view name) { return name.starts_with(logMember("")); }
bool isDocumentMember(std::string_view name) { return name != manifestMember && !isLogMember(name); }

void requireFileWithinLimit(std::size_t bytes) {
  if (bytes > bundle_limits::fileBytes) throw bundleOverLimit(fmt::format("{} MiB", bundle_limits::fileBytes >> 20));
}

void requireMembersWithinLimits(std::size_t members, std::uint64_t unpackedBytes, std::uint64_t documentBytes) {
  if (members > bundle_limits::members) throw bundleOverLimit(countOf(bundle_limits::members, "file"));
  if (unpackedBytes > bundle_limits::unpackedBytes)
    throw bundleOverLimit(fmt::format("{} GiB when it is unpacked", bundle_limits::unpackedBytes >> 30));
  if (documentBytes > bundle_limits::documentBytes)
    throw bundleOverLimit(fmt::format("{} MiB of posts and brand", bundle_limits::documentBytes >> 20));
}

/// Walks a zip archive in memory by its directory, which states each member's size before anything is unpacked.
class ZipCursor {
 public:
  explicit ZipCursor(std::string_view bytes) {
    archive_read_support_format_zip_seekable(zip_.get());
    if (archive_read_open_memory(zip_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
      throw Error("This is not a bundle, or its end is missing.", "Check that it was copied whole.");
  }

  /// Moves to the next member that is not a folder.
  bool next() {
    do {
      const int status = archive_read_next_header(zip_.get(), &entry_);
      if (status == ARCHIVE_EOF) return false;
      if (status != ARCHIVE_OK || archive_entry_pathname(entry_) == nullptr) fail();
    } while (archive_entry_filetype(entry_) == AE_IFDIR);
    if (archive_entry_filetype(entry_) != AE_IFREG) throw malformedBundle(name() + " is a link or a device");
    return true;
  }

  std::string name() const { return archive_entry_pathname(entry_); }
  std::uint64_t size() const { return static_cast<std::uint64_t>(archive_entry_size(entry_)); }

  /// Unpacks the member, which verifies its checksum. Returns its contents only if they are to be kept.
  std::string unpack(bool keep, const std::stop_token& stop) {
    std::string contents;
    std::uint64_t unpacked = 0;
    while (const la_ssize_t count = archive_read_data(zip_.get(), block_.data(), block_.size())) {
      if (count < 0) fail();
      if (stop.stop_requested()) throw Error("The import was cancelled.", "");
      unpacked += count;
      if (unpacked > size()) throw malformedBundle(name() + " is larger than the archive says");
      if (keep) contents.append(block_.data(), count);
    }
    return contents;
  }

 private:
  [[noreturn]] void fail() const {
    const char* reason = archive_error_string(zip_.get());
    throw Error(fmt::format("The bundle is damaged: {}.", printable(trimmed(reason != nullptr ? reason : "bad data"))),
                "Check that it was copied whole.");
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, decltype(&archive_read_free)> zip_{archive_read_new(), &archive_read_free};
  archive_entry* entry_ = nullptr;
  std::vector<char> block_ = std::vector<char>(bundleBlockBytes);
};

void requireDirectoryWithinLimits(std::string_view bytes) {
  std::set<std::string> names;
  std::uint64_t unpackedBytes = 0;
  std::uint64_t documentBytes = 0;
  for (ZipCursor member(bytes); member.next();) {
    if (!names.insert(member.name()).second) throw malformedBundle(member.name() + " is in it twice");
    const std::uint64_t size = std::min(member.size(), bundle_limits::unpackedBytes + 1);
    if (member.name() == manifestMember && size > bundle_limits::manifestBytes)
      throw bundleOverLimit(fmt::format("{} MiB in its manifest", bundle_limits::manifestBytes >> 20));
    unpackedBytes += size;
    if (isDocumentMember(member.name())) documentBytes += size;
    requireMembersWithinLimits(names.size(), unpackedBytes, documentBytes);
  }
}

BundleManifest readManifestIn(std::string_view bytes, const std::stop_token& stop) {
  for (ZipCursor member(bytes); member.next();) {
    if (member.name() == manifestMember) return manifestFromJson(member.unpack(true, stop));
  }
  throw Error(fmt::format("This is not a bundle, since it has no {}.", manifestMember),
              "If it is an archive of logs, give it a name that ends in .zip.");
}

}  // namespace

bool isBundleFile(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  if (lowercase(path).ends_with(bundleExtension)) return true;
  constexpr std::size_t nameOffset = 30;  // In the header of a zip file's first member.
  const std::string head = readFile(path, 0, nameOffset + manifestMember.size()).value_or("");
  return head.starts_with("PK\3\4") && head.ends_with(manifestMember);
}

std::string readBundleBytes(const std::string& path) {
  const ByteSource source = fileSource(path);
  std::error_code error;
  if (const auto size = std::filesystem::file_size(path, error); !error) requireFileWithinLimit(size);
  return readAll(source, bundle_limits::fileBytes);
}

BundleFile readBundleFile(std::string_view bytes, const std::stop_token& stop) {
  requireFileWithinLimit(bytes.size());
  requireDirectoryWithinLimits(bytes);
  BundleFile bundle{.manifest = readManifestIn(bytes, stop)};
  std::set<std::string> missing;
  for (const std::string& file : bundle.manifest.brandFiles) missing.insert(brandMember(file));
  for (const BundledPost& post : bundle.manifest.posts) {
    for (const std::string& file : post.files) missing.insert(postMember(post, file));
  }
  for (ZipCursor member(bytes); member.next();) {
    if (missing.erase(member.name()) > 0) {
      bundle.documents[member.name()] = member.unpack(true, stop);
    } else if (isLogMember(member.name())) {
      member.unpack(false, stop);
      bundle.logs.insert(member.name());
    }
  }
  if (!missing.empty()) throw malformedBundle("it lacks " + *missing.begin());
  return bundle;
}

BundleWriter::BundleWriter(std::string_view manifestJson) : zip_(archive_write_new()) {
  const auto append = [](archive* /*zip*/, void* bytes, const void* block, std::size_t size) -> la_ssize_t {
    try {
      static_cast<std::string*>(bytes)->append(static_cast<const char*>(block), size);
      return static_cast<la_ssize_t>(size);
    } catch (const std::bad_alloc&) {
      return -1;  // Exceptions must not cross libarchive's C frames.
    }
  };
  archive_write_set_format_zip(zip_.get());
  archive_write_set_bytes_in_last_block(zip_.get(), 1);
  require(archive_write_open(zip_.get(), &bytes_, nullptr, append, nullptr) == ARCHIVE_OK);
  add(std::string(manifestMember), textSource(manifestJson));
}

void BundleWriter::Closer::operator()(archive* zip) const { archive_write_free(zip); }

void BundleWriter::require(bool succeeded) const {
  if (succeeded) return;
  const char* reason = archive_error_string(zip_.get());
  throw Error(fmt::format("The bundle cannot be packed: {}.", reason != nullptr ? reason : "out of memory"),
              "Share fewer results, or leave out their logs.");
}

void BundleWriter::add(const std::string& member, const ByteSource& contents) {
  const Utf8Locale locale;
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), &archive_entry_free);
  archive_entry_set_pathname(entry.get(), member.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  require(archive_write_header(zip_.get(), entry.get()) == ARCHIVE_OK);
  requireMembersWithinLimits(++members_, unpackedBytes_, documentBytes_);
  std::vector<char> block(bundleBlockBytes);
  while (const std::size_t count = contents(block)) {
    require(std::cmp_equal(archive_write_data(zip_.get(), block.data(), count), count));
    unpackedBytes_ += count;
    if (isDocumentMember(member)) documentBytes_ += count;
    requireMembersWithinLimits(members_, unpackedBytes_, documentBytes_);
    requireFileWithinLimit(bytes_.size());
  }
}

std::string BundleWriter::finish() {
  require(archive_write_close(zip_.get()) == ARCHIVE_OK);
  requireFileWithinLimit(bytes_.size());
  return std::move(bytes_);
}

}  // namespace pitwall
