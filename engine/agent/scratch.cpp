#include "engine/agent/scratch.h"

#include <sys/stat.h>

#include "core/model/diagnostic.h"
#include "core/posix/files.h"

namespace pitwall {
std::filesystem::path scratchFolderOf(const Job& job) {
  const std::filesystem::path run(job.folder);
  const std::string given = job.spec.setting("scratch");
  return (given.empty() ? run : std::filesystem::path(environmentVariable("HOME")) / withoutTilde(given)) /
         ("pitwall-scratch-" + run.filename().string() + "-node" + std::to_string(job.node));
}

Scratch::Scratch(const Job& job) : folder_(scratchFolderOf(job)) {
  if (::mkdir(folder_.c_str(), 0700) != 0)
    throw Error(
        "No scratch folder can be made in " + folder_.parent_path().string() + ": " + systemMessage(errno) + ".",
        "Name a folder that you can write to as scratch.");
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

}  // namespace pitwall
