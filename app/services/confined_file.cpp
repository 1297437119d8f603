#include "app/services/confined_file.h"

#include <fmt/format.h>

#include "core/analysis/figures.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "core/posix/files.h"

namespace pitwall {

std::string readConfinedFile(const std::filesystem::path& folder, const std::string& name, std::size_t maxBytes) {
  namespace fs = std::filesystem;
  const std::string quoted = "\"" + printable(name) + "\"";
  std::error_code error;
  const fs::path root = fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder), error);
  const fs::path file = fs::weakly_canonical(root / name, error);
  const fs::path relative = file.lexically_relative(root);
  if (fs::path(name).is_absolute() || contains(name, std::string(1, '\0')) || relative.empty() ||
      *relative.begin() == "..") {
    throw Error(quoted + " lies outside the folder of the file that names it.",
                "Copy it into that folder, and name it by a relative path.");
  }
  if (!fs::is_regular_file(file, error))
    throw Error(fmt::format("There is no file {} in {}.", quoted, printable(root.string())), "Check its name.");
  const auto bytes = readFile(file, 0, maxBytes + 1);
  if (!bytes) throw Error(quoted + " cannot be read.", "Check its permissions.");
  if (bytes->size() > maxBytes)
    throw Error(fmt::format("{} is larger than {}.", quoted, formatBytes(static_cast<double>(maxBytes))),
                "Use a smaller file.");
  return *bytes;
}

}  // namespace pitwall
