pitwall_library(pitwall_db
  SOURCES
    catalog_store.cpp change_log.cpp
    database.cpp database_files.cpp edit_store.cpp import_store.cpp json_columns.cpp launch_store.cpp moved_folders.cpp
    node_store.cpp result_queries.cpp result_rows.cpp schema.cpp statement.cpp format3_migration.cpp launch_facts.cpp ref_store.cpp view_store.cpp
    bundle_store.cpp finding_store.cpp rerun_queries.cpp
  PUBLIC pitwall_ingest pitwall_run
  PRIVATE SQLite3::SQLite3)
