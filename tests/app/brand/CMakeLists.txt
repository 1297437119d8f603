pitwall_tests(brand-tests
  SOURCES brand_command_test.cpp brand_file_test.cpp highlight_test.cpp shared_colours_test.cpp ../../support/main.cpp)

pitwall_tests(brand-window-tests
  SOURCES brand_dialog_test.cpp brand_render_test.cpp ../../ui/main.cpp
  LIBRARIES pitwall_ui Qt6::Test)
