pitwall_library(pitwall_bundle
  SOURCES bundle_file.cpp bundle_names.cpp manifest_checks.cpp manifest_json.cpp redactor.cpp
  PUBLIC pitwall_ingest pitwall_run
  PRIVATE LibArchive::LibArchive)
