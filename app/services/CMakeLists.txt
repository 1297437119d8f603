pitwall_library(pitwall_services
  SOURCES
    chart_export.cpp explorer.cpp importer.cpp library.cpp log_excerpt.cpp output_file.cpp result_ids.cpp
    result_report.cpp saved_views.cpp source_jobs.cpp tables.cpp
    brand_files.cpp confined_file.cpp snapshot_loader.cpp view_validation.cpp ranks_section.cpp
  PUBLIC pitwall_catalog pitwall_db pitwall_view Threads::Threads
  PRIVATE pitwall_resources)
