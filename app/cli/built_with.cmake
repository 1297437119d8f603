# Writes built_with.h, with the versions that `pitwall --version` lists.
block()
  get_directory_property(Torch_VERSION DIRECTORY "${PITWALL_ROOT}/engine" DEFINITION Torch_VERSION)
  if(EXISTS "${PITWALL_LOADGEN}/VERSION.txt")
    file(STRINGS "${PITWALL_LOADGEN}/VERSION.txt" loadgen_version LIMIT_COUNT 1)
  endif()
  # FindJPEG gives only the version of the interface.
  find_file(jpeg_config jconfig.h HINTS "${JPEG_INCLUDE_DIR}" NO_CACHE REQUIRED)
  file(STRINGS "${jpeg_config}" jpeg_version REGEX "^#define LIBJPEG_TURBO_VERSION ")
  string(REGEX MATCH "[0-9.]+" jpeg_version "${jpeg_version}")
  string(REPLACE GNU GCC compiler "${CMAKE_CXX_COMPILER_ID}")

  set(built_with
    "Qt ${Qt6_VERSION}"
    "Qt Charts ${Qt6Charts_VERSION}"
    "SQLite ${SQLite3_VERSION}"
    "libssh ${libssh_VERSION}"
    "libarchive ${LibArchive_VERSION}"
    "FreeXL ${FreeXL_VERSION}"
    "cmark-gfm ${CmarkGfm_VERSION}"
    "Expat ${EXPAT_VERSION_STRING}"
    "simdjson ${simdjson_VERSION}"
    "ICU ${ICU_VERSION}"
    "LibTorch ${Torch_VERSION}"
    "LoadGen ${loadgen_version}"
    "libjpeg-turbo ${jpeg_version}"
    "nlohmann/json ${nlohmann_json_VERSION}"
    "toml++ ${tomlplusplus_VERSION}"
    "fmt ${fmt_VERSION}"
    "CLI11 ${CLI11_VERSION}"
    "${compiler} ${CMAKE_CXX_COMPILER_VERSION}")
  # What this build lacks has no version.
  list(FILTER built_with EXCLUDE REGEX " $")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/built_with.h.in" generated/built_with.h @ONLY)
endblock()
