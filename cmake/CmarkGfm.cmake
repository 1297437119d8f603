# cmark-gfm installs its exported targets without a package file, so find_package cannot find it.
find_path(CmarkGfm_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CmarkGfm_LIBRARY cmark-gfm REQUIRED)
find_library(CmarkGfm_EXTENSIONS_LIBRARY cmark-gfm-extensions REQUIRED)
add_library(CmarkGfm::CmarkGfm INTERFACE IMPORTED)
target_include_directories(CmarkGfm::CmarkGfm INTERFACE "${CmarkGfm_INCLUDE_DIR}")
target_link_libraries(CmarkGfm::CmarkGfm INTERFACE "${CmarkGfm_EXTENSIONS_LIBRARY}" "${CmarkGfm_LIBRARY}")

file(STRINGS "${CmarkGfm_INCLUDE_DIR}/cmark-gfm_version.h" CmarkGfm_VERSION REGEX "CMARK_GFM_VERSION_STRING")
string(REGEX MATCH "[0-9]+[.][0-9]+[.][0-9]+" CmarkGfm_VERSION "${CmarkGfm_VERSION}")
