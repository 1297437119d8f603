#pragma once

#include <string>

#include "core/model/diagnostic.h"
#include "core/model/system.h"

namespace pitwall {

/// The first that is not blank, made printable; else empty.
std::string firstGiven(std::initializer_list<std::string> texts);

/// Normalizes a description. Where it is silent, the logged settings and the system's names fill in, marked
/// as inferred.
System buildSystem(std::string key, std::string id, TextMap description, const TextMap& loggedSettings = {});

/// Warnings for what the description, the system's names and its logs disagree on.
Diagnostics contradictionsIn(const System& system, const TextMap& loggedSettings, const std::string& file);

/// Throws Error, with the accepted values, if a correction's text is not valid for its field.
void validateCorrections(const Corrections& corrections);

void applyCorrections(System& system, const Corrections& corrections);

}  // namespace pitwall
