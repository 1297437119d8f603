#pragma once

#include <string>
#include <string_view>

// The names in a bundle become files and folders on the receiver's machine, so only plain ones are accepted.
namespace pitwall {

/// True for a name that can be one folder's: printable, short, not hidden, and with no slash or space around it.
bool isPlainName(std::string_view name);
/// Makes any text such a name.
std::string toPlainName(std::string_view text);

/// True for a printable relative path that cannot lead out of its folder.
bool isConfinedPath(std::string_view path);
/// Makes any path such a one.
std::string toConfinedPath(std::string_view path);

/// True for a confined path of a file that a post or a brand can use: text, an image or a font. Hidden files are not,
/// since git and editors take commands from some.
bool isDocumentPath(std::string_view path);

}  // namespace pitwall
