include(node.cmake)

pitwall_library(pitwall_rules
  SOURCES
    rules/accelerator_specs.cpp rules/benchmarks.cpp rules/inference.cpp rules/names.cpp rules/reference_points.cpp
    rules/round.cpp
  PUBLIC pitwall_model
  PRIVATE pitwall_resources nlohmann_json::nlohmann_json)

pitwall_library(pitwall_formats
  SOURCES
    formats/archive.cpp formats/byte_search.cpp formats/byte_source.cpp formats/csv.cpp
    formats/figure_table.cpp formats/fio_jobs.cpp formats/fio_json.cpp formats/fio_output.cpp formats/fio_text.cpp
    formats/json_reports.cpp formats/nccl_collective.cpp formats/nccl_columns.cpp formats/nccl_json.cpp
    formats/nccl_ranks.cpp
    formats/json_repair.cpp formats/json_value.cpp formats/live_log.cpp formats/loadgen_log.cpp
    formats/local_numbers.cpp formats/log_values.cpp formats/mllog_scanner.cpp formats/nccl_tests.cpp
    formats/nccl_text.cpp formats/power_log.cpp formats/system_file.cpp formats/table_headings.cpp
    formats/table_layout.cpp formats/rank_clocks.cpp formats/training_log.cpp formats/wordpiece.cpp
    formats/accuracy_file.cpp formats/dlio_summary.cpp formats/endpoints_report.cpp
    formats/column_labels.cpp formats/figure_cells.cpp formats/figure_headings.cpp formats/figure_rows.cpp
    formats/figure_values.cpp formats/mlcommons_table.cpp formats/table_columns.cpp formats/table_exports.cpp
    formats/table_header.cpp formats/xlsx.cpp formats/xlsx_formats.cpp formats/xlsx_markup.cpp
    formats/xlsx_package.cpp formats/xlsx_repair.cpp
  PUBLIC pitwall_model simdjson::simdjson
  PRIVATE fmt::fmt FreeXL::FreeXL ICU::i18n ICU::uc LibArchive::LibArchive)
