#pragma once

#include <filesystem>

namespace pitwall {
/// One node's part of a storage run, as a rank: takes the spec on standard input, and runs fio in the folder at the
/// same time as the other nodes. The first logs the sum. Returns the exit status.
int runStorageTest(const std::filesystem::path& scratch);

}  // namespace pitwall
