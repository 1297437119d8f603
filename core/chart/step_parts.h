#pragma once

#include <array>

#include "core/analysis/stragglers.h"
#include "core/model/readings.h"

namespace pitwall {

/// A part of a bar in the step-time chart.
struct StepPart {
  const char* reading;
  double StepSplit::* seconds;
  const char* name;
  int colour;
};

inline constexpr std::array<StepPart, 3> stepParts{
    {{.reading = reading::computeShare, .seconds = &StepSplit::compute, .name = "Compute", .colour = 0},
     {.reading = reading::communicationShare,
      .seconds = &StepSplit::communication,
      .name = "Exposed communication",
      .colour = 2},
     {.reading = reading::dataShare, .seconds = &StepSplit::data, .name = "Waiting for data", .colour = 1}}};

}  // namespace pitwall
