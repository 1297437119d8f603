pitwall_tests(sharing-tests
  SOURCES merge_test.cpp redactor_test.cpp share_test.cpp untrusted_bundle_test.cpp ../../support/main.cpp
  LIBRARIES pitwall_sharing LibArchive::LibArchive SQLite3::SQLite3)

pitwall_tests(sharing-ui-tests
  SOURCES share_dialog_test.cpp ../../ui/main.cpp
  LIBRARIES pitwall_ui Qt6::Charts Qt6::Svg Qt6::Test)
