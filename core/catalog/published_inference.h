#pragma once

#include "core/model/result.h"

// The catalogue has no inference figures. It only knows some published logs when it sees them.

namespace pitwall {
/// Of its logs' fingerprint, its figure, and all that it is published under.
std::string digestOfInference(const Result& result);
bool isPublishedInference(const Result& result);
/// The date on which those logs were obtained.
std::string inferenceRetrieved();

}  // namespace pitwall
