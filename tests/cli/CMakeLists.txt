find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name searching resuming)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT PARZEN=$<TARGET_FILE:parzen>)
endforeach()
