#pragma once

#include <cstddef>
#include <cstdint>

/// Bounds on what an input may cost, all far above real use. docs/limits.md states them for users.
namespace pitwall::limits {

inline constexpr std::size_t recordBytes = 1 << 20;
inline constexpr std::size_t descriptionBytes = 4 << 20;  ///< A system file or scaling.json.
inline constexpr std::size_t tableBytes = 64 << 20;
inline constexpr std::size_t tableCells = 5'000'000;
inline constexpr std::size_t tableColumns = 500;
inline constexpr std::size_t tableResults = 100'000;
inline constexpr std::size_t workbookBytes = 32 << 20;  ///< The unpacked sheets of an .xlsx file, and their text.
inline constexpr std::size_t workbookCells = 500'000;   ///< From A1 to each sheet's last cell.
inline constexpr std::size_t workbookCellBytes = 60'000;
inline constexpr std::size_t workbookSheets = 100;
inline constexpr std::size_t toolOutputBytes = 32 << 20;  ///< A file that is not a training log, such as fio's.
inline constexpr std::size_t ncclLineBytes = 4000;
inline constexpr std::size_t jsonDepth = 64;
inline constexpr std::size_t folderDepth = 64;
inline constexpr std::size_t runsPerLog = 1000;
inline constexpr std::size_t settingsPerRun = 500;
inline constexpr std::size_t settingBytes = 2000;
inline constexpr std::size_t curvePoints = 20'000;
inline constexpr std::size_t pointsPerLog = 500'000;     ///< Curve points, steps or power readings.
inline constexpr std::size_t rankTimesBytes = 16 << 20;  ///< All records of ranks' step times in one log.
inline constexpr std::size_t warningsPerFile = 5;
inline constexpr std::size_t archiveEntries = 1'000'000;
inline constexpr std::size_t archiveKeptBytes = 200 << 20;      ///< What is parsed from one archive, held in memory.
inline constexpr std::uint64_t freeExpansionBytes = 256 << 20;  ///< Up to this size, any compression ratio is allowed.
inline constexpr std::uint64_t expansionRatio = 500;
inline constexpr std::int64_t nodes = 1'000'000;  ///< Also accelerators per node.

}  // namespace pitwall::limits
