# The figures' numbers are compared with scipy and scikit-learn, and are reported skipped without them.
find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "No tests of the page: they need Python")
  return()
endif()
foreach(name pages figures)
  add_test(NAME page_${name} COMMAND Python3::Interpreter -B ${name}.py -v
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(page_${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "PARZEN=$<TARGET_FILE:parzen>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
