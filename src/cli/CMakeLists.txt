add_executable(parzen
  bench.c cli.c console.c devices.c extract.c flags.c main.c predict.c run.c search.c train.c validate.c)
target_link_libraries(parzen PRIVATE ${PARZEN_LAYERS})
set_target_properties(parzen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
