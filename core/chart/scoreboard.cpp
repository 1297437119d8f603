#include "core/chart/scoreboard.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "core/analysis/comparability.h"
#include "core/analysis/figures.h"
#include "core/analysis/group_by.h"
#include "core/analysis/ranking.h"
#include "core/chart/naming.h"
#include "core/model/text.h"

namespace pitwall {
namespace {

/// Systems without accelerators are sized by their nodes, and those of unknown size come last.
std::tuple<bool, std::int64_t, std::int64_t> boardSizeOf(const Result& result) {
  const Count accelerators = result.system->accelerators();
  return {!accelerators, accelerators.value_or(0), accelerators == 0 ? result.system->nodes.value_or(0) : 0};
}

/// Adds a column for each workload and span of comparable rounds, the fullest first. Returns each result's column.
std::unordered_map<const Result*, std::size_t> addBoardColumns(const ResultPtrs& results, Scoreboard& board) {
  std::vector<ResultPtrs> workloads = groupBy(results, workloadKey);
  std::ranges::stable_sort(workloads, naturalLess,
                           [](const ResultPtrs& alike) { return workloadTitle(*alike.front(), false); });
  // The scenarios and accuracy targets of one benchmark stay side by side.
  std::map<std::string_view, std::size_t> counts;
  for (const ResultPtrs& alike : workloads) counts[alike.front()->benchmark] += alike.size();
  std::ranges::stable_sort(workloads, std::greater(),
                           [&counts](const ResultPtrs& alike) { return counts.at(alike.front()->benchmark); });
  std::unordered_map<const Result*, std::size_t> columns;
  columns.reserve(results.size());
  for (const ResultPtrs& alike : workloads) {
    const std::vector<ResultPtrs> spans = splitByComparableRounds(alike);
    for (const ResultPtrs& span : spans) {
      for (const Result* result : span) columns.emplace(result, board.columns.size());
      board.columns.push_back({.example = span.front(),
                               .title = workloadTitle(*span.front(), false),
                               .rounds = spans.size() > 1 ? roundSpanOf(span) : ""});
    }
  }
  return columns;
}

void markBestCells(std::vector<ScoreboardRow>& rows) {
  using Rivals = std::tuple<std::tuple<bool, std::int64_t, std::int64_t>, std::string_view>;
  std::map<Rivals, std::vector<ScoreboardRow*>> rivals;
  for (ScoreboardRow& row : rows) {
    if (row.first().system->accelerators()) rivals[{boardSizeOf(row.first()), row.first().division}].push_back(&row);
  }
  for (const auto& [key, members] : rivals) {
    if (members.size() < 2) continue;
    std::map<std::size_t, const Result*> best;
    for (const ScoreboardRow* row : members) {
      for (const auto& [column, cell] : row->cells) {
        const Result*& leader = best.try_emplace(column, cell.result).first->second;
        if (isBetter(*cell.result, *leader)) leader = cell.result;
      }
    }
    for (ScoreboardRow* row : members) {
      for (auto& [column, cell] : row->cells) {
        // Two scores that read the same are a tie. Only close ones can, and formatting is slow.
        const Result& leader = *best.at(column);
        const bool isClose = std::abs(speedUp(*cell.result, leader) - 1) < 0.2;
        cell.isBest =
            isClose && cell.result->status == leader.status && formatScore(*cell.result) == formatScore(leader);
      }
    }
  }
}

std::ptrdiff_t bestCellsOf(const ScoreboardRow& row) {
  return std::ranges::count_if(row.cells | std::views::values, &ScoreboardCell::isBest);
}

/// Keeps the rows that lead in the most columns, and then the fullest.
void keepBestBoardRows(std::vector<ScoreboardRow>& rows, std::size_t limit) {
  std::vector<std::tuple<std::ptrdiff_t, std::ptrdiff_t, ScoreboardRow*>> ranked;
  ranked.reserve(rows.size());
  for (ScoreboardRow& row : rows) ranked.emplace_back(-bestCellsOf(row), -std::ssize(row.cells), &row);
  std::vector<ScoreboardRow> kept(std::min(limit, rows.size()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(kept));
  for (std::size_t place = 0; place < kept.size(); ++place)
    kept[place] = std::move(*std::get<ScoreboardRow*>(ranked[place]));
  rows = std::move(kept);
}

/// A board that has to leave out systems is only an excerpt, and stays readable with few benchmarks.
void keepFullestBoardColumns(Scoreboard& board) {
  constexpr std::size_t mostColumns = 10;
  if (board.columns.size() <= mostColumns) return;
  const ResultPtrs all = board.results();
  std::vector<std::size_t> counts(board.columns.size());
  for (const ScoreboardRow& row : board.rows) {
    for (const auto& [column, cell] : row.cells) ++counts[column];
  }
  const std::vector<std::size_t> order = rankInTurns(
      counts.size(), [&counts](std::size_t column) { return counts[column]; },
      [&board](std::size_t column) { return board.columns[column].example->benchmark; });
  for (ScoreboardRow& row : board.rows) {
    for (const std::size_t column : order | std::views::drop(mostColumns)) row.cells.erase(column);
  }
  board.omittedColumns = board.columns.size() - mostColumns;
  std::erase_if(board.rows, [](const ScoreboardRow& row) { return row.cells.empty(); });
  board.leftOut.push_back(leftOutNote(allExcept(all, board.results()),
                                      "in " + countOf(board.columns.size() - mostColumns, "further column")));
}

void dropEmptyBoardColumns(Scoreboard& board) {
  std::map<std::size_t, std::size_t> newIndexes;
  for (const ScoreboardRow& row : board.rows) {
    for (const auto& [column, cell] : row.cells) newIndexes[column];
  }
  std::vector<ScoreboardColumn> columns;
  for (auto& [old, index] : newIndexes) {
    index = columns.size();
    columns.push_back(std::move(board.columns[old]));
  }
  board.columns = std::move(columns);
  for (ScoreboardRow& row : board.rows) {
    for (const auto& [column, cell] : std::exchange(row.cells, {})) row.cells.emplace(newIndexes.at(column), cell);
  }
}

void nameBoardRows(Scoreboard& board, bool namesSubmitter) {
  const ResultPtrs results = board.results();
  const ChartContext context(results);
  const std::string noun = acceleratorNounOf(results);
  const bool withSubmitter = namesSubmitter || sharedSubmitter(results).empty();
  for (ScoreboardRow& row : board.rows) {
    const Result& result = row.first();
    row.size = sizeLabelOf(*result.system, noun);
    row.system = shortSystemName(result, withSubmitter);
    row.details = printable(
        joinNonEmpty({result.system->accelerator.model, sweepLabelOf(result), context.particular(result)}, ", "));
  }
  const auto tellApart = [&board](const auto& change) {
    std::map<std::tuple<std::string, std::string, std::string>, int> counts;
    for (const ScoreboardRow& row : board.rows) ++counts[{row.size, row.system, row.details}];
    for (ScoreboardRow& row : board.rows) {
      if (counts[{row.size, row.system, row.details}] > 1) change(row, row.first());
    }
  };
  tellApart([&](ScoreboardRow& row, const Result& result) {
    row.system = printable(joinNonEmpty({withSubmitter ? result.submitter : "", result.system->id}, " "));
  });
  for (const Field field : {Field::Nodes, Field::Interconnect, Field::Framework}) {
    tellApart([field](ScoreboardRow& row, const Result& result) {
      if (!valueOf(result, field).empty()) row.details = joinNonEmpty({row.details, groupLabel(result, field)}, ", ");
    });
  }
}

std::string boardTitle(const ResultPtrs& results, std::size_t rows) {
  const auto isMlperf = [](const Result* result) { return result->origin != Origin::NonMlperf; };
  const auto isVerified = [](const Result* result) { return result->origin == Origin::Verified; };
  // To be "in" a round is to have been published in it.
  if (!std::ranges::all_of(results, isVerified)) {
    const std::string suite = std::ranges::all_of(results, isMlperf) ? suiteTitle(*results.front(), false) : "";
    return capitalized(joinNonEmpty({suite, "scores of", countOf(rows, "system")}, " "));
  }
  const std::string submitter = sharedSubmitter(results);
  return joinNonEmpty({submitter.empty() ? countOf(rows, "system") : submitter, "in",
                       suiteTitle(*results.front(), false), roundSpanOf(results)},
                      " ");
}

}  // namespace

ResultPtrs Scoreboard::results() const {
  ResultPtrs all;
  for (const ScoreboardRow& row : rows) {
    for (const auto& [column, cell] : row.cells) all.push_back(cell.result);
  }
  return all;
}

void Scoreboard::mergeTwinColumns() {
  const auto figuresOf = [this](std::size_t column) {
    std::vector<std::optional<double>> figures;
    figures.reserve(rows.size());
    for (const ScoreboardRow& row : rows)
      figures.push_back(row.cells.contains(column) ? row.cells.at(column).result->value : std::nullopt);
    return figures;
  };
  const ResultPtrs all = results();
  std::map<std::tuple<std::string, std::string, std::vector<std::optional<double>>>, std::size_t> firsts;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Result& example = *columns[column].example;
    const auto [first, isNew] = firsts.try_emplace({example.benchmark, example.scenario, figuresOf(column)}, column);
    if (isNew || !isMlperfInference(example)) continue;
    Result both = *columns[first->second].example;
    both.preset += " and " + example.preset;
    columns[first->second].title = workloadTitle(both, false);
    for (ScoreboardRow& row : rows) row.cells.erase(column);
  }
  const ResultPtrs twins = allExcept(all, results());
  if (twins.empty()) return;
  leftOut.push_back(leftOutNote(twins, "entered again for another accuracy target, which share a column"));
  dropEmptyBoardColumns(*this);
}

Scoreboard makeScoreboard(const ResultPtrs& results, std::size_t limit, bool namesSubmitter) {
  Scoreboard board;
  const std::unordered_map<const Result*, std::size_t> columns = addBoardColumns(results, board);
  const auto rowKey = [](const Result& result) {
    const System& system = *result.system;
    const bool isOwn = result.origin == Origin::NonMlperf;
    return std::tuple_cat(
        std::tie(result.round, result.submitter, result.division, result.category, system.id, system.nodes,
                 system.acceleratorsPerNode, system.accelerator.model, system.interconnect),
        std::tuple(isOwn ? sweepLabelOf(result) + '\n' + valueOf(result, Field::Framework) : ""));
  };
  ResultPtrs slower;
  for (const ResultPtrs& ofSystem : groupBy(results, rowKey)) {
    ScoreboardRow& row = board.rows.emplace_back();
    for (const Result* result : ofSystem) keepBetter(row.cells[columns.at(result)].result, result, slower);
  }
  if (!slower.empty()) board.leftOut.push_back(leftOutNote(slower, "behind the best of the same system and benchmark"));
  markBestCells(board.rows);
  board.systems = board.rows.size();
  if (board.systems > limit) {
    keepFullestBoardColumns(board);
    const ResultPtrs all = board.results();
    const std::size_t candidates = board.rows.size();
    keepBestBoardRows(board.rows, limit);
    if (candidates > limit)
      board.leftOut.push_back(
          leftOutNote(allExcept(all, board.results()), "of " + countOf(candidates - limit, "further system")));
    dropEmptyBoardColumns(board);
  }
  nameBoardRows(board, namesSubmitter);
  std::ranges::stable_sort(board.rows, {}, [](const ScoreboardRow& row) {
    return std::tuple(boardSizeOf(row.first()), std::string_view(row.first().system->accelerator.model),
                      -bestCellsOf(row), std::string_view(row.system));
  });
  board.title = boardTitle(board.results(), board.rows.size());
  return board;
}

}  // namespace pitwall
