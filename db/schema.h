#pragma once

#include <span>
#include <string_view>

namespace pitwall {

/// The script at index N takes a database from format N to N + 1. Released scripts never change; a change to the
/// schema is a new script at the end, with a fixture of the format that it makes under tests/db/fixtures.
std::span<const std::string_view> schemaMigrations();

}  // namespace pitwall
