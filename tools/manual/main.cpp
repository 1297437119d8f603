// pitwall-make-manual: writes the man page and the shells' completion from the commands' own definitions.
#include <array>
#include <filesystem>
#include <iostream>

#include "core/posix/files.h"
#include "tools/manual/writers.h"

int main(int argc, char** argv) try {
  using namespace pitwall;
  constexpr std::array writers{manPage, bashCompletion, zshCompletion, fishCompletion};
  if (argc - 1 != std::ssize(writers)) {
    std::cerr << "Usage: pitwall-make-manual MAN_FILE BASH_FILE ZSH_FILE FISH_FILE\n";
    return 2;
  }
  const CommandManual program = programManual();
  for (std::size_t index = 0; index < writers.size(); ++index) {
    const std::filesystem::path file = std::filesystem::absolute(argv[index + 1]);
    std::filesystem::create_directories(file.parent_path());
    replaceFile(file, writers.at(index)(program));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "pitwall-make-manual: " << error.what() << '\n';
  return 1;
}
