#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/result.h"
#include "db/database.h"

namespace pitwall {

/// By their new keys, the stored results of those rows of a table whose keys have changed. That happens to a row when
/// another comes or goes that differs from it only in columns of no known role, or when such a cell is edited.
std::map<std::string, ResultId> rowsWithNewKeys(Database& database, const std::string& sourceKey,
                                                const std::vector<FullResult>& rows);

}  // namespace pitwall
