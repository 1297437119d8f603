pitwall_library(pitwall_posts
  SOURCES
    comparison_templates.cpp draft.cpp drawn_post.cpp edited_post.cpp value_choices.cpp page_style.cpp post_checks.cpp post_contents.cpp post_export.cpp
    post_files.cpp post_pages.cpp post_templates.cpp round_template.cpp scaling_template.cpp view_report.cpp
  PUBLIC pitwall_post pitwall_services
  PRIVATE pitwall_resources)
set_target_properties(pitwall_posts PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
