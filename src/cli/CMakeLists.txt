file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(parzen ${sources})
target_link_libraries(parzen PRIVATE ${PARZEN_LAYERS})
set_target_properties(parzen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
