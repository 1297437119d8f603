#pragma once

#include "core/view/view.h"

namespace pitwall {

/// Returns the request for the table of a view that has one.
TableRequest tableRequestOf(const View& view, const Baseline& baseline = {}, BrandPtr brand = nullptr);

}  // namespace pitwall