set_target_properties(pitwall_formats PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

pitwall_library(pitwall_analysis
  SOURCES
    analysis/baseline.cpp analysis/checks.cpp analysis/comparability.cpp analysis/convergence.cpp
    analysis/differences.cpp analysis/fields.cpp analysis/figures.cpp analysis/filter.cpp analysis/gains.cpp
    analysis/headroom.cpp analysis/like_for_like.cpp
    analysis/pairing.cpp analysis/ratio_interval.cpp analysis/rcp_check.cpp
    analysis/result_index.cpp analysis/rounds.cpp analysis/scaling.cpp analysis/scoring.cpp analysis/standing.cpp
    analysis/inference_checks.cpp
    analysis/statistics.cpp analysis/text_column.cpp
    analysis/publishing_rules.cpp analysis/stated_order.cpp
    analysis/baseline_order.cpp analysis/readable_keys.cpp analysis/repeats.cpp
    analysis/rank_report.cpp analysis/stragglers.cpp
    analysis/history.cpp analysis/level_shifts.cpp
  PUBLIC pitwall_rules fmt::fmt Threads::Threads)

pitwall_library(pitwall_ingest
  SOURCES
    ingest/any_log.cpp ingest/archive_tree.cpp ingest/disk_tree.cpp ingest/energy.cpp ingest/engine_results.cpp
    ingest/file_roles.cpp ingest/grouping.cpp ingest/hardware_names.cpp ingest/inference_layout.cpp
    ingest/inference_reader.cpp ingest/inference_score.cpp ingest/layout.cpp ingest/rank_logs.cpp ingest/reader.cpp
    ingest/run_builder.cpp ingest/source_reader.cpp ingest/system_builder.cpp ingest/table_results.cpp
    ingest/exported_results.cpp ingest/tool_results.cpp ingest/training_results.cpp
    ingest/readers/fio.cpp ingest/readers/loadgen.cpp ingest/readers/nccl_tests.cpp ingest/readers/table.cpp
    ingest/readers/training.cpp ingest/hyperparameters.cpp ingest/weak_scaling.cpp
    ingest/inference_accuracy.cpp ingest/mlperf_storage.cpp ingest/mlperf_storage_layout.cpp
    ingest/readers/mlperf_storage.cpp
    ingest/legacy_parameters.cpp ingest/reader_parameters.cpp ingest/reimport_plan.cpp ingest/table_row_matching.cpp
    ingest/rank_steps.cpp
  PUBLIC pitwall_analysis pitwall_formats)

pitwall_library(pitwall_catalog
  SOURCES
    catalog/catalog.cpp catalog/catalog_files.cpp catalog/catalog_lines.cpp catalog/catalog_notes.cpp
    catalog/recognition.cpp
  PUBLIC pitwall_ingest pitwall_posix
  PRIVATE nlohmann_json::nlohmann_json)

pitwall_library(pitwall_brand
  SOURCES brand/brand_assets.cpp brand/brand_file.cpp brand/clean_svg.cpp brand/colour.cpp brand/palette.cpp
  PUBLIC pitwall_model
  PRIVATE EXPAT::EXPAT fmt::fmt OpenSSL::Crypto pitwall_formats tomlplusplus::tomlplusplus)

pitwall_library(pitwall_chart
  SOURCES
    chart/axes.cpp chart/bandwidth_chart.cpp chart/build_chart.cpp chart/chart_builder.cpp
    chart/chart_controls.cpp chart/chart_descriptor.cpp chart/chart_registry.cpp chart/chart_spec.cpp
    chart/chart_text.cpp chart/convergence_chart.cpp chart/energy_chart.cpp chart/footnote.cpp
    chart/interconnect_chart.cpp chart/latency_chart.cpp chart/naming.cpp chart/result_requirement.cpp
    chart/rounds_chart.cpp
    chart/scaling_chart.cpp chart/scaling_text.cpp chart/standing_chart.cpp chart/step_time_chart.cpp
    chart/storage_chart.cpp chart/throughput_chart.cpp chart/time_split_chart.cpp chart/time_to_train.cpp
    chart/topology_chart.cpp chart/unique_names.cpp
    chart/inference_energy.cpp chart/mlperf_storage_chart.cpp chart/notices.cpp chart/ranked_rows.cpp
    chart/other_differences.cpp
    chart/axis_fitting.cpp chart/derived_results.cpp chart/result_note.cpp chart/scaling_series.cpp
    chart/scoreboard.cpp chart/scoreboard_chart.cpp chart/size_axis.cpp chart/sizing.cpp chart/sizing_chart.cpp
    chart/speed_up.cpp chart/speed_up_chart.cpp chart/speed_up_names.cpp
    chart/chart_colouring.cpp chart/colour_owners.cpp chart/drawable_results.cpp chart/highlight.cpp chart/highlight_colours.cpp
    chart/shared_colours.cpp chart/ranks_chart.cpp
    chart/date_axis.cpp chart/history_chart.cpp chart/history_text.cpp
  PUBLIC pitwall_analysis pitwall_brand
  PRIVATE pitwall_catalog nlohmann_json::nlohmann_json)

pitwall_library(pitwall_table
  SOURCES
    table/accelerator_table.cpp table/gains_table.cpp table/list_columns.cpp table/output_table.cpp table/table_spec.cpp
    table/differences_table.cpp table/side_by_side.cpp table/table_notes.cpp table/testbed_edits.cpp
    table/testbed_table.cpp
    table/scoreboard_table.cpp table/sizing_table.cpp table/table_highlight.cpp table/compare_table.cpp
  PUBLIC pitwall_chart
  PRIVATE pitwall_formats nlohmann_json::nlohmann_json)

pitwall_library(pitwall_view
  SOURCES view/suite_views.cpp view/view_options.cpp view/view_refs.cpp
    view/filter_completion.cpp view/publishing_checks.cpp view/view_edits.cpp
    view/ineffective_options.cpp view/no_match.cpp view/table_request.cpp
    view/figure_options.cpp view/option_makers.cpp view/presentation_options.cpp view/selection_options.cpp
  PUBLIC pitwall_table)

add_subdirectory(post)
add_subdirectory(bundle)
