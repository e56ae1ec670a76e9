# The tests build the example against the installed library. This target gives it warnings and the linter.
add_executable(example example.c)
target_link_libraries(example PRIVATE libparzen)

if(NOT PARZEN_SANITIZE)
  add_test(NAME install COMMAND pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(install PROPERTIES ENVIRONMENT "PARZEN_BUILD=${PROJECT_BINARY_DIR}")
endif()
