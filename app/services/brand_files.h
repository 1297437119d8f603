#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/services/output_file.h"
#include "core/brand/brand.h"

// Brands on disk. Every failure is thrown as an Error.
namespace pitwall {

inline constexpr const char* brandFileName = "brand.toml";

/// Reads a brand file, and the logo and font that it names, which must lie in its folder or below.
BrandPtr loadBrand(const std::filesystem::path& file);

/// Where the database's own brand is, or would be.
std::filesystem::path brandFileOf(const std::string& databasePath);

/// Returns null if the database has no brand. The files are read again only once they have changed.
BrandPtr databaseBrand(const std::string& databasePath);

/// Follows the argument of --brand: a file, "none", or an empty text for the database's brand.
BrandPtr chosenBrand(const std::string& argument, const std::string& databasePath);

/// Returns brand.toml, and then the logo and the font. Their names are relative, and say nothing of where they were.
std::vector<OutputFile> filesOfBrand(const Brand& brand);

/// Writes NAME.toml, with NAME-logo and NAME-font beside it. It keeps the comments and layout of `model`, if that is a
/// valid brand file.
void saveBrand(const Brand& brand, const std::filesystem::path& file, const std::filesystem::path& model = {});

/// Saves the brand as the database's. If that has a file that cannot be read, it is first put aside as by clearing.
void setDatabaseBrand(const Brand& brand, const std::string& databasePath, const std::filesystem::path& model = {});

/// Turns the database's brand off by renaming its file. Returns the new path, or an empty one if there was no brand.
std::filesystem::path clearDatabaseBrand(const std::string& databasePath);

}  // namespace pitwall
