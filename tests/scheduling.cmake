# Tells ctest how to share the machine among the tests. ctest includes this file after it has discovered them.
#
# ./dev gives ctest three job slots for each core, and two more. A test that computes takes three slots and starts
# first, so one runs on each core. Tests that mostly wait take one slot each, and fill the two that are left. All other
# tests take two, and run last.

# These are regular expressions for the start of a test's name.
set(longest_tests ".*/AgainstPyTorch[.]" "Packages[.]")
set(computing_tests
  "CollectiveRun[.]" "InferenceRun[.]" "PublishedLogs[.]" "PublishedReport[.].*Experiment" "RankTimesOfRuns[.]EveryRank"
  "Rounds/RcpVerdicts[.]"
  "SuiteData[.]" "SuiteRun[.]" "Training[.]" "NodeSetUp[.]TheBundle" "RemoteRun[.]TwoNodes")
set(waiting_tests
  "ArmCluster[.]" "BatchScript[.]" "Frozen[.]" "Slurm[.]" "SshConnection[.]AnIdle" "NodeSetUp[.]OnlyTheCheck")

function(matches_any result name patterns)
  string(REPLACE ";" "|" alternatives "${patterns}")
  string(REGEX MATCH "^(${alternatives})" match "${name}")
  set(${result} "${match}" PARENT_SCOPE)
endfunction()

# schedule_tests(PROGRAM SANITIZERS)
function(schedule_tests program sanitizers)
  # Idle OpenMP threads spin by default, which takes the cores from the tests that run beside them.
  set(environment OMP_WAIT_POLICY=passive)
  # The tiny models cost twice the CPU time on two threads as on one. The worker's unit tests and ThreadSanitizer need
  # several threads, and the comparisons with PyTorch give the worker all the cores themselves.
  if(NOT program MATCHES "^worker" AND NOT sanitizers MATCHES "thread")
    list(APPEND environment OMP_NUM_THREADS=1)
  endif()

  foreach(test IN LISTS ${program}_TESTS)
    matches_any(is_longest "${test}" "${longest_tests}")
    matches_any(computes "${test}" "${computing_tests}")
    matches_any(waits "${test}" "${waiting_tests}")
    if(is_longest)
      set(properties PROCESSORS 3 COST 3000)
    elseif(computes)
      set(properties PROCESSORS 3 COST 2000)
    elseif(waits)
      set(properties PROCESSORS 1 COST 1000)
    else()
      set(properties PROCESSORS 2)
    endif()
    set_tests_properties("${test}" PROPERTIES ${properties} ENVIRONMENT "${environment}")
  endforeach()
endfunction()
