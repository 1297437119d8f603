# Compiler settings and helpers shared by the whole project and by the engine when it is built alone.
include_guard(GLOBAL)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH PITWALL_ROOT)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Some packages set this too. Without it here, the second run of CMake would change the flags and rebuild everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)

# Qt, LibTorch and the JSON libraries cost seconds per translation unit, so sources compile in batches.
# File-local names must therefore be unique within a target.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

add_library(pitwall_settings INTERFACE)
target_include_directories(pitwall_settings INTERFACE "${PITWALL_ROOT}")
target_compile_options(pitwall_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor -Woverloaded-virtual
  -Wno-missing-field-initializers)
# A bad index or an empty optional must stop the program, not become a figure.
target_compile_definitions(pitwall_settings INTERFACE _GLIBCXX_ASSERTIONS PITWALL_VERSION="0.3.0")
target_link_options(pitwall_settings INTERFACE LINKER:--as-needed)

# pitwall_library(NAME SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
function(pitwall_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC pitwall_settings ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
