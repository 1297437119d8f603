#include "db/rerun_queries.h"

#include "db/result_queries.h"

namespace pitwall {

std::vector<Result> listPossibleEarlierRuns(Database& database, const Result& result) {
  const auto transaction = database.reading();
  std::vector<ResultId> ids;
  Statement row = database.query(
      "SELECT results.id FROM results JOIN systems ON systems.id = system_id "
      "WHERE benchmark = ? AND measured_at_ms <= ? AND coalesce(machine, '') = ?",
      result.benchmark, result.measuredAtMs, result.system->machine);
  while (row.step()) ids.push_back(row.next<ResultId>());
  return listResultsById(database, ids);
}

}  // namespace pitwall
