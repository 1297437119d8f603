pitwall_tests(post-tests
  SOURCES
    live_values_test.cpp post_command_test.cpp post_export_test.cpp post_files_test.cpp post_templates_test.cpp
    ../../support/main.cpp
  LIBRARIES pitwall_posts)

pitwall_tests(post-window-tests
  SOURCES posts_page_test.cpp ../../ui/main.cpp
  LIBRARIES pitwall_resources pitwall_ui Qt6::Test)
