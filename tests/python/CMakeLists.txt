if(NOT PARZEN_SANITIZE)
  add_test(NAME python COMMAND pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  # scikit-learn skips one of its checks without SCIPY_ARRAY_API.
  set_tests_properties(python PROPERTIES TIMEOUT 300 ENVIRONMENT
    "PARZEN_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python;SCIPY_ARRAY_API=1")
endif()
