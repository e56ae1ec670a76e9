add_library(parzen_engine STATIC space.c)
target_include_directories(parzen_engine PUBLIC ${PROJECT_SOURCE_DIR}/cl)
target_link_libraries(parzen_engine PUBLIC parzen_pnn)
