#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/formats/byte_source.h"
#include "core/model/system.h"

namespace pitwall {

/// Takes secrets and local paths out of text that leaves this machine. A secret becomes a mask, and a path keeps only
/// its last name, as in "…/imagenet". It keeps every line break, so that line numbers stay right.
class Redactor {
 public:
  /// A folder or file of this machine. It is recognized even with spaces in it, or without a space before it.
  void addLocalPath(std::string_view path);
  /// A value that is masked wherever it occurs. One that is short enough to occur by chance is ignored.
  void addSecret(const std::string& value);
  /// Adds the values whose names suggest a secret.
  void addSecretsAmong(const TextMap& values);

  /// For what programs wrote: it takes out all that looks like an absolute path.
  std::string redact(std::string text) const;
  /// The same for each name and value. A value is also masked for its name.
  TextMap redact(const TextMap& values) const;
  /// For what is meant to be published, where "/v1/models" may well be an example. It takes out only known paths, and
  /// those in a home folder.
  std::string redactProse(std::string text) const;
  /// Redacts a stream in bounded memory. The redactor must outlive it.
  ByteSource redacting(ByteSource source) const;

 private:
  std::string withoutSecrets(std::string text) const;
  std::string withoutPaths(const std::string& text, bool onlyKnown) const;
  std::size_t knownPathLength(std::string_view text) const;

  std::set<std::string, std::less<>> localPaths_{"/home", "/Users", "/root"};
  std::size_t longestPath_ = 8;
  std::set<std::string> secrets_;
};

}  // namespace pitwall
