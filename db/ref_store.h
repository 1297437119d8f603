#pragma once

#include <optional>
#include <string>

#include "core/model/result.h"
#include "db/database.h"

namespace pitwall {

/// The result that has this ref, or that had it before its logs or its figure changed.
std::optional<ResultId> idOfRef(Database& database, const std::string& ref);
std::optional<std::string> refOfId(Database& database, ResultId id);

/// `wanted`, unless another result than `owner` has it, as when one table is imported from two places. It then gets
/// the first of the endings ".2", ".3" and so on that is free.
std::string firstFreeRef(Database& database, const std::string& wanted, std::optional<ResultId> owner);

/// Chooses the ref with which a result is about to be written, over the row `overwritten` if there is one. That row's
/// old ref goes on leading to it. The caller holds a write transaction.
std::string claimRef(Database& database, const std::string& wanted, std::optional<ResultId> overwritten,
                     const std::optional<std::string>& sourceKey, bool isPublished);

}  // namespace pitwall
