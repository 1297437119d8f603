#pragma once

#include <string>
#include <string_view>

#include "core/bundle/manifest.h"
#include "core/model/diagnostic.h"

namespace pitwall {

/// The failure for a bundle that no Pitwall has written. `fault` is a clause, such as "results[3].value is negative".
Error malformedBundle(const std::string& fault);

/// Throws Error if JSON text is too long, is nested too deeply, or has too many values. It does not parse the text.
void requireManifestWithinLimits(std::string_view json);

/// Gives a parsed manifest the guarantees of manifestFromJson, or throws Error.
void enforceManifestRules(BundleManifest& manifest);

}  // namespace pitwall
