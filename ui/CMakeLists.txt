set(CMAKE_AUTOMOC ON)

# Qt has deprecated Qt Charts, so it is linked here alone, where it can be replaced.
pitwall_library(pitwall_ui_charts
  SOURCES
    charts/bar_series.cpp charts/bare_chart.cpp charts/chart_image.cpp charts/chart_item.cpp charts/chart_layout.cpp
    charts/chart_painter.cpp charts/chart_view.cpp
    charts/label_placer.cpp charts/lines_layout.cpp charts/live_chart.cpp charts/matrix_layout.cpp
    charts/rows_layout.cpp charts/text_block.cpp theme.cpp
    window_style.cpp
    charts/columns_layout.cpp charts/figure_strip.cpp charts/grid_layout.cpp charts/point_labels.cpp charts/row_flow.cpp
  PUBLIC pitwall_services Qt6::Widgets
  PRIVATE pitwall_resources Qt6::Charts Qt6::Svg)
set_target_properties(pitwall_ui_charts PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

pitwall_library(pitwall_ui
  SOURCES
    appearance_menu.cpp database_thread.cpp library_client.cpp main_window.cpp message_bar.cpp widgets.cpp
    database_menu.cpp shortcut_guard.cpp top_bar.cpp window_owner.cpp
    controls/card.cpp controls/chip.cpp controls/flow_layout.cpp controls/navigation_list.cpp controls/number_box.cpp
    controls/option_button.cpp
    help/help_menu.cpp help/manual_browser.cpp help/manual_viewer.cpp
    imports/import_actions.cpp imports/imports_dialog.cpp imports/table_import_dialog.cpp
    nodes/clean_dialog.cpp nodes/node_dialog.cpp nodes/nodes_page.cpp
    runs/desktop_notification.cpp runs/masked_lines.cpp
    runs/login_prompter.cpp runs/new_run_dialog.cpp runs/recipes_panel.cpp
    runs/run_monitor.cpp runs/runs_client.cpp runs/runs_model.cpp runs/runs_page.cpp
    nodes/checklist_panel.cpp nodes/study_bar.cpp
    runs/axis_editor.cpp runs/field_editor.cpp runs/field_list.cpp runs/form_parts.cpp runs/plan_panel.cpp
    runs/question_list.cpp runs/run_form.cpp runs/sweep_editor.cpp runs/toggle_row.cpp runs/variables_editor.cpp
    explore/check_client.cpp explore/check_dialog.cpp
    explore/edit_dialogs.cpp explore/explore_client.cpp explore/explore_page.cpp explore/filter_panel.cpp
    explore/inspector.cpp explore/log_viewer.cpp explore/result_actions.cpp explore/results_model.cpp
    explore/results_table.cpp explore/saved_views_menu.cpp explore/table_caption.cpp explore/table_view.cpp
    explore/suite_box.cpp explore/view_bar.cpp explore/view_canvas.cpp
    explore/chart_list.cpp explore/chip_row.cpp explore/explore_page_opening.cpp explore/filter_bar.cpp
    explore/note_actions.cpp explore/notes_view.cpp explore/price_book.cpp explore/price_dialog.cpp
    explore/result_ids_dialog.cpp explore/search_box.cpp explore/side_panel.cpp
    publish/chart_export_dialog.cpp publish/export_dialog.cpp publish/publisher.cpp publish/table_export_dialog.cpp
    explore/explore_page_selection.cpp
  PUBLIC pitwall_checking pitwall_runs pitwall_sharing pitwall_ui_charts
  PRIVATE Qt6::DBus)
set_target_properties(pitwall_ui PROPERTIES UNITY_BUILD_BATCH_SIZE 14)
add_subdirectory(brand)
add_subdirectory(posts)
add_subdirectory(sharing)

# moc's output stays out of the unity batches, which are what clang-tidy reads.
set_source_files_properties(
  "${CMAKE_CURRENT_BINARY_DIR}/pitwall_ui_autogen/mocs_compilation.cpp"
  "${CMAKE_CURRENT_BINARY_DIR}/pitwall_ui_charts_autogen/mocs_compilation.cpp"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
