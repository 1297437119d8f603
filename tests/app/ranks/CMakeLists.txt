pitwall_tests(ranks-tests
  SOURCES rank_times_test.cpp stragglers_test.cpp ../../support/main.cpp)
