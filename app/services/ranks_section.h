#pragma once

#include "app/services/result_report.h"

namespace pitwall {

/// Whether a rank held up the others, and where each rank's time went. It has no items without several ranks' times.
ReportSection ranksSection(const ResultDetail& detail);

}  // namespace pitwall
