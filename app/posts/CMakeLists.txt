find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

pitwall_library(pitwall_posts
  SOURCES
    comparison_templates.cpp draft.cpp drawn_post.cpp edited_post.cpp value_choices.cpp page_style.cpp post_checks.cpp post_contents.cpp post_export.cpp
    post_files.cpp post_pages.cpp post_templates.cpp round_template.cpp view_report.cpp ../services/view_validation.cpp
  PUBLIC pitwall_post pitwall_services
  PRIVATE OpenSSL::Crypto pitwall_resources)
set_target_properties(pitwall_posts PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
