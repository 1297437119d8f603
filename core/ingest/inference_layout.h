#pragma once

#include "core/ingest/layout.h"

// Where MLPerf Inference keeps its logs: ROUND/DIVISION/SUBMITTER/results/SYSTEM/MODEL/SCENARIO/performance/run_N.

namespace pitwall {
enum class LoadGenPlace {
  Scored,
  Aside,  ///< Accuracy, power ranging and audit tests.
  Loose,
};

LoadGenPlace placeOfLoadGenLogs(const std::string& folder);
/// Of a folder of scored logs.
std::string scenarioFolderOf(const std::string& folder);

/// With all of its runs, its accuracy and its power logs.
Source sourceOfScenario(const FileTree& tree, const std::string& folder);
/// As yet without its logs.
Source sourceOfLooseTests(const FileTree& tree, const std::string& folder);
/// A summary with its detailed log, or the reverse, if that is there.
std::vector<std::string> withOtherLogOfTest(const FileTree& tree, const std::string& file);

}  // namespace pitwall
