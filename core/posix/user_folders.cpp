#include "core/posix/user_folders.h"

#include "core/posix/files.h"

namespace pitwall {
namespace {

std::optional<std::filesystem::path> userFolder(const char* variable, const char* belowHome) {
  if (const std::filesystem::path chosen = environmentVariable(variable); chosen.is_absolute())
    return chosen / "pitwall";
  const std::filesystem::path home = environmentVariable("HOME");
  if (home.empty()) return std::nullopt;
  return home / belowHome / "pitwall";
}

}  // namespace

std::optional<std::filesystem::path> userDataFolder() { return userFolder("XDG_DATA_HOME", ".local/share"); }

std::optional<std::filesystem::path> userCacheFolder() { return userFolder("XDG_CACHE_HOME", ".cache"); }

}  // namespace pitwall
