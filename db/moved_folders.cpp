#include "db/moved_folders.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/analysis/fields.h"
#include "core/ingest/file_tree.h"
#include "db/result_rows.h"

namespace pitwall {
namespace {

namespace fs = std::filesystem;

/// A folder beside the database. Its entries are named by a run's id and start time, or by a hash of their
/// contents, so an entry of the same name is the same run, table or bundle.
struct SideFolder {
  std::string_view suffix;
  const char* storedEntries;  ///< The query for the paths of its entries.
};

constexpr SideFolder runsSide{"-runs", "SELECT folder FROM launches"};
constexpr SideFolder tablesSide{"-tables", "SELECT key FROM sources WHERE key GLOB '*/pasted-????????.tsv'"};
constexpr SideFolder bundlesSide{"-bundles", "SELECT path FROM bundle_archives"};

fs::path sideFolderOf(fs::path databasePath, std::string_view suffix) {
  return databasePath.replace_extension() += suffix;
}

/// New paths by old ones.
struct FolderMoves {
  std::map<std::string, std::string, std::less<>> entries;
  std::map<std::string, std::string, std::less<>> folders;

  /// Takes a path, a key ("PATH#...") or a diagnostic ("PATH: ...").
  std::string movedPath(std::string_view text) const {
    for (std::size_t end = 0; end < text.size();) {
      end = std::min(text.find_first_of("/#:", end + 1), text.size());
      if (const auto found = entries.find(text.substr(0, end)); found != entries.end())
        return found->second + std::string(text.substr(end));
    }
    return std::string(text);
  }

