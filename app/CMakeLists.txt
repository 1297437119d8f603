add_subdirectory(services)
add_subdirectory(checking)
add_subdirectory(runs)
add_subdirectory(posts)
add_subdirectory(sharing)

pitwall_library(pitwall_cli
  SOURCES
    cli/catalog_command.cpp
    cli/command_line.cpp cli/commands.cpp cli/edit_commands.cpp cli/follow.cpp cli/import_commands.cpp
    cli/manual.cpp cli/node_commands.cpp cli/prepare_command.cpp cli/result_columns.cpp
    cli/result_commands.cpp cli/run_commands.cpp cli/run_list_commands.cpp
    cli/terminal_prompter.cpp cli/usage.cpp cli/version.cpp
    cli/check_command.cpp cli/view_commands.cpp
  PUBLIC pitwall_checking pitwall_posts pitwall_runs pitwall_sharing
  PRIVATE CLI11::CLI11)

target_sources(pitwall_cli PRIVATE cli/brand_command.cpp cli/post_commands.cpp cli/share_command.cpp cli/compare_command.cpp)
set_target_properties(pitwall_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 14)
include(cli/built_with.cmake)
target_include_directories(pitwall_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

add_executable(pitwall main.cpp)
target_link_libraries(pitwall PRIVATE pitwall_cli)

add_executable(pitwall-window window_main.cpp)
target_link_libraries(pitwall-window PRIVATE pitwall_cli pitwall_ui)
