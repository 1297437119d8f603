find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, and optimizing them would double the build.
string(REGEX REPLACE "-O[2g]" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

pitwall_library(pitwall_test_support
  SOURCES support/lab.cpp support/published.cpp support/samples.cpp support/scratch.cpp
  PUBLIC pitwall_services GTest::gmock)
target_compile_definitions(pitwall_test_support PUBLIC PITWALL_SOURCE_DIR="${PITWALL_ROOT}")

add_custom_target(tests)

# pitwall_tests(NAME SOURCES ... [LIBRARIES ...])
function(pitwall_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE pitwall_test_support ${arg_LIBRARIES})
  add_dependencies(${name} product pitwall-list-engine pitwall-make-catalog)
  add_dependencies(tests ${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 1200)
  # The tests' names are known only once ctest has discovered them, so ctest itself sets their other properties.
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_scheduling.cmake")
  file(WRITE "${script}"
    "include(\"${PITWALL_ROOT}/tests/scheduling.cmake\")\nschedule_tests(${name} \"${PITWALL_SANITIZE}\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

pitwall_tests(core-tests
  SOURCES
    core/analysis/comparison_test.cpp core/analysis/result_index_test.cpp core/analysis/scoring_test.cpp
    core/chart/analyses_test.cpp core/chart/chart_spec_test.cpp core/table/table_test.cpp core/view/view_test.cpp
    core/chart/chart_registry_test.cpp core/formats/rank_clocks_test.cpp core/formats/text_encoding_test.cpp
    core/ingest/reader_test.cpp
    core/formats/figure_table_test.cpp core/formats/xlsx_test.cpp
    core/chart/suite_charts_test.cpp
    core/analysis/gains_test.cpp core/table/testbed_test.cpp core/view/chart_contract_test.cpp
    core/formats/readers_test.cpp core/formats/training_log_test.cpp core/ingest/systems_test.cpp
    core/run/descriptor_test.cpp core/run/run_spec_test.cpp
    core/ingest/legacy_parameters_test.cpp core/ingest/reimport_plan_test.cpp core/properties_test.cpp support/main.cpp
    core/view/filter_completion_test.cpp core/view/publishing_checks_test.cpp core/view/view_edits_test.cpp
    core/chart/derived_results_test.cpp core/chart/scoreboard_test.cpp core/chart/sizing_test.cpp
    core/chart/speed_up_test.cpp
  LIBRARIES rapidcheck)

pitwall_tests(system-tests
  SOURCES
    app/services/fio_import_test.cpp app/services/nccl_import_test.cpp app/services/tool_limits_test.cpp
    app/services/table_exports_test.cpp
    app/cli/check_command_test.cpp app/cli/show_test.cpp
    app/cli/parameters_test.cpp app/cli/refs_test.cpp db/migration_test.cpp
    app/cli/cli_test.cpp app/cli/help_test.cpp app/cli/view_commands_test.cpp app/services/archive_import_test.cpp
    app/services/engine_import_test.cpp app/services/import_test.cpp app/services/inference_import_test.cpp
    app/services/log_excerpt_test.cpp app/services/published_logs_test.cpp app/services/reimport_test.cpp
    app/services/inference_rules_test.cpp app/services/mlperf_storage_import_test.cpp
    app/services/table_import_test.cpp app/services/tool_import_test.cpp db/database_test.cpp engine/agent/run_test.cpp
    support/main.cpp tools/docs_test.cpp tools/reports_test.cpp tools/setup_test.cpp
    app/services/snapshot_loader_test.cpp
    app/services/field_logs_test.cpp app/services/hpc_import_test.cpp app/services/training_rules_test.cpp
    app/services/catalog_test.cpp
  LIBRARIES LibArchive::LibArchive SQLite3::SQLite3)

pitwall_tests(remote-tests
  SOURCES
    app/runs/lab_runs_test.cpp app/runs/node_check_test.cpp app/runs/recipe_test.cpp
    app/runs/run_draft_test.cpp
    app/runs/run_system_test.cpp engine/launch/remote_run_test.cpp engine/worker/suite_test.cpp
    engine/worker/training_test.cpp gpu/check_test.cpp installer/package_test.cpp support/main.cpp
  LIBRARIES pitwall_runs pitwall_arm_lab)

pitwall_tests(cluster-tests
  SOURCES
    app/runs/cleanup_test.cpp app/runs/resilience_test.cpp app/runs/secrets_test.cpp engine/agent/batch_script_test.cpp
    engine/agent/slurm_test.cpp support/main.cpp)

add_subdirectory(app/brand)
add_subdirectory(app/history)
add_subdirectory(app/posts)
add_subdirectory(app/ranks)
add_subdirectory(app/safety)
add_subdirectory(app/sharing)
add_subdirectory(engine/arm)
add_subdirectory(engine/ssh)

pitwall_tests(worker-tests
  SOURCES
    engine/worker/checkpoints_test.cpp engine/worker/datasets_test.cpp engine/worker/detection_test.cpp
    engine/worker/go_test.cpp engine/worker/gpu_path_test.cpp engine/worker/kernels_test.cpp
    engine/worker/layering_test.cpp engine/worker/loader_test.cpp engine/worker/optimization_test.cpp
    engine/worker/parallel_test.cpp engine/worker/runtime_test.cpp engine/worker/selector_test.cpp
    engine/worker/session_test.cpp engine/worker/speech_test.cpp engine/worker/workloads_test.cpp support/main.cpp
  LIBRARIES pitwall_worker)

pitwall_tests(ui-tests
  SOURCES
    ui/new_run_test.cpp ui/nodes_page_test.cpp
    ui/table_import_test.cpp
    ui/checkers_test.cpp
    ui/table_view_test.cpp
    ui/chart_render_test.cpp ui/explore_test.cpp ui/import_test.cpp ui/publish_test.cpp ui/remote_test.cpp
    ui/suites_test.cpp
    ui/filter_bar_test.cpp ui/first_start_test.cpp ui/main_window_test.cpp ui/notes_test.cpp
    ui/chart_series_test.cpp ui/edit_test.cpp ui/view_bar_test.cpp ui/window_test.cpp ui/main.cpp
    ui/chart_labels_test.cpp
  LIBRARIES pitwall_ui Qt6::Charts Qt6::Svg Qt6::Test)

add_executable(window-bench bench/window_bench.cpp)
target_link_libraries(window-bench PRIVATE pitwall_ui Qt6::Test)
target_compile_options(window-bench PRIVATE -O1)

add_executable(window-soak soak/window_soak.cpp ui/main.cpp)
target_link_libraries(window-soak PRIVATE pitwall_test_support pitwall_ui Qt6::Test)

add_subdirectory(fuzz)
