parzen_test(selection SOURCES selection.c fixtures.c LIBRARIES parzen_study)
parzen_test(validation SOURCES validating.c fixtures.c LIBRARIES parzen_study)
parzen_test(experiments SOURCES experiments.c fixtures.c LIBRARIES parzen_experiment)

# These compare with scikit-learn, scipy and mlxtend, and report themselves skipped without them.
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(check classifiers metrics ranks sequential)
    add_test(NAME peers_${check}
      COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/peers.py $<TARGET_FILE:parzen> ${check})
    set_tests_properties(peers_${check} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
