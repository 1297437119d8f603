#include "engine/launch/ssh_config.h"

#include <glob.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "core/model/text.h"
#include "core/posix/files.h"

namespace pitwall {
namespace {

std::vector<std::string> filesMatching(const std::string& pattern) {
  const std::string absolute = pattern.starts_with('/')    ? pattern
                               : pattern.starts_with("~/") ? withoutTilde(pattern)
                                                           : sshFolder() + "/" + pattern;
  glob_t found{};
  ::glob(absolute.c_str(), 0, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return files;
}

void collectHosts(const std::string& file, std::vector<std::string>& visited, std::vector<std::string>& hosts) {
  if (std::ranges::count(visited, file) > 0) return;
  visited.push_back(file);
  for (std::string line : split(readFile(file).value_or(""), '\n')) {
    std::ranges::replace(line, '=', ' ');
    std::istringstream words(line);
    std::string keyword;
    words >> keyword;
    for (std::string word; words >> std::quoted(word) && !word.starts_with('#');) {
      if (lowercase(keyword) == "host" && word.find_first_of("*?!") == std::string::npos &&
          std::ranges::count(hosts, word) == 0)
        hosts.push_back(word);
      if (lowercase(keyword) != "include") continue;
      for (const std::string& included : filesMatching(word)) collectHosts(included, visited, hosts);
    }
  }
}

}  // namespace

std::string sshFolder() { return environmentVariable("HOME") + "/.ssh"; }

std::vector<std::string> configuredHosts() {
  std::vector<std::string> visited;
  std::vector<std::string> hosts;
  collectHosts(sshFolder() + "/config", visited, hosts);
  return hosts;
}

}  // namespace pitwall