  /// Runs are listed as one import, under the folder that holds them.
  std::string movedImport(std::string_view path) const {
    const auto found = folders.find(path);
    return found == folders.end() ? movedPath(path) : found->second;
  }
};

/// The side folders that exist, with links resolved as in stored paths. A database that is opened through a link can
/// have one beside the link and one beside the file.
std::set<std::string> existingSideFolders(const fs::path& databasePath, const SideFolder& side) {
  std::set<std::string> folders;
  std::error_code error;
  for (const fs::path& file : {databasePath, fs::canonical(databasePath, error)}) {
    if (file.empty()) continue;
    const fs::path folder = fs::canonical(sideFolderOf(file, side.suffix), error);
    if (!error) folders.insert(folder);
  }
  return folders;
}

std::set<std::string> entriesOf(const std::string& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    names.insert(entry->path().filename());
  return names;
}

/// True if a side folder still has a database of its own, of which ours is then a copy.
bool hasOwnDatabase(const std::string& folder, const SideFolder& side, const fs::path& databasePath) {
  if (!folder.ends_with(side.suffix)) return false;
  const fs::path original = folder.substr(0, folder.size() - side.suffix.size()) + databasePath.extension().string();
  std::error_code error;
  return fs::exists(original, error) && !fs::equivalent(original, databasePath, error);
}

void addMovesOf(Database& database, const SideFolder& side, FolderMoves& moves) {
  const std::set<std::string> homes = existingSideFolders(database.path(), side);
  if (homes.empty()) return;
  std::map<std::string, std::set<std::string>> storedElsewhere;
  for (Statement row = database.query(side.storedEntries); row.step();) {
    const auto path = row.next<std::string_view>();
    if (!homes.contains(parentOf(path))) storedElsewhere[parentOf(path)].insert(leafOf(path));
  }
  if (storedElsewhere.empty()) return;
  for (const fs::path home : homes) {
    const std::set<std::string> present = entriesOf(home);
    for (const auto& [folder, stored] : storedElsewhere) {
      if (std::ranges::none_of(stored, [&](const std::string& name) { return present.contains(name); })) continue;
      moves.folders.try_emplace(folder, home);
      // All that is present moves, since edits outlive the rows that they describe. What was left behind keeps its
      // path, unless it belongs to the original of a copy.
      std::set<std::string> names = present;
      if (hasOwnDatabase(folder, side, database.path())) names.insert(stored.begin(), stored.end());
      for (const std::string& name : names) moves.entries.try_emplace(fs::path(folder) / name, home / name);
    }
  }
}

/// The new place may have been imported already by a release that did not follow moves. What is stored for it then
/// stays, and a row that cannot take its key keeps the old one, with its edits.
void moveKeys(Database& database) {
  database.execute(
      "UPDATE OR REPLACE annotations SET result_key = moved_path(result_key) "
      "WHERE result_key != moved_path(result_key) AND moved_path(result_key) NOT IN (SELECT key FROM results)");
  database.execute(
      "UPDATE OR REPLACE corrections SET system_key = moved_path(system_key) "
      "WHERE system_key != moved_path(system_key) AND moved_path(system_key) NOT IN (SELECT key FROM systems)");
  database.execute("UPDATE former_keys SET result_key = moved_path(result_key), system_key = moved_path(system_key)");
  database.execute("UPDATE OR IGNORE systems SET key = moved_path(key) WHERE key != moved_path(key)");
  database.execute("UPDATE OR IGNORE results SET key = moved_path(key) WHERE key != moved_path(key)");
}

void moveSources(Database& database) {
  database.execute("PRAGMA defer_foreign_keys = ON");
  database.execute(
      "UPDATE OR IGNORE sources SET key = moved_path(key), import_path = moved_import(import_path) "
      "WHERE key != moved_path(key)");
  database.execute("UPDATE results SET source_key = moved_path(source_key) WHERE source_key != moved_path(source_key)");
  database.execute("DELETE FROM sources WHERE key != moved_path(key)");
  database.execute("UPDATE sources SET duplicate_of = moved_path(duplicate_of) WHERE duplicate_of != ''");
}

void moveFiles(Database& database) {
  database.execute(
      "UPDATE result_details SET warnings = (SELECT json_group_array(moved_path(value)) FROM json_each(warnings)) "
      "WHERE result_id IN (SELECT id FROM results WHERE path != moved_path(path))");
  database.execute("UPDATE results SET path = moved_path(path) WHERE path != moved_path(path)");
  database.execute("UPDATE runs SET file = moved_path(file) WHERE file != moved_path(file)");
  database.execute("UPDATE launches SET folder = moved_path(folder) WHERE folder != moved_path(folder)");
  database.execute("UPDATE OR REPLACE bundle_archives SET path = moved_path(path) WHERE path != moved_path(path)");
}

/// Views can filter by an import's path.
void moveViews(Database& database) {
  database.execute(
      "UPDATE views SET options = (SELECT json_group_array(moved_option(value)) FROM json_each(options)) "
      "WHERE EXISTS (SELECT 1 FROM json_each(options) WHERE value != moved_option(value))");
}

}  // namespace

fs::path runsFolderOf(const fs::path& databasePath) { return sideFolderOf(databasePath, runsSide.suffix); }

fs::path tablesFolderOf(const fs::path& databasePath) { return sideFolderOf(databasePath, tablesSide.suffix); }

fs::path bundlesFolderOf(const fs::path& databasePath) { return sideFolderOf(databasePath, bundlesSide.suffix); }

fs::path postsFolderOf(const fs::path& databasePath) { return sideFolderOf(databasePath, "-posts"); }

fs::path brandFolderOf(const fs::path& databasePath) { return sideFolderOf(databasePath, "-brand"); }

bool findMovedFolders(Database& database) {
  FolderMoves moves;
  for (const SideFolder& side : {runsSide, tablesSide, bundlesSide}) addMovesOf(database, side, moves);
  if (moves.entries.empty()) return false;
  database.defineFunction("moved_path", [moves](std::string_view text) { return moves.movedPath(text); });
  database.defineFunction("moved_import", [moves](std::string_view path) { return moves.movedImport(path); });
  database.defineFunction("moved_option", [moves, prefix = nameOf(Field::Source) + "="](std::string_view option) {
    return option.starts_with(prefix) ? prefix + moves.movedImport(option.substr(prefix.size())) : std::string(option);
  });
  return true;
}

void storeMovedFolders(Database& database) {
  auto transaction = database.writing();
  for (const char* drop :
       {"DROP VIEW IF EXISTS temp.launches", "DROP VIEW IF EXISTS temp.results", "DROP VIEW IF EXISTS temp.runs",
        "DROP VIEW IF EXISTS temp.sources", "DROP VIEW IF EXISTS temp.views"}) {
    database.execute(drop);
  }
  moveKeys(database);
  moveSources(database);
  moveFiles(database);
  moveViews(database);
  commitResultChanges(database, transaction);
}

void overlayMovedFolders(Database& database) {
  // A temporary view hides the table of its name, and of two columns with one name the first counts. Keys stay as they
  // are stored, so that joins still use their indexes.
  database.execute("CREATE TEMP VIEW launches AS SELECT moved_path(folder) AS folder, * FROM main.launches");
  database.execute("CREATE TEMP VIEW results AS SELECT moved_path(path) AS path, * FROM main.results");
  database.execute("CREATE TEMP VIEW runs AS SELECT moved_path(file) AS file, * FROM main.runs");
  database.execute("CREATE TEMP VIEW sources AS SELECT moved_import(import_path) AS import_path, * FROM main.sources");
  database.execute(
      "CREATE TEMP VIEW views AS SELECT name, "
      "(SELECT json_group_array(moved_option(value)) FROM json_each(options)) AS options FROM main.views");
}

}  // namespace pitwall
