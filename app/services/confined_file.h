#pragma once

#include <filesystem>
#include <string>

namespace pitwall {

/// Reads a file that a post or a brand names. Either may come from someone else, so the file must be a regular one in
/// `folder` or below it, also after following symbolic links. Throws Error.
std::string readConfinedFile(const std::filesystem::path& folder, const std::string& name, std::size_t maxBytes);

}  // namespace pitwall
