#pragma once

#include <filesystem>
#include <string>

#include "db/database.h"

// Run folders and pasted tables lie beside the database, which holds their absolute paths. When they have been moved,
// copied or renamed together with it, the stored paths are made to follow. Opening a Database does that.
namespace pitwall {

/// NAME-runs, for NAME.db.
std::filesystem::path runsFolderOf(const std::filesystem::path& databasePath);

/// NAME-tables, for NAME.db.
std::filesystem::path tablesFolderOf(const std::filesystem::path& databasePath);

/// NAME-bundles, for NAME.db. It holds a copy of each imported bundle that has logs.
std::filesystem::path bundlesFolderOf(const std::filesystem::path& databasePath);

/// NAME-posts and NAME-brand, for NAME.db. The database holds no path into either.
std::filesystem::path postsFolderOf(const std::filesystem::path& databasePath);
std::filesystem::path brandFolderOf(const std::filesystem::path& databasePath);

/// Looks for runs, tables and bundles that lie beside the database but are stored under another path, and returns
/// whether there are any. It writes nothing, and prepares the connection for the next two functions.
bool findMovedFolders(Database& database);

/// Rewrites the stored paths and the keys made of them in one transaction, and ends any overlay. Throws Error.
void storeMovedFolders(Database& database);

/// Makes this connection's queries give the new paths without a change to the file, which may be read-only.
void overlayMovedFolders(Database& database);

}  // namespace pitwall
