pitwall_library(pitwall_sharing
  SOURCES
    bundle_import.cpp bundle_packing.cpp document_merge.cpp edit_merge.cpp file_changes.cpp handover.cpp
    portable_results.cpp post_identity.cpp result_merge.cpp share_plan.cpp share_summary.cpp shared_views.cpp
    view_merge.cpp
  PUBLIC pitwall_bundle pitwall_services
  PRIVATE pitwall_posts)
set_target_properties(pitwall_sharing PROPERTIES UNITY_BUILD_BATCH_SIZE 7)
