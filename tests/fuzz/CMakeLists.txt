if(NOT PITWALL_FUZZ)
  # Compiled in the ordinary build too, so that it is linted and cannot rot.
  add_library(fuzz_readers OBJECT fuzz_readers.cpp)
  target_compile_definitions(fuzz_readers PRIVATE FUZZED_READER=trainingLog)
  target_link_libraries(fuzz_readers PRIVATE pitwall_bundle pitwall_ingest)
  return()
endif()

add_custom_target(fuzzers)
foreach(reader
    bundle compressedText csvTable endpointsReport figureTable liveLog loadGenFiles powerLog scalingFile
    storageFiles systemFile toolOutput trainingLog workbook)
  add_executable(fuzz-${reader} fuzz_readers.cpp)
  target_compile_definitions(fuzz-${reader} PRIVATE FUZZED_READER=${reader})
  target_link_libraries(fuzz-${reader} PRIVATE pitwall_bundle pitwall_ingest)
  add_dependencies(fuzzers fuzz-${reader})
endforeach()
