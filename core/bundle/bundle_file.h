#pragma once

#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/bundle/manifest.h"
#include "core/formats/byte_source.h"

struct archive;

// A bundle is a zip archive whose first member is its manifest.
namespace pitwall {

inline constexpr std::string_view bundleExtension = ".pitwall";

/// True if the file is named as a bundle, or starts as one.
bool isBundleFile(const std::string& path);

/// Returns a bundle's bytes. Throws Error, without reading any, if there are too many.
std::string readBundleBytes(const std::string& path);

struct BundleFile {
  BundleManifest manifest;
  std::map<std::string, std::string> documents;  ///< The files of its posts and brand, by their members' names.
  std::set<std::string> logs;                    ///< The names of the members that are logs. They stay packed.
};

/// Reads a bundle and verifies all of its members. It writes nothing. Throws Error, also if it is asked to stop.
BundleFile readBundleFile(std::string_view bytes, const std::stop_token& stop = {});

/// Packs a bundle in memory. Its functions throw Error once the bundle is past a limit.
class BundleWriter {
 public:
  explicit BundleWriter(std::string_view manifestJson);
  BundleWriter(const BundleWriter&) = delete;
  BundleWriter& operator=(const BundleWriter&) = delete;

  void add(const std::string& member, const ByteSource& contents);
  /// Returns the file's bytes.
  std::string finish();

 private:
  struct Closer {
    void operator()(archive* zip) const;
  };

  void require(bool succeeded) const;

  std::string bytes_;
  std::size_t members_ = 0;
  std::uint64_t unpackedBytes_ = 0;
  std::uint64_t documentBytes_ = 0;
  std::unique_ptr<archive, Closer> zip_;  ///< It writes into `bytes_` until it is closed, so it is destroyed first.
};

}  // namespace pitwall
