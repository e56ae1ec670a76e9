# parzen_test(NAME SOURCES file... LIBRARIES target...) builds one GLib test program and registers it.
# GLib exits with 77 when every test of a program was skipped.
function(parzen_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE PZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(table)
add_subdirectory(engine)
add_subdirectory(gpu)
add_subdirectory(image)
add_subdirectory(study)
add_subdirectory(model)
