#pragma once

#include <filesystem>

#include "core/run/job.h"

namespace pitwall {
/// Named after the run and the node, so that nodes may share the storage and a leftover can be told.
std::filesystem::path scratchFolderOf(const Job& job);

/// A storage run's own folder, which is removed with all that is in it.
class Scratch {
 public:
  /// Throws Error if the folder cannot be made, or is there already.
  explicit Scratch(const Job& job);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

 private:
  std::filesystem::path folder_;
};

}  // namespace pitwall
