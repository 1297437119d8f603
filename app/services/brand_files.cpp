#include "app/services/brand_files.h"

#include <algorithm>
#include <mutex>

#include "app/services/confined_file.h"
#include "core/brand/brand_assets.h"
#include "core/brand/brand_limits.h"
#include "core/formats/byte_source.h"
#include "core/model/diagnostic.h"
#include "core/model/text.h"
#include "db/moved_folders.h"

namespace pitwall {
namespace {

std::string readBrandText(const std::filesystem::path& file) try {
  return readAll(fileSource(file), limits::brandFileBytes);
} catch (const Error& error) {
  throw Error(printable(file.string()) + ": " + error.cause(), error.nextStep());
}

/// Returns an empty text if the file is missing or is not a valid brand.
std::string validBrandText(const std::filesystem::path& file) try {
  loadBrand(file);
  return readBrandText(file);
} catch (const Error&) {
  return "";
}

std::vector<OutputFile> brandFilesNamed(Brand brand, const std::filesystem::path& file, std::string_view earlier) {
  std::vector<OutputFile> files{{.path = file}};
  for (const auto& [asset, role] : {std::pair(&brand.logo, "-logo."), {&brand.fontFile, "-font."}}) {
    if (!*asset) continue;
    (*asset)->name = file.stem().string() + role + endingOf(**asset);
    files.push_back({.path = file.parent_path() / (*asset)->name, .contents = (*asset)->bytes});
  }
  files.front().contents = brandToml(brand, earlier);
  return files;
}

/// Changes whenever the logo's or the font's file does.
std::string assetStampOf(const Brand& brand, const std::filesystem::path& folder) {
  std::string stamp = folder;
  for (const auto* asset : {&brand.logo, &brand.fontFile}) {
    if (!*asset) continue;
    std::error_code error;
    const std::filesystem::path file = folder / (*asset)->name;
    stamp += " " + std::to_string(std::filesystem::last_write_time(file, error).time_since_epoch().count());
    stamp += " " + std::to_string(std::filesystem::file_size(file, error));
  }
  return stamp;
}

}  // namespace

BrandPtr loadBrand(const std::filesystem::path& file) {
  const auto readAsset = [&file](const std::string& name, std::size_t maxBytes) {
    return readConfinedFile(file.parent_path(), name, maxBytes);
  };
  return std::make_shared<const Brand>(parseBrand(readBrandText(file), file, readAsset));
}

std::filesystem::path brandFileOf(const std::string& databasePath) {
  return brandFolderOf(databasePath) / brandFileName;
}

BrandPtr databaseBrand(const std::string& databasePath) {
  const std::filesystem::path file = brandFileOf(databasePath);
  if (std::error_code error; !std::filesystem::exists(std::filesystem::symlink_status(file, error))) return nullptr;
  // The window asks at every change of the view, and a font may have megabytes.
  static std::mutex mutex;
  static BrandPtr last;
  static std::string lastStamp;
  const std::string text = readBrandText(file);
  const std::scoped_lock lock(mutex);
  if (!last || lastStamp != text + assetStampOf(*last, file.parent_path())) {
    last = loadBrand(file);
    lastStamp = text + assetStampOf(*last, file.parent_path());
  }
  return last;
}

BrandPtr chosenBrand(const std::string& argument, const std::string& databasePath) {
  if (argument.empty()) return databaseBrand(databasePath);
  return lowercase(argument) == "none" ? nullptr : loadBrand(argument);
}

std::vector<OutputFile> filesOfBrand(const Brand& brand) { return brandFilesNamed(brand, brandFileName, ""); }

void saveBrand(const Brand& brand, const std::filesystem::path& file, const std::filesystem::path& model) {
  const std::vector<OutputFile> files = brandFilesNamed(brand, file, validBrandText(model));
  // A file that could not be read again must not replace one that can.
  parseBrand(files.front().contents, file, [&](const std::string& name, std::size_t /*maxBytes*/) {
    const auto asset = std::ranges::find(files, (file.parent_path() / name).string(), &OutputFile::path);
    if (asset == files.end())
      throw Error("\"" + name + "\" is not one of the brand's files.", "Choose the file itself.");
    return asset->contents;
  });
  if (file.has_parent_path()) createOutputFolder(file.parent_path());
  writeOutputFiles(files);
}

void setDatabaseBrand(const Brand& brand, const std::string& databasePath, const std::filesystem::path& model) {
  const std::filesystem::path file = brandFileOf(databasePath);
  if (validBrandText(file).empty()) clearDatabaseBrand(databasePath);
  saveBrand(brand, file, model);
}

std::filesystem::path clearDatabaseBrand(const std::string& databasePath) {
  const std::filesystem::path file = brandFileOf(databasePath);
  std::filesystem::path kept = file.parent_path() / "cleared.toml";
  std::error_code error;
  std::filesystem::rename(file, kept, error);
  if (error == std::errc::no_such_file_or_directory) return {};
  if (error)
    throw Error(printable(file.string()) + " cannot be renamed: " + error.message() + ".",
                "Check its folder's permissions.");
  return kept;
}

}  // namespace pitwall
