#include "core/posix/files.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "core/model/diagnostic.h"
#include "core/posix/file_descriptor.h"

namespace pitwall {

std::optional<std::string> readFile(const std::filesystem::path& path, std::size_t offset, std::size_t limit) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.isOpen()) return std::nullopt;
  std::string contents;
  std::array<char, 16384> chunk{};
  while (contents.size() < limit) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::pread(file.get(), chunk.data(), std::min(chunk.size(), limit - contents.size()),
                                   static_cast<off_t>(offset + contents.size())));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    contents.append(chunk.data(), count);
  }
  return contents;
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

void replaceFile(const std::filesystem::path& path, std::string_view contents) {
  const std::filesystem::path partial =
      path.parent_path() / (".pitwall-" + std::to_string(::syscall(SYS_gettid)) + ".partial");
  const FileDescriptor file(::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.isOpen() && writeAll(file.get(), contents) && ::fsync(file.get()) == 0 &&
      ::rename(partial.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::string cause = systemMessage(errno);
  ::unlink(partial.c_str());
  throw Error("Cannot write " + path.string() + ": " + cause + ".",
              "Check that the folder exists, is writable and has room.");
}

std::filesystem::path programFolder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

std::string withoutTilde(const std::string& path) {
  return path == "~" || path.starts_with("~/") ? environmentVariable("HOME") + path.substr(1) : path;
}

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace pitwall
