pitwall_tests(history-tests
  SOURCES compare_command_test.cpp history_chart_test.cpp verdict_test.cpp ../../support/main.cpp)

pitwall_tests(history-window-tests
  SOURCES history_window_test.cpp ../../ui/main.cpp
  LIBRARIES pitwall_ui Qt6::Test)
