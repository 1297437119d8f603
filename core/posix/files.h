#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pitwall {

/// Up to `limit` bytes from `offset`; nothing if the file cannot be opened.
std::optional<std::string> readFile(const std::filesystem::path& path, std::size_t offset = 0,
                                    std::size_t limit = std::string::npos);

/// Writes beside the file, then renames, so that nobody ever sees a part of it. Throws Error.
void replaceFile(const std::filesystem::path& path, std::string_view contents);

/// Writes everything, or returns false and leaves the cause in errno.
bool writeAll(int descriptor, std::string_view bytes);

/// The folder of the running program, where its sibling programs are.
std::filesystem::path programFolder();

/// With "~" or a leading "~/" as the home folder.
std::string withoutTilde(const std::string& path);

/// An environment variable; empty if it is not set.
std::string environmentVariable(const char* name);

}  // namespace pitwall
